package derive

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store"
)

// savePulls ties merged pull requests to their changes.
// It goes by the commit that GitHub names. A "(#123)" in a subject often means another repository's.
func (f *folded) savePulls(w *writer) error {
	type merged struct {
		repo, number int64
		commit       history.ID
	}
	pulls, err := store.Select(f.tx, func(m *merged) []any { return []any{&m.repo, &m.number, &m.commit} },
		`SELECT repo_id, number, c.id FROM fact_pulls JOIN fact_commits c ON c.sha = merge_sha`)
	if err != nil {
		return err
	}
	w.whole("derived_pulls", "repo_id, number, change", func(add func(...any)) {
		for _, pull := range pulls {
			if !f.h.Nodes[pull.commit].Reachable {
				continue
			}
			var changes []history.ID
			for _, commit := range f.h.BroughtIn(pull.commit) {
				if change := f.changes.Of[commit]; change != 0 { // an upstream's commit is in none
					changes = append(changes, change)
				}
			}
			slices.Sort(changes)
			for _, change := range slices.Compact(changes) {
				add(pull.repo, pull.number, int64(change))
			}
		}
	})
	return nil
}
