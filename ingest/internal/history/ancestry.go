package history

import (
	"maps"
	"slices"
)

// Ancestry is Reach for tips that lead to a small part of the history: it costs only what they reach.
// It returns, for each such commit, the indexes of the tips that have it in their history. A tip of 0 is none.
func (h *History) Ancestry(tips []ID) map[ID]Set {
	sets := map[ID]Set{}
	for stack := slices.Clone(tips); len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if _, seen := sets[id]; !seen {
			sets[id] = ""
			stack = append(stack, h.Commits[id].Parents...)
		}
	}
	for index, tip := range tips {
		sets[tip] = sets[tip].Union(SetOf(index))
	}
	delete(sets, 0)
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(sets))) { // children before their parents
		for _, parent := range h.Commits[id].Parents {
			sets[parent] = sets[parent].Union(sets[id])
		}
	}
	return sets
}

// With returns the set with one more member.
func (s Set) With(n int) Set { return s.Union(SetOf(n)) }

// First returns the lowest member, if there is any.
func (s Set) First() (n int, ok bool) {
	for n := range s.All() {
		return n, true
	}
	return 0, false
}

// Last returns the highest member, if there is any.
func (s Set) Last() (n int, ok bool) {
	for member := range s.All() {
		n, ok = member, true
	}
	return n, ok
}
