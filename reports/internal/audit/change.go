package audit

import (
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

// change is a change in one component, with what holds it and the changes that it is related to.
type change struct {
	*query.Change
	query.Holdings
	unneededIn []int // the positions of tracked refs that lack it and, by their files, do not need it

	reverts, revertedBy, contains, relands []*change
	copies                                 []commitCopy // read on first use
}

func (c *change) inHistoryOf(ref query.TrackedRef) bool {
	run, held := c.At(ref)
	return held && run.Evidence != query.ByContent
}

// isRevert is true also where what it undoes is not known.
func (c *change) isRevert() bool { return len(c.reverts) > 0 || strings.HasPrefix(c.Title, "Revert ") }

// isHousekeeping is true of what each branch does for itself.
func (c *change) isHousekeeping() bool { return c.Category == query.Version || c.Category == query.CI }

// isProduct is false for what no user runs.
func (c *change) isProduct() bool {
	return !c.isHousekeeping() && c.Category != query.Docs && c.Category != query.Tests
}

func (c *change) isFix() bool { return c.Fix != "" }

// isUnneededRevert is true of a revert that a tracked ref has no use for, since it is already as the revert would
// leave it.
func (c *change) isUnneededRevert(ref query.TrackedRef) bool {
	return len(c.reverts) > 0 && !slices.ContainsFunc(c.reverts, func(undone *change) bool {
		return undone.InEffectIn(ref)
	})
}

// isSpentSquash is true of a squash of which a tracked ref has every part.
func (c *change) isSpentSquash(ref query.TrackedRef) bool {
	return len(c.contains) > 0 && !slices.ContainsFunc(c.contains, func(part *change) bool { return !part.HeldBy(ref) })
}

// isMissedBy reports whether a tracked ref lacks a change, and its files show that.
func (c *change) isMissedBy(ref query.TrackedRef) bool {
	return c.isMissingFrom(ref) && !slices.Contains(c.unneededIn, ref.Position)
}

// isMissingFrom reports whether a tracked ref's history lacks a change in every form.
func (c *change) isMissingFrom(ref query.TrackedRef) bool {
	return !c.HeldBy(ref) && !c.IsDrop && c.Files > 0 && !c.isUnneededRevert(ref) && !c.isSpentSquash(ref) &&
		!slices.ContainsFunc(c.relands, func(original *change) bool { return original.InEffectIn(ref) })
}

// severity lowers a level for a change that no user runs.
func (c *change) severity(level severity) severity {
	if !c.isProduct() {
		return severityNote
	}
	return level
}

// isChore is true of what each branch does for itself. A monorepo's own files hold little else.
func (in *inspection) isChore(c *change) bool {
	return c.isHousekeeping() || in.isMonorepo && !c.isFix()
}
