-- Who is credited with the most reviews.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT name, count(DISTINCT change_key) AS reviews, date(max(landed_at)) AS last
FROM credits
JOIN people USING (person_key)
JOIN change_components USING (change_key)
JOIN components USING (component)
WHERE role = 'reviewer' AND NOT is_bot AND ifnull(landed_at, '') >= :since
  AND (:stage = 'all' OR instr(:stage, stage))
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
GROUP BY person_key
ORDER BY reviews DESC, name
LIMIT :limit;
