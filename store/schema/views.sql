-- The public views. They are created afresh after every migration.

DROP VIEW IF EXISTS commits;
CREATE VIEW commits AS SELECT
    c.sha,
    ch.key AS change_key,
    d.gerrit_id AS change_id,
    c.is_merge,
    c.author_name,
    c.author_email,
    d.person_key,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.authored_at, 'unixepoch') AS authored_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.committed_at, 'unixepoch') AS committed_at,
    c.committer_name,
    c.committer_email,
    c.subject,
    c.message,
    d.reachable
FROM fact_commits c
JOIN derived_commits d ON d.commit_id = c.id
LEFT JOIN derived_changes ch ON ch.change = d.change;

DROP VIEW IF EXISTS commit_parents;
CREATE VIEW commit_parents AS SELECT
    c.sha,
    p.sha AS parent,
    e.position
FROM fact_parents e
JOIN fact_commits c ON c.id = e.commit_id
JOIN fact_commits p ON p.id = e.parent_id;

DROP VIEW IF EXISTS trailers;
CREATE VIEW trailers AS SELECT
    c.sha,
    t.key,
    t.value
FROM fact_trailers t
JOIN fact_commits c ON c.id = t.commit_id;

DROP VIEW IF EXISTS refs;
CREATE VIEW refs AS SELECT
    r.name AS repo,
    f.ref,
    c.sha,
    d.kind
FROM derived_refs d
JOIN fact_refs f USING (repo_id, ref)
JOIN fact_repos r ON r.id = f.repo_id
JOIN fact_commits c ON c.id = f.commit_id;

DROP VIEW IF EXISTS repo_commits;
CREATE VIEW repo_commits AS SELECT
    r.name AS repo,
    c.sha
FROM derived_repo_commits d
JOIN fact_repos r ON r.id = d.repo_id
JOIN fact_commits c ON c.id = d.commit_id;

DROP VIEW IF EXISTS commit_files;
CREATE VIEW commit_files AS SELECT
    c.sha,
    p.path,
    o.path AS old_path,
    d.added,
    d.deleted
FROM fact_files f
JOIN fact_commits c ON c.id = f.commit_id
JOIN fact_paths p ON p.id = f.path_id
JOIN fact_diffs d ON d.id = f.diff_id
LEFT JOIN fact_paths o ON o.id = f.old_path_id;

DROP VIEW IF EXISTS changes;
CREATE VIEW changes AS SELECT
    key AS change_key,
    gerrit_id AS change_id,
    title,
    category,
    person_key,
    strftime('%Y-%m-%dT%H:%M:%SZ', authored_at, 'unixepoch') AS authored_at,
    added,
    deleted,
    copies
FROM derived_changes;

DROP VIEW IF EXISTS change_components;
CREATE VIEW change_components AS SELECT
    ch.key AS change_key,
    cc.component,
    strftime('%Y-%m-%dT%H:%M:%SZ', cc.landed_at, 'unixepoch') AS landed_at,
    cc.status,
    cc.first_release
FROM derived_change_components cc
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS links;
CREATE VIEW links AS SELECT
    a.sha,
    b.sha AS other_sha,
    l.rule,
    l.detail
FROM derived_links l
JOIN fact_commits a ON a.id = l.commit_id
JOIN fact_commits b ON b.id = l.other_id;

DROP VIEW IF EXISTS squashes;
CREATE VIEW squashes AS SELECT
    a.key AS change_key,
    b.key AS contained_key
FROM derived_squashes s
JOIN derived_changes a ON a.change = s.change
JOIN derived_changes b ON b.change = s.contained;

DROP VIEW IF EXISTS reverts;
CREATE VIEW reverts AS SELECT
    a.key AS change_key,
    b.key AS reverted_key,
    r.rule
FROM derived_reverts r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.reverted;

DROP VIEW IF EXISTS relands;
CREATE VIEW relands AS SELECT
    a.key AS change_key,
    b.key AS original_key
FROM derived_relands r
JOIN derived_changes a ON a.change = r.change
JOIN derived_changes b ON b.change = r.original;

DROP VIEW IF EXISTS tickets;
CREATE VIEW tickets AS SELECT
    ch.key AS change_key,
    t.ticket
FROM derived_tickets t
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS people;
CREATE VIEW people AS SELECT
    person_key,
    name,
    email,
    login,
    org,
    is_bot
FROM derived_people;

DROP VIEW IF EXISTS identities;
CREATE VIEW identities AS SELECT
    name,
    nullif(email, '') AS email,
    person_key,
    rule
FROM derived_identities;

DROP VIEW IF EXISTS credits;
CREATE VIEW credits AS SELECT
    ch.key AS change_key,
    cr.person_key,
    cr.org,
    cr.role
FROM derived_credits cr
JOIN derived_changes ch USING (change);

DROP VIEW IF EXISTS releases;
CREATE VIEW releases AS SELECT
    t.component,
    t.name AS tag,
    c.sha,
    strftime('%Y-%m-%dT%H:%M:%SZ', t.dated_at, 'unixepoch') AS released_at,
    t.version,
    t.rank AS position
FROM derived_targets t
JOIN fact_commits c ON c.id = t.commit_id
WHERE t.kind = 'release';

DROP VIEW IF EXISTS release_changes;
CREATE VIEW release_changes AS SELECT
    t.component,
    t.name AS tag,
    ch.key AS change_key,
    h.evidence,
    h.reverted
FROM derived_holdings h
JOIN derived_targets t ON t.component = h.component AND t.rank BETWEEN h.first_rank AND h.last_rank
JOIN derived_changes ch USING (change)
WHERE t.kind = 'release';

DROP VIEW IF EXISTS pull_requests;
CREATE VIEW pull_requests AS SELECT
    r.name AS repo,
    p.number,
    p.title,
    p.login,
    strftime('%Y-%m-%dT%H:%M:%SZ', p.merged_at, 'unixepoch') AS merged_at,
    (SELECT min(ch.key) FROM derived_pulls d JOIN derived_changes ch USING (change)
     WHERE d.repo_id = p.repo_id AND d.number = p.number) AS change_key
FROM fact_pulls p
JOIN fact_repos r ON r.id = p.repo_id;

DROP VIEW IF EXISTS ref_events;
CREATE VIEW ref_events AS SELECT
    r.name AS repo,
    e.ref,
    e.event,
    e.old_sha,
    e.new_sha,
    strftime('%Y-%m-%dT%H:%M:%SZ', e.seen_at, 'unixepoch') AS seen_at
FROM fact_ref_events e
JOIN fact_repos r ON r.id = e.repo_id;
