// Package charts counts what the charts of the overview's page show.
package charts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// Plotter draws the charts of an overview.
type Plotter struct {
	Components []string // those with a change, in the order of the configuration
	Releases   []query.TrackedRef

	period           query.Period
	points           []point        // the earliest first
	changes, commits map[string]int // by component
}

// point is a change in a component.
type point struct {
	*query.Change
	person string       // "" for a bot
	at     query.Moment // when it landed; 0 if it has not, or by a wrong clock, whose date belongs on no axis
}

// Details are what Load needs of each change.
var Details = []query.Detail{query.Summary, query.CopyCount, query.AuthorKey, query.AuthorOrg, query.ReleaseStatus}

// Load prepares the charts of a scope's changes.
func Load(tx *store.Tx, s *query.Scope, changes []*query.Change, humans query.Humans) (*Plotter, error) {
	horizon, err := query.LoadHorizon(tx)
	if err != nil {
		return nil, err
	}
	releases, err := query.LoadReleases(tx)
	if err != nil {
		return nil, err
	}
	c := &Plotter{period: s.Period, changes: map[string]int{}, commits: map[string]int{}}
	c.points = pointsOf(changes, humans, horizon)
	for _, change := range changes {
		c.changes[change.Component]++
		c.commits[change.Component] += change.Copies
	}
	c.Components = slices.DeleteFunc(query.ComponentNames(s.Components), func(name string) bool {
		return c.changes[name] == 0
	})
	c.Releases = slices.DeleteFunc(releases, func(r query.TrackedRef) bool { return c.changes[r.Component] == 0 })
	return c, nil
}

func pointsOf(changes []*query.Change, humans query.Humans, horizon query.Moment) []point {
	points := make([]point, len(changes))
	for i, change := range changes {
		points[i].Change = change
		if humans.Wrote(change) {
			points[i].person = change.PersonKey
		}
		if change.LandedAt <= horizon {
			points[i].at = change.LandedAt
		}
	}
	slices.SortFunc(points, func(a, b point) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Compare(a.Key, b.Key)
	})
	return points
}

// Charts leaves out those that would have nothing to show.
func (c *Plotter) Charts() (charts []page.Chart) {
	for _, chart := range []*page.Chart{
		c.weeklyChanges(), c.contributors(), c.commitsAgainstChanges(), c.organisations(),
		c.shared("Shared people", "Authors in both components.", func(p point) string { return p.person }),
		c.shared("Shared changes", "Changes in both components.", func(p point) string { return p.Key }),
		c.releaseGrid(),
	} {
		if chart != nil {
			charts = append(charts, *chart)
		}
	}
	return charts
}

// Unreleased counts the changes that have landed in a component and wait for its next release.
func (c *Plotter) Unreleased() int {
	waiting := map[int64]bool{}
	for _, p := range c.points {
		if p.Status == query.Unreleased && p.at != 0 {
			waiting[p.ID] = true
		}
	}
	return len(waiting)
}

// tally holds the distinct members of each group.
type tally[Group comparable] map[Group]map[string]bool

func (t tally[Group]) add(group Group, member string) {
	if t[group] == nil {
		t[group] = map[string]bool{}
	}
	t[group][member] = true
}

// largest returns the names of at most n groups, the largest first.
func largest(sizes map[string]int, n int) []string {
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(sizes[b]-sizes[a], strings.Compare(a, b))
	})
	return lists.First(names, n)
}

func (c *Plotter) commitsAgainstChanges() *page.Chart {
	commits, changes := page.Series{Name: "commits", Rest: true}, page.Series{Name: "changes"}
	for _, name := range c.Components {
		commits.Values = append(commits.Values, c.commits[name])
		changes.Values = append(changes.Values, c.changes[name])
	}
	return &page.Chart{
		Title: "Commits against changes", Caption: "Mirrors and cherry-picks multiply the commits.",
		Bars: &page.Bars{Labels: c.Components, Series: []page.Series{changes, commits}},
	}
}

