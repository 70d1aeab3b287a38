-- +goose Up

-- Tables are copied and not renamed: SQLite refuses to rename while any view, a user's too, is broken.

-- A non-merge commit in a repository, once for each component that it belongs to there.
CREATE TABLE derived_commit_components (
    commit_id INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    component TEXT NOT NULL,
    folder    TEXT NOT NULL,    -- what its paths have before the component's own: '' or 'projects/x/'
    landed_at INTEGER,          -- NULL if on no mainline of that repository
    PRIMARY KEY (commit_id, repo_id, component)
) WITHOUT ROWID;
INSERT INTO derived_commit_components SELECT * FROM derived_placements;
DROP TABLE derived_placements;

-- What can hold a component's changes. Positions run through its releases by version,
-- then its release branches by version, then its mainlines with the newest last.
CREATE TABLE derived_tracked_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL,
    kind      TEXT NOT NULL,    -- release, release-branch, mainline
    name      TEXT NOT NULL,    -- short: rocm-6.2.0
    version   TEXT,             -- 6.2.0
    sort_key  TEXT,             -- the version in a form that sorts as text, across components
    repo_id   INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    dated_at  INTEGER,          -- of an annotated tag, else of the commit
    base_id   INTEGER,          -- for a squashed drop, the mainline commit nearest to it
    PRIMARY KEY (component, position)
) WITHOUT ROWID;
INSERT INTO derived_tracked_refs SELECT * FROM derived_targets;
DROP TABLE derived_targets;

-- A run of consecutive tracked refs that hold a change in the same way, so that size does not grow with the tags.
CREATE TEMP TABLE old_holdings AS SELECT * FROM derived_holdings;
DROP TABLE derived_holdings;
CREATE TABLE derived_holdings (
    change         INTEGER NOT NULL,
    component      TEXT NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    evidence       TEXT NOT NULL,    -- ancestor, copy, squash, content
    reverted       INTEGER NOT NULL, -- held, but not in effect
    PRIMARY KEY (change, component, first_position)
) WITHOUT ROWID;
INSERT INTO derived_holdings SELECT * FROM old_holdings;
DROP TABLE old_holdings;

-- A change that a tracked ref lacks and does not need: its files have the same lines from elsewhere,
-- or nothing that the change would mend.
CREATE TABLE derived_unneeded_gaps (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    PRIMARY KEY (component, change, position)
) WITHOUT ROWID;
INSERT INTO derived_unneeded_gaps SELECT * FROM derived_moot_gaps;
DROP TABLE derived_moot_gaps;

-- A ref's short name, such as release/rocm-rel-6.2.
ALTER TABLE derived_refs ADD COLUMN short_name TEXT NOT NULL DEFAULT '';
ALTER TABLE derived_branch_sets ADD COLUMN short_name TEXT NOT NULL DEFAULT '';
UPDATE derived_refs SET short_name = CASE
    WHEN ref GLOB 'refs/remotes/origin/*' THEN substr(ref, length('refs/remotes/origin/') + 1)
    WHEN ref GLOB 'refs/remotes/upstream/*' THEN substr(ref, length('refs/remotes/upstream/') + 1)
    ELSE substr(ref, length('refs/') + instr(substr(ref, length('refs/') + 1), '/') + 1) END;
UPDATE derived_branch_sets AS b SET short_name = r.short_name FROM derived_refs r WHERE r.ref = b.ref;
