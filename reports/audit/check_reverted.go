package audit

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

var revertedCheck = &check{
	name: "reverted", finds: "Changes reverted on the mainline and still in effect in a release or on its branch.",
	one: "release or branch", many: "releases and branches", needs: "a mainline, and a release or a release branch",
	run: (*inspection).reverted,
}

func (in *inspection) reverted() (found []finding) {
	if len(in.mainlines) > 0 {
		in.examined = len(in.chosen())
	}
	for _, c := range in.changes(query.UndoneIn(in.tx, in.name)) {
		standing := lists.Where(in.chosen(), c.InEffectIn)
		// A revert that was itself reverted is a re-land, which a release may well go without.
		if len(standing) == 0 || !isProduct(c) || in.isRevert(c) {
			continue
		}
		if revert := in.lastRevert(c); revert != nil {
			found = append(found, in.stillInEffect(c, revert, standing))
		}
	}
	return found
}

func (in *inspection) stillInEffect(c, revert *query.HeldChange, standing []query.TrackedRef) finding {
	f := in.about(c, in.landedCopy(c), severityWarning.of(c))
	f.Ref, f.At = model.Optional(last(standing).Name), revert.LandedAt
	f.Reason = "the mainline reverted it, and it is in effect in " + inWords(query.RefNames(standing))
	f.Evidence = []string{fmt.Sprintf("reverted on %s by %s", in.day(revert.LandedAt), in.label(revert))}
	f.advise("If the reason for the revert holds there too, on the release branch:",
		pickOnto(in.landedCopy(revert), in.branchOf(last(standing))))
	branches := query.PreferMain(inSeriesOf(in.branches, last(standing)))
	if len(branches) > 0 && !slices.ContainsFunc(branches, c.InEffectIn) {
		f.Severity = severityNote
		f.advise("The release branch has the revert already; the next release from it will too.", "")
	}
	return f
}

// secondThoughts is how soon a change is taken back if it was a mistake. To undo it later is only to move on.
const secondThoughts = 60 * 24 * 60 * 60

// lastRevert returns the last revert of a change to land, or nil. One that does not call itself so must come soon.
func (in *inspection) lastRevert(c *query.HeldChange) (last *query.HeldChange) {
	for _, revert := range in.changes(query.Undoing(in.tx, c.InItsComponent())) { // in the order in which they landed
		isMeant := strings.Contains(strings.ToLower(revert.Title), "revert") ||
			revert.LandedAt < c.LandedAt+secondThoughts
		if revert.LandedAt != 0 && isMeant {
			last = revert
		}
	}
	return last
}