func (c *Plotter) organisations() *page.Chart {
	const shown = 10 // the rest are a long tail of one or two people each
	people := c.peopleByOrg()
	if len(people) == 0 {
		return nil
	}
	groups := newOrgGroups(people, shown)
	grouped := tally[string]{}
	for _, p := range c.points {
		if p.person != "" {
			grouped.add(groups.of(p.Org), p.person)
		}
	}
	bars := &page.Bars{Series: []page.Series{{Name: "people"}}}
	for _, name := range groups {
		if count := len(grouped[name]); count > 0 {
			bars.Labels, bars.Series[0].Values = append(bars.Labels, name), append(bars.Series[0].Values, count)
		}
	}
	return &page.Chart{
		Title:   "Contributors by organisation",
		Caption: "Someone who moved counts under each. Bots are left out.", Bars: bars,
	}
}

func (c *Plotter) peopleByOrg() tally[string] {
	people := tally[string]{}
	for _, p := range c.points {
		if p.person != "" {
			people.add(string(p.Org), p.person)
		}
	}
	return people
}

const others = "others"

// orgGroups names the largest organisations, and then the groups of the rest.
type orgGroups []string

func newOrgGroups(people tally[string], n int) orgGroups {
	sizes := map[string]int{}
	for org, members := range people {
		sizes[org] = len(members)
	}
	delete(sizes, "")
	return append(largest(sizes, n), others, query.UnknownOrg)
}

func (groups orgGroups) of(org query.Optional) string {
	switch {
	case org == "":
		return query.UnknownOrg
	case slices.Contains(groups, string(org)):
		return string(org)
	}
	return others
}

// narrowGrid is how many columns fit in half the width of a page.
const narrowGrid = 8

// shared counts, for each pair of components, the members that both have.
func (c *Plotter) shared(title, caption string, member func(point) string) *page.Chart {
	if len(c.Components) < 2 {
		return nil
	}
	componentsOf := map[string][]int{} // indexes of Components, by member
	for _, p := range c.points {
		m, component := member(p), slices.Index(c.Components, p.Component)
		if m != "" && !slices.Contains(componentsOf[m], component) {
			componentsOf[m] = append(componentsOf[m], component)
		}
	}
	grid := &page.Grid{Columns: c.Components}
	for _, a := range c.Components {
		row := page.GridRow{Label: a}
		for _, b := range c.Components {
			row.Cells = append(row.Cells, page.GridCell{Applies: true, Aside: a == b})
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
	return &page.Chart{
		Title: title, Caption: caption + " Totals are on the diagonal.",
		Wide: len(c.Components) > narrowGrid, Grid: grid,
	}
}

// releaseGrid has a row for each release, down to the lowest that is the first of some change.
func (c *Plotter) releaseGrid() *page.Chart {
	shipped, isFirst := map[[2]string]int{}, map[string]bool{}
	for _, p := range c.points {
		shipped[[2]string{p.Component, string(p.FirstRelease)}]++
		isFirst[string(p.FirstRelease)] = true
	}
	hasRelease := func(component string) bool {
		return slices.ContainsFunc(c.Releases, func(r query.TrackedRef) bool { return r.Component == component })
	}
	grid := &page.Grid{Corner: "Release", Columns: lists.Where(c.Components, hasRelease)}
	releases := c.Releases
	for len(releases) > 0 && !isFirst[releases[len(releases)-1].Name] {
		releases = releases[:len(releases)-1]
	}
	var latest query.Moment
	for _, r := range releases {
		if n := len(grid.Rows); n == 0 || grid.Rows[n-1].Label != r.Name {
			grid.Rows = append(grid.Rows, page.GridRow{Label: r.Name, Cells: make([]page.GridCell, len(grid.Columns))})
			latest = 0
		}
		row := &grid.Rows[len(grid.Rows)-1]
		latest = max(latest, r.DatedAt)
		row.Note = c.period.Day(latest)
		row.Cells[slices.Index(grid.Columns, r.Component)] = page.GridCell{
			Applies: true, Value: shipped[[2]string{r.Component, r.Name}],
			Search: page.FirstReleaseQuery(r.Component, r.Name),
		}
	}
	if grid.Rows == nil {
		return nil
	}
	return &page.Chart{
		Title: "Releases by component", Wide: true, Grid: grid,
		Caption: fmt.Sprintf("Changes by first release, back to %s. Choose a number to list them. Blank: "+
			"the component has no such release.", grid.Rows[len(grid.Rows)-1].Label),
	}
}
