package message

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	shaA = "aaaaaaaaaa1111111111aaaaaaaaaa1111111111"
	shaB = "bbbbbbbbbb2222222222bbbbbbbbbb2222222222"
	idA  = "I" + shaA
	idB  = "I" + shaB
)

func parsed(t *testing.T, text string, ticketPatterns ...string) Message {
	t.Helper()
	parser, err := NewParser(ticketPatterns)
	if err != nil {
		t.Fatal(err)
	}
	return parser.Parse(text)
}

func TestTitlesAndTickets(t *testing.T) {
	for _, test := range []struct{ text, title, tickets string }{
		{"Fix the queue\n\nIt hung.", "Fix the queue", ""},
		{"SWDEV-123 - Fix the queue", "Fix the queue", "SWDEV-123"},
		{"[swdev 123] Fix the queue (#45)", "Fix the queue", "SWDEV-123"},
		{"SWDEV-456, SWDEV-123: Fix the queue (#4) (#5)", "Fix the queue", "SWDEV-123 SWDEV-456"},
		{"SWDEV-123456/123457 - Fix the queue", "Fix the queue", "SWDEV-123456 SWDEV-123457"},
		{"[SWDEV-123456, 123457] Fix the queue", "Fix the queue", "SWDEV-123456 SWDEV-123457"},
		{"SWDEV-123456, 2024 copyright", "2024 copyright", "SWDEV-123456"},
		{"[SWDEV-123] & [SWDEV-456] Fix the queue", "Fix the queue", "SWDEV-123 SWDEV-456"},
		{" : Fix the queue", "Fix the queue", ""},
		{"Fix the queue (SWDEV-123)", "Fix the queue", "SWDEV-123"},
		{"Fix the queue - SWDEV_123", "Fix the queue", "SWDEV-123"},
		{"Work around SWDEV-123 for now", "Work around SWDEV-123 for now", "SWDEV-123"},
		{"SWDEV-123\n\nFix the queue", "Fix the queue", "SWDEV-123"},
		{"SWDEV-123\n\nChange-Id: " + idA, "SWDEV-123", "SWDEV-123"},
		{"SWDEV-xxxxxx - Fix the queue", "Fix the queue", ""},
		{"SWDEV-000000 - Fix the queue", "Fix the queue", ""},
		{"ROCM-1234 Fix the queue\n\nJIRA ID: AIR-7", "Fix the queue", "AIR-7 ROCM-1234"},
		{"Prepare rocm-6.2 and ROCm-7", "Prepare rocm-6.2 and ROCm-7", ""},
		{`SWDEV-1 - Revert "SWDEV-123 - Fix the queue (#4)"`, `Revert "Fix the queue"`, "SWDEV-1 SWDEV-123"},
		{"Fix the queue\n[rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)", "Fix the queue", ""},
		{"Fix the queue [rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)", "Fix the queue", ""},
		{"Fix the queue, which hung whenever two threads came\nto it at once",
			"Fix the queue, which hung whenever two threads came to it at once", ""},
		{"Fix the queue\r\nIt hung.\r\n", "Fix the queue", ""},
		{"P4 to Git Change 1 by ada@desk on 2019/05/01\n\n\tSWDEV-123 - Fix the queue\n\n" +
			"Affected files ...\n\n... //depot/SWDEV-9.c#2 edit", "Fix the queue", "SWDEV-123"},
		{"", "", ""},
	} {
		if m := parsed(t, test.text); m.Title != test.title || strings.Join(m.Tickets, " ") != test.tickets {
			t.Errorf("%q: title %q and tickets %q, want %q and %q",
				test.text, m.Title, m.Tickets, test.title, test.tickets)
		}
	}
}

func TestTicketPatternsOfTheConfiguration(t *testing.T) {
	m := parsed(t, "LWP-12: Fix the queue\n\nSee bug gh-7.", `LWP-\d+`, `bug (gh-\d+)`)
	if m.Title != "Fix the queue" || !slices.Equal(m.Tickets, []string{"GH-7", "LWP-12"}) {
		t.Errorf("title %q and tickets %q", m.Title, m.Tickets)
	}
	for _, pattern := range []string{`(`, `\d*`} {
		if _, err := NewParser([]string{pattern}); err == nil || !strings.Contains(err.Error(), "ticket pattern") {
			t.Errorf("%q: %v", pattern, err)
		}
	}
}

func TestKeysAgreeWhereOnlyTicketsCaseOrPunctuationDiffer(t *testing.T) {
	for text, want := range map[string]string{
		"SWDEV-1 - Fix the queue.":   "fix the queue",
		"fix  the QUEUE (#9)":        "fix the queue",
		"Fix SWDEV-123 the queue":    "fix the queue",
		"Fix the queue of gfx90a":    "fix the queue of gfx90a",
		"Größe der Warteschlange":    "größe der warteschlange",
		"[SWDEV-123] - (#4) ... !!!": "",
	} {
		if got := parsed(t, text).Key; got != want {
			t.Errorf("%q: key %q, want %q", text, got, want)
		}
	}
}

