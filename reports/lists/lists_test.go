package lists

import (
	"reflect"
	"testing"
)

func isEven(n int) bool { return n%2 == 0 }

func TestLists(t *testing.T) {
	numbers := []int{1, 2, 3, 4}
	for _, c := range []struct {
		story     string
		got, want any
	}{
		{"where", Where(numbers, isEven), []int{2, 4}},
		{"a list of which nothing passes is empty, not nil", Where([]int{1}, isEven), []int{}},
		{"nil stays nil", Where(nil, isEven), []int(nil)},
		{"without", Without(numbers, isEven), []int{1, 3}},
		{"one odd number", All(numbers, isEven), false},
		{"no number", All(nil, isEven), true},
		{"more than there are", First(numbers, 9), []int{1, 2, 3, 4}},
		{"the first few, and one more", append(First(numbers, 2), 9), []int{1, 2, 9}},
		{"map", Map(numbers, isEven), []bool{false, true, false, true}},
		{"groups come as their first items do", GroupBy(numbers, isEven), [][]int{{1, 3}, {2, 4}}},
		{"none of these changed the list", numbers, []int{1, 2, 3, 4}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", c.story, c.got, c.want)
		}
	}
}
