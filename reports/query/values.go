package query

import (
	"database/sql"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// Moment is a time in seconds since the epoch. 0 is unknown: NULL in the database, and null in JSON.
type Moment int64

// In returns the time in a zone.
func (m Moment) In(zone *time.Location) time.Time { return time.Unix(int64(m), 0).In(zone) }

// Time is the zero time for an unknown moment.
func (m Moment) Time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return m.In(time.UTC)
}

// String is the time in ISO 8601 and UTC, or "".
func (m Moment) String() string {
	if m == 0 {
		return ""
	}
	return m.In(time.UTC).Format(time.RFC3339)
}

// MarshalJSON writes null for an unknown moment.
func (m Moment) MarshalJSON() ([]byte, error) { return model.Optional(m.String()).MarshalJSON() }

// Scan takes NULL for an unknown moment.
func (m *Moment) Scan(value any) error {
	seconds, _ := value.(int64)
	*m = Moment(seconds)
	return nil
}

// Age says how long before now it was.
func (m Moment) Age(now time.Time) string {
	if now.Sub(m.In(time.UTC)) < time.Minute {
		return "just now"
	}
	return humanize.RelTime(m.In(time.UTC), now, "ago", "from now")
}

// LineCount is a number of lines that may be unknown.
type LineCount struct{ sql.NullInt64 }

// MarshalJSON writes null for an unknown count.
func (c LineCount) MarshalJSON() ([]byte, error) {
	if !c.Valid {
		return []byte("null"), nil
	}
	return []byte(c.String()), nil
}

// String is the plain number, or "".
func (c LineCount) String() string {
	if !c.Valid {
		return ""
	}
	return strconv.FormatInt(c.Int64, 10)
}

// LinesText shows the size of a change, as +12 -3.
func LinesText(added, deleted LineCount) render.Text {
	if !added.Valid {
		return render.Dim("unknown")
	}
	return render.Plain("+" + render.Number(added.Int64) + " -" + render.Number(deleted.Int64))
}

// shownDigits tell apart the commits of all of ROCm, where git's seven do not.
const shownDigits = 10

// ShortSHA is a SHA as reports print it.
func ShortSHA(sha string) string { return sha[:min(len(sha), shownDigits)] }

// CommitLink shows a SHA, as a link where its repository has a web address.
func CommitLink(sha string, repoURL model.Optional) render.Text {
	return render.Link(render.Mono(ShortSHA(sha)), PageOf(repoURL, "commit", sha))
}

// PageOf returns the address of a repository's page, or "" if it is not on the web.
func PageOf(repoURL model.Optional, kind, name string) string {
	if repoURL == "" {
		return ""
	}
	return string(repoURL) + "/" + kind + "/" + strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
}

// LineList scans text with one value to a line. NULL is the empty list.
type LineList []string

// Scan splits the text at its line ends.
func (l *LineList) Scan(value any) error {
	text, _ := value.(string)
	*l = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return nil
}

// Earlier passes over an unknown time.
func Earlier(a, b Moment) Moment {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
