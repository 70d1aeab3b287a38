package disjoint

import (
	"slices"
	"testing"
)

func TestJoinsInAnyOrderGiveTheSameSets(t *testing.T) {
	for _, joins := range [][][2]int{{{5, 7}, {3, 9}, {7, 9}}, {{9, 7}, {7, 5}, {9, 3}}} {
		var sets Sets[int]
		for _, join := range joins {
			if !sets.Join(join[0], join[1]) {
				t.Errorf("%v: %v were together already", joins, join)
			}
		}
		if sets.Join(3, 5) || sets.Lowest(7) != 3 {
			t.Errorf("%v: 7 is with %d, want it and 5 with 3", joins, sets.Lowest(7))
		}
		if got := slices.Sorted(slices.Values(sets.Members(9))); !slices.Equal(got, []int{3, 5, 7, 9}) {
			t.Errorf("%v: the members are %v", joins, got)
		}
		if sets.Together(4, 3) || !slices.Equal(sets.Members(4), []int{4}) {
			t.Errorf("%v: 4 was never joined, and is with %v", joins, sets.Members(4))
		}
	}
}
