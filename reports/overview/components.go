package overview

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// fewComponents fit one screen with the rest of the overview, and are all listed in the configuration's order.
const fewComponents = 12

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

func (c *componentSummary) add(change *query.Change) {
	c.Changes++
	c.Added += change.Added.Int64
	c.Deleted += change.Deleted.Int64
	c.Newest = max(c.Newest, change.LandedAt)
	if !change.Added.Valid {
		c.Uncounted++
	}
}

// lately counts the changes of the weeks that the overview shows.
func (c *componentSummary) lately() (changes int) {
	for _, inWeek := range c.Weekly {
		changes += inWeek
	}
	return changes
}

func (o *Overview) sumComponents(changes []*query.Change) {
	o.Components, o.byName = []*componentSummary{}, map[string]*componentSummary{}
	for _, c := range o.scope.Components {
		o.byName[c.Name] = &componentSummary{Component: c.Name}
		o.Components = append(o.Components, o.byName[c.Name])
	}
	for _, change := range changes {
		o.byName[change.Component].add(change)
	}
}

// ordered returns the components. If they are many, those that were busiest lately come first, and then the largest.
func (o *Overview) ordered() []*componentSummary {
	if len(o.Components) <= fewComponents {
		return o.Components
	}
	return slices.SortedStableFunc(slices.Values(o.Components), func(a, b *componentSummary) int {
		return cmp.Or(b.lately()-a.lately(), b.Changes-a.Changes)
	})
}

// componentBlocks gives a row to as many components as fit two screens, but no more than one screen to idle ones.
func (o *Overview) componentBlocks() []render.Block {
	const mostRows = 30
	all := o.ordered()
	busy := len(lists.Where(all, func(c *componentSummary) bool { return c.lately() > 0 }))
	rows := lists.First(all, min(max(busy, fewComponents), mostRows))
	var rest render.Facts
	if names := lists.Map(all[len(rows):], func(c *componentSummary) string { return c.Component }); names != nil {
		rest.Add("Others", render.Few(names), render.Dim(" (--format csv lists every component)"))
	}
	return []render.Block{o.componentTable(rows), rest}
}

func (o *Overview) componentTable(components []*componentSummary) render.Table {
	table := render.NewTable(render.Left("Component"), render.Right("Changes"), render.Right("People"),
		render.Right("Added"), render.Right("Deleted"), render.Left("Newest"), render.Left("Weekly"))
	for _, c := range components {
		newest := render.Plain(o.scope.Period.Day(c.Newest))
		if c.Newest == 0 {
			newest = render.Dim("none")
		}
		search := page.Counted("component", c.Component)
		table.Add(render.Searching(render.Strong(c.Component), search),
			render.Searching(render.Count(c.Changes), search), render.Count(c.Contributors),
			render.LowerBound(c.Added, c.Uncounted > 0), render.LowerBound(c.Deleted, c.Uncounted > 0),
			newest, render.Sparkline(c.Weekly))
	}
	return table
}
