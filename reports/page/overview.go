package page

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// Totals are what an overview has counted.
type Totals struct {
	Changes, Commits, People int
	Counted                  []query.ComponentChange // sorted
}

// Illustrate reads the figures, the charts and the search of an overview. The search answers for every change of the
// scope, whether it counts or not, and with no filter for all that "show" knows.
func Illustrate(tx *store.Tx, s *query.Scope, people query.People, totals Totals) (extras Extras, err error) {
	searched := s
	if s.Describe() == "" {
		if searched, err = (query.Filter{Components: []string{"all"}}).Resolve(tx); err != nil {
			return extras, err
		}
	}
	changes, err := query.LoadChanges(tx, query.InAllComponents{Of: searched.AtEveryStage()}, details...)
	if err != nil {
		return extras, err
	}
	x := &indexer{tx: tx, people: people, days: s.Period, isCounted: func(c *query.Change) bool {
		_, isCounted := slices.BinarySearchFunc(totals.Counted, c.InItsComponent(), query.ComponentChange.Compare)
		return isCounted
	}}
	horizon, err := query.LoadHorizon(tx)
	if err != nil {
		return extras, err
	}
	releases, err := query.LoadReleases(tx)
	if err != nil {
		return extras, err
	}
	p := newPlotter(s, pointsOf(lists.Where(changes, x.isCounted), people, horizon), releases)
	extras.Charts, extras.Figures = p.charts(), []Figure{
		{totals.Changes, "change", "changes", searchLink(Counted())},
		{totals.Commits, "commit", "commits", searchLink(Counted())},
		{totals.People, "person", "people", "#" + anchor("Contributors")},
		{len(p.components), "component", "components", "#" + anchor("Components")},
	}
	if len(p.releases) > 0 {
		extras.Figures = append(extras.Figures,
			Figure{p.unreleased(), "awaits a release", "await a release", searchLink(Counted("is", "unreleased"))})
	}
	extras.Index, err = x.load(changes)
	return extras, err
}
