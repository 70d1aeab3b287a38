package audit

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func (t checkTotal) examinedText() string {
	return render.Plural(t.Examined, t.check.one, t.check.many)
}

const unreadPins = "a pin moved to or from a commit that no synced history has"

// whyUnchecked returns "" if any check had something to look at.
func (a *auditor) whyUnchecked() string {
	if slices.ContainsFunc(a.result.Checks, checkTotal.applies) {
		return ""
	}
	if a.pins.HasUnread() {
		return unreadPins
	}
	if len(a.Checks) > 0 {
		return a.unmetNeeds()
	}
	components := inWords(query.ComponentNames(a.scope.Components))
	if a.Release != "" {
		return "--release " + a.Release + " takes in no release and no release branch of " + components
	}
	if slices.ContainsFunc(a.inspections, (*inspection).isNarrow) {
		return `a clone fetches only some branches or tags; "rocaudit sync" gives the cure`
	}
	return "no tag or branch of " + components + " fits the patterns under [releases] in the configuration"
}

// unmetNeeds says what each check that was asked for, and could not apply, would need.
func (a *auditor) unmetNeeds() string {
	return strings.Join(lists.Map(lists.Without(a.result.Checks, checkTotal.applies), func(t checkTotal) string {
		return t.Check + " needs " + t.check.needs
	}), "; ")
}

// uncheckedLine names what was asked for and not looked at, where the rest was.
func (a *auditor) uncheckedLine() render.Text {
	unchecked := lists.Where(a.inspections, func(in *inspection) bool { return !in.wasChecked })
	switch {
	case a.whyUnchecked() != "":
	case len(a.Checks) > 0 && a.unmetNeeds() != "":
		return render.Warn("Not checked: " + a.unmetNeeds() + ".")
	case len(unchecked) > 0 && (len(a.Checks) == 0 || len(a.Components) > 0):
		names := lists.Map(unchecked, func(in *inspection) string { return in.name })
		return render.Warn("There was nothing to check in " + inWords(names) + ".")
	}
	return nil
}

// lookedAt says what "No findings" is about.
func (a *auditor) lookedAt() string {
	checked := lists.Where(a.inspections, func(in *inspection) bool { return in.wasChecked })
	components := inWords(lists.Map(checked, func(in *inspection) string { return in.name }))
	what := "what the table lists"
	if len(a.checks) == 1 {
		what = a.result.Checks[0].examinedText()
	}
	if a.least > severityNote {
		return fmt.Sprintf("Looked at %s, in %s, for severity %s and up.", what, components, severityNames[a.least])
	}
	return fmt.Sprintf("Looked at %s, in %s.", what, components)
}
