package history

import (
	"slices"
	"sync"
)

// walker keeps what successive walks share. They take turns.
type walker struct {
	sync.Mutex
	depth []int32 // longest way down to a root
	root  []ID    // where first parents lead
	seen  []int32 // the number of the last walk that got here
	walks int32
}

// startWalk returns the walker locked.
func (h *History) startWalk() *walker {
	w := &h.walk
	w.Lock()
	for id := len(w.depth); id < len(h.Commits); id++ {
		depth, root := int32(0), ID(id)
		if parents := h.Commits[id].Parents; len(parents) > 0 {
			root = w.root[parents[0]]
		}
		for _, parent := range h.Commits[id].Parents {
			depth = max(depth, w.depth[parent]+1)
		}
		w.depth, w.root, w.seen = append(w.depth, depth), append(w.root, root), append(w.seen, 0)
	}
	w.walks++
	return w
}

// Depth returns the length of the longest way from a commit down to a root. An ancestor's is always less.
func (h *History) Depth(id ID) int32 {
	w := h.startWalk()
	defer w.Unlock()
	return w.depth[id]
}

// Root returns the first commit of a commit's own line of history.
func (h *History) Root(id ID) ID {
	w := h.startWalk()
	defer w.Unlock()
	return w.root[id]
}

// Precedes reports whether older is an ancestor of newer, and not newer itself.
func (h *History) Precedes(older, newer ID) bool {
	w := h.startWalk()
	defer w.Unlock()
	for stack := []ID{newer}; len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, parent := range h.Commits[id].Parents {
			if parent == older {
				return true
			}
			if parent > older && w.depth[parent] > w.depth[older] && w.seen[parent] != w.walks {
				w.seen[parent] = w.walks
				stack = append(stack, parent)
			}
		}
	}
	return false
}

// Only returns the commits that tip reaches and none of the others do, parents first.
func (h *History) Only(tip ID, others ...ID) []ID {
	const wanted, excluded = 1, 2
	state := make([]uint8, len(h.Commits))
	state[tip] = wanted
	for _, other := range others {
		state[other] |= excluded
	}
	var only []ID
	for id := ID(len(state) - 1); id > 0; id-- {
		if state[id] == 0 {
			continue
		}
		if state[id] == wanted {
			only = append(only, id)
		}
		for _, parent := range h.Commits[id].Parents {
			state[parent] |= state[id]
		}
	}
	slices.Reverse(only)
	return only
}

// BroughtIn returns the non-merge commits that a commit stands for: itself, or what a merge added.
func (h *History) BroughtIn(id ID) []ID {
	if !h.Commits[id].IsMerge() {
		return []ID{id}
	}
	return slices.DeleteFunc(h.Only(id, h.Commits[id].Parents[0]), func(c ID) bool { return h.Commits[c].IsMerge() })
}
