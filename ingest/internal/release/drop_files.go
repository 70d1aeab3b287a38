package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// nearBase is how long before a drop's base a change may have landed and still be left out on little evidence.
const nearBase = 60 * day

// nearlyAll is the share of the files from which a drop is taken to ship the whole tree.
const nearlyAll = 0.9

// dropComparison is a drop against its base.
type dropComparison struct {
	comparison
	inDrop, inBase map[*file]history.OID
	folders        map[string]float64  // by the base's folders: the share of their files that the drop ships
	roots          map[history.ID]bool // of the histories that wrote the files which it ships
	baseAt         int64
}

// compareDrop returns nil where there is nothing to compare.
func (t *tracker) compareDrop(target Target, isPast func(change.ID) bool) *dropComparison {
	if target.Base == 0 {
		return nil
	}
	base := t.snapshot(target.Base, target.baseRepo)
	if base == nil {
		return nil
	}
	drop := t.snapshot(target.Commit, target.Repo).inLayoutOf(base)
	c := &dropComparison{
		comparison: comparison{tracker: t, differs: map[*file]sides{}, isPast: isPast},
		inDrop:     map[*file]history.OID{}, inBase: map[*file]history.OID{},
		folders: shippedShares(drop, base), baseAt: t.History.Commits[target.Base].CommittedAt,
	}
	c.pairFiles(drop, base)
	c.visible, c.roots = c.ships, map[history.ID]bool{}
	for f := range c.inDrop {
		c.roots[t.rootOf(f)] = true
	}
	for f, blob := range c.inBase {
		if c.inDrop[f] != blob && c.ships(f) {
			c.differs[f] = sides{blob, c.inDrop[f]}
		}
	}
	for f, blob := range c.inDrop {
		if c.inBase[f] != blob {
			c.differs[f] = sides{c.inBase[f], blob}
		}
	}
	c.start()
	return c
}

// pairFiles goes by the base's contents where it has the path, since those are the mainline's own.
func (c *dropComparison) pairFiles(drop, base snapshot) {
	c.inBase = c.files.contents(base)
	others := snapshot{}
	for name, blob := range drop {
		if f := c.files.find(name, base[name]); base[name] == (history.OID{}) {
			others[name] = blob
		} else if f != nil && c.inBase[f] == base[name] && (c.inDrop[f] == history.OID{} || isLower(blob, c.inDrop[f])) {
			c.inDrop[f] = blob
		}
	}
	for f, blob := range c.files.contents(others) {
		if c.inDrop[f] == (history.OID{}) {
			c.inDrop[f] = blob
		}
	}
}

func shippedShares(drop, base snapshot) map[string]float64 {
	shipped, all := map[string]float64{}, map[string]float64{}
	for name := range base {
		_, has := drop[name]
		for folder := name; folder != ""; {
			folder = parent(folder)
			if all[folder]++; has {
				shipped[folder]++
			}
		}
	}
	for folder, count := range all {
		all[folder] = shipped[folder] / count
	}
	return all
}

// ships reports whether the drop has a file, or else most of the nearest folder around it.
func (c *dropComparison) ships(f *file) bool {
	if _, has := c.inDrop[f]; has {
		return true
	}
	// The last path of a file that an imported history deleted is no path of this one.
	if f.deleted && c.folders[""] < nearlyAll && !c.roots[c.rootOf(f)] {
		return false
	}
	for folder := f.path; folder != ""; {
		folder = parent(folder)
		if share, exists := c.folders[folder]; exists {
			return share >= 0.5
		}
	}
	return false
}

func (t *tracker) rootOf(f *file) history.ID {
	if len(f.touches) == 0 {
		return 0
	}
	return t.History.Root(t.home(f.touches[0].change).Commit)
}

// verdict is what a drop's files say of a change.
type verdict int

const (
	absent verdict = iota
	held
	unsure
)

// beforeBase is the verdict on a change that the base has, unless it is an exception.
func (c *dropComparison) beforeBase(m dropMember) verdict {
	if slices.ContainsFunc(m.edits, func(edit touch) bool { return c.ships(edit.file) }) {
		return held
	}
	return unsure
}

// cannotShow reports whether the drop would look the same with a change that the base lacks.
func (c *dropComparison) cannotShow(m dropMember) bool {
	if m.landedAt < c.baseAt { // older than the base and not before it, so imported from elsewhere
		return !slices.ContainsFunc(m.edits, func(edit touch) bool { return c.inDrop[edit.file] != history.OID{} })
	}
	return c.beforeBase(m) == unsure
}

// exceptions returns what the files that differ say: of later changes that the drop has, and earlier ones that it lacks.
func (c *dropComparison) exceptions(rank int, releasedAt int64) map[change.ID]verdict {
	verdicts := map[change.ID]verdict{}
	later := c.suspects(func(id change.ID) bool { return !c.isPast(id) && c.authoredAt(id) <= releasedAt+maxLead })
	gained, unreadable := c.gained(later, func(id change.ID) bool { return c.held[id].byHistory.Has(rank) })
	for _, id := range gained {
		verdicts[id] = held
	}
	for _, id := range unreadable {
		if c.home(id).LandedAt <= releasedAt {
			verdicts[id] = unsure
		}
	}
	c.findUndone(verdicts)
	return verdicts
}

// findUndone finds the changes before the base that the drop lacks. Where a long-standing change's
// file is simply not shipped, that says nothing of the change.
func (c *dropComparison) findUndone(verdicts map[change.ID]verdict) {
	clear(c.overwritten)
	restored := map[change.ID]bool{}
	for edit, forwards := range c.exact {
		restored[edit.change] = restored[edit.change] || !forwards
	}
	recent := func(id change.ID) bool { return c.home(id).LandedAt >= c.baseAt-maxLag }
	for _, id := range slices.Backward(c.suspects(func(id change.ID) bool { return (recent(id) || restored[id]) && c.isPast(id) })) {
		sum, v := c.weigh(id, false), absent
		if c.home(id).LandedAt < c.baseAt-nearBase {
			sum.con, v = sum.con+sum.silent, unsure
		}
		if sum.holds() {
			verdicts[id] = v
			c.eachMark(id, func(m fileMark) { c.explained[fileMark{m.file, m.mark.Inverse()}]++ })
		}
	}
}

// isLower settles a tie in a way that does not depend on the order of a map.
func isLower(a, b history.OID) bool { return slices.Compare(a[:], b[:]) < 0 }
