-- Branches and tags that syncs saw force-pushed or deleted, and tags that moved.
-- :since =
-- :limit = 20
SELECT date(seen_at) AS seen, repo, ref, event, substr(old_sha, 1, 10) AS old_sha, substr(new_sha, 1, 10) AS new_sha
FROM ref_events
WHERE seen_at >= :since AND (event IN ('force-pushed', 'vanished') OR event = 'moved' AND ref GLOB 'refs/tags/*')
ORDER BY seen_at DESC, repo, ref
LIMIT :limit;
