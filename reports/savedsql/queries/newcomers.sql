-- The people whose first change, as author or co-author in any component, landed most recently.
-- :component =
-- :limit = 20
WITH work AS (
    SELECT person_key, change_key, role, landed_at, min(landed_at) OVER (PARTITION BY person_key) AS arrived,
           iif(:component = '', is_configured, component = :component COLLATE NOCASE) AS is_chosen
    FROM credits
    JOIN change_components USING (change_key)
    JOIN components USING (component)
    WHERE role <> 'reviewer' AND landed_at IS NOT NULL
)
SELECT name, org, date(arrived) AS first, count(DISTINCT change_key) FILTER (WHERE role = 'author') AS changes
FROM work
JOIN people USING (person_key)
WHERE is_chosen AND NOT is_bot
GROUP BY person_key
HAVING min(landed_at) = arrived
ORDER BY arrived DESC, name
LIMIT :limit;
