package overview

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// topContributors leaves room on the screen; "report contributors" has the rest.
const topContributors = 5

type topContributor struct {
	PersonKey  string       `json:"person_key"`
	Name       string       `json:"name"`
	Changes    int          `json:"changes"`
	Components []string     `json:"components"` // most changes first
	Last       query.Moment `json:"last_change"`
}

// rank sums up the changes of people, the most first. The rows of one change are neighbours.
func rank(changes []*query.Change, people query.People) []*topContributor {
	ranking := []*topContributor{}
	byAuthor := func(c *query.Change) string { return c.PersonKey }
	for _, own := range lists.GroupBy(lists.Where(changes, people.IsByHuman), byAuthor) {
		p := &topContributor{PersonKey: own[0].PersonKey, Name: people[own[0].PersonKey].Name}
		inComponent := map[string]int{}
		for i, change := range own {
			p.Last = max(p.Last, change.LandedAt)
			inComponent[change.Component]++
			if i == 0 || own[i-1].ID != change.ID {
				p.Changes++
			}
		}
		p.Components, ranking = lists.MostFirst(inComponent), append(ranking, p)
	}
	slices.SortFunc(ranking, func(a, b *topContributor) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name), cmp.Compare(a.PersonKey, b.PersonKey))
	})
	return ranking
}

// sumContributors ranks the last twelve months, unless the reader chose where to start.
func (o *Overview) sumContributors(changes []*query.Change, newest query.Moment) {
	o.everybody = rank(changes, o.people)
	for _, p := range o.everybody {
		for _, name := range p.Components {
			o.byName[name].Contributors++
		}
	}
	o.current = o.everybody
	if zone := o.scope.Period.Zone; o.scope.Period.From.IsZero() && o.scope.Releases == nil && newest != 0 {
		o.TopSince = query.Moment(query.StartOfDay(newest.In(zone).AddDate(-1, 0, 1), zone).Unix())
		o.current = rank(lists.Where(changes, func(c *query.Change) bool { return c.LandedAt >= o.TopSince }), o.people)
	}
	o.Contributors, o.Top = len(o.everybody), lists.First(o.current, topContributors)
}

func changesByKey(people []*topContributor) map[string]int {
	changes := map[string]int{}
	for _, p := range people {
		changes[p.PersonKey] = p.Changes
	}
	return changes
}

func (o *Overview) topTitle() string {
	if o.TopSince == 0 {
		return "Top contributors"
	}
	return "Top contributors of the data's last twelve months, since " + o.scope.Period.Day(o.TopSince)
}

// contributorTable leads to each person's changes. lately adds a column for the last twelve months.
func (o *Overview) contributorTable(people []*topContributor, lately map[string]int) render.Table {
	table := render.NewTable(render.Left("Person"), render.Right("Changes"), render.Left("Newest"),
		render.Wide("Components"))
	if lately != nil {
		table.Columns = slices.Insert(table.Columns, 1, render.Right("Last twelve months"))
	}
	for _, p := range people {
		who := o.people[p.PersonKey]
		search := page.Counted("author", who.UniqueName)
		name := render.Searching(render.Plain(p.Name), search)
		row := []render.Text{render.Line(name, render.Hiding(nil, who.OtherNames))}
		if lately != nil {
			since := page.Counted("author", who.UniqueName, "since", o.scope.Period.Day(o.TopSince))
			row = append(row, render.Searching(render.Count(lately[p.PersonKey]), since))
		}
		table.Add(append(row, render.Searching(render.Count(p.Changes), search),
			render.Plain(o.scope.Period.Day(p.Last)), render.Few(p.Components))...)
	}
	return table
}

// everybodyTable has the whole scope, and starts with those who are at work.
func (o *Overview) everybodyTable() render.Table {
	if o.TopSince == 0 {
		return o.contributorTable(o.everybody, nil)
	}
	lately, people := changesByKey(o.current), slices.Clone(o.everybody)
	slices.SortStableFunc(people, func(a, b *topContributor) int { return lately[b.PersonKey] - lately[a.PersonKey] })
	return o.contributorTable(people, lately)
}
