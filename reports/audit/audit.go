// Package audit finds what fell between branches and repositories. checks.go lists the checks.
package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/notes"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Options say what to audit, in the words of the command line. The zero value runs every check on what is current.
type Options struct {
	query.Filter // its components, release, start and time zone

	Checks   []string
	Branch   string // a branch, or a release branch's version
	All      bool   // every release and release branch
	Severity string // the lowest to report
	Summary  bool   // a line for each check, in place of the findings
	Settings Settings
	Notes    notes.Settings // for its catch-all tickets and private paths
}

// result is what JSON shows.
type result struct {
	Checks    []checkTotal    `json:"checks"`
	Findings  []finding       `json:"findings"`
	Waived    []finding       `json:"waived"`
	Stale     []Waiver        `json:"stale_waivers"`
	Freshness query.Freshness `json:"freshness"`
}

type checkTotal struct {
	Check    string `json:"check"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
	Notes    int    `json:"notes"`
	Waived   int    `json:"waived"`
	Examined int    `json:"examined"`
	Unit     string `json:"unit"` // of Examined

	check *check
}

// applies is false of a check that had nothing to look at, whose silence shows nothing.
func (t checkTotal) applies() bool { return t.Examined+t.Errors+t.Warnings+t.Notes+t.Waived > 0 }

// Verdict is what --strict goes by.
type Verdict struct {
	Findings  int    // that no waiver covers
	Unchecked string // why a lack of findings would show nothing, or ""
}

// auditor is one run of the audit.
type auditor struct {
	Options
	*reader
	scope       *query.Scope
	branch      *query.Version // that --branch names, or nil
	pins        query.RangeFacts
	checks      []*check
	least       severity
	inspections []*inspection
	result      result
}

// Build finds what fell between branches and repositories.
func Build(tx *store.Tx, options Options) (doc *render.Document, verdict Verdict, err error) {
	a := &auditor{Options: options, result: result{Findings: []finding{}, Waived: []finding{}, Stale: []Waiver{}}}
	if a.checks, err = chosenChecks(options.Checks); err != nil {
		return nil, verdict, err
	}
	if a.least, err = parseSeverity(options.Severity); err != nil {
		return nil, verdict, err
	}
	if a.All && a.Release+a.Branch != "" {
		return nil, verdict,
			query.Usagef("--all takes every release and branch; leave it out to use --release or --branch")
	}
	if err := a.run(tx); err != nil {
		return nil, verdict, err
	}
	verdict.Findings = len(a.result.Findings)
	if why := a.whyUnchecked(); why != "" {
		verdict.Unchecked = "nothing could be checked: " + why
	} else if a.pins.HasUnread() {
		verdict.Unchecked = "not all could be checked: " + unreadPins
	}
	return new(a.document()), verdict, nil
}

func (a *auditor) run(tx *store.Tx) (err error) {
	if a.scope, err = a.Resolve(tx); err != nil {
		return err
	}
	if a.result.Freshness, err = a.scope.Freshness(tx); err != nil {
		return err
	}
	if a.pins, err = query.RangeNotes(tx, a.scope); err != nil {
		return err
	}
	if a.reader, err = newReader(tx); err != nil {
		return err
	}
	if err := cmp.Or(a.checkSignOffRules(), a.findBranch()); err != nil {
		return err
	}
	for _, c := range a.scope.Components {
		a.inspections = append(a.inspections, a.inspect(a.componentNamed(c.Name)))
	}
	waivers := a.resolveWaivers()
	for _, check := range a.checks {
		a.runCheck(check, waivers)
	}
	a.findStale(waivers)
	return a.err
}

func (a *auditor) runCheck(check *check, waivers []*waiver) {
	var found []finding
	total := checkTotal{Check: check.name, Unit: check.many, check: check}
	for _, in := range a.inspections {
		found = append(found, in.findings(check)...)
		total.Examined += in.examined
		in.wasChecked = in.wasChecked || in.examined > 0
	}
	slices.SortStableFunc(found, func(x, y finding) int {
		return cmp.Or(cmp.Compare(y.Severity, x.Severity), cmp.Compare(y.weight, x.weight), cmp.Compare(y.At, x.At),
			cmp.Compare(x.ID, y.ID))
	})
	counts := map[severity]*int{
		severityError: &total.Errors, severityWarning: &total.Warnings, severityNote: &total.Notes,
	}
	for _, f := range found {
		f.Waiver = waive(f, waivers)
		switch {
		case f.Severity < a.least || a.Since != "" && int64(f.At) < a.scope.Period.First():
		case f.Waiver != "":
			a.result.Waived, total.Waived = append(a.result.Waived, f), total.Waived+1
		default:
			a.result.Findings = append(a.result.Findings, f)
			*counts[f.Severity]++
		}
	}
	a.result.Checks = append(a.result.Checks, total)
}
