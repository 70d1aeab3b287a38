package fingerprint

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"

	"rocaudit/ingest/internal/linediff"
	"rocaudit/ingest/internal/radix"
)

// A large diff keeps only a sample, which bounds the size of the database. It keeps the marks with the lowest
// hashes, so similar diffs keep similar samples.
const (
	maxLineMarks = 192
	maxEdgeMarks = 48
)

// Mark is the fingerprint of something that a hunk put into a file or took out of it: a line, or
// two neighbouring lines at the hunk's edge. Edges tell apart equal lines in different places.
type Mark uint32

const (
	removedBit Mark = 1 << iota
	weakBit
	edgeBit
	flagBits = removedBit | weakBit | edgeBit
)

// Removed reports whether the hunk took it out.
func (m Mark) Removed() bool { return m&removedBit != 0 }

// IsEdge reports whether it stands for two neighbouring lines.
func (m Mark) IsEdge() bool { return m&edgeBit != 0 }

// IsWeak reports whether it is too common to be evidence alone.
func (m Mark) IsWeak() bool { return m&weakBit != 0 }

// Inverse is the mark of a hunk that undoes this one.
func (m Mark) Inverse() Mark { return m ^ removedBit }

func (l line) mark() Mark {
	if l.weak {
		return Mark(l.hash)&^flagBits | weakBit
	}
	return Mark(l.hash) &^ flagBits
}

func edge(first, second line) Mark {
	return line{mix(first.hash*3 + second.hash), first.weak && second.weak}.mark() | edgeBit
}

// Marks is a sorted list of marks, in which a mark can repeat.
type Marks []Mark

// OfDiff returns the patch and the marks of a file's diff.
func OfDiff(d linediff.Diff) (Patch, Marks) {
	deletedCount, addedCount := d.Count()
	deleted, added := make([]line, 0, deletedCount), make([]line, 0, addedCount)
	var edges Marks
	for _, h := range d.Hunks {
		deleted = appendHashes(deleted, d.Old[h.OldStart:h.OldEnd])
		added = appendHashes(added, d.New[h.NewStart:h.NewEnd])
		was, is := deleted[len(deleted)-(h.OldEnd-h.OldStart):], added[len(added)-(h.NewEnd-h.NewStart):]
		edges = appendEdges(edges, d.Old[:h.OldStart], was, d.Old[h.OldEnd:], removedBit)
		edges = appendEdges(edges, d.New[:h.NewStart], is, d.New[h.NewEnd:], 0)
	}
	// A copy, since the few marks that are kept would hold on to the memory of all.
	marks := slices.Concat(lineMarks(deleted, added), net(edges, maxEdgeMarks))
	slices.Sort(marks)
	return patchOf(deleted, added), marks
}

func lineMarks(deleted, added []line) Marks {
	marks := make(Marks, 0, len(deleted)+len(added))
	for _, l := range added {
		if l.hash != 0 {
			marks = append(marks, l.mark())
		}
	}
	for _, l := range deleted {
		if l.hash != 0 {
			marks = append(marks, l.mark()|removedBit)
		}
	}
	return net(marks, maxLineMarks)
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

// Lines returns the marks that are not edges.
func (ms Marks) Lines() Marks {
	return slices.DeleteFunc(slices.Clone(ms), Mark.IsEdge)
}

// Significant yields the marks that are evidence: all but the weak ones, unless there are no others.
func (ms Marks) Significant() iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		hasStrong := slices.ContainsFunc(ms, func(m Mark) bool { return !m.IsWeak() })
		for _, m := range ms {
			if (!hasStrong || !m.IsWeak()) && !yield(m) {
				return
			}
		}
	}
}

// Common counts the marks that both lists have.
func (ms Marks) Common(other Marks) int {
	count := 0
	for len(ms) > 0 && len(other) > 0 {
		switch {
		case ms[0] < other[0]:
			ms = ms[1:]
		case ms[0] > other[0]:
			other = other[1:]
		default:
			count, ms, other = count+1, ms[1:], other[1:]
		}
	}
	return count
}

// Count returns how often a file has what a mark stands for. The receiver comes from OfFile.
func (ms Marks) Count(m Mark) int {
	m &^= removedBit
	first, _ := slices.BinarySearch(ms, m)
	end, _ := slices.BinarySearch(ms, m+1)
	return end - first
}

// OfFile returns the marks of every line of a file and of every pair of neighbours.
func OfFile(content []byte) Marks {
	marks := make(Marks, 0, 2*bytes.Count(content, []byte("\n"))+1)
	var previous line
	for text := range bytes.Lines(content) {
		l := hashLine(text)
		if l.hash == 0 {
			continue
		}
		if marks = append(marks, l.mark()); previous.hash != 0 {
			marks = append(marks, edge(previous, l))
		}
		previous = l
	}
	radix.Sort(marks)
	return marks
}

// Encode returns the stored form: four bytes a mark, low byte first.
func (ms Marks) Encode() []byte {
	data := make([]byte, 0, 4*len(ms))
	for _, m := range ms {
		data = binary.LittleEndian.AppendUint32(data, uint32(m))
	}
	return data
}

// DecodeMarks is the inverse of Encode.
func DecodeMarks(data []byte) Marks {
	marks := make(Marks, len(data)/4)
	for i := range marks {
		marks[i] = Mark(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return marks
}

// IsSample reports whether a diff had too many marks to keep them all.
func (ms Marks) IsSample() bool {
	lines := len(ms.Lines())
	return lines == maxLineMarks || len(ms)-lines == maxEdgeMarks
}

// Within drops the marks that another diff would not have kept, if it had too many to keep them all.
func (ms Marks) Within(other Marks) Marks {
	if lines := other.Lines(); len(lines) == maxLineMarks {
		end, _ := slices.BinarySearch(ms, lines[len(lines)-1]+1)
		return ms[:end]
	}
	return ms
}
