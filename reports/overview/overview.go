// Package overview builds "report" and "report changes".
package overview

import (
	"cmp"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Overview is the figures of the main report.
type Overview struct {
	Commits      int                  `json:"commits"` // without merges
	Changes      int                  `json:"changes"`
	Contributors int                  `json:"contributors"` // without bots
	Rules        []query.RuleCount    `json:"rules"`
	Components   []*componentSummary  `json:"components"`
	Weeks        []weekCount          `json:"weeks"`
	Top          []*topContributor    `json:"top_contributors"`
	TopSince     query.Moment         `json:"top_contributors_since"` // unknown for the whole scope
	Doubts       []query.DoubtfulPair `json:"doubtful_pairs"`         // that would change the ranking
	Shared       sharing              `json:"across_components"`
	Elsewhere    int                  `json:"changes_in_other_projects"`
	Freshness    query.Freshness      `json:"freshness"`
	query.Caveats

	scope     *query.Scope
	counted   []query.ComponentChange // sorted
	people    query.People
	byName    map[string]*componentSummary
	everybody []*topContributor // at any time of the scope
	current   []*topContributor // Top, and the rest of that time
}

// Build sums up changes, components and contributors on one screen.
func Build(tx *store.Tx, filter query.Filter) (*render.Document, error) {
	scope, err := filter.Resolve(tx)
	if err != nil {
		return nil, err
	}
	o := &Overview{scope: scope}
	if err := o.load(tx); err != nil {
		return nil, err
	}
	return new(o.document()), nil
}

func (o *Overview) load(tx *store.Tx) error {
	changes, err := query.LoadChanges(tx, o.scope, query.AuthorKey, query.Lines)
	if err != nil {
		return err
	}
	if o.people, err = query.LoadPeople(tx); err != nil {
		return err
	}
	horizon, err := query.LoadHorizon(tx)
	if err != nil {
		return err
	}
	newest := newestLanding(changes, horizon)
	o.sumComponents(changes)
	o.sumWeeks(changes, lastWeeks(newest, o.scope.Period))
	o.sumContributors(changes, newest)
	o.counted = lists.Map(changes, (*query.Change).InItsComponent)
	if o.Doubts, err = query.LoadDoubtsAmong(tx, changesByKey(o.current)); err != nil {
		return err
	}
	o.Shared, err = loadSharing(tx, changes, o.people)
	return cmp.Or(err, o.loadTotals(tx))
}

func (o *Overview) loadTotals(tx *store.Tx) (err error) {
	if o.Caveats, err = o.scope.Caveats(tx); err != nil {
		return err
	}
	if o.Freshness, err = o.scope.Freshness(tx); err != nil {
		return err
	}
	counts, err := o.scope.CommitsByRule(tx)
	o.Rules = []query.RuleCount{}
	for _, count := range counts {
		if o.Commits += count.Commits; count.Rule == "" {
			o.Changes = count.Commits
		} else {
			o.Rules = append(o.Rules, count)
		}
	}
	if err != nil || o.scope.Describe() != "" {
		return err
	}
	all, err := o.scope.ChangesAnywhere(tx)
	o.Elsewhere = all - o.Changes
	return err
}
