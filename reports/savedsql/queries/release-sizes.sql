-- How many changes and authors each release shipped first in its stream.
-- :component =
-- :stage = landed,release-only
-- :limit = 20
WITH firsts AS (
    SELECT component, tag, count(*) AS changes, count(DISTINCT person_key) AS authors
    FROM first_releases JOIN change_components USING (change_key, component) JOIN changes USING (change_key)
    WHERE NOT is_drop AND (:stage = 'all' OR instr(:stage, stage))
    GROUP BY component, tag
)
SELECT component, tag, date(released_at) AS released, coalesce(changes, 0) AS changes, coalesce(authors, 0) AS authors
FROM releases
JOIN components USING (component)
LEFT JOIN firsts USING (component, tag)
WHERE iif(:component = '', is_configured, component = :component COLLATE NOCASE)
ORDER BY released_at DESC, component, position DESC
LIMIT :limit;
