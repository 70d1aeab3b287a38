package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// A chart shows this many of the latest periods at most. The limits also keep one commit with a wild date from
// filling it.
const (
	chartWeeks    = 104
	chartPeriods  = 260 // also of weeks, where --since asks for them
	monthlyUpTo   = 36  // months; more are shown as quarters, to keep the bars wide
	chartOrgCount = 4   // more colours in one bar are hard to tell apart
)

// others is the series of all that have no colour of their own.
const others = "others"

// calendar cuts time into periods, by naming that of any moment.
type calendar struct {
	unit string
	name func(time.Time) string
}

var (
	weekly    = calendar{"Week", func(t time.Time) string { return query.WeekOf(t).Week() }}
	monthly   = calendar{"Month", func(t time.Time) string { return t.Format("2006-01") }}
	quarterly = calendar{"Quarter", func(t time.Time) string { return fmt.Sprint(t.Year(), "-Q", int(t.Month()+2)/3) }}
)

// periods names the latest in which points landed, with the quiet ones between them.
func (c *plotter) periods(by calendar, points []point, limit int) (names []string) {
	first := by.name(points[0].at.In(c.period.Zone))
	for t := points[len(points)-1].at.In(c.period.Zone); len(names) < limit; t = t.Add(-12 * time.Hour) {
		if names = slices.Compact(append(names, by.name(t))); by.name(t) == first {
			break
		}
	}
	slices.Reverse(names)
	return names
}

// timeline counts distinct members by period and series, both of which classify gives for a point. The series that
// are largest in those periods get the colours.
func (c *plotter) timeline(
	by calendar, periods []string, points []point, colored int, classify func(point) (series, member string),
) *Timeline {
	type mark struct {
		period         int
		series, member string
	}
	marks, sizes := map[mark]bool{}, map[string]int{}
	for _, p := range slices.Backward(points) {
		period, isShown := slices.BinarySearch(periods, by.name(p.at.In(c.period.Zone)))
		if !isShown {
			break
		}
		if series, member := classify(p); !marks[mark{period, series, member}] {
			marks[mark{period, series, member}] = true
			sizes[series]++
		}
	}
	plot := &Timeline{Unit: by.unit, Periods: periods, Totals: make([]int, len(periods))}
	names := lists.MostFirst(sizes)
	if len(names) > colored {
		names = append(names[:colored], others)
	}
	for _, name := range names {
		plot.Series = append(plot.Series, Series{Name: name, Values: make([]int, len(periods))})
	}
	counted := map[mark]bool{}
	count := func(values []int, m mark) {
		if !counted[m] {
			counted[m] = true
			values[m.period]++
		}
	}
	for m := range marks {
		series := plot.Series[len(names)-1]
		if i := slices.Index(names, m.series); i >= 0 {
			series = plot.Series[i]
		}
		count(series.Values, mark{m.period, series.Name, m.member})
		count(plot.Totals, mark{m.period, "", m.member})
	}
	return plot
}

func (c *plotter) weeklyChanges() *Chart {
	points, limit := lists.Where(c.points, func(p point) bool { return p.at != 0 }), chartWeeks
	if len(points) == 0 {
		return nil
	}
	if !c.period.From.IsZero() {
		limit = chartPeriods
	}
	weeks := c.periods(weekly, points, limit)
	plot := c.timeline(weekly, weeks, points, colors, func(p point) (string, string) { return p.Component, p.Key })
	plot.Term = "component"
	caption := fmt.Sprintf("Changes that reached a mainline, %s to %s. A shared change is shown in each of its "+
		"components, and counts once in the total.", weeks[0], weeks[len(weeks)-1])
	return &Chart{Title: "Weekly changes by component", Caption: caption, Wide: true, Timeline: plot}
}

func (c *plotter) contributors() *Chart {
	points := lists.Where(c.points, func(p point) bool { return p.at != 0 && p.person != "" })
	if len(points) == 0 {
		return nil
	}
	by := monthly
	if len(c.periods(monthly, points, monthlyUpTo+1)) > monthlyUpTo {
		by = quarterly
	}
	plot := c.timeline(by, c.periods(by, points, chartPeriods), points, chartOrgCount, func(p point) (string, string) {
		return cmp.Or(string(p.Org), query.UnknownOrg), p.person
	})
	plot.Term = "org"
	caption := fmt.Sprintf("People with a change that landed in each %s, by organisation. Somebody who moved is "+
		"shown in each, and counts once in the total.", strings.ToLower(by.unit))
	return &Chart{Title: "Contributors over time", Caption: caption, Wide: true, Timeline: plot}
}
