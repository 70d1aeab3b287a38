-- Tickets whose separate changes span components.
-- :since =
-- :stage = landed,release-only
-- :limit = 20
WITH landings AS (
    SELECT ticket, change_key, component, landed_at
    FROM tickets JOIN change_components USING (change_key) JOIN components USING (component)
    WHERE is_configured AND ifnull(landed_at, '') >= :since
      AND (:stage = 'all' OR instr(:stage, stage))
    ORDER BY ticket, component
)
SELECT ticket, count(DISTINCT change_key) AS changes, date(max(landed_at)) AS last,
       replace(group_concat(DISTINCT component), ',', ', ') AS components
FROM landings
GROUP BY ticket
HAVING count(DISTINCT component) > 1 AND changes > 1
ORDER BY count(DISTINCT component) DESC, changes DESC, ticket
LIMIT :limit;
