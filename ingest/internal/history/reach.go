package history

import (
	"iter"
	"math/bits"
)

// Set is a set of small numbers. It is a string so that it is immutable and can key a map; the empty set is "".
type Set string

// SetOf returns the set that holds n alone.
func SetOf(n int) Set {
	set := make([]byte, n/8+1)
	set[n/8] = 1 << (n % 8)
	return Set(set)
}

// Has reports whether n is in the set.
func (s Set) Has(n int) bool { return n/8 < len(s) && s[n/8]&(1<<(n%8)) != 0 }

// Union allocates only where neither set holds the other.
func (s Set) Union(other Set) Set {
	if len(s) < len(other) || len(s) == len(other) && s < other {
		s, other = other, s
	}
	var union []byte
	for i := range len(other) {
		if other[i]&^s[i] != 0 {
			if union == nil {
				union = []byte(s)
			}
			union[i] |= other[i]
		}
	}
	if union == nil {
		return s
	}
	return Set(union)
}

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(s) {
			for rest := s[i]; rest != 0; rest &= rest - 1 {
				if !yield(8*i + bits.TrailingZeros8(rest)) {
					return
				}
			}
		}
	}
}

// Reach returns, for each commit, the places in tips of those that reach it. One pass serves any number of tips.
func (h *History) Reach(tips []ID) []Set {
	sets := make([]Set, len(h.Commits))
	for place, tip := range tips {
		sets[tip] = sets[tip].Union(SetOf(place))
	}
	return h.spread(sets)
}

// MarkReachable sets each commit's Repos and Reachable from the refs.
func (h *History) MarkReachable() {
	sets := make([]Set, len(h.Commits))
	for place, repo := range h.Repos {
		for _, ref := range repo.Refs {
			sets[ref.Commit] = sets[ref.Commit].Union(SetOf(place))
		}
	}
	for id, repos := range h.spread(sets) {
		h.Commits[id].Repos, h.Commits[id].Reachable = repos, repos != ""
	}
}

// spread hands each commit's set down to its ancestors.
func (h *History) spread(sets []Set) []Set {
	for id := len(sets) - 1; id > 0; id-- {
		if sets[id] != "" {
			for _, parent := range h.Commits[id].Parents {
				sets[parent] = sets[parent].Union(sets[id])
			}
		}
	}
	return sets
}

// Tips returns the commits that refs name.
func Tips(refs []Ref) []ID {
	tips := make([]ID, len(refs))
	for i, ref := range refs {
		tips[i] = ref.Commit
	}
	return tips
}
