-- The latest changes to a file or folder, with their first releases.
-- :component =
-- :limit = 20
-- rocaudit hands over the path as the list of changes that "--path" takes, following moves.
SELECT substr(change_key, 1, 10) AS sha, component, date(landed_at) AS landed, first_release, title
FROM change_components
JOIN changes USING (change_key)
WHERE change_key || component IN (SELECT value FROM json_each(:path)) AND :component IN ('', component)
ORDER BY landed_at DESC, change_key, component
LIMIT :limit;
