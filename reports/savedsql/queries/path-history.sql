-- The latest changes to a file or folder, with their first releases.
-- :component =
-- :limit = 20
SELECT DISTINCT substr(change_key, 1, 10) AS sha, component, date(landed_at) AS landed, first_release, title
FROM change_files
JOIN change_components USING (change_key, component)
JOIN components USING (component)
JOIN changes USING (change_key)
WHERE instr('/' || path || '/', '/' || trim(:path, '/') || '/')
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
ORDER BY landed_at DESC, change_key, component
LIMIT :limit;
