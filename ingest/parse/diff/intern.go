package diff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

var seed = maphash.MakeSeed()

// onlyNew names each line that the old text lacks.
const onlyNew = -1

// interner splits two texts into lines, and names a line by the index at which the old text first has it. A map would
// copy every line into a key.
//
// Most lines of the new text, and of a generated old one, go on as the old text did after the line before. Such a line
// takes one comparison, and neither a search for its end nor a hash.
type interner struct {
	old, new           [][]byte
	oldNames, newNames []int32
	slots              []int32 // a hash table of the last index + 1 of each line, so that 0 is an empty slot
}

func (t *interner) readOld(text []byte, count int) {
	t.slots = zeroed(t.slots, 2<<bits.Len(uint(count+1)))
	lines, names := slices.Grow(t.old[:0], count+1), slices.Grow(t.oldNames[:0], count+1)
	for guess := 0; len(text) > 0; guess++ {
		var line []byte
		name := int32(len(lines))
		if guess < len(lines) && bytes.HasPrefix(text, lines[guess]) {
			line, name = text[:len(lines[guess])], names[guess]
		} else {
			line = firstLine(text)
			slot := t.slot(lines, line)
			if guess = len(lines); *slot != 0 {
				guess, name = int(*slot-1), names[*slot-1]
			}
			*slot = int32(len(lines)) + 1
		}
		lines, names, text = append(lines, line), append(names, name), text[len(line):]
	}
	t.old, t.oldNames = lines, names
}

func (t *interner) readNew(text []byte, count int) {
	lines, names := slices.Grow(t.new[:0], count+1), slices.Grow(t.newNames[:0], count+1)
	for guess := 0; len(text) > 0; guess++ {
		var line []byte
		name := int32(onlyNew)
		// The old text's last line may have no end, and so be only the start of this one.
		if guess < len(t.old)-1 && bytes.HasPrefix(text, t.old[guess]) {
			line, name = text[:len(t.old[guess])], t.oldNames[guess]
		} else {
			line = firstLine(text)
			if last := *t.slot(t.old, line) - 1; last >= 0 {
				guess, name = int(last), t.oldNames[last]
			}
		}
		lines, names, text = append(lines, line), append(names, name), text[len(line):]
	}
	t.new, t.newNames = lines, names
}

func (t *interner) slot(lines [][]byte, line []byte) *int32 {
	for i := maphash.Bytes(seed, line); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || bytes.Equal(lines[*slot-1], line) {
			return slot
		}
	}
}

// read takes the number of line ends in each text. Where one text is empty, no line needs a name.
func (t *interner) read(before, after []byte, oldCount, newCount int) {
	if len(before) == 0 || len(after) == 0 {
		t.old, t.new = split(t.old, before, oldCount), split(t.new, after, newCount)
		t.oldNames, t.newNames = t.oldNames[:0], t.newNames[:0]
		return
	}
	t.readOld(before, oldCount)
	t.readNew(after, newCount)
}

func split(room [][]byte, text []byte, count int) [][]byte {
	lines := slices.Grow(room[:0], count+1)
	for line := range bytes.Lines(text) {
		lines = append(lines, line)
	}
	return lines
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// zeroed returns n zero values, in the memory of room if that is enough.
func zeroed[T any](room []T, n int) []T {
	room = slices.Grow(room[:0], n)[:n]
	clear(room)
	return room
}
