-- The changes that touch the most lines.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT substr(change_key, 1, 10) AS sha, date(min(landed_at)) AS landed, added, deleted, title
FROM changes
JOIN change_components USING (change_key)
JOIN components USING (component)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE) AND ifnull(landed_at, '') >= :since
  AND (:stage = 'all' OR instr(:stage, stage))
GROUP BY change_key
ORDER BY added + deleted DESC, change_key
LIMIT :limit;
