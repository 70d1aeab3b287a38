package reports

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rocaudit/store"
)

// AuditOptions say what to audit, in the words of the command line. The zero value runs every check on what is current.
type AuditOptions struct {
	Checks     []string
	Components []string
	Release    string // "B", "A..B" or "A.."
	Branch     string // a release branch, or its version
	Since      string // a day
	Timezone   string
	All        bool   // every release and release branch
	Severity   string // the lowest to report
	Summary    bool   // a line for each check, in place of the findings
	Settings   AuditSettings
	Notes      NotesSettings // for its catch-all tickets and private paths
}

// auditCheck finds one kind of problem in one component.
type auditCheck struct {
	name, finds string
	run         func(*inspection) []finding
}

var auditChecks = []auditCheck{
	{"lost", "Changes that one release had and the next lacks.", (*inspection).lost},
	{"forward-port", "Changes on a release branch that never reached the mainline.", (*inspection).forwardPorts},
	{"backport", "Fixes on the mainline that a release branch lacks.", (*inspection).backports},
	{"reverted", "Changes reverted on the mainline and still in effect in a release or on its branch.", (*inspection).reverted},
	{"copies-differ", "Copies of one change whose patches differ.", (*inspection).differingCopies},
	{"mirror", "Changes that a monorepo and a component's own repository do not share.", (*inspection).mirrorGaps},
	{"sibling", "Fixes to code that another component carries a copy of, and lacks.", (*inspection).siblingGaps},
	{"rewritten", "Release tags that moved or are missing, and branches that were force-pushed.", (*inspection).rewrites},
	{"changelog", "Releases that changed the public interface and not the changelog.", (*inspection).silentReleases},
	{"sign-off", "Changes without the trailers or the author that the configuration asks for.", (*inspection).signOffs},
}

// AuditChecks returns each check's name and what it finds, with a tab between them.
func AuditChecks() (checks []string) {
	for _, check := range auditChecks {
		checks = append(checks, check.name+"\t"+check.finds)
	}
	return checks
}

func findAuditCheck(name string) (auditCheck, error) {
	var names []string
	for _, check := range auditChecks {
		if names = append(names, check.name); check.name == foldName(name) {
			return check, nil
		}
	}
	if near := store.Nearest(name, names); len(near) > 0 && name != "" {
		return auditCheck{}, usagef("unknown check %q; did you mean %s?", name, near[0])
	}
	return auditCheck{}, usagef("unknown check %q; the checks are %s", name, strings.Join(names, ", "))
}

// chosenChecks keeps the checks in their own order. No names means all; commas part them too.
func chosenChecks(names []string) ([]auditCheck, error) {
	wanted := map[string]bool{}
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		check, err := findAuditCheck(name)
		if err != nil {
			return nil, err
		}
		wanted[check.name] = true
	}
	return slices.DeleteFunc(slices.Clone(auditChecks), func(c auditCheck) bool { return len(wanted) > 0 && !wanted[c.name] }), nil
}

// auditResult is what JSON shows.
type auditResult struct {
	Checks    []checkTotal  `json:"checks"`
	Findings  []finding     `json:"findings"`
	Waived    []finding     `json:"waived"`
	Stale     []auditWaiver `json:"stale_waivers"`
	Freshness freshness     `json:"freshness"`
}

type checkTotal struct {
	Check    string `json:"check"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
	Notes    int    `json:"notes"`
	Waived   int    `json:"waived"`
}

// auditor is one run of the audit.
type auditor struct {
	AuditOptions
	*auditFacts
	scope   *scope
	checks  []auditCheck
	least   severity
	focuses []*inspection
	result  auditResult
}

// Audit finds what fell between branches and repositories. It also returns how many findings no waiver covers.
func Audit(ctx context.Context, db *store.DB, options AuditOptions) (report *Report, findings int, err error) {
	a := &auditor{AuditOptions: options, result: auditResult{Findings: []finding{}, Waived: []finding{}, Stale: []auditWaiver{}}}
	if a.checks, err = chosenChecks(options.Checks); err != nil {
		return nil, 0, err
	}
	if a.least, err = parseSeverity(options.Severity); err != nil {
		return nil, 0, err
	}
	if a.All && a.Release+a.Branch != "" {
		return nil, 0, usagef("--all takes every release and branch; leave it out to use --release or --branch")
	}
	if err := db.Transact(ctx, a.run); err != nil {
		return nil, 0, err
	}
	return &Report{document: a.document()}, len(a.result.Findings), nil
}

func (a *auditor) run(tx *store.Tx) (err error) {
	filter := Filter{Components: a.Components, Release: a.Release, Since: a.Since, Timezone: a.Timezone}
	if a.scope, err = filter.resolve(tx); err != nil {
		return err
	}
	if a.result.Freshness, err = loadFreshness(tx); err != nil {
		return err
	}
	a.auditFacts = loadAuditFacts(tx)
	if err := cmp.Or(a.err, a.checkSignOffRules(), a.findBranch()); err != nil {
		return err
	}
	for _, c := range a.scope.components {
		a.focuses = append(a.focuses, a.inspect(a.ledger(c.name)))
	}
	waivers := a.resolveWaivers()
	for _, check := range a.checks {
		a.runCheck(check, waivers)
	}
	a.findStale(waivers)
	return a.err
}

func (a *auditor) runCheck(check auditCheck, waivers []*waiver) {
	var found []finding
	for _, in := range a.focuses {
		found = append(found, in.findings(check)...)
	}
	slices.SortStableFunc(found, func(x, y finding) int {
		return cmp.Or(cmp.Compare(y.Severity, x.Severity), cmp.Compare(y.weight, x.weight), cmp.Compare(y.At, x.At), cmp.Compare(x.ID, y.ID))
	})
	total := checkTotal{Check: check.name}
	counts := map[severity]*int{severityError: &total.Errors, severityWarning: &total.Warnings, severityNote: &total.Notes}
	for _, f := range found {
		f.Waiver = waive(f, waivers)
		switch {
		case f.Severity < a.least || a.Since != "" && int64(f.At) < a.scope.period.first():
		case f.Waiver != "":
			a.result.Waived, total.Waived = append(a.result.Waived, f), total.Waived+1
		default:
			a.result.Findings = append(a.result.Findings, f)
			*counts[f.Severity]++
		}
	}
	a.result.Checks = append(a.result.Checks, total)
}
