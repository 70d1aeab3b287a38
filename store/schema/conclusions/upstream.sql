-- An upstream's commit, as one fork has it or lacks it.
CREATE TABLE derived_upstream_commits (
    commit_id  INTEGER NOT NULL,
    component  TEXT NOT NULL,
    is_merge   INTEGER NOT NULL,
    landed_at  INTEGER,          -- when it reached one of the fork's mainlines; NULL if it has not
    merged_set INTEGER NOT NULL, -- the tracked refs that have it in their history, in derived_upstream_sets
    effect_set INTEGER NOT NULL, -- those in which it is in effect, given the fork's picks and reverts
    PRIMARY KEY (commit_id, component)
) WITHOUT ROWID;
CREATE INDEX derived_upstream_commits_landed ON derived_upstream_commits (component, landed_at) WHERE NOT is_merge;

-- A set of a fork's tracked refs. Few sets serve any number of commits.
CREATE TABLE derived_upstream_sets (
    component     TEXT NOT NULL,
    ref_set       INTEGER NOT NULL,
    commits       INTEGER NOT NULL, -- how many have it as their merged_set, merges aside
    first_release TEXT,
    or_earlier    INTEGER NOT NULL,
    PRIMARY KEY (component, ref_set)
) WITHOUT ROWID;

CREATE TABLE derived_upstream_set_refs (
    component TEXT NOT NULL,
    ref_set   INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    is_first  INTEGER NOT NULL, -- the set's first release in its stream
    PRIMARY KEY (component, ref_set, position)
) WITHOUT ROWID;

-- A fork's own change that repeats or undoes a commit of its upstream.
CREATE TABLE derived_upstream_links (
    commit_id INTEGER NOT NULL,
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    kind      TEXT NOT NULL, -- pick, revert
    PRIMARY KEY (commit_id, component, change, kind)
) WITHOUT ROWID;

-- A commit on the upstream's default branch that the fork's mainlines have neither merged nor picked.
CREATE TABLE derived_upstream_gaps (
    commit_id INTEGER NOT NULL,
    component TEXT NOT NULL,
    is_fix    INTEGER NOT NULL,
    mends_id  INTEGER, -- the commit of the fork that its "Fixes:" line names
    PRIMARY KEY (commit_id, component)
) WITHOUT ROWID;
