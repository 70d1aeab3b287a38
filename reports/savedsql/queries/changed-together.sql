-- Files that tend to change along with a file or folder.
-- :component =
-- :stage = landed,release-only
-- :limit = 20
WITH touching AS (
    SELECT DISTINCT change_key, component
    FROM change_files JOIN change_components USING (change_key, component) JOIN components USING (component)
    WHERE instr('/' || path || '/', '/' || trim(:path, '/') || '/')
      AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
      AND (:stage = 'all' OR instr(:stage, stage))
)
SELECT component, path, count(*) AS changes,
       100 * count(*) / (SELECT count(*) FROM touching t WHERE t.component = f.component) AS percent
FROM touching JOIN change_files f USING (change_key, component)
WHERE NOT instr('/' || path || '/', '/' || trim(:path, '/') || '/')
GROUP BY component, path
ORDER BY changes DESC, component, path
LIMIT :limit;
