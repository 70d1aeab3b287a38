package page

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

const week = 7 * 24 * 60 * 60

func weeklyOf(changes ...*query.Change) *Timeline {
	s := &query.Scope{Period: query.Period{Zone: time.UTC}}
	for _, rows := range lists.GroupBy(changes, func(c *query.Change) string { return c.Component }) {
		s.Components = append(s.Components, query.Component{Name: rows[0].Component})
	}
	return newPlotter(s, pointsOf(changes, query.People{"": {}}, 2000*week), nil).weeklyChanges().Timeline
}

func TestTheColoursGoToTheComponentsOfThePeriodShown(t *testing.T) {
	changes := []*query.Change{{Key: "new", Component: "young", LandedAt: 1000 * week}}
	for i := range 2 * colors {
		changes = append(changes, &query.Change{Key: fmt.Sprint(i), Component: fmt.Sprint("old", i/2), LandedAt: week})
	}
	if series := weeklyOf(changes...).Series; len(series) != 1 || series[0].Name != "young" {
		t.Errorf("the series are %v", series)
	}
}

func TestASharedChangeCountsOnceAndAWrongClockNotAtAll(t *testing.T) {
	plot := weeklyOf(&query.Change{Key: "a", Component: "kiln", LandedAt: week},
		&query.Change{Key: "a", Component: "oven", LandedAt: week},
		&query.Change{Key: "b", Component: "oven", LandedAt: 9000 * week})
	if !slices.Equal(plot.Totals, []int{1}) || len(plot.Series) != 2 {
		t.Errorf("totals %v of %v", plot.Totals, plot.Series)
	}
}

func TestWorkThatHasNotLandedComesLast(t *testing.T) {
	var x indexer
	x.addChanges([]*query.Change{
		{ID: 1, Title: "old", CommittedAt: 1, Stage: model.Landed},
		{ID: 2, Title: "draft", CommittedAt: 3, Stage: model.InProgress},
		{ID: 3, Title: "new", CommittedAt: 2, Stage: model.ReleaseOnly},
	})
	got := lists.Map(x.Changes, func(e *entry) string { return e.Title })
	if !slices.Equal(got, []string{"new", "old", "draft"}) {
		t.Errorf("the order is %q", got)
	}
}
