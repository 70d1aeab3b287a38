-- How many changes and authors each release shipped first.
-- :component =
-- :stage = landed,release-only
-- :limit = 20
WITH firsts AS (
    SELECT component, first_release AS tag, count(*) AS changes, count(DISTINCT person_key) AS authors
    FROM change_components JOIN changes USING (change_key)
    WHERE NOT is_drop AND (:stage = 'all' OR instr(:stage, stage))
    GROUP BY component, first_release
)
SELECT component, tag, date(released_at) AS released, coalesce(changes, 0) AS changes, coalesce(authors, 0) AS authors
FROM releases
JOIN components USING (component)
LEFT JOIN firsts USING (component, tag)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE)
ORDER BY released_at DESC, component, position DESC
LIMIT :limit;
