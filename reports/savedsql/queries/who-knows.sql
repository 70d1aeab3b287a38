-- Who knows a file or folder best: a change's weight halves each year.
-- :component =
-- :since =
-- :stage = landed,release-only
-- :limit = 20
-- rocaudit hands over the path as the list of changes that "--path" takes, following moves.
WITH work AS (
    SELECT person_key, name, min(ifnull(landed_at, authored_at)) AS at
    FROM change_components
    JOIN changes USING (change_key)
    JOIN people USING (person_key)
    WHERE change_key || component IN (SELECT value FROM json_each(:path))
      AND change_key NOT IN (SELECT change_key FROM bulk_changes)
      AND :component IN ('', component) AND ifnull(landed_at, '') >= :since AND NOT is_bot
      AND (:stage = 'all' OR instr(:stage, stage))
    GROUP BY change_key
), weighed AS (
    SELECT *, pow(2.0, ifnull(julianday(at) - julianday(max(at) OVER ()), -1e6) / 365) AS weight FROM work
)
SELECT name, count(*) AS changes, date(min(at)) AS first, date(max(at)) AS last, round(sum(weight), 1) AS weight
FROM weighed
GROUP BY person_key
ORDER BY sum(weighed.weight) DESC, name
LIMIT :limit;
