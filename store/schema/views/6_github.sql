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

CREATE VIEW quoted_issues AS -- rocaudit: One row per change and issue or pull request whose address it quotes.
SELECT DISTINCT
    ch.key AS change_key, -- The change
    q.repo AS github_repo, -- As owner/name; ROCm stands for the organisations that were merged into it
    q.number -- The number of the issue or the pull request there
FROM derived_quoted_issues q
JOIN derived_changes ch USING (change);
