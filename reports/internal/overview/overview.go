// Package overview builds "report" and "report changes".
package overview

import (
	"cmp"
	"slices"

	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

const (
	overviewWeeks = 12
	overviewRows  = 5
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
	Shared       sharing             `json:"across_components"`
	Elsewhere    int                 `json:"changes_in_other_projects"`
	Freshness    query.Freshness     `json:"freshness"`

	scope     *query.Scope
	everybody []*topContributor // Top, and all the rest
}

type ruleCount struct {
	Rule    string `json:"rule"`
	Commits int    `json:"commits"` // that it folded into another's change
}

type componentSummary struct {
	Component    string       `json:"component"`
	Changes      int          `json:"changes"`
	Contributors int          `json:"contributors"`
	Added        int64        `json:"added"`
	Deleted      int64        `json:"deleted"`
	Uncounted    int          `json:"changes_with_unknown_lines"`
	Newest       query.Moment `json:"newest_change"`
	Weekly       []int        `json:"weekly"`
}

type weekCount struct {
	Week    string `json:"week"`
	Changes int    `json:"changes"`
}

type topContributor struct {
	PersonKey  string       `json:"person_key"`
	Name       string       `json:"name"`
	Changes    int          `json:"changes"`
	Components []string     `json:"components"`
	Last       query.Moment `json:"last_change"`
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
	humans := map[string]string{}
	var key, name string
	if err := tx.Each([]any{&key, &name}, func() { humans[key] = name }, `
		SELECT person_key, name FROM derived_people WHERE NOT is_bot`); err != nil {
		return err
	}
	o.sumComponents(changes, humans)
	o.sumWeeks(changes)
	o.rankContributors(changes, humans)
	if err := o.countCommits(tx); err != nil {
		return err
	}
	if o.Shared, err = loadSharing(tx, o.scope); err != nil {
		return err
	}
	o.Freshness, err = query.LoadFreshness(tx)
	return err
}

func (o *Overview) countCommits(tx *store.Tx) error {
	statement, args := o.scope.With(`SELECT ifnull(rule, ''), count(*) FROM derived_commits
		WHERE reachable AND change IN (SELECT change FROM picked) GROUP BY rule ORDER BY count(*) DESC, rule`)
	counts, err := store.Select(tx, func(r *ruleCount) []any { return []any{&r.Rule, &r.Commits} }, statement, args...)
	o.Rules = []ruleCount{}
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
	return tx.Get([]any{&o.Elsewhere}, `SELECT count(*) - ? FROM derived_changes`, o.Changes)
}

func (o *Overview) component(name string) *componentSummary {
	return o.Components[slices.IndexFunc(o.Components, func(c *componentSummary) bool { return c.Component == name })]
}

func (o *Overview) sumComponents(changes []*query.Change, humans map[string]string) {
	o.Components = []*componentSummary{}
	for _, c := range o.scope.Components {
		o.Components = append(o.Components, &componentSummary{Component: c.Name, Weekly: []int{}})
	}
	seen := map[[2]string]bool{}
	for _, change := range changes {
		c := o.component(change.Component)
		c.Changes, c.Added, c.Deleted, c.Newest = c.Changes+1, c.Added+change.Added.Int64, c.Deleted+
			change.Deleted.Int64, max(c.Newest, change.LandedAt)
		if !change.Added.Valid {
			c.Uncounted++
		}
		if _, isHuman := humans[change.PersonKey]; isHuman && !seen[[2]string{change.Component, change.PersonKey}] {
			seen[[2]string{change.Component, change.PersonKey}] = true
			c.Contributors++
		}
	}
}

// sumWeeks ends at the newest change and not today, so that old data still shows its last activity.
func (o *Overview) sumWeeks(changes []*query.Change) {
	o.Weeks = []weekCount{}
	var newest query.Moment
	for _, c := range o.Components {
		newest = max(newest, c.Newest)
	}
	var starts []query.Moment
	for week := query.WeekOf(newest.In(o.scope.Period.Zone)); newest != 0 && len(starts) < overviewWeeks &&
		week.End() > o.scope.Period.First(); week = week.Previous() {
		starts, o.Weeks = slices.Insert(starts, 0, query.Moment(week.First())), slices.Insert(o.Weeks, 0,
			weekCount{Week: week.Week()})
	}
	for _, c := range o.Components {
		c.Weekly = make([]int, len(starts))
	}
	counted := make([]int64, len(starts)) // the last change of each week: the rows of one change are neighbours
	for _, change := range changes {
		if after, _ := slices.BinarySearch(starts, change.LandedAt+1); after > 0 {
			if o.component(change.Component).Weekly[after-1]++; counted[after-1] != change.ID {
				counted[after-1] = change.ID
				o.Weeks[after-1].Changes++
			}
		}
	}
}

func (o *Overview) rankContributors(changes []*query.Change, humans map[string]string) {
	o.Top = []*topContributor{}
	byKey := map[string]*topContributor{}
	for i, change := range changes {
		name, isHuman := humans[change.PersonKey]
		if !isHuman {
			continue
		}
		if byKey[change.PersonKey] == nil {
			byKey[change.PersonKey] = &topContributor{PersonKey: change.PersonKey, Name: name}
			o.Top = append(o.Top, byKey[change.PersonKey])
		}
		p := byKey[change.PersonKey]
		if p.Last = max(p.Last, change.LandedAt); i == 0 || changes[i-1].ID != change.ID {
			p.Changes++
		}
		if !slices.Contains(p.Components, change.Component) {
			p.Components = append(p.Components, change.Component)
		}
	}
	slices.SortFunc(o.Top, func(a, b *topContributor) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name), cmp.Compare(a.PersonKey, b.PersonKey))
	})
	o.Contributors, o.everybody, o.Top = len(o.Top), o.Top, o.Top[:min(len(o.Top), overviewRows)]
	for _, p := range o.everybody {
		p.Components = slices.DeleteFunc(query.ComponentNames(o.scope.Components), func(name string) bool {
			return !slices.Contains(p.Components, name)
		})
	}
}
