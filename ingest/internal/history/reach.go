package history

import (
	"bytes"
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

// Without returns the members that other lacks.
func (s Set) Without(other Set) Set {
	rest := []byte(s)
	for i := range min(len(s), len(other)) {
		rest[i] &^= other[i]
	}
	return Set(bytes.TrimRight(rest, "\x00"))
}

// Intersect returns the members that other has too.
func (s Set) Intersect(other Set) Set { return s.Without(s.Without(other)) }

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

// Reach returns, for each commit, the indexes of the groups of tips that reach it. One pass serves all groups.
func (h *History) Reach(groups [][]ID) []Set {
	sets := make([]Set, len(h.Commits))
	for index, tips := range groups {
		for _, tip := range tips {
			sets[tip] = sets[tip].Union(SetOf(index))
		}
	}
	for id := len(sets) - 1; id > 0; id-- {
		if sets[id] != "" {
			for _, parent := range h.Commits[id].Parents {
				sets[parent] = sets[parent].Union(sets[id])
			}
		}
	}
	return sets
}

// MarkReachable sets each commit's Repos and Reachable from the refs.
func (h *History) MarkReachable() {
	tips := make([][]ID, len(h.Repos))
	for index, repo := range h.Repos {
		for _, ref := range repo.Refs {
			tips[index] = append(tips[index], ref.Commit)
		}
	}
	for id, repos := range h.Reach(tips) {
		h.Commits[id].Repos, h.Commits[id].Reachable = repos, repos != ""
	}
}

// CommitsByRepo returns, by repository, the commits that its refs reach, parents first.
func (h *History) CommitsByRepo() [][]ID {
	commits := make([][]ID, len(h.Repos))
	for id := range h.Commits {
		for repo := range h.Commits[id].Repos.All() {
			commits[repo] = append(commits[repo], ID(id))
		}
	}
	return commits
}
