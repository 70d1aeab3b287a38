package scan

import (
	"hash/maphash"
	"math/bits"
)

// index finds the id of a commit, a path or a diff of the history by its key. Unlike a map it holds no keys, and so
// takes a tenth of the time and memory to build, which every sync with news has to.
type index[Key comparable] struct {
	keyOf func(id int32) Key
	last  int32   // the ids count up from 1
	slots []int32 // an id stands in the first free slot from where its key's hash points
}

var seed = maphash.MakeSeed()

func newIndex[Key comparable](count int, keyOf func(id int32) Key) *index[Key] {
	x := &index[Key]{keyOf: keyOf, last: int32(count)}
	x.rebuild()
	return x
}

// rebuild leaves at least half of the slots free, which keeps searches short.
func (x *index[Key]) rebuild() {
	x.slots = make([]int32, 2<<bits.Len32(uint32(x.last)))
	for id := range x.last {
		x.insert(id + 1)
	}
}

func (x *index[Key]) insert(id int32) {
	slot := x.first(x.keyOf(id))
	for x.slots[slot] != 0 {
		slot = x.after(slot)
	}
	x.slots[slot] = id
}

// addNext takes in what was just appended to the history.
func (x *index[Key]) addNext() {
	if x.last++; 2*int(x.last) >= len(x.slots) {
		x.rebuild()
	} else {
		x.insert(x.last)
	}
}

// find returns 0 for a key that no id has.
func (x *index[Key]) find(key Key) int32 {
	slot := x.first(key)
	for x.slots[slot] != 0 && x.keyOf(x.slots[slot]) != key {
		slot = x.after(slot)
	}
	return x.slots[slot]
}

func (x *index[Key]) first(key Key) int {
	return int(maphash.Comparable(seed, key) & uint64(len(x.slots)-1))
}

func (x *index[Key]) after(slot int) int { return (slot + 1) & (len(x.slots) - 1) }
