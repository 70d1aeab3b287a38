package pin

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Schedule says when nightlies are built. They have no tags, so it is all that ties one to a commit.
type Schedule struct {
	Hours []Hour `toml:"hours"` // by their first days
}

// Hour is the time of each day's build, until the next Hour begins.
type Hour struct {
	From string `toml:"from"` // the first day
	Hour int    `toml:"hour"` // in UTC
	Mark string `toml:"mark"` // what stands before the date in a nightly's version, such as "a" or "rc"
}

var mark = regexp.MustCompile(`^[a-z.]*$`)

// Validate returns what is wrong with a schedule.
func (s Schedule) Validate() error {
	for i, each := range s.Hours {
		switch _, err := time.Parse(time.DateOnly, each.From); {
		case err != nil:
			return fmt.Errorf(`nightlies.hours: from = %q is no day; write it as "2026-06-13"`, each.From)
		case each.Hour < 0 || each.Hour > 23:
			return fmt.Errorf("nightlies.hours: hour = %d is not from 0 to 23", each.Hour)
		case !mark.MatchString(each.Mark):
			return fmt.Errorf(`nightlies.hours: mark = %q is not in small letters, such as "rc"`, each.Mark)
		case i > 0 && each.From <= s.Hours[i-1].From:
			return fmt.Errorf("nightlies.hours: %s is out of place; put the days in order", each.From)
		}
	}
	return nil
}

// Nightly is one day's build.
type Nightly struct {
	Day     string // such as 2026-06-09
	BuiltAt int64
	mark    string
}

// Name returns the version of the nightly's packages, such as 7.14.0a20260609, or its day if ROCm's is unknown.
func (n Nightly) Name(version string) string {
	if version == "" {
		return n.Day
	}
	digits := strings.ReplaceAll(n.Day, "-", "")
	if n.mark == "" {
		return version + "a" + digits
	}
	return version + n.mark + digits
}

// After returns the first nightly that is built after some time. The schedule must have an hour.
func (s Schedule) After(at int64) Nightly {
	first, _ := time.Parse(time.DateOnly, s.Hours[0].From) // validated
	day := time.Unix(max(at, first.Unix()), 0).UTC().Truncate(24 * time.Hour)
	if same := s.on(day); same.BuiltAt > at {
		return same
	}
	return s.on(day.AddDate(0, 0, 1))
}

func (s Schedule) on(day time.Time) Nightly {
	n := Nightly{Day: day.Format(time.DateOnly)}
	for _, each := range s.Hours {
		if each.From <= n.Day {
			n.BuiltAt, n.mark = day.Add(time.Duration(each.Hour)*time.Hour).Unix(), each.Mark
		}
	}
	return n
}
