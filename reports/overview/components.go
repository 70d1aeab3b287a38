package overview

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

const (
	// fewComponents fit one screen with the rest of the overview, and are all listed in the configuration's order.
	fewComponents = 12
	// mostComponents keeps the overview within two screens.
	mostComponents = 30
)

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

// isIdle reports whether nothing landed in the weeks that the overview shows.
func (c *componentSummary) isIdle() bool {
	return !slices.ContainsFunc(c.Weekly, func(changes int) bool { return changes > 0 })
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

// ordered returns the components, the busiest first if they are many.
func (o *Overview) ordered() []*componentSummary {
	components := slices.Clone(o.Components)
	if len(components) > fewComponents {
		slices.SortStableFunc(components, func(a, b *componentSummary) int { return b.Changes - a.Changes })
	}
	return components
}

// componentBlocks gives a row to the components that are at work, and a line to the others. Where few are
// at work, as when one repository is newer than the rest, the largest of the idle ones fill the table.
func (o *Overview) componentBlocks() []render.Block {
	all := o.ordered()
	if len(all) <= fewComponents {
		return []render.Block{o.componentTable(all)}
	}
	spareRows := fewComponents - len(lists.Without(all, (*componentSummary).isIdle))
	var rows []*componentSummary
	var smaller, idle, ended []string
	for _, c := range all {
		switch {
		case c.isIdle() && c.Changes > 0 && spareRows > 0:
			rows, spareRows = append(rows, c), spareRows-1
		case c.isIdle() && o.endsBeforeWeeks(c.Component):
			ended = append(ended, c.Component)
		case c.isIdle():
			idle = append(idle, c.Component)
		case len(rows) < mostComponents:
			rows = append(rows, c)
		default:
			smaller = append(smaller, c.Component)
		}
	}
	var rest render.Facts
	if len(smaller) > 0 {
		rest.Add("Smaller", render.Few(smaller))
	}
	if len(idle) > 0 {
		rest.Add("Idle", render.Few(idle), o.idleSince())
	}
	if len(ended) > 0 {
		rest.Add("No data", render.Few(ended), render.Dim(", whose newest commits are from before "+o.Weeks[0].Week))
	}
	if len(rest) > 0 {
		rest.Add("", render.Dim("--format csv lists every component."))
	}
	return []render.Block{o.componentTable(rows), rest}
}

// endsBeforeWeeks tells a component of which nothing is known lately from one that is known to be idle.
func (o *Overview) endsBeforeWeeks(component string) bool {
	end := o.Freshness.EndOf(component)
	return len(o.Weeks) > 0 && end != 0 && query.WeekOf(end.In(o.scope.Period.Zone)).Week() < o.Weeks[0].Week
}

func (o *Overview) idleSince() render.Text {
	if len(o.Weeks) == 0 {
		return nil
	}
	return render.Dim(", with nothing from " + o.Weeks[0].Week + " on")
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
			c.atLeast(c.Added), c.atLeast(c.Deleted), newest, render.Sparkline(c.Weekly))
	}
	return table
}

// atLeast marks a number of lines that lacks those of some changes.
func (c *componentSummary) atLeast(lines int64) render.Text {
	return render.LowerBound(lines, c.Uncounted > 0)
}
