package content

import (
	"slices"

	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

const (
	// nearBase is how long before a drop's base a change may have landed and still be left out on little evidence.
	// The base is an estimate, and branches are cut about that long before they ship.
	nearBase = 60 * day
	// wholeFolderShare is the share of a folder's files from which a drop is taken to ship the folder. A file that is
	// missing from it was then left out on purpose.
	wholeFolderShare = 0.5
)

// verdict is what a drop's files say of a change.
type verdict int

const (
	absent verdict = iota
	held
	unsure
)

// dropComparison is the difference from a drop's base to the drop.
type dropComparison struct {
	*comparison
	inDrop, inBase map[*file]model.OID
	shippedShare   map[string]float64 // by the base's folders: the share of their files that the drop has
	baseAt         int64
}

// compareDrop returns nil where there is nothing to compare.
func (f *Files) compareDrop(index int, isBeforeBase func(*tracked.Change) bool) *dropComparison {
	ref := f.Refs[index]
	if !ref.IsDrop() {
		return nil
	}
	base := f.snapshot(ref.Base, ref.BaseRepo)
	if base == nil {
		return nil
	}
	drop := f.snapshot(ref.Commit, ref.Repo).inLayoutOf(base)
	c := &dropComparison{
		comparison:   f.newComparison(),
		shippedShare: shippedShares(drop, base),
		baseAt:       f.History.Nodes[ref.Base].CommittedAt,
	}
	c.isVisible, c.hadBefore = c.ships, isBeforeBase
	c.inBase, c.inDrop = f.log().blobsIn(base), f.log().blobsIn(drop)
	for each, blob := range c.inBase {
		if c.inDrop[each] != blob && c.ships(each) {
			c.differs[each] = sides{blob, c.inDrop[each]}
		}
	}
	for each, blob := range c.inDrop {
		if c.inBase[each] != blob {
			c.differs[each] = sides{c.inBase[each], blob}
		}
	}
	c.start()
	return c
}

func shippedShares(drop, base snapshot) map[string]float64 {
	shipped, all := map[string]int{}, map[string]int{}
	for name := range base {
		_, isShipped := drop[name]
		for folder := name; folder != ""; {
			folder = parent(folder)
			all[folder]++
			if isShipped {
				shipped[folder]++
			}
		}
	}
	shares := make(map[string]float64, len(all))
	for folder, count := range all {
		shares[folder] = float64(shipped[folder]) / float64(count)
	}
	return shares
}

// ships reports whether the drop has a file, or else most of the nearest folder around it.
func (c *dropComparison) ships(f *file) bool {
	if _, has := c.inDrop[f]; has {
		return true
	}
	for folder := f.Path; folder != ""; {
		folder = parent(folder)
		if share, exists := c.shippedShare[folder]; exists {
			return share >= wholeFolderShare
		}
	}
	return false
}

// verdictBeforeBase is the verdict on a change that the base has, unless it is an exception.
func (c *dropComparison) verdictBeforeBase(change *tracked.Change) verdict {
	if slices.ContainsFunc(c.editsOf(change), func(e edit) bool { return c.ships(e.file) }) {
		return held
	}
	return unsure
}

// cannotShow reports whether the drop would look the same with a change that the base lacks.
func (c *dropComparison) cannotShow(change *tracked.Change) bool {
	if change.LandedAt < c.baseAt { // older than the base and no ancestor of it, so imported from elsewhere
		return !slices.ContainsFunc(c.editsOf(change), func(e edit) bool { return c.inDrop[e.file] != noBlob })
	}
	return c.verdictBeforeBase(change) == unsure
}

// exceptions returns the changes after the base that the drop has, and those before it that the drop lacks.
func (c *dropComparison) exceptions(index int, releasedAt int64) map[*tracked.Change]verdict {
	later := c.candidates(func(change *tracked.Change) bool {
		return !c.hadBefore(change) && c.authoredAt(change) <= releasedAt+maxLead
	})
	gained, unreadable := c.gained(later, func(change *tracked.Change) bool { return change.ByHistory.Has(index) })
	verdicts := map[*tracked.Change]verdict{}
	for _, change := range gained {
		verdicts[change] = held
	}
	for _, change := range unreadable {
		if change.LandedAt <= releasedAt {
			verdicts[change] = unsure
		}
	}
	c.findUndone(verdicts)
	return verdicts
}

// findUndone finds the changes before the base that the drop lacks. Of a change that landed long before,
// the drop may only leave out the files, so the verdict on it is no more than unsure.
func (c *dropComparison) findUndone(verdicts map[*tracked.Change]verdict) {
	clear(c.overwritten)
	isRolledBack := map[*tracked.Change]bool{}
	for e, way := range c.exact {
		isRolledBack[e.change] = isRolledBack[e.change] || way == backwards
	}
	earlier := c.candidates(func(change *tracked.Change) bool {
		return (change.LandedAt >= c.baseAt-maxLag || isRolledBack[change]) && c.hadBefore(change)
	})
	for _, change := range slices.Backward(earlier) {
		sum, answer := c.weigh(c.editsOf(change), backwards), absent
		if change.LandedAt < c.baseAt-nearBase {
			sum.gone.con, answer = sum.gone.con+sum.silent, unsure
		}
		if sum.holds() {
			verdicts[change] = answer
			c.explainUndoing(change)
		}
	}
}
