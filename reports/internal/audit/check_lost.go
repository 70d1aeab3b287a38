package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/internal/query"
)

// lost compares each release with the one before, and the newest with the first branch that has no release yet.
func (in *inspection) lost() (found []finding) {
	upcoming := refsWhere(in.chosenBranches, func(branch query.TrackedRef) bool {
		return !slices.ContainsFunc(in.releases, func(ref query.TrackedRef) bool {
			return ref.Series() >= branch.Series()
		})
	})
	for _, next := range slices.Concat(in.chosenReleases, upcoming[:min(1, len(upcoming))]) {
		if before, ok := in.previous(next); ok {
			for _, c := range in.lostBetween(before, next) {
				found = append(found, in.lostFinding(c, before, next))
			}
		}
	}
	return found
}

func (in *inspection) lostBetween(before, next query.TrackedRef) []*change {
	var lost []*change
	var paths []string // of those in the release's own history
	for _, c := range in.changes {
		// What the mainline reverted was meant to go, even if the release was made without the revert.
		if c.InEffectIn(before) && c.isMissedBy(next) && !c.Undone && !in.isChore(c) &&
			!in.hasNamesake(c, before, next) {
			if lost = append(lost, c); c.inHistoryOf(before) {
				paths = append(paths, in.pathsOf(in.landedCopy(c))...)
			}
		}
	}
	// A backport made by hand is lost once, and not again as the change that it redid.
	return slices.DeleteFunc(lost, func(c *change) bool {
		return !c.inHistoryOf(before) && !before.IsDrop &&
			slices.ContainsFunc(in.pathsOf(in.landedCopy(c)), func(p string) bool { return slices.Contains(paths, p) })
	})
}

// hasNamesake reports whether a tracked ref has, in a change's place, another of its title: the same work, revised.
func (in *inspection) hasNamesake(c *change, has, lacks query.TrackedRef) bool {
	return slices.ContainsFunc(in.changes, func(o *change) bool {
		return o.Title == c.Title && o.InEffectIn(lacks) && !o.HeldBy(has)
	})
}

func (in *inspection) lostFinding(c *change, before, next query.TrackedRef) finding {
	at := in.copyIn(c, before)
	f := in.about(c, at, c.severity(severityError))
	f.Ref, f.detail, f.At = query.Optional(next.Name), next.Name, next.DatedAt
	f.Reason = fmt.Sprintf("%s had it and %s lacks it, with no revert", before.Name, next.Name)
	f.Evidence = []string{in.filesLine(at)}
	f.Next = "Say in the release notes that it is gone, or on the mainline and the release branch: " +
		"git cherry-pick -x " + query.ShortSHA(at.sha)
	if slices.ContainsFunc(in.mainlines, c.InEffectIn) {
		f.Evidence = append(f.Evidence, "the mainline has it")
		f.Next = "On the release branch: git cherry-pick -x " + query.ShortSHA(in.landedCopy(c).sha)
	}
	if c.isRevert() {
		f.Severity, f.Next = severityNote, "Make sure that the reason for the revert is gone, since "+next.Name+
			" has what it undid."
	}
	if later := refsWhere(in.releases, func(ref query.TrackedRef) bool {
		return ref.SortKey > next.SortKey && c.InEffectIn(ref)
	}); len(later) > 0 {
		f.Severity, f.Evidence = severityNote, append(f.Evidence, "it is back in "+later[0].Name)
		f.Next = fmt.Sprintf("Point users of %s who need it to %s.", next.Name, later[0].Name)
	}
	return f
}
