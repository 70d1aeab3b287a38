package fingerprint

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"

	"rocaudit/ingest/parse/radix"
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
