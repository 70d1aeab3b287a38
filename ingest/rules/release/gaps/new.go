package gaps

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
)

// markListed finds the refs that list a change as new, to somebody who comes from a release without it.
// One piece of work is listed once, though a ref can hold it in two forms.
func markListed(c *tracked.Change) {
	if c.IsDrop { // the changes that it holds are listed in its place
		return
	}
	c.Listed = c.ByHistory
	if c.Landed() { // else the mainline's change that redid it is listed
		byContent := c.ByContent().Without(c.Kept)
		for _, reland := range c.RelandedBy { // a backported re-land stands for the first attempt
			byContent = byContent.Without(reland.ByHistory)
		}
		c.Listed = c.Listed.Union(byContent)
	}
}

// markProvisional finds the refs that hold a change in such a way that a later one can still list it as new:
//
//   - They hold it reverted, and a copy of it can bring it back. A re-land that is a change of its own is listed
//     itself.
//   - They hold only a backport of its re-land. The mainline later brings the first attempt and its revert, and
//     those two must both be listed to cancel out.
//   - They have its lines only because they never lost them.
func markProvisional(c *tracked.Change, p *tracked.Project) {
	if len(c.RelandedBy) == 0 {
		c.Provisional = c.Held().Without(c.InEffect).Union(c.Kept)
		return
	}
	var withRevert history.Set
	for _, revert := range c.RevertedBy {
		withRevert = withRevert.Union(revert.Held())
	}
	// A drop that holds it with no revert was simply made before that revert.
	c.Provisional = c.InEffect.Without(c.ByHistory).Without(withRevert).Without(p.Refs.Where(tracked.Ref.IsDrop))
}
