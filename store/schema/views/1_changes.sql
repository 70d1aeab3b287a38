CREATE VIEW changes AS -- rocaudit: One row per change: a piece of work, however many commits copy it.
SELECT
    key AS change_key, -- SHA of the original: the first-committed copy that is not a mirror
    gerrit_id AS change_id, -- Gerrit Change-Id; NULL if no copy has one
    title, -- Subject without tickets and (#N)
    category, -- added, changed, removed, optimized, fixed, other, docs, build, ci, tests, cleanup or version
    person_key, -- The author, in people
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', authored_at, 'unixepoch') AS TEXT) AS authored_at, -- Author date of the original
    added, -- Lines added; NULL if the count of any text file is unknown
    deleted, -- Lines deleted; NULL likewise
    copies, -- Number of commits, the original included
    is_drop -- 1 for a squashed release drop, which stands for the changes that it holds
FROM derived_changes;

CREATE VIEW change_components AS -- rocaudit: One row per change and component that it belongs to.
SELECT
    ch.key AS change_key, -- The change
    cc.component, -- The component
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', cc.landed_at, 'unixepoch') AS TEXT) AS landed_at, -- When a copy first reached a mainline; NULL if none has
    cc.status, -- shipped, reverted, unreleased or unknown
    cc.first_release, -- Tag of the lowest release that has it in effect; NULL if none has
    cc.stage -- landed, release-only, squashed or in-progress. Reports count the first two
FROM derived_change_components cc
JOIN derived_changes ch USING (change);

CREATE VIEW change_files AS -- rocaudit: One row per change, component and file. Unlike commit_files, it counts no copy twice.
SELECT
    ch.key AS change_key, -- The change
    cc.component, -- The component
    substr(p.path, length(cc.folder) + 1) AS path, -- Path within the component, without a monorepo's folder
    d.added, -- Lines added by the copy that landed first; NULL for a binary file, or if unknown
    d.deleted -- Lines deleted by it; NULL likewise
FROM derived_change_components cc
JOIN derived_changes ch USING (change)
JOIN fact_files f ON f.commit_id = cc.commit_id
JOIN fact_paths p ON p.id = f.path_id
JOIN fact_diffs d ON d.id = f.diff_id
WHERE substr(p.path, 1, length(cc.folder)) = cc.folder;

CREATE VIEW components AS -- rocaudit: One row per component.
SELECT
    name AS component, -- A repository's name, or a project's in a monorepo
    position IS NOT NULL AS is_configured -- 1 if reports cover it by default; 0 for a monorepo's other projects
FROM derived_components;

CREATE VIEW tickets AS -- rocaudit: One row per change and ticket that any of its copies names.
SELECT
    ch.key AS change_key, -- The change
    t.ticket -- In upper case, such as SWDEV-1234
FROM derived_tickets t
JOIN derived_changes ch USING (change);

CREATE VIEW links AS -- rocaudit: One row per piece of evidence that two commits are one change.
SELECT
    a.sha, -- One commit
    b.sha AS other_sha, -- The other
    l.rule, -- mirror, change-id, cherry-pick, patch or config
    l.detail -- What agreed
FROM derived_links l
JOIN fact_commits a ON a.id = l.commit_id
JOIN fact_commits b ON b.id = l.other_id;

CREATE VIEW squashes AS -- rocaudit: One row per squash and change that it swallowed.
SELECT
    a.key AS change_key, -- The squash
    b.key AS contained_key -- A change that it contains
FROM derived_squashes s
JOIN derived_changes a ON a.change = s.change
JOIN derived_changes b ON b.change = s.contained;

CREATE VIEW reverts AS -- rocaudit: One row per revert and change that it undoes.
SELECT
    a.key AS change_key, -- The revert
    b.key AS reverted_key, -- The change that it undoes
    r.rule -- How that was found: sha, change-id, title or inverse-patch
FROM derived_reverts r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.reverted;

CREATE VIEW relands AS -- rocaudit: One row per re-land and reverted change that it redoes.
SELECT
    a.key AS change_key, -- The re-land
    b.key AS original_key -- The change that it redoes
FROM derived_relands r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.original;
