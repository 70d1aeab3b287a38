// Package audit finds what fell between branches and repositories. checks.go lists the checks.
package audit

import (
	"cmp"
	"slices"
	"sync"

	"rocaudit/reports/notes"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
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

// auditor is one run of the audit. It keeps the first error, so that no check need handle one: an audit that has
// met one prints nothing.
type auditor struct {
	Options
	tx  *store.Tx
	err error

	scope      *query.Scope
	branch     *query.Version // that --branch names, or nil
	pins       query.RangeFacts
	repos      map[int64]query.Repository
	refs       []query.TrackedRef
	components map[string]*component // by folded name

	// These read a whole table, and so only once.
	withSeveralPatches func() ([]int64, error)
	siblingCounts      func() (map[string]int, error)

	checks      []*check
	least       severity
	inspections []*inspection
	result      result
}

func (a *auditor) fail(err error) { a.err = cmp.Or(a.err, err) }

// componentNamed returns nil for an unknown name.
func (a *auditor) componentNamed(name string) *component { return a.components[model.FoldName(name)] }

func (a *auditor) day(at query.Moment) string { return a.scope.Period.Day(at) }

// Build finds what fell between branches and repositories.
func Build(tx *store.Tx, options Options) (doc *render.Document, verdict Verdict, err error) {
	a := &auditor{Options: options, tx: tx, components: map[string]*component{}}
	a.result = result{Findings: []finding{}, Waived: []finding{}, Stale: []Waiver{}}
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
	if err := a.run(); err != nil {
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

func (a *auditor) load() (err error) {
	if a.scope, err = a.Resolve(a.tx); err != nil {
		return err
	}
	var errs [4]error
	a.result.Freshness, errs[0] = a.scope.Freshness(a.tx)
	a.pins, errs[1] = query.RangeNotes(a.tx, a.scope)
	a.repos, errs[2] = query.LoadRepositories(a.tx)
	a.refs, errs[3] = query.LoadTrackedRefs(a.tx)
	a.withSeveralPatches = sync.OnceValues(func() ([]int64, error) { return query.WithSeveralPatches(a.tx) })
	a.siblingCounts = sync.OnceValues(func() (map[string]int, error) { return query.CountSiblings(a.tx) })
	ownRepos, err := query.LoadOwnRepos(a.tx)
	for name, repo := range ownRepos {
		a.components[model.FoldName(name)] = a.newComponent(name, repo)
	}
	return cmp.Or(err, cmp.Or(errs[:]...))
}

func (a *auditor) run() error {
	if err := a.load(); err != nil {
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
