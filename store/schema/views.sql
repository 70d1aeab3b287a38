-- The public views. They are created afresh after every migration.
--
-- SQLite stores the comments inside each statement. "rocaudit sql --schema" and docs/schema.md are made
-- from them, and the word "rocaudit:" tells these views from a user's. Keep each column and its
-- explanation on one line.
--
-- Times are cast so that they compare as text with anything: landed_at >= 2024 means what it says.

DROP VIEW IF EXISTS changes;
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

DROP VIEW IF EXISTS change_components;
CREATE VIEW change_components AS -- rocaudit: One row per change and component that it belongs to.
SELECT
    ch.key AS change_key, -- The change
    cc.component, -- The component
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', cc.landed_at, 'unixepoch') AS TEXT) AS landed_at, -- When a copy first reached a mainline; NULL if none has
    cc.status, -- shipped, reverted, unreleased or unknown
    cc.first_release -- Tag of the lowest release that has it in effect; NULL if none has
FROM derived_change_components cc
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS change_files;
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

DROP VIEW IF EXISTS components;
CREATE VIEW components AS -- rocaudit: One row per component.
SELECT
    name AS component, -- A repository's name, or a project's in a monorepo
    position IS NOT NULL AS is_configured -- 1 if reports cover it by default; 0 for a monorepo's other projects
FROM derived_components;

DROP VIEW IF EXISTS tickets;
CREATE VIEW tickets AS -- rocaudit: One row per change and ticket that any of its copies names.
SELECT
    ch.key AS change_key, -- The change
    t.ticket -- In upper case, such as SWDEV-1234
FROM derived_tickets t
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS links;
CREATE VIEW links AS -- rocaudit: One row per piece of evidence that two commits are one change.
SELECT
    a.sha, -- One commit
    b.sha AS other_sha, -- The other
    l.rule, -- mirror, change-id, cherry-pick, patch or config
    l.detail -- What agreed
FROM derived_links l
JOIN fact_commits a ON a.id = l.commit_id
JOIN fact_commits b ON b.id = l.other_id;

DROP VIEW IF EXISTS squashes;
CREATE VIEW squashes AS -- rocaudit: One row per squash and change that it swallowed.
SELECT
    a.key AS change_key, -- The squash
    b.key AS contained_key -- A change that it contains
FROM derived_squashes s
JOIN derived_changes a ON a.change = s.change
JOIN derived_changes b ON b.change = s.contained;

DROP VIEW IF EXISTS reverts;
CREATE VIEW reverts AS -- rocaudit: One row per revert and change that it undoes.
SELECT
    a.key AS change_key, -- The revert
    b.key AS reverted_key, -- The change that it undoes
    r.rule -- How that was found: sha, change-id, title or inverse-patch
FROM derived_reverts r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.reverted;

DROP VIEW IF EXISTS relands;
CREATE VIEW relands AS -- rocaudit: One row per re-land and reverted change that it redoes.
SELECT
    a.key AS change_key, -- The re-land
    b.key AS original_key -- The change that it redoes
FROM derived_relands r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.original;

DROP VIEW IF EXISTS people;
CREATE VIEW people AS -- rocaudit: One row per person, under however many names and addresses.
SELECT
    person_key, -- Identifies the person in the other views
    name, -- The name that reports show
    email, -- Main address; NULL if none is known
    login, -- GitHub login; NULL if unknown
    org, -- Organisation; credits has the one at the time of each change
    is_bot -- 1 for a robot
FROM derived_people;

DROP VIEW IF EXISTS identities;
CREATE VIEW identities AS -- rocaudit: One row per name and address seen in the history.
SELECT
    name, -- As the commit spells it
    nullif(email, '') AS email, -- Address; NULL for a Perforce user
    person_key, -- The person
    rule, -- What joined it to the person's other identities: mailmap, address, login, name or handle; NULL if nothing had to
    joined_to, -- The identity that the rule matched it with
    login -- GitHub login of the address; NULL if unknown
FROM derived_identities;

DROP VIEW IF EXISTS credits;
CREATE VIEW credits AS -- rocaudit: One row per change, person and role.
SELECT
    ch.key AS change_key, -- The change
    cr.person_key, -- The person
    cr.org, -- The person's organisation on this change; NULL if unknown
    cr.role -- author, co-author or reviewer
FROM derived_credits cr
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS releases;
CREATE VIEW releases AS -- rocaudit: One row per component and release tag.
SELECT
    t.component, -- The component
    t.name AS tag, -- Such as rocm-6.2.0
    c.sha, -- The tagged commit
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', t.dated_at, 'unixepoch') AS TEXT) AS released_at, -- Date of an annotated tag, else of its commit
    t.version, -- Such as 6.2.0
    t.rank AS position -- Rises with the version within a component: sort by this, not by tag
FROM derived_targets t
JOIN fact_commits c ON c.id = t.commit_id
WHERE t.kind = 'release';

DROP VIEW IF EXISTS release_changes;
CREATE VIEW release_changes AS -- rocaudit: One row per change in a release: all that it holds, not only what is new.
SELECT
    t.component, -- The component
    t.name AS tag, -- The release
    ch.key AS change_key, -- The change
    h.evidence, -- ancestor, copy, squash or content, strongest first
    h.reverted -- 1 if the release also holds a revert, so that the change is not in effect
