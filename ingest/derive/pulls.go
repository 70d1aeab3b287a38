package derive

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store"
)

// pullsStage ties merged pull requests to their changes.
var pullsStage = stage{saves: []step{(*drawing).savePulls}}

// savePulls goes by the commit that GitHub names. A "(#123)" in a subject often means another repository's.
func (c *drawing) savePulls() error {
	type merged struct {
		repo, number int64
		commit       history.ID
	}
	pulls, err := store.Select(c.tx, func(m *merged) []any { return []any{&m.repo, &m.number, &m.commit} },
		`SELECT repo_id, number, c.id FROM fact_pulls JOIN fact_commits c ON c.sha = merge_sha`)
	if err != nil {
		return err
	}
	return c.write("derived_pulls", "repo_id, number, change", func(add func(...any)) {
		for _, pull := range pulls {
			if !c.h.Nodes[pull.commit].Reachable {
				continue
			}
			var changes []history.ID
			for _, commit := range c.h.BroughtIn(pull.commit) {
				if change := c.changes.Of[commit]; change != 0 { // an upstream's commit is in none
					changes = append(changes, change)
				}
			}
			slices.Sort(changes)
			for _, change := range slices.Compact(changes) {
				add(pull.repo, pull.number, int64(change))
			}
		}
	})
}
