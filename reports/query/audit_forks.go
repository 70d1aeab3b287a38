package query

import "rocaudit/store"

// SiblingGap is a change of one component to code that another carries a copy of, and still has as it was.
type SiblingGap struct {
	Change int64
	Source string   // the component that has the change
	Paths  LineList // in the one that lacks it
}

// LoadSiblingGaps returns what a component lacks.
func LoadSiblingGaps(tx *store.Tx, component string) ([]SiblingGap, error) {
	return store.Select(tx, func(g *SiblingGap) []any { return []any{&g.Change, &g.Source, &g.Paths} }, `
		SELECT change, source, group_concat(path, char(10) ORDER BY path) FROM derived_sibling_gaps
		WHERE component = ? GROUP BY change, source ORDER BY source`, component)
}

// CountSiblings returns, by component, how many others share history with it, as after a fork.
func CountSiblings(tx *store.Tx) (map[string]int, error) {
	counts := map[string]int{}
	var component string
	var count int
	return counts, tx.Each([]any{&component, &count}, func() { counts[component] = count }, `
		SELECT own.component, count(DISTINCT other.component) FROM derived_change_components own
		CROSS JOIN derived_change_components other USING (change)
		WHERE other.component <> own.component AND other.commit_id = own.commit_id AND other.folder = own.folder
			AND own.landed_at IS NOT NULL AND other.landed_at IS NOT NULL GROUP BY 1`)
}

// ForkState is how a component stands to its upstream.
type ForkState struct {
	Address        string
	WasRead        bool
	IsOutdated     bool // its last sync was by an earlier version, which may have known of no upstreams
	Behind, Fixes  int
	Oldest, Newest Moment // of the commits that it lacks
	LastMerged     Moment
}

// LoadForkState gives no Address for a component that has no upstream.
func LoadForkState(tx *store.Tx, component string) (f ForkState, err error) {
	err = tx.Get([]any{&f.Address, &f.WasRead, &f.IsOutdated}, `
		SELECT upstream, upstream_synced_at IS NOT NULL, outdated FROM fact_repos
		WHERE id = (SELECT repo_id FROM derived_components WHERE name = ?)`, component)
	if err == nil && f.WasRead {
		err = tx.Get([]any{&f.Behind, &f.Fixes, &f.Oldest, &f.Newest, &f.LastMerged}, `
			SELECT count(*), ifnull(sum(is_fix), 0), min(committed_at), max(committed_at),
				(SELECT max(landed_at) FROM derived_upstream_commits WHERE component = ?1 AND NOT is_merge)
			FROM derived_upstream_gaps CROSS JOIN fact_commits ON id = commit_id WHERE component = ?1`, component)
	}
	return f, err
}

// UpstreamFix is a fix on the upstream's default branch that the fork's mainlines lack.
type UpstreamFix struct {
	SHA, Subject           string
	At                     Moment
	MendsSHA, MendsSubject string // the commit of the fork that it says it fixes
}

// LoadUpstreamFixes puts those first that name a commit of the fork, and then the newest.
func LoadUpstreamFixes(tx *store.Tx, component string, limit int) ([]UpstreamFix, error) {
	return store.Select(tx, func(f *UpstreamFix) []any {
		return []any{&f.SHA, &f.Subject, &f.At, &f.MendsSHA, &f.MendsSubject}
	}, `SELECT c.sha, c.subject, c.committed_at, ifnull(m.sha, ''), ifnull(m.subject, '')
		FROM derived_upstream_gaps g CROSS JOIN fact_commits c ON c.id = g.commit_id
		LEFT JOIN fact_commits m ON m.id = g.mends_id
		WHERE g.component = ? AND g.is_fix
		ORDER BY m.id IS NULL, c.committed_at DESC, c.sha LIMIT ?`, component, limit)
}
