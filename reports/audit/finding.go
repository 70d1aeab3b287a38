package audit

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

type severity int

const (
	severityNote severity = iota
	severityWarning
	severityError
)

var severityNames = []string{"note", "warning", "error"}

func parseSeverity(name string) (severity, error) {
	if i := slices.Index(severityNames, model.FoldName(name)); i >= 0 || name == "" {
		return severity(max(i, 0)), nil
	}
	return 0, query.Usagef("--severity %q is unknown; choose error, warning or note", name)
}

func (s severity) MarshalText() ([]byte, error) { return []byte(severityNames[s]), nil }

func (s severity) text() render.Text {
	return []func(string) render.Text{render.Dim, render.Warn, render.Bad}[s](severityNames[s])
}

// isHousekeeping is true of version bumps and CI changes, which each branch makes for itself.
func isHousekeeping(c *query.HeldChange) bool {
	return c.Category == model.Version || c.Category == model.CI
}

// isProduct is false for housekeeping, documents and tests, which no user runs.
func isProduct(c *query.HeldChange) bool {
	return !isHousekeeping(c) && c.Category != model.Docs && c.Category != model.Tests
}

// of lowers a level to a note for a change that nobody would miss: one that no user runs, or that only tidies up.
func (s severity) of(c *query.HeldChange) severity {
	if !isProduct(c) || c.Category == model.Cleanup {
		return severityNote
	}
	return s
}

// finding is one problem, with its evidence and the next step.
type finding struct {
	ID        string         `json:"id"`
	Check     string         `json:"check"`
	Severity  severity       `json:"severity"`
	Component string         `json:"component"`
	Key       model.Optional `json:"change_key"`
	SHA       model.Optional `json:"sha"`
	Title     string         `json:"title"`
	Reason    string         `json:"reason"`
	Evidence  []string       `json:"evidence"`
	Next      string         `json:"next"`
	Ref       model.Optional `json:"ref"` // the release or branch that has the problem
	At        query.Moment   `json:"at"`  // when the problem came about
	Waiver    model.Optional `json:"waiver,omitempty"`

	change  int64          // row id; 0 if it is about no one change
	subject string         // in the id: what it is about
	detail  string         // in the id: what tells two findings on one subject apart
	weight  int            // orders the findings of one severity, the heaviest first
	repoURL model.Optional // where SHA can be browsed
	command string         // the end of Next, if that is something to run
	cures   string         // of a backport: a crash, a hang or a leak
}

// about starts a finding on a change. Its id names the commit at fault. The change's key would not do, since it
// moves when an earlier copy turns up.
func (in *inspection) about(c *query.HeldChange, at query.PlacedCopy, level severity) finding {
	return finding{
		Severity: level, Key: model.Optional(c.Key), SHA: model.Optional(at.SHA), Title: c.Title, At: at.ArrivedAt(),
		change: c.ID, subject: query.ShortSHA(at.SHA), repoURL: in.repos[at.Repo].URL,
	}
}

// advise sets the next step: some words, and perhaps a command.
func (f *finding) advise(words, command string) {
	f.Next, f.command = strings.TrimSpace(words+" "+command), command
}

// doubt lowers a loss to a note, where the side that lacks a fix has rewritten the code that it edits.
func (f *finding) doubt(side string, at query.PlacedCopy) {
	f.Severity = severityNote
	f.Evidence = append(f.Evidence, side+" has changed those lines in another way")
	f.advise("See whether "+side+" has it in a newer form:", "git show "+query.ShortSHA(at.SHA))
}

// findings runs a check, and completes what it finds.
func (in *inspection) findings(check *check) []finding {
	in.examined = 0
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
func shortened(items []string, most int, more string) []string {
	if len(items) <= most {
		return items
	}
	return append(slices.Clone(items[:most-1]), fmt.Sprintf(more, len(items)-most+1))
}

func firstOf(lines []string) []string { return shortened(lines, mostShown, "and %d more") }

func inWords(names []string) string { return render.InWords(shortened(names, mostShown, "%d more")) }
