-- Authors from outside an organisation, and their changes, per quarter.
-- :org = AMD
-- :component =
-- :since =
WITH landed AS (
    SELECT change_key, min(landed_at) AS landed_at
    FROM change_components JOIN components USING (component)
    WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE)
    GROUP BY change_key
)
SELECT substr(landed_at, 1, 4) || '-Q' || ((substr(landed_at, 6, 2) + 2) / 3) AS quarter,
       count(DISTINCT person_key) FILTER (WHERE c.org != :org COLLATE NOCASE) AS outside_authors,
       count(*) FILTER (WHERE c.org != :org COLLATE NOCASE) AS outside_changes,
       count(*) FILTER (WHERE c.org IS NULL) AS unknown_changes,
       count(*) AS all_changes
FROM landed
JOIN credits c USING (change_key)
JOIN people USING (person_key)
WHERE role = 'author' AND NOT is_bot AND landed_at >= :since
GROUP BY quarter
ORDER BY quarter;
