-- Branches that have long been still, by the latest commit of their repository.
-- :days = 365
-- :limit = 20
WITH tips AS (
    SELECT repo, ref, short_name, kind AS ref_kind, committed_at, person_key,
           max(committed_at) OVER (PARTITION BY repo) AS latest
    FROM refs JOIN commits USING (sha)
)
SELECT repo, short_name AS branch, date(committed_at) AS last_commit, name AS author
FROM tips LEFT JOIN people USING (person_key)
WHERE ref_kind = 'branch' AND julianday(latest) - julianday(committed_at) >= :days
ORDER BY committed_at, repo, ref
LIMIT :limit;
