package diff

import "bytes"

// CompareWhole returns the diff that "git cherry-pick" merges with, since whether two edits touch depends on the diff.
// It need not be minimal. Old and New hold every line, and a hunk that could stand in several places, such as one more
// of a repeated line, stands where git puts it.
func CompareWhole(before, after []byte) (Diff, bool) {
	var c Comparer
	d, ok := c.compare(before, after, func(m *matcher) bool { return m.histogram(c.every()) })
	if !ok {
		return d, false
	}
	deleted, added := make([]bool, len(d.Old)), make([]bool, len(d.New))
	for _, h := range d.Hunks {
		fill(deleted[h.OldStart:h.OldEnd])
		fill(added[h.NewStart:h.NewEnd])
	}
	slide(d.Old, deleted, changedGaps(added))
	slide(d.New, added, changedGaps(deleted))

	d.Hunks = nil
	m := matcher{diff: &d}
	for i, j := 0, 0; i <= len(d.Old); i, j = i+1, j+1 {
		i, j = nextKept(deleted, i), nextKept(added, j)
		m.keep(i, j)
	}
	return d, true
}

func fill(changed []bool) {
	for i := range changed {
		changed[i] = true
	}
}

func nextKept(changed []bool, from int) int {
	for from < len(changed) && changed[from] {
		from++
	}
	return from
}

// changedGaps says for each n whether a text has changed lines after exactly n kept ones.
func changedGaps(changed []bool) []bool {
	gaps := []bool{false}
	for _, isChanged := range changed {
		if isChanged {
			gaps[len(gaps)-1] = true
		} else {
			gaps = append(gaps, false)
		}
	}
	return gaps
}

// slide moves each run of changed lines as far down as it goes, unless on the way it faces a change in the other text.
func slide(lines [][]byte, changed, otherGaps []bool) {
	r := run{lines: lines, changed: changed}
	for r.end < len(lines) {
		if !changed[r.end] {
			r.end, r.keptAbove = r.end+1, r.keptAbove+1
			continue
		}
		r.start, r.end = r.end, nextKept(changed, r.end)
		facingEnd := 0
		for size := 0; size != r.end-r.start; { // a run that swallowed a neighbour may move further
			size, facingEnd = r.end-r.start, 0
			for r.canMoveUp() {
				r.moveUp()
			}
			for moved := true; moved; moved = r.moveDown() {
				if otherGaps[r.keptAbove] {
					facingEnd = r.end
				}
			}
		}
		for facingEnd > 0 && r.end > facingEnd {
			r.moveUp()
		}
	}
}

// run is the changed lines from start to end.
type run struct {
	lines      [][]byte
	changed    []bool
	start, end int
	keptAbove  int
}

func (r *run) canMoveUp() bool {
	return r.start > 0 && bytes.Equal(r.lines[r.start-1], r.lines[r.end-1])
}

func (r *run) moveUp() {
	r.start, r.end, r.keptAbove = r.start-1, r.end-1, r.keptAbove-1
	r.changed[r.start], r.changed[r.end] = true, false
	for r.start > 0 && r.changed[r.start-1] {
		r.start--
	}
}

func (r *run) moveDown() bool {
	if r.end == len(r.lines) || !bytes.Equal(r.lines[r.start], r.lines[r.end]) {
		return false
	}
	r.changed[r.start], r.changed[r.end] = false, true
	r.start, r.end, r.keptAbove = r.start+1, nextKept(r.changed, r.end), r.keptAbove+1
	return true
}
