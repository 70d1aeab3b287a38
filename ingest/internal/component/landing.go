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
func landings(h *history.History, imports []bool, mainlines []history.Ref) []int64 {
	first := make([]int64, len(h.Commits))
	for _, mainline := range mainlines {
		for id, at := range landingsOn(h, imports, mainline.Commit) {
			if at != 0 && (first[id] == 0 || at < first[id]) {
				first[id] = at
			}
		}
	}
	return first
}

// landingsOn visits first parents first, so that each commit is dated by the oldest merge that brought it.
func landingsOn(h *history.History, imports []bool, tip history.ID) []int64 {
	type visit struct {
		id       history.ID
		mergedAt int64 // 0 on a line of history that keeps its own dates
	}
	landed := make([]int64, len(h.Commits))
	for stack := []visit{{id: tip}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; landed[v.id] != 0 {
			continue
		}
		c := &h.Commits[v.id]
		landed[v.id] = cmp.Or(v.mergedAt, c.CommittedAt, c.AuthoredAt, 1)
		for position, parent := range slices.Backward(c.Parents) {
			switch {
			case position == 0:
				stack = append(stack, visit{parent, v.mergedAt})
			case imports[v.id]:
				stack = append(stack, visit{id: parent})
			default:
				stack = append(stack, visit{parent, landed[v.id]})
			}
		}
	}
	return landed
}
