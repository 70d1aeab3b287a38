package audit

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

type severity int

const (
	severityNote severity = iota
	severityWarning
	severityError
)

var severityNames = []string{"note", "warning", "error"}

func parseSeverity(name string) (severity, error) {
	if i := slices.Index(severityNames, query.FoldName(name)); i >= 0 || name == "" {
		return severity(max(i, 0)), nil
	}
	return 0, query.Usagef("--severity %q is unknown; choose error, warning or note", name)
}

func (s severity) MarshalText() ([]byte, error) { return []byte(severityNames[s]), nil }

func (s severity) text() render.Text {
	return []func(string) render.Text{render.Dim, render.Warn, render.Bad}[s](severityNames[s])
}

// finding is one problem, with its evidence and the next step.
type finding struct {
	ID        string         `json:"id"`
	Check     string         `json:"check"`
	Severity  severity       `json:"severity"`
	Component string         `json:"component"`
	Key       query.Optional `json:"change_key"`
	SHA       query.Optional `json:"sha"`
	Title     string         `json:"title"`
	Reason    string         `json:"reason"`
	Evidence  []string       `json:"evidence"`
	Next      string         `json:"next"`
	Ref       query.Optional `json:"ref"` // the release or branch that has the problem
	At        query.Moment   `json:"at"`  // when the problem came about
	Waiver    query.Optional `json:"waiver,omitempty"`

	change  int64          // row id; 0 if it is about no one change
	subject string         // in the id: what it is about
	detail  string         // in the id: what tells two findings on one subject apart
	weight  int            // orders the findings of one severity, the heaviest first
	repoURL query.Optional // where SHA can be browsed
	command string         // the end of Next, if that is something to run
	cures   string         // of a backport: a crash, a hang or a leak
}

// about starts a finding on a change. Its id names the commit at fault. The change's key would not do, since it
// moves when an earlier copy turns up.
func (in *inspection) about(c *change, at commitCopy, level severity) finding {
	return finding{
		Severity: level, Key: query.Optional(c.Key), SHA: query.Optional(at.sha), Title: c.Title, At: at.arrivedAt(),
		change: c.ID, subject: query.ShortSHA(at.sha), repoURL: in.repos[at.repo].url,
	}
}

// advise sets the next step: some words, and perhaps a command.
func (f *finding) advise(words, command string) {
	f.Next, f.command = strings.TrimSpace(words+" "+command), command
}

// doubt lowers a loss to a note, where the side that lacks the change has rewritten the code that it edits.
func (f *finding) doubt(side string, at commitCopy) {
	f.Severity = severityNote
	f.Evidence = append(f.Evidence, side+" has changed those lines in another way")
	f.advise("See whether "+side+" has it in a newer form:", "git show "+query.ShortSHA(at.sha))
}

// findings runs a check, and completes what it finds.
func (in *inspection) findings(check checkKind) []finding {
	found := check.run(in)
	for i := range found {
		f := &found[i]
		f.Check, f.Component, f.Evidence = check.name, in.name, append([]string{}, f.Evidence...)
		f.ID = strings.TrimSuffix(strings.Join([]string{f.Check, f.Component, f.subject, f.detail}, ":"), ":")
	}
	return found
}

// mostShown keeps evidence short enough to read.
const mostShown = 6

// shortened cuts a long list, and ends it with the number left out, in the format given as more.
func shortened(items []string, more string) []string {
	if len(items) <= mostShown {
		return items
	}
	return append(slices.Clone(items[:mostShown-1]), fmt.Sprintf(more, len(items)-mostShown+1))
}

func firstOf(lines []string) []string { return shortened(lines, "and %d more") }

func inWords(names []string) string { return render.InWords(shortened(names, "%d more")) }
