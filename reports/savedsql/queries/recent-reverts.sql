-- What was reverted lately, and how many days it had lasted.
-- :component =
-- :limit = 20
SELECT substr(reverted_key, 1, 10) AS sha, component, date(revert.landed_at) AS reverted,
       CAST(julianday(revert.landed_at) - julianday(undone.landed_at) AS INTEGER) AS days, title
FROM reverts r
JOIN change_components revert ON revert.change_key = r.change_key
JOIN components USING (component)
JOIN change_components undone USING (component)
JOIN changes c ON c.change_key = r.reverted_key
WHERE undone.change_key = r.reverted_key AND revert.landed_at IS NOT NULL
  AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
ORDER BY revert.landed_at DESC, reverted_key, component
LIMIT :limit;