func TestMarkers(t *testing.T) {
	type markers struct {
		origin                   Origin
		ids, picks, quoted, took string
	}
	pick := func(sha string) string { return "\n(cherry picked from commit " + sha + ")" }
	for _, test := range []struct {
		story, text string
		want        markers
	}{
		{"a mirror keeps its Change-Id", "Fix\n\nChange-Id: " + idA + "\n\n\n[ROCm/clr commit: " + shaB + "]",
			markers{origin: Origin{"clr", shaB, false}, ids: idA}},
		{"a short marker in capitals", "Fix\n\n[ROCm/ROCR-Runtime commit: ABCDEF0123]",
			markers{origin: Origin{"ROCR-Runtime", "abcdef0123", false}}},
		{"picks by their addresses", "Fix\n\nCherry-picks https://example.com/o/r/commit/abcdef1 and o/r@abcdef2",
			markers{picks: "abcdef1 abcdef2"}},
		{"a marker that is too short", "Fix\n\n[ROCm/clr commit: abcdef012]", markers{}},
		{"a marker in a sentence", "Fix\n\nAs in [ROCm/clr commit: abcdef0123] before.", markers{}},
		{"a push-back in the subject", "Fix\n[rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)",
			markers{origin: Origin{"rocm-systems", "abcdef1", true}}},
		{"a revert that quotes a push-back", `Revert "Fix [rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)"`,
			markers{}},
		{"the same, merged on GitHub", `Revert "Fix [rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)" (#8)`,
			markers{}},
		{"the same, pushed back itself", `Revert "Fix [rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)" ` +
			`[rocm-systems] ROCm/rocm-systems#8 (commit abcdef2)`,
			markers{origin: Origin{"rocm-systems", "abcdef2", true}}},
		{"a pick of a pick", "Fix\n\nChange-Id: " + idA + pick(shaA) + pick(shaB),
			markers{ids: idA, picks: shaA + " " + shaB}},
		{"CRLF and other letter cases", "Fix\r\n\r\nchange-id: " + strings.ToUpper(idA) + "\r\n", markers{ids: idA}},
		{"one Change-Id twice", "Fix\n\nChange-Id: " + idA + "\n\nAgain\n\nChange-Id: " + idA, markers{ids: idA}},
		{"placeholders", "Fix\n\nChange-Id: I0000000000000000000000000000000000000000\nChange-Id: none", markers{}},
		{"two messages in one", "Fix\n\nChange-Id: " + idA + "\n\nTune\n\nChange-Id: " + idB,
			markers{quoted: idA + " " + idB}},
		{"GitHub's squash", "Promote (#9)\n\n* Fix\n\nChange-Id: " + idA + pick(shaA) + "\n\n* Tune",
			markers{quoted: idA, took: shaA}},
		{"git's squash", "Squashed commit of the following:\n\ncommit " + shaA + "\n\n    Fix\n\n    Change-Id: " + idA,
			markers{quoted: idA, took: shaA}},
		{"a list is no squash", "Fix\n\n* the queue\n* the memory\n\nChange-Id: " + idA, markers{ids: idA}},
	} {
		m := parsed(t, test.text)
		got := markers{m.Origin, strings.Join(m.ChangeIDs, " "), strings.Join(m.Picks, " "),
			strings.Join(m.QuotedIDs, " "), strings.Join(m.QuotedCommits, " ")}
		if got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", test.story, got, test.want)
		}
	}
}

func TestReverts(t *testing.T) {
	const cites = "\n\nThis reverts commit " + shaA + "."
	cited := []string{shaA}
	for text, want := range map[string]Revert{
		"Fix it":                                  {Title: Title{"fix it", 0}},
		`Revert "Fix it"` + cites:                 {Title: Title{"fix it", 1}, Commits: cited},
		`SWDEV-1 - Revert "SWDEV-2 - Fix it"`:     {Title: Title{"fix it", 1}},
		`queue: Revert "Fix it (#3)" (#4)`:        {Title: Title{"fix it", 1}},
		`Revert "Revert "Fix it""`:                {Title: Title{"fix it", 2}},
		`Reapply "Fix it"`:                        {Title: Title{"fix it", 2}},
		`Revert^2 "Fix it"`:                       {Title: Title{"fix it", 2}},
		`Revert "Reapply "Fix it""`:               {Title: Title{"fix it", 3}},
		"Unbreak\n\nThis reverts commit\n" + shaA: {Title: Title{"unbreak", 0}, Commits: cited},
		"Unbreak\n\nThis reverts commits abcdef1, and abcdef2.": {
			Title: Title{"unbreak", 0}, Commits: []string{"abcdef1", "abcdef2"},
		},
		"Revert submission 12\n\nIabcdef012:Fix it": {
			Title: Title{"revert submission 12", 0}, Loose: true, ChangeIDs: []string{"Iabcdef012"},
		},
		"Revert to polling":                              {Title: Title{"revert to polling", 0}, Loose: true},
		`Partially revert "Fix it"` + cites:              {Title: Title{"partially revert fix it", 0}},
		"Tune (#9)\n\n* Try\n\n* Revert \"Try\"" + cites: {Title: Title{"tune", 0}},
	} {
		if got := parsed(t, text).Revert; !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestPeopleInAMessage(t *testing.T) {
	m := parsed(t, "P4 to Git Change 1 by ada@desk on 2019/05/01\n\n\tFix\n\n"+
		"\tCo-authored-by: Grace Example <grace@example.com>\n"+
		"\tco-developed-by: \"Example, Alan\" alan@example.com\n\tReviewed-by: the team\n"+
		"\tReviewed-By: Kay <kay@example.com>\n\tReviewed-by: Kay <kay@example.com>")
	coAuthors := []Identity{{"Grace Example", "grace@example.com"}, {"Example, Alan", "alan@example.com"}}
	reviewers := []Identity{{"Kay", "kay@example.com"}}
	if m.PerforceUser != "ada" || !slices.Equal(m.CoAuthors, coAuthors) || !slices.Equal(m.Reviewers, reviewers) {
		t.Errorf("user %q, co-authors %q, reviewers %q", m.PerforceUser, m.CoAuthors, m.Reviewers)
	}
}

func TestTheSubjectIsGitsOwn(t *testing.T) {
	if got := Subject("\nFix the queue  \r\nand the memory\n\nThey hung."); got != "Fix the queue and the memory" {
		t.Errorf("subject %q", got)
	}
}
