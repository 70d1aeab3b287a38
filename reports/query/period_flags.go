package query

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// NamesPeriod reports whether any of the flags that give a period is set.
func (f Filter) NamesPeriod() bool { return f.Week+f.Month+f.Quarter+f.Since+f.Until != "" }

// TakeArgument takes what a command was given without a flag: a week, a month or a quarter, and else a range.
func (f *Filter) TakeArgument(text string) {
	switch {
	case weekName.MatchString(text) && f.Week == "":
		f.Week = text
	case quarterName.MatchString(text) && f.Quarter == "":
		f.Quarter = text
	case monthName.MatchString(text) && f.Month == "":
		f.Month = text
	default:
		f.Release = text
	}
}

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
		unit          calendarUnit
		text, example string
	}{{oneWeek, f.Week, "2024-W38"}, {oneMonth, f.Month, "2024-07"}, {oneQuarter, f.Quarter, "2024-Q3"}} {
		if flag.text == "" {
			continue
		}
		if f.Week+f.Month+f.Quarter+f.Since+f.Until != flag.text {
			return Period{}, Usagef("--%s cannot be combined with --since or --until, nor with another period",
				flag.unit)
		}
		for _, text := range []string{flag.text, flag.text + " " + string(flag.unit)} { // "last" is "last week"
			if unit, date := parseDate(text, now); unit == flag.unit {
				return unit.around(date, zone), nil
			}
		}
		if match := weekName.FindStringSubmatch(flag.text); match != nil && flag.unit == oneWeek {
			return Period{}, Usagef("--week %s: %s has no week %d", flag.text, match[1], number(match[2]))
		}
		return Period{}, Usagef("--%s %q is not a %[1]s; write one as %[3]s, last or this",
			flag.unit, flag.text, flag.example)
	}
	return f.between(now)
}

// between runs from the first day of what --since names to the last day of what --until names.
func (f Filter) between(now time.Time) (Period, error) {
	var ends [2]Period
	for i, flag := range []struct{ name, text string }{{"since", f.Since}, {"until", f.Until}} {
		if unit, date := parseDate(flag.text, now); unit != "" {
			ends[i] = unit.around(date, now.Location())
		} else if flag.text != "" {
			return Period{}, Usagef("--%s %q is not a day of the calendar; write one as 2024-09-16 or 7d, "+
				"or a longer time as 2024-W38, 2024-07, 2024-Q3 or 2024", flag.name, flag.text)
		}
	}
	p := Period{ends[0].From, ends[1].To, now.Location()}
	if p.First() >= p.End() {
		return p, Usagef("--since %s is after --until %s", f.Since, f.Until)
	}
	return p, nil
}

type calendarUnit string

const (
	oneDay     calendarUnit = "day"
	oneWeek    calendarUnit = "week"
	oneMonth   calendarUnit = "month"
	oneQuarter calendarUnit = "quarter"
	oneYear    calendarUnit = "year"
)

// around returns the day, week, month, quarter or year that a date is in.
func (u calendarUnit) around(date time.Time, zone *time.Location) Period {
	if u == oneWeek {
		return WeekOf(StartOfDay(date, zone))
	}
	first := utcDate(date.Year(), date.Month(), date.Day())
	next := first.AddDate(0, 0, 1)
	if months := map[calendarUnit]time.Month{oneMonth: 1, oneQuarter: 3, oneYear: 12}[u]; months > 0 {
		first = utcDate(date.Year(), date.Month()-(date.Month()-1)%months, 1)
		next = first.AddDate(0, int(months), 0)
	}
	return Period{StartOfDay(first, zone), StartOfDay(next, zone), zone}
}

var (
	weekName    = regexp.MustCompile(`^(\d{4})-?[Ww](\d{1,2})$`)
	monthName   = regexp.MustCompile(`^\d{4}-\d\d$`)
	quarterName = regexp.MustCompile(`^(?:(\d{4})[- ]?[Qq]([1-4])|[Qq]([1-4])[- ](\d{4}))$`)
	thisOrLast  = regexp.MustCompile(`^(?:this|current|(last|previous)) (week|month|quarter|year)$`)
	ago         = regexp.MustCompile(`^(\d{1,4}) ?(d|days?|w|weeks?|m|mo|months?|y|years?)(?: ago)?$`)
	// plainWords reads "last-week", and git's "2.weeks.ago".
	plainWords = strings.NewReplacer(".", " ", "-", " ", "_", " ", "today", "0d", "yesterday", "1d")

	dateLayouts = map[string]calendarUnit{
		"2006-1-2": oneDay, "2006/1/2": oneDay, "2006": oneYear,
		"2006-1": oneMonth, "2006/1": oneMonth, "January 2006": oneMonth, "Jan 2006": oneMonth, "2006-Jan": oneMonth,
	}
)

// parseDate returns the unit that a text names, and a date within it. The unit is "" if the text names none.
func parseDate(text string, now time.Time) (calendarUnit, time.Time) {
	text = strings.TrimSpace(text)
	for layout, unit := range dateLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return unit, date
		}
	}
	if match := weekName.FindStringSubmatch(text); match != nil {
		date := utcDate(number(match[1]), time.January, 4+7*(number(match[2])-1)) // January 4 is always in week 1
		if y, w := date.ISOWeek(); y == number(match[1]) && w == number(match[2]) {
			return oneWeek, date
		}
	}
	if match := quarterName.FindStringSubmatch(text); match != nil {
		return oneQuarter, utcDate(number(match[1]+match[4]), time.Month(3*number(match[2]+match[3])), 1)
	}
	return parseRelative(plainWords.Replace(strings.ToLower(text)), now)
}

// parseRelative reads "7d", "2 weeks ago", "this week" or "last month", which is the last one that is over.
func parseRelative(text string, now time.Time) (calendarUnit, time.Time) {
	if match := thisOrLast.FindStringSubmatch(text); match != nil {
		unit := calendarUnit(match[2])
		if match[1] != "" {
			now = unit.around(now, now.Location()).From.Add(-time.Second)
		}
		return unit, now
	}
	match := ago.FindStringSubmatch(text)
	if match == nil {
		return "", now
	}
	count, unit := number(match[1]), match[2][0]
	daysBack, monthsBack := count*map[byte]int{'d': 1, 'w': 7}[unit], count*map[byte]int{'m': 1, 'y': 12}[unit]
	// A month before March 31 is the last day of February.
	monthEnd := utcDate(now.Year(), now.Month()-time.Month(monthsBack)+1, 0)
	return oneDay, monthEnd.AddDate(0, 0, min(0, now.Day()-monthEnd.Day())-daysBack)
}

func utcDate(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
