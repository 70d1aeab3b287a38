package fingerprint

import "slices"

// FromPool reads a diff's marks as format 2 stored them: the places in a shared list of those that it added, then of
// those that it removed, each as their number and the steps between them. It returns nil for anything else.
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
	slices.Sort(marks)
	return marks
}

// swapFirstTwo gives the shortest code to a step of 1, which is by far the most common.
func swapFirstTwo(step int) int {
	if step == 0 || step == 1 {
		return 1 - step
	}
	return step
}

// bitReader reads positive numbers in Elias's gamma code: a zero for each binary digit but one, then the digits.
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
