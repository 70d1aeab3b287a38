// Package overview builds "report" and "report changes".
package overview

import (
	"cmp"

	"golang.org/x/sync/errgroup"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Overview is the figures of the main report.
type Overview struct {
	Commits      int                 `json:"commits"` // without merges
	Changes      int                 `json:"changes"`
	Contributors int                 `json:"contributors"` // without bots
	Rules        []ruleCount         `json:"rules"`
	Components   []*componentSummary `json:"components"`
	Weeks        []weekCount         `json:"weeks"`
	Top          []*topContributor   `json:"top_contributors"`
	Doubts       query.DoubtfulPairs `json:"doubtful_pairs"` // that would change a figure of Top
	Shared       sharing             `json:"across_components"`
	Elsewhere    int                 `json:"changes_in_other_projects"`
	Uncounted    query.Uncounted     `json:"not_counted"`
	Freshness    query.Freshness     `json:"freshness"`

	scope     *query.Scope
	counted   []query.ComponentChange // sorted
	humans    query.Humans
	byName    map[string]*componentSummary
	everybody []*topContributor // Top, and all the rest
}

type ruleCount struct {
	Rule    query.CopyRule `json:"rule"`
	Commits int            `json:"commits"` // that it folded into another's change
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
	if o.humans, err = query.LoadHumans(tx); err != nil {
		return err
	}
	horizon, err := query.LoadHorizon(tx)
	if err != nil {
		return err
	}
	var counting errgroup.Group // SQLite counts while the changes are summed up
	counting.Go(func() error { return o.loadTotals(tx) })
	o.sumComponents(changes)
	o.sumWeeks(changes, lastWeeks(changes, o.scope.Period, horizon))
	o.sumContributors(changes)
	for _, c := range changes {
		o.counted = append(o.counted, c.InItsComponent())
	}
	o.Shared, err = loadSharing(tx, changes, o.humans)
	return cmp.Or(err, o.findDoubts(tx), counting.Wait())
}

func (o *Overview) loadTotals(tx *store.Tx) (err error) {
	if err := o.countCommits(tx); err != nil {
		return err
	}
	if o.Uncounted, err = o.scope.Uncounted(tx); err != nil {
		return err
	}
	o.Freshness, err = o.scope.Freshness(tx)
	return err
}

func (o *Overview) countCommits(tx *store.Tx) error {
	statement, args := o.scope.With(`SELECT rule, count(*) FROM derived_commits
		WHERE reachable AND change IN (SELECT change FROM picked) GROUP BY rule ORDER BY count(*) DESC, rule`)
	counts, err := store.Select(tx, func(r *ruleCount) []any { return []any{&r.Rule, &r.Commits} }, statement, args...)
	o.Rules = []ruleCount{}
	for _, count := range counts {
		o.Commits += count.Commits
		if count.Rule == "" {
			o.Changes = count.Commits
		} else {
			o.Rules = append(o.Rules, count)
		}
	}
	if err != nil || o.scope.Describe() != "" {
		return err
	}
	return tx.Get([]any{&o.Elsewhere}, `
		SELECT count(DISTINCT change) - ? FROM derived_change_components WHERE instr(?, stage)`,
		o.Changes, store.JSONList(o.scope.Stages))
}
