package history

import (
	"slices"
	"sync"
)

// Ancestry says which of some tips have each commit in their history. Unlike the result of Reach, it takes memory
// only for the commits that they reach. Its zero value has none.
type Ancestry struct {
	ids  []ID // rising
	sets []Set
}

// Of returns the indexes of the tips that reach a commit.
func (a Ancestry) Of(id ID) Set {
	if i, found := slices.BinarySearch(a.ids, id); found {
		return a.sets[i]
	}
	return ""
}

// emptySets holds lists with an empty set for each commit.
var emptySets = sync.Pool{New: func() any { return new([]Set) }}

// Ancestry walks from some tips. A tip of 0 is none.
func (h *History) Ancestry(tips []ID) (a Ancestry) {
	borrowed := emptySets.Get().(*[]Set)
	defer emptySets.Put(borrowed)
	if len(*borrowed) < len(h.Nodes) {
		*borrowed = make([]Set, len(h.Nodes))
	}
	sets := *borrowed
	for index, tip := range tips {
		sets[tip] = sets[tip].With(index)
	}
	for id := len(h.Nodes) - 1; id > 0; id-- { // children before their parents
		if sets[id] == "" {
			continue
		}
		for _, parent := range h.Nodes[id].Parents {
			sets[parent] = sets[parent].Union(sets[id])
		}
		a.ids, a.sets, sets[id] = append(a.ids, ID(id)), append(a.sets, sets[id]), ""
	}
	sets[0] = ""
	slices.Reverse(a.ids)
	slices.Reverse(a.sets)
	return a
}
