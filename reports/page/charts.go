package page

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// plotter makes the charts of an overview.
type plotter struct {
	components []string // those with a change, in the order of the configuration
	releases   []query.TrackedRef

	period query.Period
	points []point // the earliest first
}

// point is a change in a component.
type point struct {
	*query.Change
	person string       // "" for a bot
	at     query.Moment // when it landed; 0 if it has not, or by a wrong clock, whose date belongs on no axis
}

func newPlotter(s *query.Scope, points []point, releases []query.TrackedRef) *plotter {
	c, counted := &plotter{period: s.Period, points: points}, map[string]bool{}
	for _, p := range points {
		counted[p.Component] = true
	}
	hasChanges := func(component string) bool { return counted[component] }
	c.components = lists.Where(query.ComponentNames(s.Components), hasChanges)
	c.releases = lists.Where(releases, func(r query.TrackedRef) bool { return hasChanges(r.Component) })
	return c
}

func pointsOf(changes []*query.Change, people query.People, horizon query.Moment) []point {
	points := make([]point, len(changes))
	for i, change := range changes {
		points[i].Change = change
		if people.IsByHuman(change) {
			points[i].person = change.PersonKey
		}
		if change.LandedAt <= horizon {
			points[i].at = change.LandedAt
		}
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.at, b.at) })
	return points
}

// charts leaves out those that would have nothing to show.
func (c *plotter) charts() (charts []Chart) {
	for _, chart := range []*Chart{
		c.weeklyChanges(), c.contributors(),
		c.shared("Shared people", "Authors in both components.", false, func(p point) string { return p.person }),
		c.shared("Shared changes", "Changes in both components.", true, func(p point) string { return p.Key }),
		c.releaseGrid(),
	} {
		if chart != nil {
			charts = append(charts, *chart)
		}
	}
	return charts
}

// unreleased counts the changes that have landed in a component and wait for its next release.
func (c *plotter) unreleased() int {
	waiting := map[int64]bool{}
	for _, p := range c.points {
		if p.Status == model.Unreleased && p.at != 0 {
			waiting[p.ID] = true
		}
	}
	return len(waiting)
}

// narrowGrid is how many columns fit in half the width of a page.
const narrowGrid = 8

// shared counts, for each pair of components, the members that both have.
func (c *plotter) shared(title, caption string, countsChanges bool, member func(point) string) *Chart {
	if len(c.components) < 2 {
		return nil
	}
	componentsOf := map[string][]int{} // indexes of Components, by member
	for _, p := range c.points {
		m, component := member(p), slices.Index(c.components, p.Component)
		if m != "" && !slices.Contains(componentsOf[m], component) {
			componentsOf[m] = append(componentsOf[m], component)
		}
	}
	grid := &Grid{Columns: c.components}
	for _, a := range c.components {
		row := GridRow{Label: a, Search: Counted("component", a)}
		for _, b := range c.components {
			cell := GridCell{Applies: true, Aside: a == b}
			if countsChanges {
				cell.Search = Counted("component", a, "component", b)
			}
			row.Cells = append(row.Cells, cell)
		}
		grid.Rows = append(grid.Rows, row)
	}
	for _, components := range componentsOf {
		for _, a := range components {
			for _, b := range components {
				grid.Rows[a].Cells[b].Value++
			}
		}
	}
	return &Chart{
		Title: title, Caption: caption + " Totals are on the diagonal.",
		Wide: len(c.components) > narrowGrid, Grid: grid,
	}
}

// releaseGrid has a row for each release, down to the lowest that is the first of some change.
func (c *plotter) releaseGrid() *Chart {
	shipped, isFirst := map[[2]string]int{}, map[string]bool{}
	for _, p := range c.points {
		shipped[[2]string{p.Component, string(p.FirstRelease)}]++
		isFirst[string(p.FirstRelease)] = true
	}
	hasRelease := func(component string) bool {
		return slices.ContainsFunc(c.releases, func(r query.TrackedRef) bool { return r.Component == component })
	}
	grid := &Grid{Corner: "Release", Columns: lists.Where(c.components, hasRelease)}
	releases := c.releases
	for len(releases) > 0 && !isFirst[releases[len(releases)-1].Name] {
		releases = releases[:len(releases)-1]
	}
	var latest query.Moment
	for _, r := range releases {
		if n := len(grid.Rows); n == 0 || grid.Rows[n-1].Label != r.Name {
			grid.Rows = append(grid.Rows, GridRow{
				Label: r.Name, Search: Counted("release", r.Name), Cells: make([]GridCell, len(grid.Columns)),
			})
			latest = 0
		}
		row := &grid.Rows[len(grid.Rows)-1]
		latest = max(latest, r.DatedAt)
		row.Note = c.period.Day(latest)
		row.Cells[slices.Index(grid.Columns, r.Component)] = GridCell{
			Applies: true, Value: shipped[[2]string{r.Component, r.Name}],
			Search: Counted("component", r.Component, "release", r.Name),
		}
	}
	if grid.Rows == nil {
		return nil
	}
	return &Chart{
		Title: "Releases by component", Wide: true, Grid: grid,
		Caption: fmt.Sprintf("Changes by first release, back to %s. Blank: the component has no such release.",
			grid.Rows[len(grid.Rows)-1].Label),
	}
}
