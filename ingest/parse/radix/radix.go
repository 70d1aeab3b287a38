// Package radix sorts hashes, of which a generated file has 100,000 and more. On those it takes a sixth of the
// time of slices.Sort, which would make a first sync 6% slower.
package radix

import "slices"

// many is the length from which a radix sort beats the library's.
const many = 128

// Sort sorts in ascending order.
func Sort[Hash ~uint32](hashes []Hash) {
	if len(hashes) < many {
		slices.Sort(hashes)
		return
	}
	from, to := hashes, make([]Hash, len(hashes))
	for shift := 0; shift < 32; shift += 8 { // an even number of passes, so the last one ends in hashes
		var next [256]int // by the value of the byte: where the next hash goes
		for _, h := range from {
			next[byte(h>>shift)]++
		}
		start := 0
		for value, count := range next {
			next[value], start = start, start+count
		}
		for _, h := range from {
			to[next[byte(h>>shift)]] = h
			next[byte(h>>shift)]++
		}
		from, to = to, from
	}
}
