-- "change" is always a change's number: the id of its original commit. "gerrit_id" is a Change-Id.
CREATE TABLE derived_commits (
    commit_id   INTEGER PRIMARY KEY,
    reachable   INTEGER NOT NULL,
    change      INTEGER, -- NULL for a merge, and for an unreachable commit that is no copy of a change
    rule        TEXT,    -- the rule that joined this copy; NULL for the original
    gerrit_id   TEXT,
    is_mirror   INTEGER NOT NULL,
    person_key  TEXT,
    upstream_id INTEGER  -- the upstream's commit that a commit is, or is a mirror of; NULL for a fork's own
);
CREATE INDEX derived_commits_change ON derived_commits (change);
CREATE INDEX derived_commits_person ON derived_commits (person_key);
CREATE INDEX derived_commits_gerrit_id ON derived_commits (gerrit_id) WHERE gerrit_id IS NOT NULL;

CREATE TABLE derived_changes (
    change       INTEGER PRIMARY KEY,
    key          TEXT NOT NULL,
    gerrit_id    TEXT,
    title        TEXT NOT NULL,    -- without tickets and (#N)
    category     TEXT NOT NULL,
    hidden       INTEGER NOT NULL, -- by the configuration
    is_drop      INTEGER NOT NULL, -- a squashed drop: it stands for the changes that it holds
    person_key   TEXT NOT NULL,
    authored_at  INTEGER,
    committed_at INTEGER,
    files        INTEGER NOT NULL,
    added        INTEGER,          -- NULL if the count of any file is unknown
    deleted      INTEGER,
    copies       INTEGER NOT NULL,
    fix          TEXT              -- what a fix cures: crash, hang, leak or other. NULL for a change that is no fix
);
CREATE UNIQUE INDEX derived_changes_key ON derived_changes (key);
CREATE INDEX derived_changes_gerrit_id ON derived_changes (gerrit_id) WHERE gerrit_id IS NOT NULL;
CREATE INDEX derived_changes_person ON derived_changes (person_key);

CREATE TABLE derived_links (
    commit_id INTEGER NOT NULL,
    other_id  INTEGER NOT NULL,
    rule      TEXT NOT NULL, -- mirror, change-id, cherry-pick, patch, config
    detail    TEXT NOT NULL, -- what agreed
    PRIMARY KEY (commit_id, other_id, rule)
) WITHOUT ROWID;
CREATE INDEX derived_links_other ON derived_links (other_id);

-- A mirror marker that names a commit which no repository has.
CREATE TABLE derived_absent_origins (
    commit_id INTEGER PRIMARY KEY,
    repo      TEXT NOT NULL, -- as the marker spells it
    sha       TEXT NOT NULL
);

CREATE TABLE derived_squashes (
    change    INTEGER NOT NULL, -- the squash
    contained INTEGER NOT NULL,
    is_named  INTEGER NOT NULL, -- the squash's own message shows it, and not only a branch or the head of a pull request
    PRIMARY KEY (change, contained)
) WITHOUT ROWID;

CREATE TABLE derived_reverts (
    change   INTEGER NOT NULL,
    reverted INTEGER NOT NULL,
    rule     TEXT NOT NULL, -- sha, change-id, title, inverse-patch
    PRIMARY KEY (change, reverted)
) WITHOUT ROWID;
CREATE INDEX derived_reverts_reverted ON derived_reverts (reverted);

CREATE TABLE derived_relands (
    change   INTEGER NOT NULL,
    original INTEGER NOT NULL,
    PRIMARY KEY (change, original)
) WITHOUT ROWID;

-- What only lines show of two changes in a component.
CREATE TABLE derived_line_links (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,
    other     INTEGER NOT NULL,
    relation  TEXT NOT NULL, -- undone-by or brought-back-by: see model.LineRelation
    PRIMARY KEY (change, component, other, relation) ON CONFLICT IGNORE
) WITHOUT ROWID;

CREATE TABLE derived_tickets (
    change INTEGER NOT NULL,
    ticket TEXT NOT NULL, -- in upper case: SWDEV-1
    PRIMARY KEY (change, ticket)
) WITHOUT ROWID;
CREATE INDEX derived_tickets_ticket ON derived_tickets (ticket);

-- A change to code that another component carries a copy of, whose mainline still has that code as it was before.
CREATE TABLE derived_sibling_gaps (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL, -- the one that lacks the change
    source    TEXT NOT NULL, -- the one that has it
    path      TEXT NOT NULL, -- in the one that lacks it
    PRIMARY KEY (change, component, source, path)
) WITHOUT ROWID;

-- Hashes of what commits can share, such as a Change-Id, a patch or a title: see ingest/rules/change/keys.go.
CREATE TABLE meta_keys (
    key       INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    PRIMARY KEY (key, commit_id) ON CONFLICT IGNORE
) WITHOUT ROWID;

-- What folding a commit warned of. The commit 0 stands for the configuration.
CREATE TABLE meta_folding_warnings (
    commit_id INTEGER NOT NULL,
    warning   TEXT NOT NULL
);

-- The squashed drops among a component's changes.
CREATE TABLE derived_drops (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;
