package reports

import (
	"cmp"
	"context"
	"slices"

	"rocaudit/store"
)

const (
	overviewWeeks = 12
	overviewRows  = 5
)

// overview is the figures of the main report.
type overview struct {
	Commits      int                 `json:"commits"` // without merges
	Changes      int                 `json:"changes"`
	Contributors int                 `json:"contributors"` // without bots
	Rules        []ruleCount         `json:"rules"`
	Components   []*componentSummary `json:"components"`
	Weeks        []weekCount         `json:"weeks"`
	Top          []*topContributor   `json:"top_contributors"`
	Shared       sharing             `json:"across_components"`
	Elsewhere    int                 `json:"changes_in_other_projects"`
	Freshness    freshness           `json:"freshness"`

	scope     *scope
	everybody []*topContributor // Top, and all the rest
}

type ruleCount struct {
	Rule    string `json:"rule"`
	Commits int    `json:"commits"` // that it folded into another's change
}

type componentSummary struct {
	Component    string `json:"component"`
	Changes      int    `json:"changes"`
	Contributors int    `json:"contributors"`
	Added        int64  `json:"added"`
	Deleted      int64  `json:"deleted"`
	Uncounted    int    `json:"changes_with_unknown_lines"`
	Newest       moment `json:"newest_change"`
	Weekly       []int  `json:"weekly"`
}

type weekCount struct {
	Week    string `json:"week"`
	Changes int    `json:"changes"`
}

type topContributor struct {
	PersonKey  string   `json:"person_key"`
	Name       string   `json:"name"`
	Changes    int      `json:"changes"`
	Components []string `json:"components"`
	Last       moment   `json:"last_change"`
}

// landing is the little that the overview needs of a change in a component.
type landing struct {
	change         int64
	component      string
	person         string
	at             moment
	added, deleted lineCount
}

// Overview sums up changes, components and contributors on one screen.
func Overview(ctx context.Context, db *store.DB, filter Filter) (*Report, error) {
	o := &overview{}
	err := db.Transact(ctx, func(tx *store.Tx) (err error) {
		if o.scope, err = filter.resolve(tx); err != nil {
			return err
		}
		return o.load(tx)
	})
	if err != nil {
		return nil, err
	}
	return &Report{document: o.document()}, nil
}

func (o *overview) load(tx *store.Tx) error {
	query, args := o.scope.with(`SELECT change, component, person_key, landed_at, cc.added, cc.deleted
		FROM picked cc JOIN derived_changes USING (change) ORDER BY change`)
	landings, err := store.Select(tx, func(l *landing) []any { return []any{&l.change, &l.component, &l.person, &l.at, &l.added, &l.deleted} }, query, args...)
	if err != nil {
		return err
	}
	humans := map[string]string{}
	var key, name string
	if err := tx.Each([]any{&key, &name}, func() { humans[key] = name }, `SELECT person_key, name FROM derived_people WHERE NOT is_bot`); err != nil {
		return err
	}
	o.sumComponents(landings, humans)
	o.sumWeeks(landings)
	o.rankContributors(landings, humans)
	if err := o.countCommits(tx); err != nil {
		return err
	}
	if o.Shared, err = o.scope.sharing(tx); err != nil {
		return err
	}
	o.Freshness, err = loadFreshness(tx)
	return err
}

func (o *overview) countCommits(tx *store.Tx) error {
	query, args := o.scope.with(`SELECT ifnull(rule, ''), count(*) FROM derived_commits
		WHERE reachable AND change IN (SELECT change FROM picked) GROUP BY rule ORDER BY count(*) DESC, rule`)
	counts, err := store.Select(tx, func(r *ruleCount) []any { return []any{&r.Rule, &r.Commits} }, query, args...)
	o.Rules = []ruleCount{}
	for _, count := range counts {
		if o.Commits += count.Commits; count.Rule == "" {
			o.Changes = count.Commits
		} else {
			o.Rules = append(o.Rules, count)
		}
	}
	if err != nil || o.scope.describe() != "" {
		return err
	}
	return tx.Get([]any{&o.Elsewhere}, `SELECT count(*) - ? FROM derived_changes`, o.Changes)
}

func (o *overview) component(name string) *componentSummary {
	return o.Components[slices.IndexFunc(o.Components, func(c *componentSummary) bool { return c.Component == name })]
}

func (o *overview) sumComponents(landings []landing, humans map[string]string) {
	o.Components = []*componentSummary{}
	for _, c := range o.scope.components {
		o.Components = append(o.Components, &componentSummary{Component: c.name, Weekly: []int{}})
	}
	seen := map[[2]string]bool{}
	for _, l := range landings {
		c := o.component(l.component)
		c.Changes, c.Added, c.Deleted, c.Newest = c.Changes+1, c.Added+l.added.Int64, c.Deleted+l.deleted.Int64, max(c.Newest, l.at)
		if !l.added.Valid {
			c.Uncounted++
		}
		if _, isHuman := humans[l.person]; isHuman && !seen[[2]string{l.component, l.person}] {
			seen[[2]string{l.component, l.person}] = true
			c.Contributors++
		}
	}
}

// sumWeeks ends at the newest change and not today, so that old data still shows its last activity.
func (o *overview) sumWeeks(landings []landing) {
	o.Weeks = []weekCount{}
	var newest moment
	for _, c := range o.Components {
		newest = max(newest, c.Newest)
	}
	var starts []moment
	for week := weekOf(newest.in(o.scope.period.zone)); newest != 0 && len(starts) < overviewWeeks && week.end() > o.scope.period.first(); week = week.previous() {
		starts, o.Weeks = slices.Insert(starts, 0, moment(week.first())), slices.Insert(o.Weeks, 0, weekCount{Week: week.week()})
	}
	for _, c := range o.Components {
		c.Weekly = make([]int, len(starts))
	}
	counted := make([]int64, len(starts)) // the last change of each week: the rows of one change are neighbours
	for _, l := range landings {
		if after, _ := slices.BinarySearch(starts, l.at+1); after > 0 {
			if o.component(l.component).Weekly[after-1]++; counted[after-1] != l.change {
				counted[after-1] = l.change
				o.Weeks[after-1].Changes++
			}
		}
	}
}

func (o *overview) rankContributors(landings []landing, humans map[string]string) {
	o.Top = []*topContributor{}
	byKey := map[string]*topContributor{}
	for i, l := range landings {
		name, isHuman := humans[l.person]
		if !isHuman {
			continue
		}
		if byKey[l.person] == nil {
			byKey[l.person] = &topContributor{PersonKey: l.person, Name: name}
			o.Top = append(o.Top, byKey[l.person])
		}
		p := byKey[l.person]
		if p.Last = max(p.Last, l.at); i == 0 || landings[i-1].change != l.change {
			p.Changes++
		}
		if !slices.Contains(p.Components, l.component) {
			p.Components = append(p.Components, l.component)
		}
	}
	slices.SortFunc(o.Top, func(a, b *topContributor) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name), cmp.Compare(a.PersonKey, b.PersonKey))
	})
	o.Contributors, o.everybody, o.Top = len(o.Top), o.Top, o.Top[:min(len(o.Top), overviewRows)]
	for _, p := range o.everybody {
		p.Components = slices.DeleteFunc(componentNames(o.scope.components), func(name string) bool { return !slices.Contains(p.Components, name) })
	}
}
