package audit

import (
	"strings"

	"rocaudit/reports/query"
)

// change is a change in one component, with the refs that hold it and those that lack it.
type change struct {
	*query.Change
	query.Holdings
	gaps query.Gaps

	copies []commitCopy // read on first use
}

func (c *change) inHistoryOf(ref query.TrackedRef) bool {
	run, held := c.At(ref)
	return held && run.Evidence != query.ByContent
}

// isRevert is true also where what it undoes is not known.
func (comp *component) isRevert(c *change) bool {
	return strings.HasPrefix(c.Title, "Revert ") || len(comp.undoneBy(c)) > 0
}

// isHousekeeping is true of version bumps and CI changes, which each branch makes for itself.
func (c *change) isHousekeeping() bool { return c.Category == query.Version || c.Category == query.CI }

// isProduct is false for housekeeping, documents and tests, which no user runs.
func (c *change) isProduct() bool {
	return !c.isHousekeeping() && c.Category != query.Docs && c.Category != query.Tests
}

func (c *change) isFix() bool { return c.Fix != "" }

// isMissingFrom reports whether a ref has neither the change nor its lines from another change. Drops and empty
// changes are never missing.
func (c *change) isMissingFrom(ref query.TrackedRef) bool {
	return !c.HeldBy(ref) && !c.IsDrop && c.Files > 0 && !c.gaps.Is(query.Covered, ref)
}

// isRewrittenIn reports whether a ref that lost a change has since changed the same lines in another way.
func (c *change) isRewrittenIn(ref query.TrackedRef) bool { return c.gaps.Is(query.Rewritten, ref) }

// severity lowers a level for a change that no user runs.
func (c *change) severity(level severity) severity {
	if !c.isProduct() {
		return severityNote
	}
	return level
}

// lossSeverity lowers it for formatting and tidying too, which nobody misses.
func (c *change) lossSeverity(level severity) severity {
	if c.Category == query.Cleanup {
		return severityNote
	}
	return c.severity(level)
}
