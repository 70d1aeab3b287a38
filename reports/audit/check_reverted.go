package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

func (in *inspection) reverted() (found []finding) {
	for _, c := range in.suspectsIn(`SELECT component, change FROM derived_change_components WHERE undone`) {
		standing := lists.Where(in.chosen(), c.InEffectIn)
		// A revert that was itself reverted is a re-land, which a release may well go without.
		if len(standing) == 0 || c.isHousekeeping() || len(in.undoneBy(c)) > 0 {
			continue
		}
		if revert := in.lastRevert(c); revert != nil {
			found = append(found, in.stillInEffect(c, revert, standing))
		}
	}
	return found
}

func (in *inspection) stillInEffect(c, revert *change, standing []query.TrackedRef) finding {
	f := in.about(c, in.landedCopy(c), c.severity(severityWarning))
	f.Ref, f.At = query.Optional(last(standing).Name), revert.LandedAt
	f.Reason = "the mainline reverted it, and it is in effect in " + inWords(query.RefNames(standing))
	f.Evidence = []string{fmt.Sprintf("reverted on %s by %s", in.period.Day(revert.LandedAt), in.label(revert))}
	f.advise("If the reason for the revert holds there too, on the release branch:", cherryPick(in.landedCopy(revert)))
	branches := query.PreferMain(inSeriesOf(in.branches, last(standing)))
	if len(branches) > 0 && !slices.ContainsFunc(branches, c.InEffectIn) {
		f.Severity = severityNote
		f.advise("The release branch has the revert already; the next release from it will too.", "")
	}
	return f
}

// lastRevert returns the last revert of a change to land, or nil.
func (in *inspection) lastRevert(c *change) (last *change) {
	for _, revert := range in.revertsOf(c) {
		if revert.LandedAt != 0 && (last == nil || revert.LandedAt > last.LandedAt) {
			last = revert
		}
	}
	return last
}
