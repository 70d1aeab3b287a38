package fingerprint

import (
	"math/bits"
	"slices"

	"rocaudit/ingest/parse/radix"
)

// Pool lists the marks of some diffs once each, so that a diff can be stored as places in that list. Most lines are
// added by one diff of a file, deleted by another, and added again on other branches. The zero value is empty.
type Pool struct {
	Marks  Marks // in the order of their first use, and all as if added
	places map[Mark]int
}

// Fits reports whether the pool would hold no more than some number of marks once it had these too.
func (p *Pool) Fits(marks Marks, most int) bool {
	size := len(p.Marks)
	if size+len(marks) <= most {
		return true
	}
	for _, mark := range marks {
		if _, has := p.places[mark&^removedBit]; !has {
			size++
		}
	}
	return size <= most
}

// Add returns the stored form of a diff's marks: the places of those that it added, then of those that it removed.
func (p *Pool) Add(marks Marks) []byte {
	var w bitWriter
	places := make([]int, 0, len(marks))
	for _, removed := range []bool{false, true} {
		places = places[:0]
		for _, mark := range marks {
			if mark.Removed() == removed {
				places = append(places, p.place(mark&^removedBit))
			}
		}
		slices.Sort(places)
		w.writePlaces(places)
	}
	return w.data
}

func (p *Pool) place(mark Mark) int {
	place, has := p.places[mark]
	if !has {
		if p.places == nil {
			p.places = map[Mark]int{}
		}
		place = len(p.Marks)
		p.places[mark], p.Marks = place, append(p.Marks, mark)
	}
	return place
}

// FromPool is the inverse of Add, given the pool's marks. It returns nil for what Add cannot have written.
func FromPool(pool Marks, data []byte) (marks Marks) {
	r := bitReader{data: data}
	for _, side := range []Mark{0, removedBit} {
		count, place := r.read()-1, -1
		if count < 0 || count > 8*len(data) {
			return nil
		}
		marks = slices.Grow(marks, count)
		for range count {
			code := r.read()
			if place += swapFirstTwo(code - 1); code == 0 || place < 0 || place >= len(pool) {
				return nil
			}
			marks = append(marks, pool[place]|side)
		}
	}
	radix.Sort(marks)
	return marks
}

// writePlaces writes their number, then the step to each from the one before.
func (w *bitWriter) writePlaces(places []int) {
	w.write(len(places) + 1)
	previous := -1
	for _, place := range places {
		w.write(swapFirstTwo(place-previous) + 1)
		previous = place
	}
}

// swapFirstTwo gives the shortest code to a step of 1, which is by far the most common.
func swapFirstTwo(step int) int {
	if step == 0 || step == 1 {
		return 1 - step
	}
	return step
}

// bitWriter writes positive numbers in Elias's gamma code: a zero for each binary digit but one, then the digits.
type bitWriter struct {
	data []byte
	bits int
}

func (w *bitWriter) write(n int) {
	digits := bits.Len(uint(n))
	w.bits += digits - 1
	for len(w.data)*8 < w.bits+digits {
		w.data = append(w.data, 0)
	}
	for digit := digits - 1; digit >= 0; digit-- {
		w.data[w.bits/8] |= byte(n>>digit&1) << (w.bits % 8)
		w.bits++
	}
}

type bitReader struct {
	data []byte
	bits int
}

// read returns 0 where there is no number.
func (r *bitReader) read() int {
	const mostDigits = 30 // which an int holds on any machine
	digits := 1
	for ; r.bits < 8*len(r.data) && r.peek() == 0; r.bits++ {
		digits++
	}
	if digits > mostDigits || r.bits+digits > 8*len(r.data) {
		return 0
	}
	n := 0
	for range digits {
		n = n<<1 | r.peek()
		r.bits++
	}
	return n
}

func (r *bitReader) peek() int { return int(r.data[r.bits/8] >> (r.bits % 8) & 1) }
