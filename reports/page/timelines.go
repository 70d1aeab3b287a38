package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// A chart shows this many of the latest periods at most. The limits also keep one commit with a wild date from
// filling it.
const (
	chartWeeks    = 104
	chartPeriods  = 260 // also of weeks, where --since asks for them
	monthlyUpTo   = 36  // months; more are shown as quarters, to keep the bars wide
	chartOrgCount = 4   // more colours in one bar are hard to tell apart
)

// calendar cuts time into periods.
type calendar struct {
	unit  string
	start func(time.Time) time.Time // of the period around a time
	name  func(start time.Time) string
}

var (
	weekly = calendar{"Week", func(t time.Time) time.Time { return query.WeekOf(t).From },
		func(t time.Time) string { return query.WeekOf(t).Week() }}
	monthly = calendar{"Month", func(t time.Time) time.Time { return startOfMonth(t, t.Month()) },
		func(t time.Time) string { return t.Format("2006-01") }}
	quarterly = calendar{"Quarter", func(t time.Time) time.Time { return startOfMonth(t, t.Month()-(t.Month()-1)%3) },
		func(t time.Time) string { return fmt.Sprintf("%d-Q%d", t.Year(), (t.Month()+2)/3) }}
)

func startOfMonth(t time.Time, month time.Month) time.Time {
	return query.StartOfDay(time.Date(t.Year(), month, 1, 0, 0, 0, 0, time.UTC), t.Location())
}

// landed returns the points that have a date, the earliest first.
func (c *plotter) landed() []point {
	return lists.Where(c.points, func(p point) bool { return p.at != 0 })
}

// starts returns the starts of the latest periods in which points landed, with the quiet ones between them.
func (c *plotter) starts(by calendar, points []point, limit int) (starts []time.Time) {
	first := points[0].at.In(c.period.Zone)
	t := points[len(points)-1].at.In(c.period.Zone)
	for !t.Before(first) && len(starts) < limit {
		starts = append(starts, by.start(t))
		t = by.start(t).Add(-time.Second)
	}
	slices.Reverse(starts)
	return starts
}

// timeline counts distinct members by series and period. classify gives a point's series, which is one of names, and
// its member.
func timeline(
	by calendar, starts []time.Time, points []point, names []string, classify func(point) (series, member string),
) *Timeline {
	type cell struct {
		series string
		period int
	}
	counts, totals := tally[cell]{}, tally[int]{}
	for _, p := range points {
		after, _ := slices.BinarySearchFunc(starts, p.at.In(time.UTC).Add(time.Second), time.Time.Compare)
		if after == 0 {
			continue // before the first period
		}
		series, member := classify(p)
		counts.add(cell{series, after - 1}, member)
		totals.add(after-1, member)
	}
	plot := &Timeline{Unit: by.unit, Marks: axisMarks(starts)}
	for period, start := range starts {
		plot.Periods, plot.Totals = append(plot.Periods, by.name(start)), append(plot.Totals, len(totals[period]))
	}
	for _, name := range names {
		series := Series{Name: name, Rest: name == names[len(names)-1]}
		for period := range starts {
			series.Values = append(series.Values, len(counts[cell{name, period}]))
		}
		if slices.Max(series.Values) > 0 {
			plot.Series = append(plot.Series, series)
		}
	}
	return plot
}

// axisMarks names the days, the months or the years that begin, by how long the axis is.
func axisMarks(starts []time.Time) []string {
	const (
		day            = 24 * time.Hour
		enoughByMonths = 90 * day      // a shorter axis would have under three marks
		enoughByYears  = 3 * 365 * day // likewise
	)
	layout := "2006"
	switch length := starts[len(starts)-1].Sub(starts[0]); {
	case length < enoughByMonths:
		layout = "2 Jan 2006"
	case length < enoughByYears:
		layout = "Jan 2006"
	}
	marks := make([]string, len(starts))
	for i, start := range starts {
		before := start.Add(-time.Second)
		if i > 0 {
			before = starts[i-1]
		}
		if start.Format(layout) != before.Format(layout) {
			marks[i] = start.Format(layout)
		}
	}
	return marks
}

func (c *plotter) weeklyChanges() *Chart {
	points, limit := c.landed(), chartWeeks
	if len(points) == 0 {
		return nil
	}
	if !c.period.From.IsZero() {
		limit = chartPeriods
	}
	starts := c.starts(weekly, points, limit)
	shown := map[string]int{}
	for _, p := range points {
		if !p.at.Time().Before(starts[0]) {
			shown[p.Component]++
		}
	}
	busiest := lists.First(lists.MostFirst(shown), colors)
	names := lists.Where(c.components, func(name string) bool { return slices.Contains(busiest, name) })
	plot := timeline(weekly, starts, points, append(names, others), func(p point) (string, string) {
		if slices.Contains(names, p.Component) {
			return p.Component, p.Key
		}
		return others, p.Key
	})
	plot.Term = "component"
	caption := fmt.Sprintf("Changes that reached a mainline, %s to %s. A shared change is shown in each of its "+
		"components, and counts once in the total.", plot.Periods[0], plot.Periods[len(starts)-1])
	return &Chart{Title: "Weekly changes by component", Caption: caption, Wide: true, Timeline: plot}
}

func (c *plotter) contributors() *Chart {
	points := slices.DeleteFunc(c.landed(), func(p point) bool { return p.person == "" })
	if len(points) == 0 {
		return nil
	}
	by, starts := monthly, c.starts(monthly, points, monthlyUpTo+1)
	if len(starts) > monthlyUpTo {
		by, starts = quarterly, c.starts(quarterly, points, chartPeriods)
	}
	// So that a column's height is a number of people, each stays in one organisation for a period: the last known.
	type stay struct {
		person string
		start  int64
	}
	stayOf := func(p point) stay { return stay{p.person, by.start(p.at.In(c.period.Zone)).Unix()} }
	orgs := map[stay]model.Optional{}
	for _, p := range points {
		if p.Org != "" {
			orgs[stayOf(p)] = p.Org
		}
	}
	shown := lists.Where(points, func(p point) bool { return !p.at.Time().Before(starts[0]) })
	groups := newOrgGroups(peopleByOrg(shown), chartOrgCount)
	plot := timeline(by, starts, points, groups, func(p point) (string, string) {
		return groups.of(orgs[stayOf(p)]), p.person
	})
	plot.Term = "org"
	caption := fmt.Sprintf("People with a change that landed in each %s, by organisation.", strings.ToLower(by.unit))
	return &Chart{Title: "Contributors over time", Caption: caption, Wide: true, Timeline: plot}
}
