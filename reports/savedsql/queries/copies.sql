-- Every copy of the change that a SHA, or the start of one, belongs to.
SELECT copy.sha, repo, date(copy.committed_at) AS committed, copy.sha = copy.change_key AS original
FROM commits given
JOIN commits copy USING (change_key)
LEFT JOIN repo_commits r ON r.sha = copy.sha
WHERE given.sha BETWEEN lower(:sha) AND lower(:sha) || 'g'
GROUP BY copy.sha, repo
ORDER BY copy.change_key, copy.committed_at, copy.sha, repo;
