DROP VIEW IF EXISTS releases;
CREATE VIEW releases AS -- rocaudit: One row per component and release tag.
SELECT
    t.component, -- The component
    t.name AS tag, -- Such as rocm-6.2.0
    c.sha, -- The tagged commit
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', t.dated_at, 'unixepoch') AS TEXT) AS released_at, -- Date of an annotated tag, else of its commit
    t.version, -- Such as 6.2.0
    t.position -- Rises with the version within a component: sort by this, not by tag
FROM derived_tracked_refs t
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
JOIN derived_tracked_refs t ON t.component = h.component AND t.position BETWEEN h.first_position AND h.last_position
JOIN derived_changes ch USING (change)
WHERE t.kind = 'release';
