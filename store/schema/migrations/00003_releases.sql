-- +goose Up

-- The component whose code a retired repository held, as configured; NULL for any other repository.
ALTER TABLE fact_repos ADD COLUMN part_of TEXT;

ALTER TABLE derived_tracked_refs ADD COLUMN stream TEXT;       -- NULL for a mainline
ALTER TABLE derived_tracked_refs ADD COLUMN series TEXT;       -- sort_key without the patch level
ALTER TABLE derived_tracked_refs ADD COLUMN previous INTEGER;  -- the position of the release before, if there is one
ALTER TABLE derived_tracked_refs ADD COLUMN upcoming INTEGER NOT NULL DEFAULT 0; -- a branch with no release yet

-- Nothing is known of the release before first_release, so the change may have shipped earlier.
ALTER TABLE derived_change_components ADD COLUMN or_earlier INTEGER NOT NULL DEFAULT 0;

-- A run of consecutive tracked refs that hold a change in the same way, so that size does not grow with the tags.
CREATE TEMP TABLE old_holdings AS SELECT * FROM derived_holdings;
DROP TABLE derived_holdings;
CREATE TABLE derived_holdings (
    component      TEXT NOT NULL,
    change         INTEGER NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    evidence       TEXT NOT NULL,    -- ancestor, copy, squash, content
    reverted       INTEGER NOT NULL, -- held, but not in effect
    listed         INTEGER NOT NULL, -- they bring it as news after a release that does not hold it
    provisional    INTEGER NOT NULL, -- another ref can bring it as news even after these
    is_first       INTEGER NOT NULL, -- first_position is the change's first release in its stream
    PRIMARY KEY (component, change, first_position)
) WITHOUT ROWID;
INSERT INTO derived_holdings
SELECT component, change, first_position, last_position, evidence, reverted, 1, 0, 0 FROM old_holdings;
DROP TABLE old_holdings;

-- A run of tracked refs that do not hold a change, where there is more to say than that:
--   lost      they miss it, though an earlier ref has it in effect
--   covered   branches whose history has it in another form
--   unneeded  release branches whose files have this fix's lines from elsewhere, or nothing that it would mend
--   unknown   they may hold it after all
CREATE TABLE derived_gaps (
    component      TEXT NOT NULL,
    change         INTEGER NOT NULL,
    gap            TEXT NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    PRIMARY KEY (component, change, gap, first_position)
) WITHOUT ROWID;

-- The settings of format 1 are not stored, so its conclusions stand until a sync or a configuration file has them
-- drawn again. The rest of this file gives the new columns the answers of that format, which knew one stream.

UPDATE derived_tracked_refs SET stream = 'default', series = substr(sort_key, 1, length('0000000006.0000000002'))
WHERE kind <> 'mainline';
UPDATE derived_tracked_refs AS t SET
    previous = (SELECT max(position) FROM derived_tracked_refs
        WHERE component = t.component AND kind = 'release' AND sort_key < t.sort_key),
    upcoming = kind = 'release-branch' AND NOT EXISTS (SELECT 1 FROM derived_tracked_refs
        WHERE component = t.component AND kind = 'release' AND series >= t.series)
WHERE kind <> 'mainline';

UPDATE derived_change_components AS cc SET or_earlier = 1 FROM derived_tracked_refs t
WHERE t.component = cc.component AND t.kind = 'release' AND t.name = cc.first_release AND t.previous IS NULL;

UPDATE derived_holdings AS h SET
    is_first = EXISTS (SELECT 1 FROM derived_tracked_refs
        WHERE component = h.component AND position = h.first_position AND kind = 'release' AND name = cc.first_release),
    listed = NOT ch.is_drop AND cc.status <> 'unknown' AND NOT (h.evidence = 'content' AND cc.landed_at IS NULL),
    provisional = h.reverted AND h.change NOT IN (SELECT original FROM derived_relands)
FROM derived_change_components cc JOIN derived_changes ch USING (change)
WHERE cc.change = h.change AND cc.component = h.component;

INSERT INTO derived_gaps SELECT component, change, 'unneeded', position, position FROM derived_unneeded_gaps;
DROP TABLE derived_unneeded_gaps;

INSERT INTO derived_gaps
SELECT component, change, 'unknown', min(t.position), max(t.position)
FROM derived_change_components cc CROSS JOIN derived_tracked_refs t USING (component)
WHERE cc.status = 'unknown' AND t.kind = 'release' AND t.base_id IS NOT NULL AND cc.landed_at <= t.dated_at
GROUP BY component, change;

-- A revert of what is not in effect there.
INSERT INTO derived_gaps
SELECT DISTINCT component, change, 'covered', t.position, t.position
FROM derived_reverts CROSS JOIN derived_change_components cc USING (change)
CROSS JOIN derived_tracked_refs t USING (component)
WHERE NOT EXISTS (SELECT 1 FROM derived_holdings h
        WHERE h.component = cc.component AND h.change = cc.change
            AND t.position BETWEEN first_position AND last_position)
    AND NOT EXISTS (SELECT 1 FROM derived_reverts v CROSS JOIN derived_holdings h ON h.change = v.reverted
        WHERE v.change = cc.change AND h.component = cc.component AND NOT h.reverted
            AND t.position BETWEEN first_position AND last_position);

INSERT INTO derived_gaps
SELECT DISTINCT h.component, h.change, 'lost', t.position, t.position
FROM derived_holdings h
CROSS JOIN derived_change_components cc USING (change, component)
CROSS JOIN derived_changes ch USING (change)
CROSS JOIN derived_tracked_refs t ON t.component = h.component AND t.position > h.last_position
WHERE NOT h.reverted AND NOT cc.undone AND NOT ch.is_drop AND ch.files > 0 AND ch.category NOT IN ('version', 'ci')
    AND iif(t.kind = 'mainline', cc.landed_at IS NULL, t.kind = 'release' OR t.upcoming)
    AND NOT EXISTS (SELECT 1 FROM derived_holdings
        WHERE component = h.component AND change = h.change AND t.position BETWEEN first_position AND last_position)
    AND NOT EXISTS (SELECT 1 FROM derived_gaps
        WHERE component = h.component AND change = h.change AND gap IN ('covered', 'unneeded')
            AND first_position BETWEEN iif(t.kind = 'mainline', t.position, h.last_position) AND t.position);
