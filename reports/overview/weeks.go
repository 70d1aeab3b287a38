package overview

import (
	"slices"

	"rocaudit/reports/query"
)

// overviewWeeks is about a quarter, and fits a line as a sparkline.
const overviewWeeks = 12

type weekCount struct {
	Week    string `json:"week"`
	Changes int    `json:"changes"`
}

// newestLanding is the overview's present, so that old data still shows its last activity.
func newestLanding(changes []*query.Change, horizon query.Moment) (newest query.Moment) {
	for _, change := range changes {
		if change.LandedAt <= horizon {
			newest = max(newest, change.LandedAt)
		}
	}
	return newest
}

func lastWeeks(newest query.Moment, period query.Period) (weeks []query.Period) {
	if newest == 0 {
		return nil
	}
	week := query.WeekOf(newest.In(period.Zone))
	for len(weeks) < overviewWeeks && week.End() > period.First() {
		weeks, week = append(weeks, week), week.Previous()
	}
	slices.Reverse(weeks)
	return weeks
}

// sumWeeks counts a change once in a week's total, however many components it landed in.
func (o *Overview) sumWeeks(changes []*query.Change, weeks []query.Period) {
	o.Weeks = make([]weekCount, len(weeks))
	for _, c := range o.Components {
		c.Weekly = make([]int, len(weeks))
	}
	for i, week := range weeks {
		first, end, counted := query.Moment(week.First()), query.Moment(week.End()), map[int64]bool{}
		for _, change := range changes {
			if first <= change.LandedAt && change.LandedAt < end {
				o.byName[change.Component].Weekly[i]++
				counted[change.ID] = true
			}
		}
		o.Weeks[i] = weekCount{week.Week(), len(counted)}
	}
}
