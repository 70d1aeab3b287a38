-- The changes under a ticket, and where they shipped.
SELECT substr(change_key, 1, 10) AS sha, component, date(landed_at) AS landed, status, first_release, title
FROM tickets
JOIN changes USING (change_key)
JOIN change_components USING (change_key)
WHERE ticket = upper(:ticket)
ORDER BY authored_at, change_key, component;
