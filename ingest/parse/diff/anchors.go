package diff

import (
	"slices"
	"sort"
)

// anchor is a symbol's index in each of two sequences.
type anchor struct{ a, b int }

type symbolCount struct{ inA, inB, indexInB int32 }

// link is a candidate, and the one before it in the longest run that ends with it.
type link struct {
	anchor
	previous int
}

// anchors returns the longest run, in order on both sides, of symbols that each side has once.
func anchors(a, b []rune) []anchor {
	if len(a) == 0 {
		return nil
	}
	counts := make([]symbolCount, slices.Max(a)-firstSymbol+1) // every symbol of b is one of a
	for _, symbol := range a {
		counts[symbol-firstSymbol].inA++
	}
	for index, symbol := range b {
		counts[symbol-firstSymbol].inB++
		counts[symbol-firstSymbol].indexInB = int32(index)
	}
	var links []link
	var piles []int // the link on top of each
	for index, symbol := range a {
		if c := counts[symbol-firstSymbol]; c.inA == 1 && c.inB == 1 {
			next := link{anchor: anchor{index, int(c.indexInB)}}
			pile := sort.Search(len(piles), func(i int) bool { return links[piles[i]].b > next.b })
			if pile == len(piles) {
				piles = append(piles, 0)
			}
			if pile > 0 {
				next.previous = piles[pile-1]
			}
			piles[pile], links = len(links), append(links, next)
		}
	}
	run := make([]anchor, len(piles), len(piles)+1) // with room for the caller's last
	if len(piles) > 0 {
		for i, l := len(piles)-1, piles[len(piles)-1]; i >= 0; i, l = i-1, links[l].previous {
			run[i] = links[l].anchor
		}
	}
	return run
}
