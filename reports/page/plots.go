package page

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rocaudit/reports/render"
)

// Charts are shapes in SVG with their words in HTML. So the shapes stretch to any screen while the
// words keep their size, and both take their colours from the style sheet, light or dark.

// Chart is a titled picture. Exactly one of its plots is set.
type Chart struct {
	Title, Caption string
	Wide           bool // takes a whole row of a large screen
	Timeline       *Timeline
	Grid           *Grid
}

// Series is a named row of numbers, one for each label of its plot.
type Series struct {
	Name   string
	Values []int
}

// colors is how many series can be told apart, besides the grey one.
const colors = 8

// Class returns the style that colours the series at an index in its plot.
func (s Series) Class(index int) string {
	if s.Name == others {
		return "rest"
	}
	return fmt.Sprint("c", index%colors)
}

// Timeline is a stacked column for each period.
type Timeline struct {
	Unit    string   // what a period is: "Week"
	Term    string   // by which the search knows a series: "component"
	Periods []string // their names
	Series  []Series
	Totals  []int // for each period; less than its column is high where something is in several series
}

func (t Timeline) below(series, period int) (sum int) {
	for _, s := range t.Series[:series] {
		sum += s.Values[period]
	}
	return sum
}

// Scale returns round values for the vertical axis, from its top down to zero.
func (t Timeline) Scale() []int {
	most := 1
	for period := range t.Periods {
		most = max(most, t.below(len(t.Series), period))
	}
	const maxSteps = 5
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if step*maxSteps < most {
				continue
			}
			scale := []int{0}
			for scale[0] < most {
				scale = slices.Insert(scale, 0, scale[0]+step)
			}
			return scale
		}
	}
}

// Path traces a series, in a space where a period is 1 wide and a value grows upwards from 0.
func (t Timeline) Path(series int) string {
	var path strings.Builder
	for period, value := range t.Series[series].Values {
		if value > 0 {
			fmt.Fprintf(&path, "M%d.1 %dh.8v%dh-.8z", period, -t.below(series, period), -value)
		}
	}
	return path.String()
}

// Search finds the changes of a period, in one series if that is named. It is empty for the others.
func (t Timeline) Search(period int, series string) string {
	switch series {
	case "":
		return Counted("landed", t.Periods[period])
	case others:
		return ""
	}
	return Counted("landed", t.Periods[period], t.Term, series)
}

// Tip is what a pointer over a period's column reveals.
func (t Timeline) Tip(period int) string {
	tip := fmt.Sprintf("%s: %s", t.Periods[period], render.Number(t.Totals[period]))
	for _, s := range slices.Backward(t.Series) {
		if s.Values[period] > 0 {
			tip += fmt.Sprintf("\n%s: %s", render.Clean(s.Name), render.Number(s.Values[period]))
		}
	}
	return tip
}

// Tick is a mark on the time axis, at a percentage of its length.
type Tick struct {
	Label string
	At    float64
}

// Ticks names as many periods as have room, evenly spaced. One at the very end would be cut off.
func (t Timeline) Ticks() (ticks []Tick) {
	const most = 8
	step := (len(t.Periods) + most - 1) / most
	for period := 0; period+step <= len(t.Periods); period += step {
		ticks = append(ticks, Tick{t.Periods[period], math.Round(1000*float64(period)/float64(len(t.Periods))) / 10})
	}
	return ticks
}

// Grid is a table whose cells are shaded by their values.
type Grid struct {
	Corner  string // the title of the rows' labels
	Columns []string
	Rows    []GridRow
}

// GridRow is a row of a Grid.
type GridRow struct {
	Label, Note string
	Search      string
	Cells       []GridCell
}

// GridCell is a cell of a Grid. The zero value is one that does not apply.
type GridCell struct {
	Applies bool
	Value   int
	Aside   bool   // not comparable with the others, and so not shaded
	Search  string // what to search for, to see what was counted
}

// Darkest returns the value from which cells are fully shaded. It passes over the highest twentieth,
// such as a first release with all the history before it, which would leave the rest pale.
func (g Grid) Darkest() int {
	values := []int{1}
	for _, row := range g.Rows {
		for _, cell := range row.Cells {
			if !cell.Aside && cell.Value > 0 {
				values = append(values, cell.Value)
			}
		}
	}
	slices.Sort(values)
	return values[len(values)-1-len(values)/20]
}

// Shade returns the darkness of a cell, from 0 to 100.
func (c GridCell) Shade(darkest int) int {
	return int(math.Round(100 * math.Sqrt(float64(min(c.Value, darkest))/float64(darkest))))
}
