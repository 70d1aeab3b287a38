package patch

import (
	"fmt"
	"strings"
	"testing"
)

// adding is a patch that adds a line for each word to a file, after the line of another word.
func adding(file, after, words string) string {
	added := strings.Fields(words)
	text := fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -1,1 +1,%d @@\n call(the_%s);\n", file, len(added)+1, after)
	for _, word := range added {
		text += "+call(the_" + word + ");\n"
	}
	return text
}

func TestWhichChangeAPatchIs(t *testing.T) {
	commit := func(key, text string, more ...func(*Candidate)) *Candidate {
		p := parsed(t, text)
		c := &Candidate{Change: key, Component: "clr", Sum: p.Sum, Marks: p.Marks, Files: len(p.Files)}
		for _, option := range more {
			option(c)
		}
		return c
	}
	named := func(c *Candidate) { c.IsNamed = true }
	titled := func(c *Candidate) { c.SameTitle = true }
	inFork := func(c *Candidate) { c.Component = "fork" }
	fix := adding("q.c", "top", "a b c d")
	for _, test := range []struct {
		story, patch string
		finding      Finding
		commits      []*Candidate
		want         string
	}{
		{"the same lines, and the files agree", fix, HasAll, []*Candidate{commit("x", fix)}, "patch [x]"},
		{"the same lines, but the patch still applies after that commit", fix, HasNone,
			[]*Candidate{commit("x", fix)}, " []"},
		{"the same lines, but the files differ", fix, Differs, []*Candidate{commit("x", fix)}, "near [x]"},
		{"no files to ask, and the same context", fix, Unreadable, []*Candidate{commit("x", fix)}, "patch [x]"},
		{"no files to ask, and other context", adding("q.c", "end", "a b c d"), Unreadable,
			[]*Candidate{commit("x", fix)}, "near [x]"},
		{"a line of the patch was not read", fix + "+more();\n", HasAll, []*Candidate{commit("x", fix)}, "near [x]"},
		{"a fork made the same change", fix, HasAll,
			[]*Candidate{commit("x", fix), commit("y", fix, inFork), commit("z", fix)}, "patch [x y]"},
		{"its header names a commit with other lines", fix, Differs,
			[]*Candidate{commit("x", adding("r.c", "top", "p"), named)}, "header [x]"},
		{"a packager adapted one line of four", adding("q.c", "top", "a b c z"), Differs,
			[]*Candidate{commit("x", fix)}, "near [x]"},
		{"half of its lines, under the same title", adding("q.c", "top", "a b y z"), Differs,
			[]*Candidate{commit("x", fix, titled)}, "near [x]"},
		{"half of its lines, under another title", adding("q.c", "top", "a b y z"), Differs,
			[]*Candidate{commit("x", fix)}, " []"},
		{"it is cut from a larger change", adding("q.c", "top", "a b"), HasAll,
			[]*Candidate{commit("x", fix)}, "part [x]"},
		{"one common line at another spot is chance", adding("q.c", "end", "a"), Unreadable,
			[]*Candidate{commit("x", adding("q.c", "top", "a"))}, " []"},
		{"it joins two changes", fix + adding("r.c", "top", "p q r"), Differs,
			[]*Candidate{commit("x", fix), commit("y", adding("r.c", "top", "p q r"))}, "several [x y]"},
		{"it has no lines to go by", "diff --git a/x.sh b/x.sh\nold mode 100644\nnew mode 100755\n", HasAll, nil,
			"no-lines []"},
	} {
		changes, rule := parsed(t, test.patch).Match(test.commits, func(*Candidate) Finding { return test.finding })
		if got := fmt.Sprint(rule, " ", changes); got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
