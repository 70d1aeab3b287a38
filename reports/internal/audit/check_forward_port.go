package audit

import (
	"slices"

	"rocaudit/reports/internal/query"
)

func (in *inspection) forwardPorts() (found []finding) {
	if len(in.mainlines) == 0 {
		return nil
	}
	for _, c := range in.changesFrom(`SELECT change FROM derived_gaps
		WHERE component = ? AND gap = ? AND last_position >= ?`, in.name, query.Lost, in.mainlines[0].Position) {
		branches := refsWhere(in.chosenBranches, func(ref query.TrackedRef) bool {
			return c.InEffectIn(ref) && c.inHistoryOf(ref)
		})
		if len(branches) > 0 && in.isRecent(c) {
			found = append(found, in.forwardPort(c, preferMain(branches)))
		}
	}
	return found
}

func (in *inspection) forwardPort(c *change, branches []query.TrackedRef) finding {
	at := in.copyIn(c, branches[0])
	f := in.about(c, at, c.lossSeverity(severityWarning))
	f.Ref = query.Optional(last(branches).Name)
	f.Reason = "it is on " + inWords(refNames(branches)) + " and not on the mainline"
	f.Evidence = []string{in.filesLine(at)}
	f.advise("On the mainline:", cherryPick(at))
	if undone := in.undoneBy(c); len(undone) > 0 {
		f.Evidence = append(f.Evidence, "reverts "+in.label(undone[0])+", which the mainline keeps")
	}
	switch {
	case in.isRevert(c):
		f.Severity = severityNote
		f.advise("Make sure that the mainline has mended what the branch reverted.", "")
	case slices.ContainsFunc(in.mainlines, c.isRewrittenIn):
		f.doubt("the mainline", at)
	case c.isFix():
		f.Severity = severityError
	}
	return f
}
