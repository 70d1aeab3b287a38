-- Who has changed a file or folder most, and when last.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT name, count(DISTINCT change_key) AS changes, date(min(landed_at)) AS first, date(max(landed_at)) AS last
FROM change_files
JOIN change_components USING (change_key, component)
JOIN components USING (component)
JOIN changes USING (change_key)
JOIN people USING (person_key)
WHERE instr('/' || path || '/', '/' || trim(:path, '/') || '/')
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
  AND ifnull(landed_at, '') >= :since AND NOT is_bot
  AND (:stage = 'all' OR instr(:stage, stage))
GROUP BY person_key
ORDER BY changes DESC, last DESC, name
LIMIT :limit;
