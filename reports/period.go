package reports

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// period is whole days in a time zone. It ends before to, so consecutive periods neither share nor miss a second.
type period struct {
	from, to time.Time // zero where it is open
	zone     *time.Location
}

var weekName = regexp.MustCompile(`^(\d{4})-?[Ww](\d{1,2})$`)

func (f Filter) parsePeriod() (p period, err error) {
	if strings.EqualFold(f.Timezone, "UTC") {
		f.Timezone = "UTC"
	}
	if p.zone, err = time.LoadLocation(f.Timezone); err != nil {
		return p, usagef("--timezone %q is unknown; give a name such as UTC, Local or America/Toronto", f.Timezone)
	}
	if f.Week != "" {
		if f.Since+f.Until != "" {
			return p, usagef("--week cannot be combined with --since or --until")
		}
		return parseWeek(f.Week, p.zone)
	}
	if p.from, err = parseDay("--since", f.Since, 0, p.zone); err != nil {
		return p, err
	}
	if p.to, err = parseDay("--until", f.Until, 1, p.zone); err != nil {
		return p, err
	}
	if p.first() >= p.end() {
		return p, usagef("--since %s is after --until %s", f.Since, f.Until)
	}
	return p, nil
}

func parseDay(flag, text string, daysLater int, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse("2006-1-2", strings.TrimSpace(text))
	if err != nil {
		return day, usagef("%s %q is not a day of the calendar; write one as 2024-09-16", flag, text)
	}
	return startOfDay(day.AddDate(0, 0, daysLater), zone), nil
}

// startOfDay takes the date alone. Where clocks skip midnight, the day starts when they resume.
func startOfDay(date time.Time, zone *time.Location) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}

func parseWeek(text string, zone *time.Location) (period, error) {
	match := weekName.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return period{}, usagef("--week %q is not a week; write one as 2024-W38", text)
	}
	year, _ := strconv.Atoi(match[1])
	week, _ := strconv.Atoi(match[2])
	day := time.Date(year, time.January, 4+7*(week-1), 12, 0, 0, 0, zone) // January 4 is always in week 1
	if y, w := day.ISOWeek(); y != year || w != week {
		return period{}, usagef("--week %s: %d has no week %d", text, year, week)
	}
	return weekOf(day), nil
}

// weekOf returns the ISO week, Monday to Sunday, around a time, in that time's zone.
func weekOf(t time.Time) period {
	monday := time.Date(t.Year(), t.Month(), t.Day()-(int(t.Weekday())+6)%7, 0, 0, 0, 0, time.UTC)
	return period{startOfDay(monday, t.Location()), startOfDay(monday.AddDate(0, 0, 7), t.Location()), t.Location()}
}

// previous returns the week before a week.
func (p period) previous() period { return weekOf(p.from.Add(-time.Second)) }

// week names the ISO week in which the period starts.
func (p period) week() string {
	year, week := p.from.ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, week)
}

func (p period) bounded() bool { return !p.from.IsZero() || !p.to.IsZero() }

func (p period) first() int64 {
	if p.from.IsZero() {
		return math.MinInt64
	}
	return p.from.Unix()
}

func (p period) end() int64 {
	if p.to.IsZero() {
		return math.MaxInt64
	}
	return p.to.Unix()
}

// day shows a time as a date in the period's zone.
func (p period) day(at moment) string {
	if at == 0 {
		return "unknown"
	}
	return at.in(p.zone).Format(time.DateOnly)
}

func (p period) String() string {
	first, last := p.day(moment(p.first())), p.day(moment(p.end()-1))
	switch {
	case p.to.IsZero():
		return "since " + first
	case p.from.IsZero():
		return "until " + last
	case weekOf(p.from) == p:
		return fmt.Sprintf("%s (%s to %s)", p.week(), first, last)
	}
	return first + " to " + last
}

func utcDay(at moment) string { return period{zone: time.UTC}.day(at) }
