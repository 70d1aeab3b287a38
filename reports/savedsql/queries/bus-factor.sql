-- How few people wrote half of the changes of each component.
-- :since =
-- :stage = landed,release-only
WITH authors AS (
    SELECT component, person_key, name, count(*) AS changes
    FROM change_components
    JOIN components USING (component)
    JOIN changes USING (change_key)
    JOIN people USING (person_key)
    WHERE is_configured AND ifnull(landed_at, '') >= :since AND NOT is_bot
      AND (:stage = 'all' OR instr(:stage, stage))
    GROUP BY component, person_key
), running AS (
    SELECT *, sum(changes) OVER busiest - changes AS ahead, sum(changes) OVER (PARTITION BY component) AS total
    FROM authors
    WINDOW busiest AS (PARTITION BY component ORDER BY changes DESC, name, person_key)
)
SELECT component, total AS changes, count(*) AS authors, sum(2 * ahead < total) AS wrote_half,
       max(name) FILTER (WHERE ahead = 0) AS busiest
FROM running
GROUP BY component
ORDER BY wrote_half, component;
