package query

import "rocaudit/store"

// Invariant is something that holds in every sound database. Its query returns a row, of one
// column that names what is at fault, for each violation.
type Invariant struct{ Claim, violations string }

// Invariants start with the one that SQLite itself checks.
var Invariants = []Invariant{
	{"SQLite finds the file intact", `
		SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`},
	{"No commit, path or diff is missing from its table", `
		SELECT 'commits' WHERE (SELECT count(*) <> max(id) FROM fact_commits) UNION ALL
		SELECT 'paths' WHERE (SELECT count(*) <> max(id) FROM fact_paths) UNION ALL
		SELECT 'diffs' WHERE (SELECT count(*) <> max(id) FROM fact_diffs)`},
	{"Every commit has its parents, stored before it", `
		SELECT sha FROM fact_commits c LEFT JOIN fact_parents p ON p.commit_id = c.id GROUP BY c.id
		HAVING c.is_merge <> (count(parent_id) > 1) OR max(position) >= count(parent_id) OR max(parent_id) >= c.id`},
	{"Every commit with a patch has its files", `
		SELECT sha FROM fact_commits c
		WHERE (patch IS NOT NULL) <> EXISTS (SELECT 1 FROM fact_files WHERE commit_id = c.id)`},
	{"Every file has its path and its diff", `
		SELECT 'commit number ' || commit_id FROM fact_files
		WHERE path_id NOT IN (SELECT id FROM fact_paths) OR diff_id NOT IN (SELECT id FROM fact_diffs)`},
	{"Every ref names a commit of its repository", `
		SELECT r.name || ' ' || f.ref FROM fact_refs f JOIN fact_repos r ON r.id = f.repo_id AND r.position IS NOT NULL
		WHERE NOT EXISTS (SELECT 1 FROM derived_repo_commits d
			WHERE d.commit_id = f.commit_id AND d.repo_id = f.repo_id)
			OR NOT EXISTS (SELECT 1 FROM derived_refs d WHERE d.repo_id = f.repo_id AND d.ref = f.ref)`},
	{"A repository holds the parents of its commits", `
		SELECT sha FROM derived_repo_commits d JOIN fact_parents p USING (commit_id)
		JOIN fact_commits c ON c.id = d.commit_id
		WHERE NOT EXISTS (SELECT 1 FROM derived_repo_commits WHERE commit_id = p.parent_id AND repo_id = d.repo_id)`},
	{"A commit is reachable if and only if a repository holds it", `
		SELECT sha FROM fact_commits c LEFT JOIN derived_commits d ON d.commit_id = c.id
		WHERE d.reachable IS NOT EXISTS (SELECT 1 FROM derived_repo_commits WHERE commit_id = c.id)`},
	{"Every reachable commit but a merge or an upstream's belongs to a change", `
		SELECT sha FROM fact_commits c JOIN derived_commits d ON d.commit_id = c.id
		LEFT JOIN derived_changes ch USING (change)
		WHERE d.reachable AND (c.is_merge OR d.upstream_id IS NOT NULL) <> (ch.key IS NULL)`},
	{"A change has its original's SHA as its key, and counts its copies", `
		SELECT key FROM derived_changes ch
		WHERE key IS NOT (SELECT sha FROM fact_commits c JOIN derived_commits d ON d.commit_id = c.id
			WHERE c.id = ch.change AND d.change = ch.change)
			OR copies <> (SELECT count(*) FROM derived_commits WHERE change = ch.change AND reachable)`},
	{"Links join copies of one change", `
		SELECT sha FROM derived_links l JOIN fact_commits c ON c.id = l.commit_id
		LEFT JOIN derived_commits a ON a.commit_id = l.commit_id LEFT JOIN derived_commits b ON b.commit_id = l.other_id
		WHERE a.change IS NOT b.change`},
	{"Reverts, re-lands and squashes relate two different changes", `
		SELECT 'change number ' || a FROM (
			SELECT change AS a, reverted AS b FROM derived_reverts UNION ALL
			SELECT change, original FROM derived_relands UNION ALL SELECT change, contained FROM derived_squashes)
		WHERE a = b OR a NOT IN (SELECT change FROM derived_changes) OR b NOT IN (SELECT change FROM derived_changes)`},
	{"Every change is in a known component", `
		SELECT key FROM derived_changes LEFT JOIN derived_change_components USING (change)
		WHERE component IS NULL OR component NOT IN (SELECT name FROM derived_components)`},
	{"Every change credits one author", `
		SELECT key FROM derived_changes ch
		WHERE 1 <> (SELECT count(*) FROM derived_credits WHERE change = ch.change AND role = 'author')`},
	{"Every credit and identity belongs to a person", `
		SELECT person_key FROM derived_credits UNION SELECT person_key FROM derived_identities EXCEPT SELECT person_key
		FROM derived_people`},
	{"A release holds a change at most once", `
		SELECT key || ' in ' || component FROM derived_holdings h JOIN derived_changes USING (change)
		WHERE first_position > last_position OR NOT EXISTS (SELECT 1 FROM derived_tracked_refs
			WHERE component = h.component AND position = h.last_position)
			OR EXISTS (SELECT 1 FROM derived_holdings o
				WHERE o.change = h.change AND o.component = h.component AND o.first_position > h.first_position
					AND o.first_position <= h.last_position)`},
	{"A shipped change is in effect in its first release", `
		SELECT key || ' in ' || component FROM derived_change_components cc JOIN derived_changes USING (change)
		WHERE status = 'shipped' AND NOT EXISTS (
			SELECT 1 FROM derived_holdings h CROSS JOIN derived_tracked_refs t ON t.component = h.component
				AND t.position BETWEEN h.first_position AND h.last_position
			WHERE h.change = cc.change AND h.component = cc.component AND NOT h.reverted
				AND t.name = cc.first_release)`},
}

// Violations names what is at fault.
func (i Invariant) Violations(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, i.violations)
}
