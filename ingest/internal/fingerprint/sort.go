package fingerprint

import "slices"

// manyMarks is the length from which a radix sort beats the library's. A generated file has 100,000 marks and more.
const manyMarks = 128

func (ms Marks) sort() {
	if len(ms) < manyMarks {
		slices.Sort(ms)
		return
	}
	from, to := ms, make(Marks, len(ms))
	for shift := 0; shift < 32; shift += 8 { // an even number of passes, so the last one ends in ms
		var next [256]int // by the value of the byte: where the next mark goes
		for _, m := range from {
			next[byte(m>>shift)]++
		}
		start := 0
		for value, count := range next {
			next[value], start = start, start+count
		}
		for _, m := range from {
			to[next[byte(m>>shift)]] = m
			next[byte(m>>shift)]++
		}
		from, to = to, from
	}
}
