// Package charts counts what the charts of the overview's page show.
package charts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/query"
	"rocaudit/store"
)

// Plotter draws the charts of an overview.
type Plotter struct {
	period     query.Period
	points     []point
	Components []string // those with a change, in the order of the configuration
	commits    map[string]int
	Releases   []query.TrackedRef
}

// point is a change in a component.
type point struct {
	key, component    string
	status            query.Status
	person            string // "" for a bot
	org, firstRelease query.Optional
	at                query.Moment
}

func newPoint(c *query.Change) point {
	p := point{
		key: c.Key, component: c.Component, status: c.Status, org: c.Org, firstRelease: c.FirstRelease, at: c.LandedAt,
	}
	if !c.IsBot {
		p.person = c.PersonKey
	}
	return p
}

// Load reads the changes of a scope.
func Load(tx *store.Tx, s *query.Scope) (c *Plotter, err error) {
	c = &Plotter{period: s.Period, commits: map[string]int{}}
	changes, err := query.LoadChanges(tx, s, query.Summary, query.Author, query.AuthorOrg, query.ReleaseStatus)
	if err != nil {
		return nil, err
	}
	horizon, err := query.LoadHorizon(tx)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if change.LandedAt > horizon {
			change.LandedAt = 0 // a wrong clock's date belongs on no axis
		}
		c.points = append(c.points, newPoint(change))
	}
	slices.SortFunc(c.points, func(a, b point) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.key, b.key))
	})
	var component string
	var copies int
	statement, args := s.With(`SELECT component, count(*) FROM picked JOIN derived_commits USING (change)
		WHERE reachable GROUP BY component`)
	if err := tx.Each([]any{&component, &copies}, func() {
		c.commits[component] = copies
	}, statement, args...); err != nil {
		return nil, err
	}
	c.Components = slices.DeleteFunc(query.ComponentNames(s.Components), func(name string) bool {
		return c.commits[name] == 0
	})
	c.Releases, err = query.LoadReleases(tx)
	c.Releases = slices.DeleteFunc(c.Releases, func(r query.TrackedRef) bool { return c.commits[r.Component] == 0 })
	return c, err
}

// Charts leaves out those that would have nothing to show.
func (c *Plotter) Charts() (charts []page.Chart) {
	for _, chart := range []*page.Chart{
		c.weeklyChanges(), c.contributors(), c.commitsAgainstChanges(), c.organisations(),
		c.shared("Shared people", "Authors in both components.", func(p point) string { return p.person }),
		c.shared("Shared changes", "Changes in both components.", func(p point) string { return p.key }),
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
	waiting := tally[bool]{}
	for _, p := range c.points {
		waiting.add(p.status == query.Unreleased && p.at != 0, p.key)
	}
	return len(waiting[true])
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
func largest(groups tally[string], n int) []string {
	names := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(len(groups[b])-len(groups[a]), strings.Compare(a, b))
	})
	return names[:min(n, len(names))]
}

func (c *Plotter) changesByComponent() tally[string] {
	changes := tally[string]{}
	for _, p := range c.points {
		changes.add(p.component, p.key)
	}
	return changes
}

func (c *Plotter) commitsAgainstChanges() *page.Chart {
	byComponent := c.changesByComponent()
	commits, changes := page.Series{Name: "commits", Rest: true}, page.Series{Name: "changes"}
	for _, name := range c.Components {
		commits.Values, changes.Values = append(commits.Values, c.commits[name]), append(changes.Values,
			len(byComponent[name]))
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
	group := orgGrouper(people, shown)
	grouped := tally[string]{}
	for _, p := range c.points {
		if p.person != "" {
			grouped.add(group.of(p.org), p.person)
		}
	}
	bars := &page.Bars{Series: []page.Series{{Name: "people"}}}
	for _, name := range group.names {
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
			people.add(string(p.org), p.person)
		}
	}
	return people
}

const (
	others     = "others"
	unknownOrg = "unknown"
)

// orgGroups names the largest organisations, and then the groups of the rest.
type orgGroups struct{ names []string }

func orgGrouper(people tally[string], n int) orgGroups {
	named := maps.Clone(people)
	delete(named, "")
	return orgGroups{append(largest(named, n), others, unknownOrg)}
}

func (g orgGroups) of(org query.Optional) string {
	switch {
	case org == "":
		return unknownOrg
	case slices.Contains(g.names, string(org)):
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
	members := tally[string]{}
	for _, p := range c.points {
		if member(p) != "" {
			members.add(p.component, member(p))
		}
	}
	grid := &page.Grid{Columns: c.Components}
	for _, a := range c.Components {
		row := page.GridRow{Label: a}
		for _, b := range c.Components {
			cell := page.GridCell{Applies: true, Aside: a == b}
			for m := range members[a] {
				if members[b][m] {
					cell.Value++
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		grid.Rows = append(grid.Rows, row)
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
		shipped[[2]string{p.component, string(p.firstRelease)}]++
		isFirst[string(p.firstRelease)] = true
	}
	grid := &page.Grid{Corner: "Release",
		Columns: slices.DeleteFunc(slices.Clone(c.Components), func(name string) bool {
			return !slices.ContainsFunc(c.Releases, func(r query.TrackedRef) bool { return r.Component == name })
		})}
	releases := c.Releases
	for len(releases) > 0 && !isFirst[releases[len(releases)-1].Name] {
		releases = releases[:len(releases)-1]
	}
	var latest query.Moment
	for _, r := range releases {
		if n := len(grid.Rows); n == 0 || grid.Rows[n-1].Label != r.Name {
			grid.Rows, latest = append(grid.Rows, page.GridRow{
				Label: r.Name, Cells: make([]page.GridCell, len(grid.Columns)),
			}), 0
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
