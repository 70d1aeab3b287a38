package message

import (
	"slices"
	"strings"
	"testing"
)

func TestTicketsOfAnyProjectInADescription(t *testing.T) {
	const link = "https://tracker.example.com/browse/"
	for _, test := range []struct{ story, body, want string }{
		{"a hyphen after the label", "JIRA ID - KILN-1", "KILN-1"},
		{"the other label", "ISSUE ID : KILN-1\nissue id KILN-2", "KILN-1 KILN-2"},
		{"a list", "JIRA ID: KILN-1, OVEN-2 and KILN-3 / KILN-4", "KILN-1 KILN-3 KILN-4 OVEN-2"},
		{"bold and brackets", "**JIRA IDs:** [KILN-1], `KILN-2`", "KILN-1 KILN-2"},
		{"bullets under a heading", "## JIRA ID\n\n- KILN-1\n- KILN-2\n\nUTF-8 stays.", "KILN-1 KILN-2"},
		{"the template's wording", "## JIRA ID\n\n<!-- As in: Resolves SWDEV-12345 -->\nResolves KILN-1", "KILN-1"},
		{"links", "JIRA ID : [KILN-1](" + link + "KILN-1), KILN-2\nSee " + link + "OVEN-3.", "KILN-1 KILN-2 OVEN-3"},
		{"a list ends with its line", "JIRA ID: KILN-1\nUTF-8 is now read.", "KILN-1"},
		{"and at the first word", "JIRA ID: KILN-1 broke UTF-8", "KILN-1"},
		{"a label left empty", "## JIRA ID\n\n## Test Plan\n\nISSUE ID: N/A\nISSUE ID: #12", ""},
		{"a comment of several lines", "<!--\nJIRA ID: EXAMPLE-1\nROCM-1234\n-->\nSWDEV-5 <!-- SWDEV-6 -->", "SWDEV-5"},
		{"what only opens a comment hides nothing", "Escape <!-- in pages.\n\nJIRA ID: KILN-1", "KILN-1"},
		{"brackets in the body are no tag", "Read a[N-1], and see [KILN-1].", ""},
	} {
		if got := strings.Join(parsed(t, "Fix it\n\n"+test.body).Tickets, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}

func TestTagsInATitle(t *testing.T) {
	for _, test := range []struct{ subject, title, tickets string }{
		{"[KILN-1] Fix it", "Fix it", "KILN-1"},
		{"[KILN-1][OVEN-2]: Fix it", "Fix it", "KILN-1 OVEN-2"},
		{"[KILN-1, SWDEV-2] SWDEV-3 - Fix it", "Fix it", "KILN-1 SWDEV-2 SWDEV-3"},
		{"[queue][KILN-1] Fix it [KILN-2] (#3)", "[queue] Fix it", "KILN-1 KILN-2"},
		{"queue: [KILN-1]: Fix it", "queue: Fix it", "KILN-1"},
		{`Revert "[KILN-1] Fix it"`, `Revert "Fix it"`, "KILN-1"},
		{"KILN-123: Fix it (OVEN-456)", "Fix it", "KILN-123 OVEN-456"},
		{"ISSUE ID - KILN-1: Fix it", "Fix it", "KILN-1"},
		{"[UTF-8][AVX-512] Fix it (GFX-942)", "[UTF-8][AVX-512] Fix it (GFX-942)", ""},
		{"[gfx-90] Fix it (KILN-2)", "[gfx-90] Fix it (KILN-2)", ""},
		{"Fix the read of sizes[N-1]", "Fix the read of sizes[N-1]", ""},
	} {
		m := parsed(t, test.subject)
		if m.Title != test.title || strings.Join(m.Tickets, " ") != test.tickets {
			t.Errorf("%q: title %q and tickets %q", test.subject, m.Title, m.Tickets)
		}
	}
}

func TestQuotedIssues(t *testing.T) {
	const site = "https://github.com/"
	for body, want := range map[string][]Issue{
		"Fixes " + site + "o/a/issues/18.":                    {{"o/a", 18}},
		"(" + site + "o/a.b/pull/19/commits/abc), o/c#2":      {{"o/a.b", 19}, {"o/c", 2}},
		"github.com/o/a/issues/18#issuecomment-7 and o/a#18":  {{"o/a", 18}},
		"Fixes #18, as in " + site + "o/a/blob/main/b/c.md#3": nil,
		"<!-- " + site + "o/a/issues/1 -->":                   nil,
		"[rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)": nil,
	} {
		if got := parsed(t, "Fix it\n\n"+body).Issues; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
	for repo, want := range map[string]string{"RadeonOpenCompute/kiln": "ROCm/kiln", "example/kiln": "example/kiln"} {
		if got := (Issue{Repo: repo}).CurrentRepo(); got != want {
			t.Errorf("%s is now %s, want %s", repo, got, want)
		}
	}
}

func TestThePullNumberIsTheOneThatGitHubAppended(t *testing.T) {
	for subject, want := range map[string]int{
		"Fix it (#4)": 4, "Fix it (#4) (#5)": 5, `Revert "Fix it (#4)"`: 0, `Revert "Fix it (#4)" (#6)`: 6,
		"Fix it (#4) [rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)": 4, "Fix #4": 0, "Fix it (#x)": 0,
	} {
		if got := parsed(t, subject).PullNumber; got != want {
			t.Errorf("%q: got %d, want %d", subject, got, want)
		}
	}
}
