-- The oldest changes that have landed and are in no release.
-- :component =
-- :since =
-- :limit = 20
SELECT substr(change_key, 1, 10) AS sha, component, date(landed_at) AS landed, title
FROM change_components
JOIN components USING (component)
JOIN changes USING (change_key)
WHERE status = 'unreleased' AND landed_at >= :since
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
ORDER BY landed_at, change_key, component
LIMIT :limit;
