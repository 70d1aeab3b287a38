package fingerprint

import (
	"math"
	"slices"

	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/parse/radix"
)

// OfDiff returns the patch and the marks of a file's diff.
func OfDiff(d diff.Diff) (Patch, Marks) { return new(Taker).OfDiff(d) }

// Taker takes the fingerprints of many diffs in the same memory. Its zero value is ready for use.
type Taker struct {
	deleted, added []line
	edges          Marks
}

// OfDiff is like the function of that name.
func (t *Taker) OfDiff(d diff.Diff) (Patch, Marks) {
	deletedCount, addedCount := d.Count()
	deleted, added, edges := slices.Grow(t.deleted[:0], deletedCount), slices.Grow(t.added[:0], addedCount), t.edges[:0]
	for _, h := range d.Hunks {
		deleted = appendHashes(deleted, d.Old[h.OldStart:h.OldEnd])
		added = appendHashes(added, d.New[h.NewStart:h.NewEnd])
		was, is := deleted[len(deleted)-(h.OldEnd-h.OldStart):], added[len(added)-(h.NewEnd-h.NewStart):]
		edges = appendEdges(edges, d.Old[:h.OldStart], was, d.Old[h.OldEnd:], removedBit)
		edges = appendEdges(edges, d.New[:h.NewStart], is, d.New[h.NewEnd:], 0)
	}
	t.deleted, t.added, t.edges = deleted, added, edges
	// A copy, since the few marks that are kept would hold on to the memory of all.
	marks := slices.Concat(lineMarks(deleted, added), net(edges, maxEdgeMarks))
	slices.Sort(marks)
	return patchOf(deleted, added), marks
}

func appendHashes(lines []line, texts [][]byte) []line {
	for _, text := range texts {
		lines = append(lines, hashLine(text))
	}
	return lines
}

// lineMarks sorts only the lowest marks of a large diff, and takes in more until enough of them are left.
func lineMarks(deleted, added []line) (marks Marks) {
	const step = 8 // how many times as many are taken in
	share := min(1, step*maxLineMarks/float64(len(deleted)+len(added)+1))
	for ; ; share = min(1, step*share) {
		highest := Mark(share*math.MaxUint32) | flagBits // a mark and its inverse stay together
		marks = appendMarks(appendMarks(marks[:0], added, highest, 0), deleted, highest, removedBit)
		if marks = net(marks, maxLineMarks); len(marks) == maxLineMarks || share == 1 {
			return marks
		}
	}
}

func appendMarks(marks Marks, lines []line, highest, side Mark) Marks {
	for _, l := range lines {
		if Mark(l.hash) <= highest && l.hash != 0 {
			marks = append(marks, l.mark()|side)
		}
	}
	return marks
}

// appendEdges adds the pairs of lines where one side of a hunk meets its context, blank lines aside.
func appendEdges(edges Marks, above [][]byte, inside []line, below [][]byte, side Mark) Marks {
	var before, after, first, last line
	for i := len(above) - 1; i >= 0 && before.hash == 0; i-- {
		before = hashLine(above[i])
	}
	for i := 0; i < len(below) && after.hash == 0; i++ {
		after = hashLine(below[i])
	}
	for _, l := range inside {
		if l.hash != 0 {
			if last = l; first.hash == 0 {
				first = l
			}
		}
	}
	pairs := [][2]line{{before, first}, {last, after}}
	if first.hash == 0 {
		pairs = [][2]line{{before, after}}
	}
	for _, pair := range pairs {
		if pair[0].hash != 0 && pair[1].hash != 0 {
			edges = append(edges, edge(pair[0], pair[1])|side)
		}
	}
	return edges
}

// net sorts marks, cancels each against its inverse, and keeps the lowest.
func net(marks Marks, most int) Marks {
	radix.Sort(marks)
	kept := marks[:0]
	for _, m := range marks {
		if last := len(kept) - 1; last >= 0 && kept[last] == m.Inverse() {
			kept = kept[:last]
		} else {
			kept = append(kept, m)
		}
	}
	return kept[:min(len(kept), most)]
}
