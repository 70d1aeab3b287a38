package query

import (
	"fmt"
	"math"
	"time"
)

// Period is whole days in a time zone. It ends before To, so consecutive periods neither share nor miss a second.
type Period struct {
	From, To time.Time // zero where it is open
	Zone     *time.Location
}

// StartOfDay takes the date alone. Where clocks skip midnight, the day starts when they resume.
func StartOfDay(date time.Time, zone *time.Location) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}

// WeekOf returns the ISO week, Monday to Sunday, around a time, in that time's zone.
func WeekOf(t time.Time) Period {
	monday := time.Date(t.Year(), t.Month(), t.Day()-(int(t.Weekday())+6)%7, 0, 0, 0, 0, time.UTC)
	return Period{StartOfDay(monday, t.Location()), StartOfDay(monday.AddDate(0, 0, 7), t.Location()), t.Location()}
}

// Previous returns the week before a week.
func (p Period) Previous() Period { return WeekOf(p.From.Add(-time.Second)) }

// Week names the ISO week in which the period starts.
func (p Period) Week() string {
	year, week := p.From.ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, week)
}

// Bounded reports whether the period has a start or an end.
func (p Period) Bounded() bool { return !p.From.IsZero() || !p.To.IsZero() }

// First is the period's first second, since the epoch.
func (p Period) First() int64 {
	if p.From.IsZero() {
		return math.MinInt64
	}
	return p.From.Unix()
}

// End is the second after the period's last.
func (p Period) End() int64 {
	if p.To.IsZero() {
		return math.MaxInt64
	}
	return p.To.Unix()
}

// Day shows a time as a date in the period's zone.
func (p Period) Day(at Moment) string {
	if at == 0 {
		return "unknown"
	}
	return at.In(p.Zone).Format(time.DateOnly)
}

func (p Period) String() string {
	first, last := p.Day(Moment(p.First())), p.Day(Moment(p.End()-1))
	switch {
	case p.To.IsZero():
		return "since " + first
	case p.From.IsZero():
		return "until " + last
	case WeekOf(p.From) == p:
		return fmt.Sprintf("%s (%s to %s)", p.Week(), first, last)
	}
	return first + " to " + last
}

// UTCDay shows a time as a date in UTC.
func UTCDay(at Moment) string { return Period{Zone: time.UTC}.Day(at) }
