package component

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/ingest/internal/history"
)

var defaultMainlines = []string{"amd-staging", "develop", "amd-staging_deprecated", "develop_deprecated"}

// mainlines does not trust HEAD while there is a choice: it can name a branch that trails.
func (l *Layout) mainlines(repo history.Repo) []history.Ref {
	branches := func(names ...string) []history.Ref {
		return slices.DeleteFunc(slices.Clone(repo.Refs), func(r history.Ref) bool { return r.IsTag() || !slices.Contains(names, r.Short()) })
	}
	for _, name := range repo.Mainline {
		if len(branches(name)) == 0 && len(repo.Refs) > 0 {
			l.Warnings = append(l.Warnings, fmt.Sprintf("%s has no branch %q, which the configuration names as its mainline", repo.Name, name))
		}
	}
	found := branches(repo.Mainline...)
	if len(found) == 0 {
		found = branches(defaultMainlines...)
	}
	if len(found) == 0 && repo.Head != "" {
		found = branches(history.Ref{Name: repo.Head}.Short())
	}
	slices.SortStableFunc(found, func(a, b history.Ref) int { return l.h.Earlier(a.Commit, b.Commit) })
	return found
}

// findImports marks the merges that bring in another history: one with another root, or under a folder.
func findImports(h *history.History) []bool {
	imports, roots, count := make([]bool, len(h.Commits)), make([]history.Set, len(h.Commits)), 0
	for id := 1; id < len(h.Commits); id++ {
		c := &h.Commits[id]
		if len(c.Parents) == 0 {
			roots[id], count = history.SetOf(count), count+1
			continue
		}
		for _, parent := range c.Parents {
			roots[id] = roots[id].Union(roots[parent])
		}
		imports[id] = c.Subtree != "" || roots[id] != roots[c.Parents[0]]
	}
	return imports
}

// landings returns when each commit first reached one of the mainlines, or 0.
func (l *Layout) landings(mainlines []history.Ref) []int64 {
	first := make([]int64, len(l.h.Commits))
	for _, mainline := range mainlines {
		for _, arrival := range l.Arrivals(mainline.Commit) {
			via := &l.h.Commits[arrival.Via]
			if at := cmp.Or(via.CommittedAt, via.AuthoredAt, 1); first[arrival.Commit] == 0 || at < first[arrival.Commit] {
				first[arrival.Commit] = at
			}
		}
	}
	return first
}

// Arrival is a commit reaching a branch: by itself, or by way of the oldest ordinary merge that brought it.
type Arrival struct{ Commit, Via history.ID }

// Arrivals returns a branch's history in the order in which it came, parents first.
func (l *Layout) Arrivals(tip history.ID) []Arrival {
	type visit struct {
		Arrival // Via is 0 on a line of history that keeps its own dates
		entered bool
	}
	var arrivals []Arrival
	seen := make([]bool, len(l.h.Commits))
	for stack := []visit{{Arrival: Arrival{Commit: tip}}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		via := cmp.Or(v.Via, v.Commit)
		if v.entered {
			arrivals = append(arrivals, Arrival{v.Commit, via})
		}
		if seen[v.Commit] {
			continue
		}
		seen[v.Commit], stack = true, append(stack, visit{v.Arrival, true})
		for position, parent := range slices.Backward(l.h.Commits[v.Commit].Parents) {
			next := Arrival{parent, via}
			if position == 0 {
				next.Via = v.Via
			} else if l.imports[v.Commit] {
				next.Via = 0
			}
			stack = append(stack, visit{Arrival: next})
		}
	}
	return arrivals
}
