package audit

import (
	"slices"

	"rocaudit/reports/internal/query"
)

func (in *inspection) forwardPorts() (found []finding) {
	for _, c := range in.changes {
		if !slices.ContainsFunc(in.mainlines, c.isLostIn) || !in.isRecent(c) {
			continue
		}
		branches := refsWhere(in.chosenBranches, func(ref query.TrackedRef) bool {
			return c.InEffectIn(ref) && c.inHistoryOf(ref)
		})
		if len(branches) == 0 {
			continue
		}
		at := in.copyIn(c, branches[0])
		f := in.about(c, at, c.severity(severityWarning))
		f.Ref = query.Optional(branches[len(branches)-1].Name)
		f.Reason = "it is on " + inWords(refNames(branches)) + " and not on the mainline"
		f.Evidence = []string{in.filesLine(at)}
		f.Next = "On the mainline: git cherry-pick -x " + query.ShortSHA(at.sha)
		if len(c.reverts) > 0 {
			f.Evidence = append(f.Evidence, "reverts "+in.label(c.reverts[0])+", which the mainline keeps")
		}
		if c.isRevert() {
			f.Severity, f.Next = severityNote, "Make sure that the mainline has mended what the branch reverted."
		} else if c.isFix() {
			f.Severity = severityError
		}
		found = append(found, f)
	}
	return found
}
