package audit

import (
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// checkKind finds one kind of problem in one component.
type checkKind struct {
	name, finds string
	run         func(*inspection) []finding
}

// allChecks is the one list of checks: the command, its help, the summary and waivers all come from it.
// To add one, write a method of inspection in a file check_NAME.go, and give it a row.
var allChecks = []checkKind{
	{"lost", "Changes that one release had and the next lacks.", (*inspection).lost},
	{"forward-port", "Changes on a release branch that never reached the mainline.", (*inspection).forwardPorts},
	{"backport", "Fixes on the mainline that a release branch lacks.", (*inspection).backports},
	{"reverted", "Changes reverted on the mainline and still in effect in a release or on its branch.",
		(*inspection).reverted},
	{"copies-differ", "Copies of one change whose patches differ.", (*inspection).differingCopies},
	{"mirror", "Changes that a monorepo and a component's own repository do not share.", (*inspection).mirrorGaps},
	{"sibling", "Fixes to code that another component carries a copy of, and lacks.", (*inspection).siblingGaps},
	{"upstream", "How far a fork is behind its upstream, and the fixes that it lacks.", (*inspection).upstreamGaps},
	{"rewritten", "Release tags that moved, are missing or are stale, and branches that were force-pushed.",
		(*inspection).rewrites},
	{"abi", "Releases that break binaries within a series, or with no new soname.", (*inspection).binaryBreaks},
	{"changelog", "Releases whose changelog is silent on their interface, or on a break.", (*inspection).changelogGaps},
	{"sign-off", "Changes without the trailers or the author that the configuration asks for.", (*inspection).signOffs},
}

// Checks returns each check's name and what it finds, with a tab between them.
func Checks() (checks []string) {
	for _, check := range allChecks {
		checks = append(checks, check.name+"\t"+check.finds)
	}
	return checks
}

func findCheck(name string) (checkKind, error) {
	var names []string
	for _, check := range allChecks {
		if check.name == query.FoldName(name) {
			return check, nil
		}
		names = append(names, check.name)
	}
	if near := store.Nearest(name, names); len(near) > 0 && name != "" {
		return checkKind{}, query.Usagef("unknown check %q; did you mean %s?", name, near[0])
	}
	return checkKind{}, query.Usagef("unknown check %q; the checks are %s", name, strings.Join(names, ", "))
}

// chosenChecks keeps the checks in their own order. No names means all; commas part them too.
func chosenChecks(names []string) ([]checkKind, error) {
	wanted := map[string]bool{}
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		check, err := findCheck(name)
		if err != nil {
			return nil, err
		}
		wanted[check.name] = true
	}
	return lists.Where(allChecks, func(c checkKind) bool { return len(wanted) == 0 || wanted[c.name] }), nil
}
