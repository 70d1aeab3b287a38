package message_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rocaudit/ingest/parse/message"
)

func FuzzParse(f *testing.F) {
	const sha = "0123456789abcdef0123456789abcdef01234567"
	const changeID = "Change-Id: I" + sha
	for _, seed := range []string{
		"", "\n\n", ":", "SWDEV-1",
		"[SWDEV-12, SWDEV-13] Fix a leak (#4)\n\nJIRA ID: ABC-9, PROJ-7\n\n" +
			"Reviewed-by: Zoë <zoe@example.com>\n" + changeID,
		"[KILN-1][UTF-8] Fix it (KILN-234)\n\n<!-- JIRA ID: X-1 -->\n## ISSUE ID\n\n- X-2, a/b#3 <!--",
		"Fix it\n\n" + changeID + "\n\n[ROCm/clr commit: " + sha + "]",
		"Fix it\n[rocm-systems] ROCm/rocm-systems#12 (commit 0123456)",
		"[ROCm/clr commit: 0123456789]",
		"Fix it\n\n(cherry picked from commit " + sha + ")",
		"SWDEV-2 - Revert \"Revert \"Fix it\"\"\n\nThis reverts commit\n" + sha + ".",
		"Revert^2 \"Fix it\"\n\nRevert submission 12\n\nI01234567:Fix it",
		"Update (#5)\n\n* One\n\n" + changeID + "\n\n* Two\n\n---------\n\nCo-authored-by: bo@example.com",
		"Squashed commit of the following:\n\ncommit " + sha + "\n\n    One",
		"P4 to Git Change 1 by ada@client on 2019/01/01 10:00:00\n\n\tECR #3 - Fix \\\"it\\\"\n\n" +
			"Affected files ...\n\n... //a.c#2 edit",
		strings.Repeat("é", 300) + "\nwrapped on",
	} {
		f.Add(seed)
	}
	parser, err := message.NewParser([]string{`PROJ-\d+`})
	if err != nil {
		f.Fatal(err)
	}
	isSHA := regexp.MustCompile(`^([0-9a-f]{7,40})?$`)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "\uFFFD") // as the reader of commits leaves it
		m := parser.Parse(text)
		if !utf8.ValidString(m.Title) || strings.Contains(m.Title+message.Subject(text), "\n") || len(m.Title) > 1000 {
			t.Errorf("the title is not one short line: %q", m.Title)
		}
		for _, named := range slices.Concat([]string{m.Origin.SHA}, m.Picks, m.QuotedCommits, m.Revert.Commits) {
			if !isSHA.MatchString(named) {
				t.Errorf("%q is taken for a SHA", named)
			}
		}
		if m.IsSquash && len(m.ChangeIDs)+len(m.Picks) > 0 {
			t.Errorf("a squash has what it quotes as its own: %+v", m)
		}
		if !slices.IsSorted(m.Tickets) || len(slices.Compact(slices.Clone(m.Tickets))) < len(m.Tickets) {
			t.Errorf("tickets are out of order or repeated: %q", m.Tickets)
		}
		resaved := "\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
		if other := parser.Parse(resaved); len(resaved) < 100_000 && !reflect.DeepEqual(m, other) {
			t.Errorf("CRLF and blank lines change the reading:\n%+v\n%+v", m, other)
		}
		if len(resaved) < 100_000 && !slices.Equal(message.Trailers(text), message.Trailers(resaved)) {
			t.Error("CRLF and blank lines change the trailers")
		}
	})
}
