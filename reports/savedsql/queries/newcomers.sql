-- The people whose first change landed most recently.
-- :component =
-- :limit = 20
SELECT name, org, date(min(landed_at)) AS first, count(DISTINCT change_key) AS changes
FROM change_components
JOIN components USING (component)
JOIN changes USING (change_key)
JOIN people USING (person_key)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE)
  AND landed_at IS NOT NULL AND NOT is_bot
GROUP BY person_key
ORDER BY min(landed_at) DESC, name
LIMIT :limit;
