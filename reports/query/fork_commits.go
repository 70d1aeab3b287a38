package query

import (
	"rocaudit/reports/lists"
	"rocaudit/store"
	"rocaudit/store/model"
)

// InFork is an upstream's commit as one fork has it, in the terms of a change.
type InFork struct {
	Change
	Upstream model.Optional // the address
	Holdings Holdings
	IsPicked bool // the fork has it only as a cherry-pick
}

// LoadInForks returns nothing for a commit that is no upstream's. A ref holds one by ancestor if it merged it, and by
// copy if it has only a cherry-pick.
func LoadInForks(tx *store.Tx, ids ByID) (map[int64][]InFork, error) {
	forks := map[int64][]InFork{}
	var c InFork
	var position *int
	var name model.Optional
	var isMerged, isInEffect, isFirst bool
	err := tx.Each([]any{
		&c.ID, &c.Component, &c.LandedAt, &c.FirstRelease, &c.OrEarlier, &c.Upstream,
		&position, &name, &isMerged, &isInEffect, &isFirst,
	}, func() {
		if n := len(forks[c.ID]); n == 0 || forks[c.ID][n-1].Component != c.Component {
			forks[c.ID] = append(forks[c.ID], c)
		}
		if fork := &forks[c.ID][len(forks[c.ID])-1]; isMerged || isInEffect {
			held := Holding{*position, *position, model.ByCopy, !isInEffect, isFirst}
			if isMerged {
				held.Evidence = model.ByAncestor
			}
			if fork.Holdings = append(fork.Holdings, held); name == c.FirstRelease {
				fork.Evidence = held.Evidence
			}
		}
	}, `SELECT d.commit_id, u.component, u.landed_at, e.first_release, e.or_earlier, r.upstream, t.position, t.name,
			merged.position IS NOT NULL, effect.position IS NOT NULL, ifnull(effect.is_first, 0)
		FROM derived_commits d
		CROSS JOIN derived_upstream_commits u ON u.commit_id = d.upstream_id
		CROSS JOIN derived_upstream_sets e ON e.component = u.component AND e.ref_set = u.effect_set
		CROSS JOIN derived_components c ON c.name = u.component CROSS JOIN fact_repos r ON r.id = c.repo_id
		LEFT JOIN derived_tracked_refs t ON t.component = u.component
		LEFT JOIN derived_upstream_set_refs merged
			ON (merged.component, merged.ref_set, merged.position) = (u.component, u.merged_set, t.position)
		LEFT JOIN derived_upstream_set_refs effect
			ON (effect.component, effect.ref_set, effect.position) = (u.component, u.effect_set, t.position)
		WHERE d.commit_id`+amongIDs+` ORDER BY c.position, t.position`, store.JSONList(ids))
	for _, all := range forks {
		for i := range all {
			all[i].conclude()
		}
	}
	return forks, err
}

func (c *InFork) conclude() {
	c.IsPicked = len(c.Holdings) > 0 &&
		lists.All(c.Holdings, func(h Holding) bool { return h.Evidence == model.ByCopy })
	switch {
	case c.FirstRelease != "":
		c.Status = model.Shipped
	case len(c.Holdings) > 0 && lists.All(c.Holdings, func(h Holding) bool { return h.Reverted }):
		c.Status = model.Reverted
	default:
		c.Status = model.Unreleased
	}
}
