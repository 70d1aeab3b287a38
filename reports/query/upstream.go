package query

import (
	"slices"
	"strings"

	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// WebAddress returns where the commits of an upstream can be browsed. A local path has no such address.
func WebAddress(upstream string) model.Optional {
	if !render.IsWebAddress(upstream) {
		return ""
	}
	return model.Optional(strings.TrimSuffix(strings.TrimRight(upstream, "/"), ".git"))
}

// MergedFromUpstream counts, by component, the upstream's commits that came in the scope's period
// or range of releases, merges aside.
func (s *Scope) MergedFromUpstream(tx *store.Tx) (map[string]int, error) {
	counts := map[string]int{}
	var component string
	var count int
	into, keep := []any{&component, &count}, func() { counts[component] = count }
	components := store.JSONList(ComponentNames(s.Components))
	if s.Releases == nil {
		return counts, tx.Each(into, keep, `
			SELECT component, count(*) FROM derived_upstream_commits
			WHERE component IN (SELECT value FROM json_each(?)) AND landed_at >= ? AND landed_at < ? AND NOT is_merge
			GROUP BY component`, components, s.Period.First(), s.Period.End())
	}
	const setHas = `SELECT 1 FROM derived_upstream_set_refs r
		WHERE r.component = s.component AND r.ref_set = s.ref_set AND r.position = `
	return counts, tx.Each(into, keep, `
		SELECT component, sum(commits) FROM derived_upstream_sets s
		WHERE commits > 0 AND EXISTS (SELECT 1 FROM `+wantedRanges+` WHERE wanted.component = s.component
			AND EXISTS (`+setHas+`wanted.finish) AND NOT EXISTS (`+setHas+`wanted.start))
		GROUP BY component`, s.Releases.Positions())
}

// UnreadUpstreams names the forks whose upstream has never been read. Their counts include the upstream's work.
type UnreadUpstreams []string

// LoadUnreadUpstreams looks among those of some components that have changes. The result is never nil, for JSON.
func LoadUnreadUpstreams(tx *store.Tx, among []Component) (UnreadUpstreams, error) {
	forks, err := store.Column[string](tx, `
		SELECT c.name FROM derived_components c JOIN fact_repos r ON r.id = c.repo_id
		WHERE r.upstream <> '' AND r.upstream_synced_at IS NULL AND c.name IN (SELECT value FROM json_each(?))
			AND EXISTS (SELECT 1 FROM derived_change_components WHERE component = c.name)
		ORDER BY c.position`, store.JSONList(ComponentNames(among)))
	return append(UnreadUpstreams{}, forks...), err
}

// Has reports whether a component's counts include its upstream's work.
func (forks UnreadUpstreams) Has(component string) bool { return slices.Contains(forks, component) }

// String is the label that stands beside such counts. It is empty if there are none.
func (forks UnreadUpstreams) String() string {
	switch len(forks) {
	case 0:
		return ""
	case 1:
		return "The counts for " + forks[0] + " include its upstream's work, since that upstream has never been read."
	}
	return "The counts for " + render.InWords(forks) +
		" include their upstreams' work, since those have never been read."
}

// Sentence is the label for a document, or nil.
func (forks UnreadUpstreams) Sentence() render.Text {
	if len(forks) == 0 {
		return nil
	}
	return render.Warn(forks.String())
}
