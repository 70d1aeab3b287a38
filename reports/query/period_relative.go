package query

import (
	"regexp"
	"strings"
	"time"
)

// TakeArgument takes what a command was given without a flag: a week, a month or a quarter, and else a range.
func (f *Filter) TakeArgument(text string) {
	_, isMonth := parseDate(text, "2006-01")
	switch {
	case weekName.MatchString(text) && f.Week == "":
		f.Week = text
	case quarterName.MatchString(text) && f.Quarter == "":
		f.Quarter = text
	case isMonth && f.Month == "":
		f.Month = text
	default:
		f.Release = text
	}
}

// plainWords reads "Last-Week", and git's "2.weeks.ago".
func plainWords(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return strings.ContainsRune(" .-_", r)
	}), " ")
}

var (
	calendarUnit = regexp.MustCompile(`^(?:this|current|(last|previous)) (week|month|quarter|year)$`)
	ago          = regexp.MustCompile(`^(\d{1,4}) ?(d|days?|w|weeks?|m|mo|months?|y|years?)(?: ago)?$`)
)

// parseCalendarUnit reads "this week" or "last month", which is the last one that is over.
func parseCalendarUnit(text string, now time.Time) (Period, bool) {
	match := calendarUnit.FindStringSubmatch(text)
	if match == nil {
		return Period{}, false
	}
	p := unitAround(match[2], now)
	if match[1] != "" {
		p = unitAround(match[2], p.From.Add(-time.Second))
	}
	return p, true
}

func unitAround(unit string, t time.Time) Period {
	if unit == "week" {
		return WeekOf(t)
	}
	months := map[string]time.Month{"month": 1, "quarter": 3, "year": 12}[unit]
	first := time.Date(t.Year(), t.Month()-(t.Month()-1)%months, 1, 0, 0, 0, 0, time.UTC)
	return days(first, first.AddDate(0, int(months), 0), t.Location())
}

// parseAgo reads a day by its distance from today: "7d", "2 weeks ago" or "yesterday".
func parseAgo(text string, now time.Time) (Period, bool) {
	match := ago.FindStringSubmatch(strings.NewReplacer("today", "0d", "yesterday", "1d").Replace(text))
	if match == nil {
		return Period{}, false
	}
	count, unit := number(match[1]), match[2][0]
	daysBack, monthsBack := count*map[byte]int{'d': 1, 'w': 7}[unit], count*map[byte]int{'m': 1, 'y': 12}[unit]
	// A month before March 31 is the last day of February.
	monthEnd := time.Date(now.Year(), now.Month()-time.Month(monthsBack)+1, 0, 0, 0, 0, 0, time.UTC)
	day := monthEnd.AddDate(0, 0, min(0, now.Day()-monthEnd.Day())-daysBack)
	return days(day, day.AddDate(0, 0, 1), now.Location()), true
}
