package audit

import (
	"strings"

	"rocaudit/reports/internal/query"
)

// change is a change in one component, with what holds it and the changes that it is related to.
type change struct {
	*query.Change
	query.Holdings
	gaps query.Gaps

	reverts, revertedBy []*change
	copies              []commitCopy // read on first use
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

// isMissingFrom reports whether the history of a mainline, or for a fix a release branch, lacks a change in every form.
func (c *change) isMissingFrom(ref query.TrackedRef) bool {
	return !c.HeldBy(ref) && !c.IsDrop && c.Files > 0 && !c.gaps.Is(query.Covered, ref)
}

func (c *change) isLostIn(ref query.TrackedRef) bool { return c.gaps.Is(query.Lost, ref) }

// severity lowers a level for a change that no user runs.
func (c *change) severity(level severity) severity {
	if !c.isProduct() {
		return severityNote
	}
	return level
}
