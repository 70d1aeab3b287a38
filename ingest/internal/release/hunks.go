package release

import (
	"maps"
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

const (
	// leastAgreement is the share of a change's lines that must be found. A backport is often adapted a little.
	leastAgreement = 0.75
	// fewLines is the number of lines below which their neighbours must agree too.
	fewLines = 3
)

// tally is the evidence that some files hold a change.
type tally struct {
	pro, con         int // lines
	edgePro, edgeCon int // pairs of neighbouring lines
	silent           int // lines that tell nothing either way
	unreadable       bool
}

func (t *tally) add(mark fingerprint.Mark, agrees bool) {
	switch {
	case mark.IsEdge() && agrees:
		t.edgePro++
	case mark.IsEdge():
		t.edgeCon++
	case agrees:
		t.pro++
	default:
		t.con++
	}
}

func (t tally) holds() bool {
	if t.pro+t.con < fewLines {
		return t.con == 0 && t.edgePro > 0 && (t.pro > 0 || t.edgeCon == 0)
	}
	return float64(t.pro) >= leastAgreement*float64(t.pro+t.con)
}

// sides are a file's two contents in a comparison. A zero id is no file.
type sides struct{ before, after history.OID }

type fileMark struct {
	file *file
	mark fingerprint.Mark
}

// comparison explains how some files differ, as the work of mainline changes.
type comparison struct {
	*tracker
	differs map[*file]sides
	visible func(*file) bool     // whether a change to the file would show
	isPast  func(change.ID) bool // whether the before side has it

	exact       map[touch]bool    // on the very way from one content to the other: forwards, or else backwards
	overwritten map[fileMark]bool // put in by one change and taken out by a later one that is held, or the reverse
	explained   map[fileMark]int
}

// start finds the files that went from one of the mainline's contents to another.
func (c *comparison) start() {
	c.exact, c.overwritten, c.explained = map[touch]bool{}, map[fileMark]bool{}, map[fileMark]int{}
	for f, s := range c.differs {
		chain, forwards := f.leadingTo(s.after), true
		if len(chain) == 0 || c.isPast(chain[0].change) {
			chain, forwards = f.leadingTo(s.before), false
			end := slices.IndexFunc(chain, func(t touch) bool { return t.diff.Old == s.after })
			chain = chain[:end+1]
		}
		for _, t := range chain {
			if c.isPast(t.change) != forwards {
				c.exact[t] = forwards
			}
		}
	}
}

// suspects returns the changes that touch a file which differs, earliest first.
func (c *comparison) suspects(fits func(change.ID) bool) []change.ID {
	found := map[change.ID]bool{}
	for f := range c.differs {
		for _, t := range f.touches {
			if !found[t.change] && fits(t.change) {
				found[t.change] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), c.files.compare)
}

// lines reads a content; no file has no lines.
func (t *tracker) lines(blob history.OID) (fingerprint.Marks, bool) {
	if blob == (history.OID{}) {
		return nil, true
	}
	return t.Contents.Lines(blob)
}

// weigh tells whether the difference has a change in it, or going backwards, the undoing of that change.
func (c *comparison) weigh(id change.ID, forwards bool) (sum tally) {
	for _, t := range c.files.touches[id] {
		if !c.visible(t.file) {
			continue
		}
		marks := c.Contents.Marks(t.diff)
		s, differs := c.differs[t.file]
		way, onTheWay := c.exact[t]
		switch {
		case onTheWay && way == forwards, forwards && differs && s.after == t.diff.New && s.before == t.diff.Old:
			sum.pro, sum.edgePro = sum.pro+max(1, len(marks.Lines())), sum.edgePro+1
		case differs:
			c.weighMarks(&sum, t.file, s, marks, forwards)
		default:
			for mark := range marks.Telling() {
				if !c.overwritten[fileMark{t.file, mark}] {
					sum.add(mark, false)
				}
			}
		}
	}
	return sum
}

func (c *comparison) weighMarks(sum *tally, f *file, s sides, marks fingerprint.Marks, forwards bool) {
	before, hasBefore := c.lines(s.before)
	after, hasAfter := c.lines(s.after)
	if !hasBefore || !hasAfter {
		sum.unreadable = true
		return
	}
	for mark := range marks.Telling() {
		if !forwards {
			mark = mark.Inverse()
		}
		has := after.Count(mark)
		gained := has - before.Count(mark)
		if mark.Removed() {
			gained = -gained
		}
		key := fileMark{f, mark}
		switch gained -= c.explained[key] - c.explained[fileMark{f, mark.Inverse()}]; {
		case gained > 0 && (has > 0 || mark.Removed()):
			sum.add(mark, true)
		case c.overwritten[key] || mark.Removed() && has == 0:
			if !mark.IsEdge() {
				sum.silent++
			}
		default:
			sum.add(mark, false)
		}
	}
}

func (c *comparison) eachMark(id change.ID, visit func(fileMark)) {
	for _, t := range c.files.touches[id] {
		for _, mark := range c.Contents.Marks(t.diff) {
			visit(fileMark{t.file, mark})
		}
	}
}

func (c *comparison) explain(id change.ID) { c.eachMark(id, func(m fileMark) { c.explained[m]++ }) }

// gained returns the candidates that the difference holds. Going back in time excuses the lines that a later
// change overwrote. Then each line is granted once only, to the earliest change, so that a re-land does not claim it too.
func (c *comparison) gained(candidates []change.ID, known func(change.ID) bool) (held, unsure []change.ID) {
	var likely []change.ID
	for _, id := range slices.Backward(candidates) {
		if sum := c.weigh(id, true); known(id) || sum.holds() {
			likely = append(likely, id)
			c.eachMark(id, func(m fileMark) { c.overwritten[fileMark{m.file, m.mark.Inverse()}] = true })
		} else if sum.unreadable && sum.con == 0 {
			unsure = append(unsure, id)
		}
	}
	for _, id := range likely {
		if known(id) {
			c.explain(id)
		}
	}
	for _, id := range slices.Backward(likely) {
		if sum := c.weigh(id, true); !known(id) && (sum.pro > sum.con || sum.holds()) {
			held = append(held, id)
			c.explain(id)
		}
	}
	return held, unsure
}
