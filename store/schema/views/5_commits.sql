CREATE VIEW commits AS -- rocaudit: One row per commit, in however many repositories.
SELECT
    c.sha, -- All 40 hex digits
    ch.key AS change_key, -- The change that it is a copy of; NULL for a merge or an upstream's commit
    d.gerrit_id AS change_id, -- Its own Gerrit Change-Id; NULL if it has none
    c.is_merge, -- 1 if it has several parents
    c.author_name, -- As git has it
    c.author_email, -- As git has it
    d.person_key, -- The real author, in people; NULL for an upstream's commit
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', c.authored_at, 'unixepoch') AS TEXT) AS authored_at, -- Author date; NULL if git's is invalid
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', c.committed_at, 'unixepoch') AS TEXT) AS committed_at, -- Committer date; NULL likewise
    c.committer_name, -- As git has it
    c.committer_email, -- As git has it
    c.subject, -- Start of the message
    c.message, -- The whole message
    d.reachable, -- 0 if no branch or tag leads to it: after a force-push, or if only an upstream has it
    d.upstream_id IS NOT NULL AS upstream -- 1 if a fork's upstream has it or alone had it, or it mirrors such a commit
FROM fact_commits c
JOIN derived_commits d ON d.commit_id = c.id
LEFT JOIN derived_changes ch ON ch.change = d.change;

CREATE VIEW commit_parents AS -- rocaudit: One row per commit and parent.
SELECT
    c.sha, -- The commit
    p.sha AS parent, -- Its parent
    e.position -- 0 for the first parent
FROM fact_parents e
JOIN fact_commits c ON c.id = e.commit_id
JOIN fact_commits p ON p.id = e.parent_id;

CREATE VIEW commit_files AS -- rocaudit: One row per file that a commit touches, but for merges and an upstream's.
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
LEFT JOIN fact_paths o ON o.id = f.old_path_id
WHERE (SELECT upstream_id FROM derived_commits WHERE commit_id = c.id) IS NULL;

CREATE VIEW trailers AS -- rocaudit: One row per trailer of a commit message.
SELECT
    c.sha, -- The commit
    t.key, -- In lower case, such as signed-off-by
    t.value -- What follows the colon
FROM fact_trailers t
JOIN fact_commits c ON c.id = t.commit_id;

CREATE VIEW repo_commits AS -- rocaudit: One row per repository and commit that its branches and tags lead to.
SELECT
    r.name AS repo, -- The repository
    c.sha -- The commit
FROM derived_repo_commits d
JOIN fact_repos r ON r.id = d.repo_id
JOIN fact_commits c ON c.id = d.commit_id;

CREATE VIEW refs AS -- rocaudit: One row per branch or tag.
SELECT
    r.name AS repo, -- The repository
    f.ref, -- In full, such as refs/heads/develop
    c.sha, -- The commit that it points to
    d.kind, -- mainline, release-branch, branch, release or tag
    d.short_name -- As reports show it, such as develop
FROM derived_refs d
JOIN fact_refs f USING (repo_id, ref)
JOIN fact_repos r ON r.id = f.repo_id
JOIN fact_commits c ON c.id = f.commit_id;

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

CREATE VIEW merged_commits AS -- rocaudit: One row per merge and non-merge commit that it adds to its first parent.
SELECT
    merge.sha AS merge_sha, -- The merge
    c.sha -- A commit that it brought in
FROM fact_merges m
JOIN fact_commits merge ON merge.id = m.merge_id
JOIN fact_commits c ON c.id BETWEEN m.first_id AND m.last_id
JOIN derived_commits d ON d.commit_id = m.merge_id
WHERE d.reachable AND NOT c.is_merge;

CREATE VIEW lost_commits AS -- rocaudit: One row per commit that a rewritten release, release branch or mainline lost.
SELECT DISTINCT
    r.name AS repo, -- The repository
    e.ref, -- In full
    e.old_sha, -- Where the ref pointed while it had the commit
    c.sha, -- The commit
    l.has_copy -- 1 if the ref has another copy of its change, as after a rebase
FROM derived_lost_commits l
JOIN fact_ref_events e ON e.id = l.event
JOIN fact_repos r ON r.id = e.repo_id
JOIN fact_commits c ON c.id = l.commit_id;
