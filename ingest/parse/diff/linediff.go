// Package diff finds the lines that differ between two texts, in bounded time.
package diff

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// contextLines are kept around the differing stretch, for fingerprints that span a hunk's edge.
	contextLines = 4
	// MaxTangled is the most lines that are compared with no unique line to anchor on. The search is quadratic.
	MaxTangled = 20_000
	// MaxLines is the most lines, of both texts together, between the first difference and the last.
	MaxLines = 1_000_000
)

// Hunk replaces Old[OldStart:OldEnd] with New[NewStart:NewEnd].
type Hunk struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Diff holds the stretch of each text that differs, with a little context, and the hunks within it.
type Diff struct {
	Old, New [][]byte
	Hunks    []Hunk
}

// Count returns how many lines were deleted and added.
func (d Diff) Count() (deleted, added int) {
	for _, h := range d.Hunks {
		deleted, added = deleted+h.OldEnd-h.OldStart, added+h.NewEnd-h.NewStart
	}
	return deleted, added
}

// Changed returns the deleted and the added lines.
func (d Diff) Changed() (deleted, added [][]byte) {
	if len(d.Hunks) == 1 { // as in every new file, whose lines need no copy
		h := d.Hunks[0]
		return slices.Clip(d.Old[h.OldStart:h.OldEnd]), slices.Clip(d.New[h.NewStart:h.NewEnd])
	}
	deletedCount, addedCount := d.Count()
	deleted, added = make([][]byte, 0, deletedCount), make([][]byte, 0, addedCount)
	for _, h := range d.Hunks {
		deleted = append(deleted, d.Old[h.OldStart:h.OldEnd]...)
		added = append(added, d.New[h.NewStart:h.NewEnd]...)
	}
	return deleted, added
}

// Compare returns a minimal diff, or false if the texts are past the limits.
func Compare(before, after []byte) (Diff, bool) { return new(Comparer).Compare(before, after) }

// Comparer compares many texts in the same memory. Its zero value is ready for use.
type Comparer struct {
	lines interner
	a, b  sequence
	used  []bool
	hunks []Hunk
}

// Compare is like the function of that name, but the diff holds only until the next call.
func (c *Comparer) Compare(before, after []byte) (Diff, bool) {
	before, after = trim(before, after)
	return c.compare(before, after, func(m *matcher) bool { return m.match(c.shared()) })
}

func (c *Comparer) compare(before, after []byte, keepEqualLines func(*matcher) bool) (Diff, bool) {
	oldLines, newLines := bytes.Count(before, newline), bytes.Count(after, newline)
	if oldLines+newLines > MaxLines {
		return Diff{}, false
	}
	c.lines.read(before, after, oldLines, newLines)
	d := Diff{Old: c.lines.old, New: c.lines.new, Hunks: c.hunks[:0]}
	m := matcher{diff: &d}
	if !keepEqualLines(&m) {
		return Diff{}, false
	}
	m.keep(len(d.Old), len(d.New))
	c.hunks = d.Hunks
	return d, true
}

var newline = []byte{'\n'}

// trim cuts the whole lines that both texts start and end with. Most diffs touch little of a file.
func trim(a, b []byte) ([]byte, []byte) {
	const block = 256 // bytes compared at once, which is much faster than one by one
	head, most := 0, min(len(a), len(b))
	for head+block <= most && bytes.Equal(a[head:head+block], b[head:head+block]) {
		head += block
	}
	for head < most && a[head] == b[head] {
		head++
	}
	tail := 0
	for head+tail+block <= most && bytes.HasSuffix(a[:len(a)-tail], b[len(b)-tail-block:len(b)-tail]) {
		tail += block
	}
	for head+tail < most && a[len(a)-tail-1] == b[len(b)-tail-1] {
		tail++
	}
	head = bytes.LastIndexByte(a[:head], '\n') + 1
	for range contextLines {
		head = bytes.LastIndexByte(a[:max(head-1, 0)], '\n') + 1
	}
	for range contextLines + 1 {
		_, rest, _ := bytes.Cut(a[len(a)-tail:], newline)
		tail = len(rest)
	}
	return a[head : len(a)-tail], b[head : len(b)-tail]
}

