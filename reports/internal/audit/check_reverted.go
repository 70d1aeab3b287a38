package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/internal/query"
)

func (in *inspection) reverted() (found []finding) {
	for _, c := range in.changes {
		// A revert that was itself reverted is a re-land, which a release may well go without.
		if !c.Undone || len(c.reverts) > 0 || c.isHousekeeping() {
			continue
		}
		revert := in.lastRevert(c)
		standing := refsWhere(in.chosen(), c.InEffectIn)
		if revert == nil || len(standing) == 0 {
			continue
		}
		undoing := in.landedCopy(revert)
		f := in.about(c, in.landedCopy(c), c.severity(severityWarning))
		f.Ref, f.At = query.Optional(standing[len(standing)-1].Name), revert.LandedAt
		f.Reason = "the mainline reverted it, and it is in effect in " + inWords(refNames(standing))
		f.Evidence = []string{fmt.Sprintf("reverted on %s by %s", in.zone.Day(revert.LandedAt), in.label(revert))}
		f.Next = "If the reason for the revert holds there too, on the release branch: git cherry-pick -x " +
			query.ShortSHA(undoing.sha)
		if ofSeries := refsWhere(in.branches, func(ref query.TrackedRef) bool {
			return ref.Series == standing[len(standing)-1].Series
		}); len(ofSeries) > 0 && !slices.ContainsFunc(ofSeries, c.InEffectIn) {
			f.Severity, f.Next = severityNote,
				"The release branch has the revert already; the next release from it will too."
		}
		found = append(found, f)
	}
	return found
}

// lastRevert returns the last revert of a change to land, or nil.
func (in *inspection) lastRevert(c *change) (last *change) {
	for _, revert := range c.revertedBy {
		if revert.LandedAt != 0 && (last == nil || revert.LandedAt > last.LandedAt) {
			last = revert
		}
	}
	return last
}
