package content

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

const (
	// nearBase is how long before a drop's base a change may have landed and still be left out on little evidence.
	// The base is an estimate, and branches are cut about that long before they ship.
	nearBase = 60 * day
	// wholeTreeShare is the share of the base's files from which a drop is taken to ship the whole tree.
	wholeTreeShare = 0.9
	// wholeFolderShare is the same for one folder. A file that is missing from such a folder was left out on purpose.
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
	shippedShare   map[string]float64  // by the base's folders: the share of their files that the drop has
	shippedRoots   map[history.ID]bool // the root commits of the histories that wrote the drop's files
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
		shippedRoots: map[history.ID]bool{},
		baseAt:       f.History.Nodes[ref.Base].CommittedAt,
	}
	c.isVisible, c.hadBefore = c.ships, isBeforeBase
	c.pairFiles(drop, base)
	for each := range c.inDrop {
		c.shippedRoots[c.rootOf(each)] = true
	}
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

// pairFiles finds the mainline's file for each of a drop's. It looks up the blob that the base has at that path,
// since the drop's own blob may never have been on the mainline.
func (c *dropComparison) pairFiles(drop, base snapshot) {
	files := c.log()
	c.inBase, c.inDrop = files.blobsIn(base), map[*file]model.OID{}
	onlyInDrop := snapshot{}
	for name, blob := range drop {
		if base[name] == noBlob {
			onlyInDrop[name] = blob
			continue
		}
		f := files.of[files.Find(name, base[name])]
		if f == nil || c.inBase[f] != base[name] {
			continue
		}
		// Of two paths to one file the lower blob wins, so that nothing depends on the order of a map.
		if other := c.inDrop[f]; other == noBlob || slices.Compare(blob[:], other[:]) < 0 {
			c.inDrop[f] = blob
		}
	}
	for f, blob := range files.blobsIn(onlyInDrop) {
		if c.inDrop[f] == noBlob {
			c.inDrop[f] = blob
		}
	}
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
	// A file that was deleted before its history was imported has a path of that other layout.
	if f.Deleted && c.shippedShare[""] < wholeTreeShare && !c.shippedRoots[c.rootOf(f)] {
		return false
	}
	for folder := f.Path; folder != ""; {
		folder = parent(folder)
		if share, exists := c.shippedShare[folder]; exists {
			return share >= wholeFolderShare
		}
	}
	return false
}

func (c *dropComparison) rootOf(f *file) history.ID {
	if len(f.edits) == 0 {
		return 0
	}
	return c.History.Root(f.edits[0].change.Commit)
}

// verdictBeforeBase is the verdict on a change that the base has, unless it is an exception.
func (c *dropComparison) verdictBeforeBase(change landedChange) verdict {
	if slices.ContainsFunc(change.edits, func(e edit) bool { return c.ships(e.file) }) {
		return held
	}
	return unsure
}

// cannotShow reports whether the drop would look the same with a change that the base lacks.
func (c *dropComparison) cannotShow(change landedChange) bool {
	if change.LandedAt < c.baseAt { // older than the base and no ancestor of it, so imported from elsewhere
		return !slices.ContainsFunc(change.edits, func(e edit) bool { return c.inDrop[e.file] != noBlob })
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
