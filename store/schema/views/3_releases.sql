CREATE VIEW releases AS -- rocaudit: One row per component and release tag.
SELECT
    t.component, -- The component
    t.name AS tag, -- Such as rocm-6.2.0
    c.sha, -- The tagged commit
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', t.dated_at, 'unixepoch') AS TEXT)
        AS released_at, -- Date of an annotated tag, else of its commit
    t.version, -- Such as 6.2.0
    t.position, -- Rises with the version within a component: sort by this, not by tag
    t.stream, -- Such as rocm or therock
    b.name AS previous_tag, -- The release before, which its notes start from; NULL for the component's first
    iif(r.part_of IS NULL, NULL, r.name) AS predecessor -- The retired repository that has the tag, if only such do
FROM derived_tracked_refs t
JOIN fact_commits c ON c.id = t.commit_id
JOIN fact_repos r ON r.id = t.repo_id
LEFT JOIN derived_tracked_refs b ON b.component = t.component AND b.position = t.previous
WHERE t.kind = 'release';

CREATE VIEW release_changes AS -- rocaudit: One row per change in a release: all that it holds, not only what is new.
SELECT
    t.component, -- The component
    t.name AS tag, -- The release
    ch.key AS change_key, -- The change
    h.evidence, -- ancestor, copy, squash or content, strongest first
    h.reverted -- 1 if the release also holds a revert, so that the change is not in effect
FROM derived_change_components cc -- so that a change leads to its runs by an index
JOIN derived_holdings h USING (component, change)
JOIN derived_tracked_refs t ON t.component = h.component AND t.position BETWEEN h.first_position AND h.last_position
JOIN derived_changes ch USING (change)
WHERE t.kind = 'release';

CREATE VIEW first_releases AS -- rocaudit: One row per change, component and stream in which it shipped.
SELECT
    ch.key AS change_key, -- The change
    h.component, -- The component
    t.stream, -- Such as rocm or therock
    t.name AS tag, -- The stream's first release that has the change in effect
    h.evidence, -- ancestor, copy, squash or content
    cc.or_earlier AND cc.first_release = t.name AS or_earlier -- 1 if nothing is known of the release before that
FROM derived_change_components cc
JOIN derived_holdings h USING (component, change)
JOIN derived_tracked_refs t ON t.component = h.component AND t.position = h.first_position
JOIN derived_changes ch USING (change)
WHERE h.is_first;

-- The next four views are private. They read any range of releases from the stored runs, so release_deltas and
-- every --release A..B are the same selection. CROSS JOIN makes SQLite choose the range before it reads the runs.

CREATE VIEW derived_ranges AS -- rocaudit: Each pair of a component's tracked refs. A NULL start is the beginning.
SELECT b.component, nullif(a.position, b.position) AS start, b.position AS finish, b.kind, b.name, b.previous,
    a.kind AS start_kind, 'commit' IN (a.kind, b.kind) AS is_asked
FROM derived_tracked_refs b
CROSS JOIN derived_tracked_refs a ON a.component = b.component;

CREATE VIEW derived_new AS -- rocaudit: What the finish of a range lists and its start did not have for good.
SELECT r.*, b.change,
    -- One that was in effect at the start comes as reverted, so that it cancels out with its revert.
    b.reverted OR ifnull(NOT a.reverted, 0) AS reverted
FROM derived_ranges r
CROSS JOIN derived_holdings b ON b.component = r.component AND r.finish BETWEEN b.first_position AND b.last_position
LEFT JOIN derived_holdings a ON a.component = r.component AND a.change = b.change
    AND r.start BETWEEN a.first_position AND a.last_position
WHERE b.listed AND ifnull(r.start, -1) NOT BETWEEN b.first_position AND b.last_position
    AND (a.change IS NULL OR a.provisional AND NOT b.provisional)
    -- Work that was reverted at the start is listed once, as the change in the range that brought its lines back.
    AND NOT (ifnull(a.reverted, 0) AND EXISTS (
        SELECT 1 FROM derived_line_links l
        CROSS JOIN derived_holdings o ON o.component = l.component AND o.change = l.other
        WHERE (l.change, l.component, l.relation) = (b.change, r.component, 'brought-back-by')
        GROUP BY l.other HAVING max(o.listed AND r.finish BETWEEN o.first_position AND o.last_position)
            AND NOT max(r.start BETWEEN o.first_position AND o.last_position)));

