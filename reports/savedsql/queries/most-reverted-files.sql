-- The files whose changes were reverted most often.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT component, path, sum(change_key IN (SELECT reverted_key FROM reverts)) AS reverted, count(*) AS changes
FROM change_files
JOIN change_components USING (change_key, component)
JOIN components USING (component)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE) AND ifnull(landed_at, '') >= :since
  AND (:stage = 'all' OR instr(:stage, stage))
GROUP BY component, path
HAVING reverted > 0
ORDER BY reverted DESC, changes, component, path
LIMIT :limit;
