package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

var lostCheck = &check{
	name: "lost", finds: "Changes that one release had and the next lacks.", run: (*inspection).lost,
	one: "release", many: "releases", needs: "two releases, or a release and a later branch",
}

func (in *inspection) lost() (found []finding) {
	for _, s := range in.steps() {
		in.examined++
		for _, c := range in.changes(query.LostBetween(in.tx, s.before, s.next)) {
			if isProduct(c) || len(in.laterWith(c, s.next)) == 0 { // nobody minds a document that has come back
				found = append(found, in.lostFinding(c, s.before, s.next))
			}
		}
	}
	return found
}

type step struct{ before, next query.TrackedRef }

// steps lead to each chosen release from the one before, and in each stream to the first branch with no release yet.
func (in *inspection) steps() (steps []step) {
	ends := in.distinctReleases()
	isUpcoming := func(ref query.TrackedRef) bool { return ref.IsUpcoming }
	for _, branches := range query.ByStream(lists.Where(in.chosenBranches, isUpcoming)) {
		ends = append(ends, branches[0])
	}
	if in.end != nil {
		ends = []query.TrackedRef{*in.end}
		// What a branch lost, it had lost by its newest release.
		released := inSeriesOf(in.releases, *in.end)
		if len(released) > 0 && in.start != nil && !in.start.IsInSeriesOf(*in.end) {
			ends[0] = last(released)
		}
	}
	for _, next := range ends {
		before, ok := in.previous(next)
		// The range's start need not be the release before: it can be a late patch release, or of another stream.
		if in.start != nil && !slices.Contains(in.chosenReleases, before) {
			before, ok = *in.start, true
		}
		if ok {
			steps = append(steps, step{before, next})
		}
	}
	return steps
}

// laterWith returns the releases after a ref, in its stream, that have a change in effect.
func (in *inspection) laterWith(c *query.HeldChange, ref query.TrackedRef) []query.TrackedRef {
	return lists.Where(in.releases, func(later query.TrackedRef) bool {
		return later.Stream == ref.Stream && later.IsAfter(ref) && c.InEffectIn(later)
	})
}

func (in *inspection) lostFinding(c *query.HeldChange, before, next query.TrackedRef) finding {
	at := in.copyIn(c, before)
	f := in.about(c, at, severityError.of(c))
	f.Ref, f.detail, f.At = model.Optional(next.Name), next.Name, next.DatedAt
	f.Reason = fmt.Sprintf("%s had it and %s lacks it, with no revert", before.Name, next.Name)
	f.Evidence = []string{in.filesLine(at)}
	f.advise("Say in the release notes that it is gone, or on the mainline and the release branch:",
		pickOnto(at, in.branchOf(next)))
	if slices.ContainsFunc(in.mainlines, c.InEffectIn) {
		f.Evidence = append(f.Evidence, "the mainline has it")
		f.advise("On the release branch:", pickOnto(in.landedCopy(c), in.branchOf(next)))
	}
	later := in.laterWith(c, next)
	switch {
	case len(later) > 0:
		f.Severity, f.Evidence = severityNote, append(f.Evidence, "it is back in "+later[0].Name)
		f.advise(fmt.Sprintf("Point users of %s who need it to %s.", next.Name, later[0].Name), "")
	case in.isRevert(c):
		f.Severity = severityNote
		f.advise("Make sure that the reason for the revert is gone, since "+next.Name+" has what it undid.", "")
	case c.IsRewrittenIn(next):
		f.doubt(next.Name, at)
	}
	return f
}
