-- Ask this view about one pair: it has rows for every pair. It is no UNION, since SQLite would work out all of those
-- for a join. f is a form that only one of the two refs has, and other is that of its name in the other ref.
CREATE VIEW derived_api_own_differences AS -- rocaudit: How any two tracked refs of a component differ by themselves.
SELECT a.component, a.position AS start, b.position AS finish,
    iif(a.position BETWEEN f.first_position AND f.last_position, f.form, NULL) AS before,
    iif(a.position BETWEEN f.first_position AND f.last_position, other.form, f.form) AS after,
    ifnull(v.what, iif(a.position BETWEEN f.first_position AND f.last_position, 'removed', 'added')) AS what,
    ifnull(v.breaks, iif(a.position BETWEEN f.first_position AND f.last_position, f.removal_breaks, 0)) AS breaks,
    v.detail
FROM derived_api_refs a
CROSS JOIN derived_api_refs b ON b.component = a.component AND a.problem IS NULL AND b.problem IS NULL
CROSS JOIN derived_api_forms f ON f.component = a.component
    AND (a.position BETWEEN f.first_position AND f.last_position)
        <> (b.position BETWEEN f.first_position AND f.last_position)
LEFT JOIN derived_api_forms other ON other.component = a.component
    AND (other.part, other.first_form) = (f.part, f.first_form)
    AND iif(a.position BETWEEN f.first_position AND f.last_position, b.position, a.position)
        BETWEEN other.first_position AND other.last_position
LEFT JOIN derived_api_verdicts v ON v.component = a.component AND v.before = f.form AND v.after = other.form
    AND a.position BETWEEN f.first_position AND f.last_position
WHERE v.what IS NOT NULL OR other.form IS NULL AND f.removal_breaks IS NOT NULL;

CREATE VIEW derived_api_exports AS -- rocaudit: The symbols that any component's libraries export.
SELECT f.component, f.first_position, f.last_position, d.name
FROM derived_api_refs one
CROSS JOIN derived_api_forms f ON f.component = one.component AND f.part = 'export'
CROSS JOIN fact_declarations d ON d.id = f.form
WHERE one.position = 0 AND d.standing = 'exact';

-- One component may have a header and another the library. The first test of the name only saves time.
CREATE VIEW derived_api_differences AS -- rocaudit: The same, less the symbols that a sibling still exports.
SELECT d.component, d.start, d.finish, d.before, d.after, d.what, d.detail,
    CASE WHEN d.what = 'removed' AND d.breaks & 2 AND EXISTS (
        SELECT 1 FROM fact_declarations old
        WHERE old.id = d.before AND old.kind IN ('function', 'variable')
        AND CASE WHEN old.name IN (SELECT name FROM derived_api_exports) THEN EXISTS (
            SELECT 1 FROM derived_tracked_refs own
            CROSS JOIN derived_api_exports e ON e.name = old.name
            CROSS JOIN derived_tracked_refs t
                ON t.component = e.component AND t.position BETWEEN e.first_position AND e.last_position
            WHERE own.component = d.component AND own.position = d.finish
            AND (t.name = own.name OR t.kind = 'mainline' AND own.kind = 'mainline')) END)
    THEN d.breaks - 2 ELSE d.breaks END AS breaks
FROM derived_api_own_differences d;

CREATE VIEW api_declarations AS -- rocaudit: One row per name that a release declares to those who build on it.
SELECT
    t.component, -- The component
    t.name AS tag, -- The release
    d.kind, -- function, variable, enumerator, type, macro, python, export, soname, requirement, licence or header
    d.name, -- A type goes by its typedef name, and a header by the name that users include
    d.file, -- Where the repository declares it
    nullif(d.text, '') AS definition, -- Its signature, value or layout; for a header, why it was not compiled
    d.standing = 'named' AS by_name -- 1 if only its name is known, or a header was not compiled
FROM derived_tracked_refs t
CROSS JOIN derived_api_forms f
    ON f.component = t.component AND t.position BETWEEN f.first_position AND f.last_position
CROSS JOIN fact_declarations d ON d.id = f.form
WHERE t.kind = 'release' AND (f.removal_breaks IS NOT NULL OR d.kind = 'header');

CREATE VIEW api_differences AS -- rocaudit: One row per difference in a release's interface from the release before.
SELECT
    t.component, -- The component
    t.name AS tag, -- The release
    ifnull(new.kind, old.kind) AS kind, -- As in api_declarations, but never header
    ifnull(new.name, old.name) AS name, -- What is declared
    d.what, -- added, removed or changed
    d.breaks & 1 <> 0 AS breaks_source, -- 1 if code that uses it may no longer compile
    d.breaks & 2 <> 0 AS breaks_binaries, -- 1 if programs that are not rebuilt may no longer work
    iif(d.what <> 'added', nullif(old.text, ''), NULL) AS before, -- Its signature, value or layout
    iif(d.what <> 'removed', nullif(new.text, ''), NULL) AS after, -- Likewise
    nullif(d.detail, '') AS detail, -- Such as which members of a struct moved
    d.breaks <> 4 AS understood -- 0 if it is known neither to break nor to be compatible
FROM derived_tracked_refs t
CROSS JOIN derived_api_differences d ON d.component = t.component AND d.start = t.previous AND d.finish = t.position
LEFT JOIN fact_declarations old ON old.id = d.before
LEFT JOIN fact_declarations new ON new.id = d.after
WHERE t.kind = 'release';
