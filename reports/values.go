package reports

import (
	"database/sql"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"rocaudit/reports/internal/render"
)

// moment is a time in seconds since the epoch. 0 is unknown: NULL in the database, and null in JSON.
type moment int64

func (m moment) in(zone *time.Location) time.Time { return time.Unix(int64(m), 0).In(zone) }

// time is the zero time for an unknown moment.
func (m moment) time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return m.in(time.UTC)
}

// String is the time in ISO 8601 and UTC, or "".
func (m moment) String() string {
	if m == 0 {
		return ""
	}
	return m.in(time.UTC).Format(time.RFC3339)
}

func (m moment) MarshalJSON() ([]byte, error) { return optional(m.String()).MarshalJSON() }

func (m *moment) Scan(value any) error {
	seconds, _ := value.(int64)
	*m = moment(seconds)
	return nil
}

// age says how long before now it was.
func (m moment) age(now time.Time) string {
	if now.Sub(m.in(time.UTC)) < time.Minute {
		return "just now"
	}
	return humanize.RelTime(m.in(time.UTC), now, "ago", "from now")
}

// optional is text that may be unknown: "" is NULL in the database, and null in JSON.
type optional string

func (o optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

func (o *optional) Scan(value any) error {
	text, _ := value.(string)
	*o = optional(text)
	return nil
}

// lineCount is a number of lines that may be unknown.
type lineCount struct{ sql.NullInt64 }

func (c lineCount) MarshalJSON() ([]byte, error) {
	if !c.Valid {
		return []byte("null"), nil
	}
	return []byte(c.String()), nil
}

// String is the plain number, or "".
func (c lineCount) String() string {
	if !c.Valid {
		return ""
	}
	return strconv.FormatInt(c.Int64, 10)
}

func linesText(added, deleted lineCount) render.Text {
	if !added.Valid {
		return render.Dim("unknown")
	}
	return render.Plain("+" + humanize.Comma(added.Int64) + " -" + humanize.Comma(deleted.Int64))
}

func shortSHA(sha string) string { return sha[:min(len(sha), 10)] }

// commitLink shows a SHA, as a link where its repository has a web address.
func commitLink(sha string, repoURL optional) render.Text {
	return render.Link(render.Mono(shortSHA(sha)), pageOf(repoURL, "commit", sha))
}

// pageOf returns the address of a repository's page, or "" if it is not on the web.
func pageOf(repoURL optional, kind, name string) string {
	if repoURL == "" {
		return ""
	}
	return string(repoURL) + "/" + kind + "/" + strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
}

// Printable makes a line of text safe to write to a terminal.
func Printable(line string) string { return render.Clean(line) }
