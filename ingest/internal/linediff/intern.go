package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
)

var seed = maphash.MakeSeed()

// interner names a line by the index at which a text first has it. A map would copy every line into a key.
type interner struct {
	lines  [][]byte
	slots  []int32 // a hash table of index + 1, so that 0 is an empty slot
	firsts []int32 // for each line, the index of the first that equals it
}

func newInterner(lines [][]byte) interner {
	t := interner{lines, make([]int32, 2<<bits.Len(uint(len(lines)))), make([]int32, len(lines))}
	for index, line := range lines {
		slot := t.slot(line)
		if *slot == 0 {
			*slot = int32(index) + 1
		}
		t.firsts[index] = *slot - 1
	}
	return t
}

// find returns -1 for a line that the text lacks.
func (t interner) find(line []byte) int32 { return *t.slot(line) - 1 }

func (t interner) slot(line []byte) *int32 {
	for i := maphash.Bytes(seed, line); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || bytes.Equal(t.lines[*slot-1], line) {
			return slot
		}
	}
}
