package scan

import (
	"strconv"
	"testing"
)

func TestAnIndexFindsEachKeyAsItGrows(t *testing.T) {
	keyOf := func(id int32) string { return strconv.Itoa(int(id)) }
	for _, start := range []int{0, 1, 64} {
		x := newIndex(start, keyOf)
		for last := int32(start); last < 200; last++ {
			for id := range last + 1 {
				if got := x.find(keyOf(id)); got != id {
					t.Fatalf("of %d keys, number %d was found as %d", last, id, got)
				}
			}
			if got := x.find(keyOf(last + 1)); got != 0 {
				t.Fatalf("of %d keys, the next was found as %d", last, got)
			}
			x.addNext()
		}
	}
}
