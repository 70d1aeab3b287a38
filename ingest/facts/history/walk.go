package history

import (
	"container/heap"
	"slices"
	"sync"
)

// walker keeps what successive walks share. They take turns.
type walker struct {
	sync.Mutex
	depth []int32 // by commit: the longest way down to a root
	root  []ID    // by commit: where its first parents lead
	spans []span  // by commit
	seen  []int32 // by commit: the number of the last walk that got there
	walks int32
}

// span numbers the tree that first parents form: the commits whose first parents lead to a commit
// have the numbers after its first, up to its end.
type span struct{ first, end int32 }

// startWalk returns the walker locked, and up to date with the commits.
func (h *History) startWalk() *walker {
	w := &h.walk
	w.Lock()
	if len(w.depth) < len(h.Nodes) {
		w.measure(h.Nodes)
		w.number(h.Nodes)
	}
	w.walks++
	return w
}

func (w *walker) measure(commits []*Node) {
	for id := len(w.depth); id < len(commits); id++ {
		depth, root := int32(0), ID(id)
		if parents := commits[id].Parents; len(parents) > 0 {
			root = w.root[parents[0]]
		}
		for _, parent := range commits[id].Parents {
			depth = max(depth, w.depth[parent]+1)
		}
		w.depth, w.root, w.seen = append(w.depth, depth), append(w.root, root), append(w.seen, 0)
	}
}

// number sets the spans. The unused commit 0 stands in as the parent of the roots.
func (w *walker) number(commits []*Node) {
	firstParent := func(id int) ID {
		if len(commits[id].Parents) == 0 {
			return 0
		}
		return commits[id].Parents[0]
	}
	descendants := make([]int32, len(commits))
	for id := len(commits) - 1; id > 0; id-- {
		descendants[firstParent(id)] += descendants[id] + 1
	}
	w.spans = make([]span, len(commits))
	for id := 1; id < len(commits); id++ {
		parent := &w.spans[firstParent(id)] // its end grows as its children take their numbers
		w.spans[id] = span{first: parent.end, end: parent.end + 1}
		parent.end += descendants[id] + 1
	}
}

// leadsTo reports whether first parents alone lead from newer to older, or the two are one.
func (w *walker) leadsTo(newer, older ID) bool {
	number, within := w.spans[newer].first, w.spans[older]
	return within.first <= number && number < within.end
}

// Depth returns the length of the longest way from a commit down to a root. An ancestor's is always less.
func (h *History) Depth(id ID) int32 {
	w := h.startWalk()
	defer w.Unlock()
	return w.depth[id]
}

// Root returns the commit at which a commit's first parents end.
func (h *History) Root(id ID) ID {
	w := h.startWalk()
	defer w.Unlock()
	return w.root[id]
}

// Precedes reports whether older is an ancestor of newer, and not newer itself.
func (h *History) Precedes(older, newer ID) bool {
	if older == 0 || older >= newer {
		return false
	}
	w := h.startWalk()
	defer w.Unlock()
	for stack := []ID{newer}; len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if w.leadsTo(id, older) {
			return true
		}
		for _, parent := range h.Nodes[id].Parents {
			mayLeadThere := parent >= older && w.depth[parent] >= w.depth[older]
			if mayLeadThere && w.seen[parent] != w.walks {
				w.seen[parent] = w.walks
				stack = append(stack, parent)
			}
		}
	}
	return false
}

// Only returns the commits that tip reaches and none of the others do, parents first. Like git's
// "others..tip", it looks no further back than the last of them.
func (h *History) Only(tip ID, others ...ID) []ID {
	w := h.startWalk()
	defer w.Unlock()
	queue := &deepestFirst{depth: w.depth}
	excluded := map[ID]bool{} // has each commit that was ever queued
	wanted := 0               // how many in the queue are not excluded
	reach := func(id ID, exclude bool) {
		wasExcluded, queued := excluded[id]
		switch {
		case !queued:
			heap.Push(queue, id)
			if excluded[id] = exclude; !exclude {
				wanted++
			}
		case exclude && !wasExcluded:
			excluded[id] = true
			wanted--
		}
	}
	reach(tip, false)
	for _, other := range others {
		reach(other, true)
	}
	var only []ID
	for wanted > 0 {
		id := heap.Pop(queue).(ID) // all its children that the walk can meet came before it
		if !excluded[id] {
			only = append(only, id)
			wanted--
		}
		for _, parent := range h.Nodes[id].Parents {
			reach(parent, excluded[id])
		}
	}
	slices.Sort(only)
	return only
}

// deepestFirst is a heap of commits.
type deepestFirst struct {
	ids   []ID
	depth []int32
}

func (q *deepestFirst) Len() int           { return len(q.ids) }
func (q *deepestFirst) Less(i, j int) bool { return q.depth[q.ids[i]] > q.depth[q.ids[j]] }
func (q *deepestFirst) Swap(i, j int)      { q.ids[i], q.ids[j] = q.ids[j], q.ids[i] }
func (q *deepestFirst) Push(id any)        { q.ids = append(q.ids, id.(ID)) }

func (q *deepestFirst) Pop() any {
	last := q.ids[len(q.ids)-1]
	q.ids = q.ids[:len(q.ids)-1]
	return last
}

// BroughtIn returns the non-merge commits that a commit stands for: itself, or what a merge added.
func (h *History) BroughtIn(id ID) []ID {
	if !h.Nodes[id].IsMerge() {
		return []ID{id}
	}
	return h.WithoutMerges(h.Only(id, h.Nodes[id].Parents[0]))
}

// WithoutMerges removes the merges from a list.
func (h *History) WithoutMerges(commits []ID) []ID {
	return slices.DeleteFunc(commits, func(id ID) bool { return h.Nodes[id].IsMerge() })
}
