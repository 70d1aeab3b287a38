package query

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// NamesPeriod reports whether any of the flags that give a period is set.
func (f Filter) NamesPeriod() bool { return f.Week+f.Month+f.Quarter+f.Since+f.Until != "" }

// Period returns the days that the filter names. With none, both ends are open.
func (f Filter) Period() (Period, error) {
	if strings.EqualFold(f.Timezone, "UTC") {
		f.Timezone = "UTC"
	}
	zone, err := time.LoadLocation(f.Timezone)
	if err != nil {
		return Period{}, Usagef("--timezone %q is unknown; give a name such as UTC, Local or America/Toronto",
			f.Timezone)
	}
	now := f.Now.In(zone)
	for _, flag := range []struct {
		name, text, example string
		parse               func(string, *time.Location) (Period, bool)
	}{
		{"week", f.Week, "2024-W38", parseWeek},
		{"month", f.Month, "2024-07", parseMonth},
		{"quarter", f.Quarter, "2024-Q3", parseQuarter},
	} {
		if flag.text == "" {
			continue
		}
		if f.Week+f.Month+f.Quarter+f.Since+f.Until != flag.text {
			return Period{}, Usagef("--%s cannot be combined with --since or --until, nor with another period",
				flag.name)
		}
		if p, ok := flag.parse(strings.TrimSpace(flag.text), zone); ok {
			return p, nil
		}
		named := strings.TrimSuffix(plainWords(flag.text), " "+flag.name) + " " + flag.name
		if p, ok := parseCalendarUnit(named, now); ok {
			return p, nil
		}
		if match := weekName.FindStringSubmatch(flag.text); match != nil && flag.name == "week" {
			return Period{}, Usagef("--week %s: %s has no week %d", flag.text, match[1], number(match[2]))
		}
		return Period{}, Usagef("--%s %q is not a %[1]s; write one as %[3]s, last or this",
			flag.name, flag.text, flag.example)
	}
	return f.between(now)
}

// between runs from the first day of what --since names to the last day of what --until names.
func (f Filter) between(now time.Time) (Period, error) {
	since, err := parseAnyPeriod("--since", f.Since, now)
	if err != nil {
		return Period{}, err
	}
	until, err := parseAnyPeriod("--until", f.Until, now)
	if err != nil {
		return Period{}, err
	}
	p := Period{since.From, until.To, now.Location()}
	if p.First() >= p.End() {
		return p, Usagef("--since %s is after --until %s", f.Since, f.Until)
	}
	return p, nil
}

func parseAnyPeriod(flag, text string, now time.Time) (Period, error) {
	if text == "" {
		return Period{}, nil
	}
	for _, parse := range []func(string, time.Time) (Period, bool){parseCalendarUnit, parseAgo} {
		if p, ok := parse(plainWords(text), now); ok {
			return p, nil
		}
	}
	for _, parse := range []func(string, *time.Location) (Period, bool){
		parseDay, parseWeek, parseMonth, parseQuarter, parseYear,
	} {
		if p, ok := parse(strings.TrimSpace(text), now.Location()); ok {
			return p, nil
		}
	}
	return Period{}, Usagef("%s %q is not a day of the calendar; write one as 2024-09-16 or 7d, "+
		"or a longer time as 2024-W38, 2024-07, 2024-Q3 or 2024", flag, text)
}

func parseDay(text string, zone *time.Location) (Period, bool) {
	day, ok := parseDate(text, "2006-1-2", "2006/1/2")
	return days(day, day.AddDate(0, 0, 1), zone), ok
}

func parseMonth(text string, zone *time.Location) (Period, bool) {
	first, ok := parseDate(text, "2006-1", "2006/1", "January 2006", "Jan 2006", "2006-Jan")
	return days(first, first.AddDate(0, 1, 0), zone), ok
}

func parseYear(text string, zone *time.Location) (Period, bool) {
	first, ok := parseDate(text, "2006")
	return days(first, first.AddDate(1, 0, 0), zone), ok
}

var (
	weekName    = regexp.MustCompile(`^(\d{4})-?[Ww](\d{1,2})$`)
	quarterName = regexp.MustCompile(`^(?:(\d{4})[- ]?[Qq]([1-4])|[Qq]([1-4])[- ](\d{4}))$`)
)

func parseWeek(text string, zone *time.Location) (Period, bool) {
	match := weekName.FindStringSubmatch(text)
	if match == nil {
		return Period{}, false
	}
	year, week := number(match[1]), number(match[2])
	day := time.Date(year, time.January, 4+7*(week-1), 12, 0, 0, 0, zone) // January 4 is always in week 1
	y, w := day.ISOWeek()
	return WeekOf(day), y == year && w == week
}

func parseQuarter(text string, zone *time.Location) (Period, bool) {
	match := quarterName.FindStringSubmatch(text)
	if match == nil {
		return Period{}, false
	}
	year, quarter := number(match[1]+match[4]), number(match[2]+match[3])
	first := time.Date(year, time.Month(3*quarter-2), 1, 0, 0, 0, 0, time.UTC)
	return days(first, first.AddDate(0, 3, 0), zone), true
}

func parseDate(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// days runs from one date up to, but without, another.
func days(first, next time.Time, zone *time.Location) Period {
	return Period{StartOfDay(first, zone), StartOfDay(next, zone), zone}
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
