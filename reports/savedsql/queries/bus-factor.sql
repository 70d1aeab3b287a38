-- How few people wrote half of the changes of each component, imports aside.
-- :since =
-- :stage = landed,release-only
WITH authors AS (
    SELECT component, person_key, name, count(*) AS changes,
           sum(change_key NOT IN (SELECT change_key FROM bulk_changes WHERE reason = 'import')) AS written
    FROM change_components
    JOIN components USING (component)
    JOIN changes USING (change_key)
    JOIN people USING (person_key)
    WHERE is_configured AND ifnull(landed_at, '') >= :since AND NOT is_bot
      AND (:stage = 'all' OR instr(:stage, stage))
    GROUP BY component, person_key
), running AS (
    SELECT *, sum(written) OVER busiest - written AS ahead, sum(written) OVER (PARTITION BY component) AS total
    FROM authors
    WINDOW busiest AS (PARTITION BY component ORDER BY written DESC, name, person_key)
)
SELECT component, sum(changes) AS changes, count(*) AS authors, sum(2 * ahead < total) AS wrote_half,
       max(name) FILTER (WHERE ahead = 0) AS busiest
FROM running
GROUP BY component
ORDER BY wrote_half, component;
