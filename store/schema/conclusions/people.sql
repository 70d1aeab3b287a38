CREATE TABLE derived_people (
    person_key  TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    email       TEXT,
    login       TEXT,
    org         TEXT,
    kind        TEXT NOT NULL,    -- person, bot, agent
    is_bot      INTEGER NOT NULL, -- of any kind but person
    is_nameless INTEGER NOT NULL  -- an account such as root@host: no person, yet its changes are somebody's work
) WITHOUT ROWID;

CREATE TABLE derived_identities (
    name       TEXT NOT NULL,
    email      TEXT NOT NULL,    -- empty for a Perforce user
    person_key TEXT NOT NULL,
    login      TEXT,
    rule       TEXT,             -- mailmap, address, login, name, handle
    joined_to  TEXT,             -- the identity that the rule matched it with
    commits    INTEGER NOT NULL, -- reachable ones that name it, in any role
    evidence   TEXT,             -- why the identity was joined, where the rule and the two identities do not tell all
    PRIMARY KEY (name, email)
) WITHOUT ROWID;

-- The identities that stand for nobody, such as "Your Name" or root@localhost, and that no mailmap mends.
CREATE TABLE derived_placeholders (
    name  TEXT NOT NULL,
    email TEXT NOT NULL,
    PRIMARY KEY (name, email)
) WITHOUT ROWID;

-- Two people who may be one.
CREATE TABLE derived_suggestions (
    person_key TEXT NOT NULL,
    other_key  TEXT NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (person_key, other_key)
) WITHOUT ROWID;

-- Changes to a whole tree, which decide no ranking.
CREATE TABLE derived_imports (
    change INTEGER PRIMARY KEY
);

CREATE TABLE derived_credits (
    change     INTEGER NOT NULL,
    role       TEXT NOT NULL, -- author, co-author, reviewer
    person_key TEXT NOT NULL,
    org        TEXT,
    PRIMARY KEY (change, role, person_key)
) WITHOUT ROWID;
CREATE INDEX derived_credits_person ON derived_credits (person_key);

-- Who committed somebody else's change: the committer of the copy in derived_change_components.
CREATE TABLE derived_committers (
    change     INTEGER NOT NULL,
    component  TEXT NOT NULL,
    person_key TEXT NOT NULL,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;
