package show

import (
	"strings"
	"testing"

	"rocaudit/reports/query"
)

func TestWhatIsSaidOfAFirstBuild(t *testing.T) {
	type build = query.FirstBuild
	const nightly = "7.0.0a20260609"
	for _, c := range []struct {
		story    string
		build    build
		isUndone bool
		want     string
	}{
		{"a library's pin has no nightly", build{}, false, "on 2026-06-08."},
		{"the usual case", build{Name: nightly}, false, "its first nightly is 7.0.0a20260609."},
		{"bumped since the last build", build{Name: nightly, IsDue: true}, false, "due in the nightly 7.0.0a20260609."},
		{"the pin before is unknown", build{OrEarlier: true}, false, "on 2026-06-08 or earlier."},
		{"reverted before the bump", build{RevertSHA: "b"}, true, "its first build has its revert too."},
		{"reverted by a bump of the same day", build{Name: nightly, RevertSHA: "c", RevertName: nightly}, true,
			"its first build has its revert too."},
		{"reverted later", build{Name: nightly, RevertSHA: "c", RevertName: "next"}, true,
			"its revert came with next."},
		{"reverted, and landed again", build{Name: nightly, RevertSHA: "c"}, false, "is 7.0.0a20260609."},
	} {
		c.build.Repo, c.build.SHA, c.build.BumpedAt = "TheRock", "b", 1780920000
		if got := builtSentence(c.build, c.isUndone).String(); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q", c.story, got)
		}
	}
}
