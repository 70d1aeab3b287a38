package page

import (
	"fmt"
	"slices"
	"testing"
)

func TestTimelineStacksItsSeriesUnderARoundScale(t *testing.T) {
	plot := Timeline{
		Periods: []string{"a", "b"}, Totals: []int{120, 4}, Series: []Series{
			{Name: "x", Values: []int{100, 0}}, {Name: "y", Values: []int{30, 4}},
		},
	}
	if got := fmt.Sprint(plot.Scale(), plot.Path(1)); got != "[150 100 50 0]M0.1 -100h.8v-30h-.8zM1.1 0h.8v-4h-.8z" {
		t.Error(got)
	}
	if got := plot.Tip(0); got != "a: 120\ny: 30\nx: 100" {
		t.Error(got)
	}
	if got := (Timeline{}).Scale(); !slices.Equal(got, []int{1, 0}) {
		t.Error(got)
	}
}
