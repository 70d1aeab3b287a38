-- Days from landing to first release, by component.
-- :component =
-- :since =
WITH waits AS (
    -- A backport can be released before it reaches a mainline, and then it has not waited.
    SELECT component, max(0, julianday(released_at) - julianday(landed_at)) AS days
    FROM change_components
    JOIN components USING (component)
    JOIN releases USING (component)
    -- What landed before a component's earliest tag may have shipped with no tag to show for it.
    JOIN (SELECT component, min(released_at) AS earliest FROM releases GROUP BY component) USING (component)
    WHERE tag = first_release AND landed_at >= earliest AND landed_at >= :since AND released_at IS NOT NULL
      AND iif(:component = '', is_configured, component = :component COLLATE NOCASE)
), ranked AS (
    SELECT *, cume_dist() OVER (PARTITION BY component ORDER BY days) AS share FROM waits
)
SELECT component, count(*) AS changes,
       CAST(min(days) FILTER (WHERE share >= 0.5) AS INTEGER) AS median,
       CAST(min(days) FILTER (WHERE share >= 0.9) AS INTEGER) AS p90,
       CAST(max(days) AS INTEGER) AS longest
FROM ranked
GROUP BY component
ORDER BY component;
