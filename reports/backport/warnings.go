package backport

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// warn covers the picks, and also the changes that were asked for and must be ported by hand, or that the branch has.
func (p *planner) warn(b *branchPlan) error {
	covered := lists.Map(b.Picks, func(pick model.PlannedPick) model.PickedCommit { return pick.PickedCommit })
	for _, plan := range b.Plans {
		if !slices.Contains(covered, plan.PickedCommit) {
			covered = append(covered, plan.PickedCommit)
		}
	}
	b.Warnings = b.MissingNames
	for _, pick := range covered {
		change := query.ComponentChange{ID: pick.Change, Component: b.branch.Component}
		all, err := p.ties.Later(p.tx, change, b.LineFixes[pick.Change])
		if err != nil {
			return err
		}
		for _, later := range all {
			holdings, err := query.LoadHoldings(p.tx, query.ByID{later.Change})
			if err != nil {
				return err
			}
			change.ID = later.Change
			warning := model.PickWarning{
				Kind: model.FixedLater, Pick: pick.SHA, Other: later.PickedCommit, Detail: later.Detail,
			}
			if later.IsRevert {
				warning.Kind = model.RevertedLater
			}
			isPicked := func(c model.PickedCommit) bool { return c.Change == later.Change }
			if !slices.ContainsFunc(covered, isPicked) && (later.IsRevert || !holdings[change].InEffectIn(b.branch)) {
				b.Warnings = append(b.Warnings, warning)
			}
		}
	}
	return nil
}
