package reports

import (
	"fmt"
	"slices"
)

// lost compares each release with the one before, and the newest with the first branch that has no release yet.
func (in *inspection) lost() (found []finding) {
	upcoming := targetsWhere(in.chosenBranches, func(branch target) bool {
		return !slices.ContainsFunc(in.releases, func(t target) bool { return t.series() >= branch.series() })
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

func (in *inspection) lostBetween(before, next target) []*tracked {
	var lost []*tracked
	var paths []string // of those in the release's own history
	for _, c := range in.changes {
		// What the mainline reverted was meant to go, even if the release was made without the revert.
		if c.inEffectIn(before) && c.isMissedBy(next) && !c.undone && !in.isChore(c) && !in.hasNamesake(c, before, next) {
			if lost = append(lost, c); c.inHistoryOf(before) {
				paths = append(paths, in.pathsOf(in.landedCopy(c))...)
			}
		}
	}
	// A backport made by hand is lost once, and not again as the change that it redid.
	return slices.DeleteFunc(lost, func(c *tracked) bool {
		return !c.inHistoryOf(before) && !before.isDrop && slices.ContainsFunc(in.pathsOf(in.landedCopy(c)), func(p string) bool { return slices.Contains(paths, p) })
	})
}

// hasNamesake reports whether a target has, in a change's place, another of its title: the same work, revised.
func (in *inspection) hasNamesake(c *tracked, has, lacks target) bool {
	return slices.ContainsFunc(in.changes, func(o *tracked) bool { return o.title == c.title && o.inEffectIn(lacks) && !o.heldBy(has) })
}

// isChore is true of what each branch does for itself. A monorepo's own files hold little else.
func (in *inspection) isChore(c *tracked) bool {
	return c.isHousekeeping() || in.isMonorepo && !c.isFix()
}

func (in *inspection) lostFinding(c *tracked, before, next target) finding {
	at := in.copyIn(c, before)
	f := in.about(c, at, c.severity(severityError))
	f.Ref, f.detail, f.At = optional(next.name), next.name, next.datedAt
	f.Reason = fmt.Sprintf("%s had it and %s lacks it, with no revert", before.name, next.name)
	f.Evidence = []string{in.filesLine(at)}
	f.Next = "Say in the release notes that it is gone, or on the mainline and the release branch: git cherry-pick -x " + shortSHA(at.sha)
	if slices.ContainsFunc(in.mainlines, c.inEffectIn) {
		f.Evidence = append(f.Evidence, "the mainline has it")
		f.Next = "On the release branch: git cherry-pick -x " + shortSHA(in.landedCopy(c).sha)
	}
	if c.isRevert() {
		f.Severity, f.Next = severityNote, "Make sure that the reason for the revert is gone, since "+next.name+" has what it undid."
	}
	if later := targetsWhere(in.releases, func(t target) bool { return t.sortKey > next.sortKey && c.inEffectIn(t) }); len(later) > 0 {
		f.Severity, f.Evidence = severityNote, append(f.Evidence, "it is back in "+later[0].name)
		f.Next = fmt.Sprintf("Point users of %s who need it to %s.", next.name, later[0].name)
	}
	return f
}

// severity lowers a level for a change that no user runs.
func (c *tracked) severity(level severity) severity {
	if !c.isProduct() {
		return severityNote
	}
	return level
}

func (in *inspection) forwardPorts() (found []finding) {
	for _, c := range in.changes {
		if len(in.mainlines) == 0 || c.landedAt != 0 || in.isChore(c) || !in.isRecent(c) || !in.mainlineLacks(c) {
			continue
		}
		branches := targetsWhere(in.chosenBranches, func(t target) bool { return c.inEffectIn(t) && c.inHistoryOf(t) })
		if len(branches) == 0 || slices.ContainsFunc(in.mainlines, func(t target) bool { return in.hasNamesake(c, branches[0], t) }) {
			continue
		}
		at := in.copyIn(c, branches[0])
		f := in.about(c, at, c.severity(severityWarning))
		f.Ref = optional(branches[len(branches)-1].name)
		f.Reason = "it is on " + inWords(targetNames(branches)) + " and not on the mainline"
		f.Evidence = []string{in.filesLine(at)}
		f.Next = "On the mainline: git cherry-pick -x " + shortSHA(at.sha)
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

// mainlineLacks asks every mainline, since one can trail another. A revert is missed only while what it undoes stands.
func (in *inspection) mainlineLacks(c *tracked) bool {
	if len(c.reverts) > 0 {
		return !slices.ContainsFunc(in.mainlines, c.heldBy) && c.isMissedBy(in.mainlines[len(in.mainlines)-1])
	}
	return !slices.ContainsFunc(in.mainlines, func(t target) bool { return !c.isMissedBy(t) })
}

func (in *inspection) reverted() (found []finding) {
	for _, c := range in.changes {
		// A revert that was itself reverted is a re-land, which a release may well go without.
		if !c.undone || len(c.reverts) > 0 || c.isHousekeeping() {
			continue
		}
		revert := in.lastRevert(c)
		standing := targetsWhere(in.chosen(), c.inEffectIn)
		if revert == nil || len(standing) == 0 {
			continue
		}
		undoing := in.landedCopy(revert)
		f := in.about(c, in.landedCopy(c), c.severity(severityWarning))
		f.Ref, f.At = optional(standing[len(standing)-1].name), revert.landedAt
		f.Reason = "the mainline reverted it, and it is in effect in " + inWords(targetNames(standing))
		f.Evidence = []string{fmt.Sprintf("reverted on %s by %s", in.zone.day(revert.landedAt), in.label(revert))}
		f.Next = "If the reason for the revert holds there too, on the release branch: git cherry-pick -x " + shortSHA(undoing.sha)
		if ofSeries := targetsWhere(in.branches, func(t target) bool { return t.series() == standing[len(standing)-1].series() }); len(ofSeries) > 0 && !slices.ContainsFunc(ofSeries, c.inEffectIn) {
			f.Severity, f.Next = severityNote, "The release branch has the revert already; the next release from it will too."
		}
		found = append(found, f)
	}
	return found
}

// lastRevert returns the last revert of a change to land, or nil.
func (in *inspection) lastRevert(c *tracked) (last *tracked) {
	for _, revert := range c.revertedBy {
		if revert.landedAt != 0 && (last == nil || revert.landedAt > last.landedAt) {
			last = revert
		}
	}
	return last
}
