package audit

import (
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// allChecks is the one list of checks: the command, its help, the summary and waivers all come from it.
// Each is in a file check_NAME.go.
var allChecks = []*check{
	lostCheck,
	forwardPortCheck,
	backportCheck,
	revertedCheck,
	copiesCheck,
	mirrorCheck,
	siblingCheck,
	upstreamCheck,
	rewrittenCheck,
	abiCheck,
	changelogCheck,
	signOffCheck,
}

// check finds one kind of problem in one component.
type check struct {
	name, finds string
	one, many   string // what run counts in inspection.examined
	needs       string // for there to be any
	run         func(*inspection) []finding

	// details shows the findings in text. If nil, each is shown in full.
	details func(*auditor, []finding) []render.Block
}

// Checks returns each check's name and what it finds, with a tab between them.
func Checks() (checks []string) {
	for _, each := range allChecks {
		checks = append(checks, each.name+"\t"+each.finds)
	}
	return checks
}

func findCheck(name string) (*check, error) {
	var names []string
	for _, each := range allChecks {
		if each.name == model.FoldName(name) {
			return each, nil
		}
		names = append(names, each.name)
	}
	if near := store.Nearest(name, names); len(near) > 0 && name != "" {
		return nil, query.Usagef("unknown check %q; did you mean %s?", name, near[0])
	}
	return nil, query.Usagef("unknown check %q; the checks are %s", name, strings.Join(names, ", "))
}

// chosenChecks keeps the checks in their own order. No names means all; commas part them too.
func chosenChecks(names []string) ([]*check, error) {
	wanted := map[string]bool{}
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		found, err := findCheck(name)
		if err != nil {
			return nil, err
		}
		wanted[found.name] = true
	}
	return lists.Where(allChecks, func(c *check) bool { return len(wanted) == 0 || wanted[c.name] }), nil
}