// firstSymbol lies above the surrogates, which the library would not keep apart.
const firstSymbol = 0xE000

// sequence is lines as symbols, with the index of each in its text.
type sequence struct {
	symbols []rune
	indexes []int
}

func (s sequence) slice(from, to int) sequence {
	return sequence{s.symbols[from:to], s.indexes[from:to]}
}

// emptied returns a sequence with room for n symbols, in the same memory if that is enough.
func (s sequence) emptied(n int) sequence {
	return sequence{slices.Grow(s.symbols[:0], n), slices.Grow(s.indexes[:0], n)}
}

// shared drops the lines that only one text has, since they can match nothing.
func (c *Comparer) shared() (a, b sequence) {
	a, b = c.a.emptied(len(c.lines.oldNames)), c.b.emptied(len(c.lines.newNames))
	used := zeroed(c.used, len(c.lines.oldNames))
	for index, name := range c.lines.newNames {
		if name != onlyNew {
			used[name] = true
			b.symbols, b.indexes = append(b.symbols, firstSymbol+name), append(b.indexes, index)
		}
	}
	for index, name := range c.lines.oldNames {
		if used[name] {
			a.symbols, a.indexes = append(a.symbols, firstSymbol+name), append(a.indexes, index)
		}
	}
	c.a, c.b, c.used = a, b, used
	return a, b
}

// matcher turns the pairs of lines that are kept, in order, into the hunks between them.
type matcher struct {
	diff             *Diff
	nextOld, nextNew int
}

func (m *matcher) keep(oldIndex, newIndex int) {
	if oldIndex > m.nextOld || newIndex > m.nextNew {
		m.diff.Hunks = append(m.diff.Hunks, Hunk{m.nextOld, oldIndex, m.nextNew, newIndex})
	}
	m.nextOld, m.nextNew = oldIndex+1, newIndex+1
}

// match searches short texts whole. Long ones are first cut at the lines that each has once, as patience diff does.
func (m *matcher) match(a, b sequence) bool {
	if len(a.symbols)+len(b.symbols) <= MaxTangled {
		m.search(a, b)
		return true
	}
	i, j := 0, 0
	end := anchor{len(a.symbols), len(b.symbols)}
	for _, next := range append(anchors(a.symbols, b.symbols), end) {
		if !m.between(a.slice(i, next.a), b.slice(j, next.b)) {
			return false
		}
		if next != end {
			m.keep(a.indexes[next.a], b.indexes[next.b])
		}
		i, j = next.a+1, next.b+1
	}
	return true
}

func (m *matcher) between(a, b sequence) bool {
	for len(a.symbols) > 0 && len(b.symbols) > 0 && a.symbols[0] == b.symbols[0] {
		m.keep(a.indexes[0], b.indexes[0])
		a, b = a.slice(1, len(a.symbols)), b.slice(1, len(b.symbols))
	}
	if min(len(a.symbols), len(b.symbols)) > 0 && len(a.symbols)+len(b.symbols) > MaxTangled {
		return false
	}
	m.search(a, b)
	return true
}

func (m *matcher) search(a, b sequence) {
	if len(a.symbols) == 0 || len(b.symbols) == 0 {
		return
	}
	if isTangled(a.symbols, b.symbols) {
		m.searchTangle(a, b)
		return
	}
	var library diffmatchpatch.DiffMatchPatch // with no time-out, which would make results vary
	i, j := 0, 0
	for _, run := range library.DiffMainRunes(a.symbols, b.symbols, false) {
		length := utf8.RuneCountInString(run.Text)
		if run.Type == diffmatchpatch.DiffEqual {
			for k := range length {
				m.keep(a.indexes[i+k], b.indexes[j+k])
			}
		}
		if run.Type != diffmatchpatch.DiffInsert {
			i += length
		}
		if run.Type != diffmatchpatch.DiffDelete {
			j += length
		}
	}
}
