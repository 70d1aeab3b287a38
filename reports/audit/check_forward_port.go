package audit

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

var forwardPortCheck = &check{
	name: "forward-port", finds: "Changes on a release branch that never reached the mainline.",
	one: "branch", many: "branches", needs: "a release branch and a mainline", run: (*inspection).forwardPorts,
}

func (in *inspection) forwardPorts() (found []finding) {
	if len(in.mainlines) == 0 {
		return nil
	}
	in.examined = len(in.chosenBranches)
	for _, c := range in.changes(query.LostIn(in.tx, in.mainlines[0])) { // all mainlines lose a change, or none
		branches := lists.Where(in.chosenBranches, func(ref query.TrackedRef) bool {
			return c.InEffectIn(ref) && c.InHistoryOf(ref)
		})
		if len(branches) > 0 && in.isRecent(c) {
			found = append(found, in.forwardPort(c, query.PreferMain(branches)))
		}
	}
	if len(found) >= tooManyToPort {
		return []finding{in.wrongMainline(found)}
	}
	return found
}

// tooManyToPort is more than release branches gather of their own in years. Then the mainline is at fault:
// it is a branch that was abandoned, or one that only says where the project has gone.
const tooManyToPort = 100

func (in *inspection) wrongMainline(unported []finding) finding {
	mainline := last(in.mainlines)
	f := finding{
		Severity: severityWarning, Ref: model.Optional(mainline.Name), subject: "mainline",
		Title:    "The releases are not made from " + mainline.Name,
		Reason:   "it lacks " + render.Plural(len(unported), "change", "changes") + " of the release branches",
		Evidence: []string{"its last commit is from " + in.day(mainline.DatedAt)},
		Next:     `If the work lands on another branch, name that in the [[repo]] as mainline = ["BRANCH"], and sync.`,
	}
	for _, each := range unported {
		f.At = max(f.At, each.At)
	}
	return f
}

func (in *inspection) forwardPort(c *query.HeldChange, branches []query.TrackedRef) finding {
	at := in.copyIn(c, branches[0])
	f := in.about(c, at, severityWarning.of(c))
	f.Ref = model.Optional(last(branches).Name)
	f.Reason = "it is on " + inWords(query.RefNames(branches)) + " and not on the mainline"
	f.Evidence = []string{in.filesLine(at)}
	f.advise("On the mainline:", pickOnto(at, in.mainlines...))
	if undone := in.undoneBy(c); len(undone) > 0 {
		f.Evidence = append(f.Evidence, "reverts "+in.label(undone[0])+", which the mainline keeps")
	}
	switch {
	case in.isRevert(c):
		f.Severity = severityNote
		f.advise("Make sure that the mainline has mended what the branch reverted.", "")
	case slices.ContainsFunc(in.mainlines, c.IsRewrittenIn):
		f.doubt("the mainline", at)
	case c.Fix != "":
		f.Severity = severityError
	}
	return f
}
