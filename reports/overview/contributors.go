package overview

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// topContributors leaves room on the screen; "report contributors" has the rest.
const topContributors = 5

type topContributor struct {
	PersonKey  string       `json:"person_key"`
	Name       string       `json:"name"`
	Changes    int          `json:"changes"`
	Components []string     `json:"components"` // in the order of the configuration
	Last       query.Moment `json:"last_change"`

	inComponent map[string]int
}

func (o *Overview) sumContributors(changes []*query.Change) {
	o.everybody = []*topContributor{}
	byKey := map[string]*topContributor{}
	for i, change := range changes {
		if !o.humans.Wrote(change) {
			continue
		}
		p := byKey[change.PersonKey]
		if p == nil {
			p = &topContributor{
				PersonKey: change.PersonKey, Name: o.humans[change.PersonKey], inComponent: map[string]int{},
			}
			byKey[p.PersonKey], o.everybody = p, append(o.everybody, p)
		}
		p.Last = max(p.Last, change.LandedAt)
		p.inComponent[change.Component]++
		if i == 0 || changes[i-1].ID != change.ID { // the rows of one change are neighbours
			p.Changes++
		}
	}
	for _, c := range o.Components {
		for _, p := range o.everybody {
			if p.inComponent[c.Component] > 0 {
				p.Components = append(p.Components, c.Component)
				c.Contributors++
			}
		}
	}
	slices.SortFunc(o.everybody, func(a, b *topContributor) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name), cmp.Compare(a.PersonKey, b.PersonKey))
	})
	o.Contributors, o.Top = len(o.everybody), lists.First(o.everybody, topContributors)
}

func (o *Overview) findDoubts(tx *store.Tx) (err error) {
	changes := map[string]int{}
	for _, p := range o.everybody {
		changes[p.PersonKey] = p.Changes
	}
	var shown []string
	for _, p := range o.Top {
		shown = append(shown, p.PersonKey)
	}
	o.Doubts, err = query.LoadDoubtfulPairs(tx, shown, changes)
	return err
}

func (o *Overview) contributorTable(people []*topContributor) render.Table {
	table := render.NewTable(render.Left("Person"), render.Right("Changes"), render.Left("Newest"),
		render.Wide("Components"))
	for _, p := range people {
		mostFirst := slices.Clone(p.Components)
		slices.SortStableFunc(mostFirst, func(a, b string) int { return p.inComponent[b] - p.inComponent[a] })
		table.Add(render.Plain(p.Name), render.Count(p.Changes), render.Plain(o.scope.Period.Day(p.Last)),
			render.Few(mostFirst))
	}
	return table
}
