package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/internal/page"
	"rocaudit/store"
)

// charter draws the charts of an overview.
type charter struct {
	period     period
	points     []point
	components []string // those with a change, in the order of the configuration
	commits    map[string]int
	releases   []taggedRelease
}

// point is a change in a component.
type point struct {
	key, component, status string
	person                 string // "" for a bot
	org, firstRelease      optional
	at                     moment
}

func (s *scope) loadCharter(tx *store.Tx) (c *charter, err error) {
	c = &charter{period: s.period, commits: map[string]int{}}
	query, args := s.with(`
		SELECT ch.key, component, status, iif(p.is_bot, '', p.person_key), cr.org, first_release, landed_at
		FROM picked JOIN derived_changes ch USING (change)
		JOIN derived_credits cr ON cr.change = ch.change AND role = 'author'
		JOIN derived_people p ON p.person_key = cr.person_key
		ORDER BY landed_at, ch.key`)
	if c.points, err = store.Select(tx, func(p *point) []any {
		return []any{&p.key, &p.component, &p.status, &p.person, &p.org, &p.firstRelease, &p.at}
	}, query, args...); err != nil {
		return nil, err
	}
	var component string
	var copies int
	query, args = s.with(`SELECT component, count(*) FROM picked JOIN derived_commits USING (change) WHERE reachable GROUP BY component`)
	if err := tx.Each([]any{&component, &copies}, func() { c.commits[component] = copies }, query, args...); err != nil {
		return nil, err
	}
	c.components = slices.DeleteFunc(componentNames(s.components), func(name string) bool { return c.commits[name] == 0 })
	c.releases, err = loadReleases(tx)
	c.releases = slices.DeleteFunc(c.releases, func(r taggedRelease) bool { return c.commits[r.component] == 0 })
	return c, err
}

// charts leaves out those that would have nothing to show.
func (c *charter) charts() (charts []page.Chart) {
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

func (c *charter) keys() []string {
	keys := make([]string, len(c.points))
	for i, p := range c.points {
		keys[i] = p.key
	}
	return keys
}

// unreleased counts the changes that have landed in a component and wait for its next release.
func (c *charter) unreleased() int {
	waiting := tally[bool]{}
	for _, p := range c.points {
		waiting.add(p.status == "unreleased" && p.at != 0, p.key)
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

func (c *charter) changesByComponent() tally[string] {
	changes := tally[string]{}
	for _, p := range c.points {
		changes.add(p.component, p.key)
	}
	return changes
}

func (c *charter) commitsAgainstChanges() *page.Chart {
	byComponent := c.changesByComponent()
	commits, changes := page.Series{Name: "commits", Rest: true}, page.Series{Name: "changes"}
	for _, name := range c.components {
		commits.Values, changes.Values = append(commits.Values, c.commits[name]), append(changes.Values, len(byComponent[name]))
	}
	return &page.Chart{
		Title: "Commits against changes", Caption: "Mirrors and cherry-picks multiply the commits.",
		Bars: &page.Bars{Labels: c.components, Series: []page.Series{changes, commits}},
	}
}

func (c *charter) organisations() *page.Chart {
	const shown = 10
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
	return &page.Chart{Title: "Contributors by organisation", Caption: "Someone who moved counts under each. Bots are left out.", Bars: bars}
}

func (c *charter) peopleByOrg() tally[string] {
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

func (g orgGroups) of(org optional) string {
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
func (c *charter) shared(title, caption string, member func(point) string) *page.Chart {
	if len(c.components) < 2 {
		return nil
	}
	members := tally[string]{}
	for _, p := range c.points {
		if member(p) != "" {
			members.add(p.component, member(p))
		}
	}
	grid := &page.Grid{Columns: c.components}
	for _, a := range c.components {
		row := page.GridRow{Label: a}
		for _, b := range c.components {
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
	return &page.Chart{Title: title, Caption: caption + " Totals are on the diagonal.", Wide: len(c.components) > narrowGrid, Grid: grid}
}

// releaseGrid has a row for each release, down to the lowest that is the first of some change.
func (c *charter) releaseGrid() *page.Chart {
	shipped, isFirst := map[[2]string]int{}, map[string]bool{}
	for _, p := range c.points {
		shipped[[2]string{p.component, string(p.firstRelease)}]++
		isFirst[string(p.firstRelease)] = true
	}
	grid := &page.Grid{Corner: "Release", Columns: slices.DeleteFunc(slices.Clone(c.components), func(name string) bool {
		return !slices.ContainsFunc(c.releases, func(r taggedRelease) bool { return r.component == name })
	})}
	releases := c.releases
	for len(releases) > 0 && !isFirst[releases[len(releases)-1].tag] {
		releases = releases[:len(releases)-1]
	}
	var latest moment
	for _, r := range releases {
		if n := len(grid.Rows); n == 0 || grid.Rows[n-1].Label != r.tag {
			grid.Rows, latest = append(grid.Rows, page.GridRow{Label: r.tag, Cells: make([]page.GridCell, len(grid.Columns))}), 0
		}
		row := &grid.Rows[len(grid.Rows)-1]
		latest = max(latest, r.at)
		row.Note = c.period.day(latest)
		row.Cells[slices.Index(grid.Columns, r.component)] = page.GridCell{
			Applies: true, Value: shipped[[2]string{r.component, r.tag}], Search: page.FirstReleaseQuery(r.component, r.tag),
		}
	}
	if grid.Rows == nil {
		return nil
	}
	return &page.Chart{
		Title: "Releases by component", Wide: true, Grid: grid,
		Caption: fmt.Sprintf("Changes by first release, back to %s. Choose a number to list them. Blank: the component has no such release.", grid.Rows[len(grid.Rows)-1].Label),
	}
}
