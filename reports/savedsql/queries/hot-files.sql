-- The files that change most often.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT component, path, count(*) AS changes, count(DISTINCT person_key) AS authors
FROM change_files
JOIN change_components USING (change_key, component)
JOIN components USING (component)
JOIN changes USING (change_key)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE) AND ifnull(landed_at, '') >= :since
  AND (:stage = 'all' OR instr(:stage, stage))
GROUP BY component, path
ORDER BY changes DESC, component, path
LIMIT :limit;
