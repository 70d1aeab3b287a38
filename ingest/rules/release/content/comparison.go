package content

import (
	"maps"
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// sides are a file's two blobs in a comparison.
type sides struct{ before, after model.OID }

// fileMark is a line that was put into a file or taken out of it.
type fileMark struct {
	file *file
	mark fingerprint.Mark
}

func (m fileMark) inverse() fileMark { return fileMark{m.file, m.mark.Inverse()} }

// comparison explains the difference between two states of the files as the work of the mainline's changes.
type comparison struct {
	*Files
	differs   map[*file]sides
	isVisible func(*file) bool           // whether an edit to the file would show in the difference
	hadBefore func(*tracked.Change) bool // whether the first state has the change

	exact       map[edit]direction // the edits that lead, blob by blob, from one side of a file to the other
	overwritten map[fileMark]bool  // undone again by a later change that the difference holds
	explained   map[fileMark]int   // how often a line has been put down to a change
}

func (f *Files) newComparison() *comparison {
	return &comparison{
		Files: f, differs: map[*file]sides{}, isVisible: isEvidence,
		exact: map[edit]direction{}, overwritten: map[fileMark]bool{}, explained: map[fileMark]int{},
	}
}

// compareAround compares the files before a change with those after it.
func (f *Files) compareAround(change *tracked.Change) *comparison {
	c := f.newComparison()
	for _, e := range f.editsOf(change) {
		if isEvidence(e.file) {
			c.differs[e.file] = sides{e.diff.Old, e.diff.New}
		}
	}
	return c
}

// start finds the files that went from one of the mainline's blobs to another.
func (c *comparison) start() {
	for f, blobs := range c.differs {
		chain, way := f.editsLeadingTo(blobs.after), forwards
		if len(chain) == 0 || c.hadBefore(chain[0].change) {
			chain, way = f.editsLeadingTo(blobs.before), backwards
			end := slices.IndexFunc(chain, func(e edit) bool { return e.diff.Old == blobs.after })
			chain = chain[:end+1]
		}
		for _, e := range chain {
			if c.hadBefore(e.change) == (way == backwards) {
				c.exact[e] = way
			}
		}
	}
}

// candidates returns the changes that fit and that edit a file which differs, earliest first.
func (c *comparison) candidates(fits func(*tracked.Change) bool) []*tracked.Change {
	found := map[*tracked.Change]bool{}
	for f := range c.differs {
		for _, e := range f.edits {
			if !found[e.change] && fits(e.change) {
				found[e.change] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), c.log().compare)
}

// weigh gathers the evidence that the difference has some edits in it, or their undoing.
func (c *comparison) weigh(edits []edit, way direction) (sum tally) {
	for _, e := range edits {
		if !c.isVisible(e.file) {
			continue
		}
		marks := c.Contents.Marks(e.diff)
		blobs, differs := c.differs[e.file]
		exactWay, isExact := c.exact[e]
		switch {
		case isExact && exactWay == way, way == forwards && differs && blobs == sides{e.diff.Old, e.diff.New}:
			sum.addWhole(marks, way)
		case differs:
			c.weighLines(&sum, e.file, marks, way)
		default: // the file is the same on both sides
			for mark := range marks.Significant() {
				if !c.overwritten[fileMark{e.file, mark}] {
					sum.add(way.of(mark), false)
				}
			}
		}
	}
	return sum
}

// weighLines counts a line for a change if the file gained or lost it more often than other changes explain.
func (c *comparison) weighLines(sum *tally, f *file, marks fingerprint.Marks, way direction) {
	before, isBeforeReadable := c.lines(c.differs[f].before)
	after, isAfterReadable := c.lines(c.differs[f].after)
	if !isBeforeReadable || !isAfterReadable {
		sum.unreadable = true
		return
	}
	for mark := range marks.Significant() {
		mark = way.of(mark)
		line, countAfter := fileMark{f, mark}, after.Count(mark)
		happened := countAfter - before.Count(mark)
		if mark.Removed() {
			happened = -happened
		}
		unexplained := happened - c.explained[line] + c.explained[line.inverse()]
		switch {
		case unexplained > 0 && (countAfter > 0 || mark.Removed()):
			sum.add(mark, true)
		case c.overwritten[line] || mark.Removed() && countAfter == 0:
			if !mark.IsEdge() {
				sum.silent++
			}
		default:
			sum.add(mark, false)
		}
	}
}

func (c *comparison) eachMark(change *tracked.Change, visit func(fileMark)) {
	for _, e := range c.editsOf(change) {
		for _, mark := range c.Contents.Marks(e.diff) {
			visit(fileMark{e.file, mark})
		}
	}
}

func (c *comparison) explain(change *tracked.Change) {
	c.eachMark(change, func(line fileMark) { c.explained[line]++ })
}

func (c *comparison) explainUndoing(change *tracked.Change) {
	c.eachMark(change, func(line fileMark) { c.explained[line.inverse()]++ })
}

// gained returns the candidates that the difference holds, besides those that are known to be in it.
//
// The first pass goes from the latest change back, so that it can excuse the lines that a later change overwrote.
// The second puts each line down to the earliest change only, so that a re-land does not claim it too.
func (c *comparison) gained(
	candidates []*tracked.Change, isKnown func(*tracked.Change) bool,
) (held, unsure []*tracked.Change) {
	var likely []*tracked.Change // latest first
	for _, change := range slices.Backward(candidates) {
		if sum := c.weigh(c.editsOf(change), forwards); isKnown(change) || sum.holds() {
			likely = append(likely, change)
			c.eachMark(change, func(line fileMark) { c.overwritten[line.inverse()] = true })
		} else if sum.unreadable && sum.lines().con == 0 {
			unsure = append(unsure, change)
		}
	}
	for _, change := range likely {
		if isKnown(change) {
			c.explain(change)
		}
	}
	for _, change := range slices.Backward(likely) {
		if sum := c.weigh(c.editsOf(change), forwards); !isKnown(change) && sum.leansTo() {
			held = append(held, change)
			c.explain(change)
		}
	}
	return held, unsure
}
