package query

import "rocaudit/store"

// Pickable is a commit in one of its change's components.
type Pickable struct {
	ComponentChange
	Commit      int64 // row id
	SHA         string
	CommittedAt int64
}

// LoadPickable returns those of some commits that are changes: by component, and then as they landed.
func LoadPickable(tx *store.Tx, commits []int64) ([]Pickable, error) {
	fields := func(p *Pickable) []any { return []any{&p.Commit, &p.SHA, &p.CommittedAt, &p.ID, &p.Component} }
	return store.Select(tx, fields, `
		SELECT d.commit_id, c.sha, ifnull(c.committed_at, 0), d.change, cc.component FROM derived_commits d
		JOIN fact_commits c ON c.id = d.commit_id
		JOIN derived_change_components cc USING (change) JOIN derived_components k ON k.name = cc.component
		WHERE d.commit_id IN (SELECT value FROM json_each(?))
		ORDER BY k.position NULLS LAST, k.name,
			(SELECT min(landed_at) FROM derived_commit_components WHERE commit_id = c.id) NULLS LAST, c.sha`,
		store.JSONList(commits))
}
