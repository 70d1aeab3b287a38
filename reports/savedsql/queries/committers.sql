-- Who committed the most changes for whom.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
SELECT c.name AS committer, a.name AS author, count(DISTINCT change_key) AS changes, date(max(landed_at)) AS last
FROM committers x
JOIN people c USING (person_key)
JOIN people a ON a.person_key = x.author_key
JOIN change_components USING (change_key, component)
JOIN components USING (component)
WHERE NOT a.is_bot AND ifnull(landed_at, '') >= :since
  AND (:stage = 'all' OR instr(:stage, stage))
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
GROUP BY x.person_key, x.author_key
ORDER BY changes DESC, committer, author
LIMIT :limit;
