CREATE VIEW pull_heads AS -- rocaudit: One row per head of a pull request. It is evidence, and enters no count.
SELECT
    r.name AS repo, -- The repository
    h.number, -- The pull request's number there
    lower(hex(h.sha)) AS sha, -- Its last commit, which is in commits only if a branch or a tag has had it
    h.author_name, -- Of its last commit that is no merge
    h.author_email, -- Likewise
    h.subject, -- Likewise
    ch.key AS change_key, -- What it became, where only the head could tell; otherwise NULL
    l.evidence -- For that: github or lines for its squash, patch or title for a commit in its place
FROM fact_pull_heads h
JOIN fact_repos r ON r.id = h.repo_id AND r.pull_heads AND r.position IS NOT NULL
LEFT JOIN derived_pull_landings l ON l.repo_id = h.repo_id AND l.number = h.number
LEFT JOIN derived_commits d ON d.commit_id = l.commit_id
LEFT JOIN derived_changes ch ON ch.change = d.change;

CREATE VIEW upstream_commits AS -- rocaudit: One row per fork and commit of the upstream that it follows.
SELECT
    u.component, -- The fork
    c.sha, -- The upstream's commit
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', u.landed_at, 'unixepoch') AS TEXT)
        AS merged_at, -- When it reached one of the fork's mainlines; NULL if none has merged it
    s.first_release, -- The fork's first release to have it in effect, merged or picked; NULL if none has
    g.commit_id IS NOT NULL AS is_missing, -- 1 if the upstream's default branch has it, and the fork's mainlines do not
    g.is_fix -- For one that is missing, 1 if its message reads as a fix; otherwise NULL
FROM derived_upstream_commits u
JOIN fact_commits c ON c.id = u.commit_id
JOIN derived_upstream_sets s ON s.component = u.component AND s.ref_set = u.effect_set
LEFT JOIN derived_upstream_gaps g ON g.commit_id = u.commit_id AND g.component = u.component;