CREATE VIEW derived_lost AS -- rocaudit: What the start of a range has in effect and its finish has lost.
SELECT r.*, b.change
FROM derived_ranges r
CROSS JOIN derived_gaps b ON b.component = r.component AND r.finish BETWEEN b.first_position AND b.last_position
CROSS JOIN derived_holdings a ON a.component = r.component AND a.change = b.change
    AND r.start BETWEEN a.first_position AND a.last_position
WHERE b.gap = 'lost' AND NOT a.reverted AND NOT r.is_asked;

-- The rules judge losses only between stored refs. Where an end is a commit that a command asked for, the finish has
-- lost whatever it lacks in any form. But a release's own commits, such as the bump of its version, are lost only if
-- the mainline has lost them too. As one view with the last, SQLite would work both out for every range.
CREATE VIEW derived_rolled_back AS -- rocaudit: The same as derived_lost, for a range with a commit at either end.
SELECT r.*, a.change
FROM derived_ranges r
CROSS JOIN derived_holdings a ON a.component = r.component AND r.start BETWEEN a.first_position AND a.last_position
CROSS JOIN derived_change_components cc ON cc.component = a.component AND cc.change = a.change
WHERE r.is_asked AND a.listed AND NOT a.reverted AND cc.stage <> 'squashed'
    AND NOT EXISTS (SELECT 1 FROM derived_holdings b WHERE (b.component, b.change) = (a.component, a.change)
        AND r.finish BETWEEN b.first_position AND b.last_position)
    AND NOT EXISTS (SELECT 1 FROM derived_gaps g WHERE (g.component, g.change) = (a.component, a.change)
        AND g.gap IN ('unknown', 'covered') AND r.finish BETWEEN g.first_position AND g.last_position)
    AND (cc.stage = 'landed' OR r.start_kind = 'commit' OR EXISTS (
        SELECT 1 FROM derived_gaps g WHERE (g.component, g.change, g.gap) = (a.component, a.change, 'lost')));

CREATE VIEW release_deltas AS -- rocaudit: One row per change that is new or lost in a release, against the one before.
SELECT
    d.component, -- The component
    d.name AS tag, -- The release; previous_tag in releases names the one before
    ch.key AS change_key, -- The change
    'new' AS what, -- new, as the notes list it; or lost, as the notes and the audit do
    d.reverted -- 1 if it is new and the release holds a revert of it too
FROM derived_new d
JOIN derived_changes ch USING (change)
WHERE d.kind = 'release' AND d.start IS d.previous
UNION ALL
SELECT d.component, d.name, ch.key, 'lost', 0
FROM derived_lost d
JOIN derived_changes ch USING (change)
WHERE d.kind = 'release' AND d.start IS d.previous;

CREATE VIEW branch_changes AS -- rocaudit: One row per change that a mainline or a release branch holds.
SELECT
    t.component, -- The component
    t.name AS branch, -- Such as amd-staging or release/rocm-rel-6.2
    ch.key AS change_key, -- The change
    h.evidence, -- ancestor, copy, squash or content, strongest first
    h.reverted, -- 1 if the branch also holds a revert, so that the change is not in effect
    t.kind, -- mainline or release-branch
    r.name AS repo -- Where the branch is: a component and its monorepo can each have a mainline called develop
FROM derived_change_components cc -- so that a change leads to its runs by an index
JOIN derived_holdings h USING (component, change)
JOIN derived_tracked_refs t ON t.component = h.component AND t.position BETWEEN h.first_position AND h.last_position
JOIN derived_changes ch USING (change)
JOIN fact_repos r ON r.id = t.repo_id
WHERE t.kind <> 'release';
