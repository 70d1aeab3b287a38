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
    is_side   INTEGER NOT NULL, -- a release branch for one build of a release, such as 6.3.0.1
    annotated INTEGER NOT NULL, -- a tag with a date of its own
    PRIMARY KEY (component, position)
) WITHOUT ROWID;
INSERT INTO derived_tracked_refs
SELECT t.*, kind = 'release-branch' AND ifnull(version, '') GLOB '*.*.*.*', dated_at IS NOT committed_at
FROM derived_targets t JOIN fact_commits c ON c.id = t.commit_id;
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

-- Until the conclusions are drawn again, this says whether format 1 drew them with its default settings.
-- If so, a user who has no configuration file loses nothing when that is done at once.
INSERT INTO meta (key, value)
SELECT 'migrated', iif(value = '3:9edb60985788e9113efdf6bf4aab398da9a496d42e31598d57c7f4ea6c6cef2d', 'defaults', 'own')
FROM meta WHERE key = 'settings';

-- A merge and all that it adds to its first parent, as runs of consecutive commit ids.
CREATE TABLE fact_merges (
    merge_id INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    last_id  INTEGER NOT NULL,
    PRIMARY KEY (merge_id, first_id)
) WITHOUT ROWID;

-- The events in which a release tag moved or vanished, or a mainline or release branch lost commits.
CREATE TABLE derived_rewrites (
    event      INTEGER PRIMARY KEY, -- in fact_ref_events
    short_name TEXT NOT NULL,
    is_tag     INTEGER NOT NULL,
    old_id     INTEGER NOT NULL,    -- where the ref stood before
    now_id     INTEGER              -- where it stands today; NULL if it is gone
);

-- What the ref had before that event and lacks today. Of a ref that is gone, only what no other ref has.
CREATE TABLE derived_lost_commits (
    event     INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    has_copy  INTEGER NOT NULL, -- the ref has another copy of its change
    PRIMARY KEY (event, commit_id)
) WITHOUT ROWID;

-- Format 1 worked these out for each audit. They are filled in here, so that its findings stay without a sync.
INSERT INTO derived_rewrites
SELECT e.id, ifnull(k.short_name, substr(e.ref, length('refs/tags/') + 1)), e.ref GLOB 'refs/tags/*', old.id, r.commit_id
FROM fact_ref_events e
JOIN fact_commits old ON old.sha = e.old_sha
LEFT JOIN derived_refs k USING (repo_id, ref)
LEFT JOIN derived_vanished_releases v USING (repo_id, ref)
LEFT JOIN fact_refs r USING (repo_id, ref)
WHERE k.kind = 'release' OR v.ref IS NOT NULL
    OR k.kind IN ('mainline', 'release-branch') AND e.event IN ('force-pushed', 'vanished');

CREATE TEMP TABLE ancestors (tip INTEGER, commit_id INTEGER, PRIMARY KEY (tip, commit_id)) WITHOUT ROWID;
WITH RECURSIVE walk (tip, commit_id) AS (
    SELECT old_id, old_id FROM derived_rewrites
    UNION SELECT now_id, now_id FROM derived_rewrites WHERE now_id IS NOT NULL
    UNION SELECT tip, parent_id FROM walk JOIN fact_parents USING (commit_id))
INSERT INTO ancestors SELECT * FROM walk;

INSERT INTO derived_lost_commits
SELECT event, commit_id, EXISTS (
    SELECT 1 FROM derived_commits copy CROSS JOIN ancestors now USING (commit_id)
    WHERE copy.change = d.change AND now.tip = now_id)
FROM derived_rewrites CROSS JOIN ancestors old ON old.tip = old_id CROSS JOIN derived_commits d USING (commit_id)
WHERE iif(now_id IS NULL, NOT d.reachable,
    NOT EXISTS (SELECT 1 FROM ancestors now WHERE now.tip = now_id AND now.commit_id = old.commit_id));

DELETE FROM derived_rewrites WHERE NOT is_tag AND event NOT IN (SELECT event FROM derived_lost_commits);
DROP TABLE ancestors;
DROP TABLE derived_vanished_releases;
