package component

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
)

// undated stands in for a date that git does not have, since a landing at 0 would be none.
const undated = 1

// findImports marks the merges that bring in another history: one with another root, or under a folder.
func findImports(h *history.History) []bool {
	imports := make([]bool, len(h.Nodes))
	roots := make([]history.Set, len(h.Nodes)) // by commit: those that it reaches, numbered as they come
	rootCount := 0
	for id := 1; id < len(h.Nodes); id++ {
		c := h.Nodes[id]
		if len(c.Parents) == 0 {
			roots[id] = history.SetOf(rootCount)
			rootCount++
			continue
		}
		for _, parent := range c.Parents {
			roots[id] = roots[id].Union(roots[parent])
		}
		imports[id] = c.Subtree != "" || roots[id] != roots[c.Parents[0]]
	}
	return imports
}

// Landings returns, by commit, when it first reached one of a repository's mainlines, or 0.
func (l *Layout) Landings(repo int) []int64 {
	first := make([]int64, len(l.h.Nodes))
	l.fillLandings(repo, first)
	return first
}

func (l *Layout) fillLandings(repo int, first []int64) {
	for _, mainline := range l.Mainlines[repo] {
		for _, arrival := range l.Arrivals(mainline.Commit) {
			via := l.h.Nodes[arrival.Via]
			at := cmp.Or(via.CommittedAt, via.AuthoredAt, undated)
			if first[arrival.Commit] == 0 || at < first[arrival.Commit] {
				first[arrival.Commit] = at
			}
		}
	}
}

// Arrival is a commit reaching a branch. Via is the branch's own merge that brought it, or the commit
// itself. A merge that imports a history does not count: those commits arrive as they did in their own.
type Arrival struct{ Commit, Via history.ID }

// Arrivals returns a branch's history in the order in which it came, parents first.
func (l *Layout) Arrivals(tip history.ID) []Arrival {
	type visit struct {
		commit      history.ID
		merge       history.ID // 0 on a line of first parents, whose commits arrive by themselves
		parentsDone bool
	}
	var arrivals []Arrival
	seen := make([]bool, len(l.h.Nodes))
	for stack := []visit{{commit: tip}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		via := cmp.Or(v.merge, v.commit)
		if v.parentsDone {
			arrivals = append(arrivals, Arrival{v.commit, via})
		}
		if seen[v.commit] {
			continue
		}
		seen[v.commit] = true
		stack = append(stack, visit{v.commit, v.merge, true})
		// The first parent goes on the stack last, so that it takes what the others reach too.
		for nth, parent := range slices.Backward(l.h.Nodes[v.commit].Parents) {
			switch {
			case nth == 0:
				stack = append(stack, visit{commit: parent, merge: v.merge})
			case l.imports[v.commit]:
				stack = append(stack, visit{commit: parent})
			default:
				stack = append(stack, visit{commit: parent, merge: via})
			}
		}
	}
	return arrivals
}