FROM derived_holdings h
JOIN derived_targets t ON t.component = h.component AND t.rank BETWEEN h.first_rank AND h.last_rank
JOIN derived_changes ch USING (change)
WHERE t.kind = 'release';

DROP VIEW IF EXISTS commits;
CREATE VIEW commits AS -- rocaudit: One row per commit, in however many repositories.
SELECT
    c.sha, -- All 40 hex digits
    ch.key AS change_key, -- The change that it is a copy of; NULL for a merge
    d.gerrit_id AS change_id, -- Its own Gerrit Change-Id; NULL if it has none
    c.is_merge, -- 1 if it has several parents
    c.author_name, -- As git has it
    c.author_email, -- As git has it
    d.person_key, -- The real author, in people
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', c.authored_at, 'unixepoch') AS TEXT) AS authored_at, -- Author date; NULL if git's is invalid
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', c.committed_at, 'unixepoch') AS TEXT) AS committed_at, -- Committer date; NULL likewise
    c.committer_name, -- As git has it
    c.committer_email, -- As git has it
    c.subject, -- Start of the message
    c.message, -- The whole message
    d.reachable -- 0 once no branch or tag leads to it, as after a force-push
FROM fact_commits c
JOIN derived_commits d ON d.commit_id = c.id
LEFT JOIN derived_changes ch ON ch.change = d.change;

DROP VIEW IF EXISTS commit_parents;
CREATE VIEW commit_parents AS -- rocaudit: One row per commit and parent.
SELECT
    c.sha, -- The commit
    p.sha AS parent, -- Its parent
    e.position -- 0 for the first parent
FROM fact_parents e
JOIN fact_commits c ON c.id = e.commit_id
JOIN fact_commits p ON p.id = e.parent_id;

DROP VIEW IF EXISTS commit_files;
CREATE VIEW commit_files AS -- rocaudit: One row per file that a non-merge commit touches.
SELECT
    c.sha, -- The commit
    p.path, -- Path within the repository
    o.path AS old_path, -- Path before a rename; otherwise NULL
    d.added, -- Lines added; NULL for a binary file, or if unknown
    d.deleted -- Lines deleted; NULL likewise
FROM fact_files f
JOIN fact_commits c ON c.id = f.commit_id
JOIN fact_paths p ON p.id = f.path_id
JOIN fact_diffs d ON d.id = f.diff_id
LEFT JOIN fact_paths o ON o.id = f.old_path_id;

DROP VIEW IF EXISTS trailers;
CREATE VIEW trailers AS -- rocaudit: One row per trailer of a commit message.
SELECT
    c.sha, -- The commit
    t.key, -- In lower case, such as signed-off-by
    t.value -- What follows the colon
FROM fact_trailers t
JOIN fact_commits c ON c.id = t.commit_id;

DROP VIEW IF EXISTS repo_commits;
CREATE VIEW repo_commits AS -- rocaudit: One row per repository and commit that its branches and tags lead to.
SELECT
    r.name AS repo, -- The repository
    c.sha -- The commit
FROM derived_repo_commits d
JOIN fact_repos r ON r.id = d.repo_id
JOIN fact_commits c ON c.id = d.commit_id;

DROP VIEW IF EXISTS refs;
CREATE VIEW refs AS -- rocaudit: One row per branch or tag.
SELECT
    r.name AS repo, -- The repository
    f.ref, -- In full, such as refs/heads/develop
    c.sha, -- The commit that it points to
    d.kind -- mainline, release-branch, branch, release or tag
FROM derived_refs d
JOIN fact_refs f USING (repo_id, ref)
JOIN fact_repos r ON r.id = f.repo_id
JOIN fact_commits c ON c.id = f.commit_id;

DROP VIEW IF EXISTS ref_events;
CREATE VIEW ref_events AS -- rocaudit: One row per movement of a branch or tag that a sync saw.
SELECT
    r.name AS repo, -- The repository
    e.ref, -- In full
    e.event, -- appeared, moved, force-pushed or vanished
    e.old_sha, -- Where it pointed; NULL if it appeared
    e.new_sha, -- Where it points; NULL if it vanished
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', e.seen_at, 'unixepoch') AS TEXT) AS seen_at -- Time of that sync
FROM fact_ref_events e
JOIN fact_repos r ON r.id = e.repo_id;

DROP VIEW IF EXISTS pull_requests;
CREATE VIEW pull_requests AS -- rocaudit: One row per merged pull request that GitHub listed.
SELECT
    r.name AS repo, -- The repository
    p.number, -- Its number there
    p.title, -- Its title
    p.login, -- Who opened it; NULL for a deleted user
    p.labels, -- Its labels, as a JSON array
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', p.merged_at, 'unixepoch') AS TEXT) AS merged_at, -- When it was merged
    (SELECT min(ch.key) FROM derived_pulls d JOIN derived_changes ch USING (change)
     WHERE d.repo_id = p.repo_id AND d.number = p.number) AS change_key -- Its change, or the lowest key of several; NULL if none is stored
FROM fact_pulls p
JOIN fact_repos r ON r.id = p.repo_id;
