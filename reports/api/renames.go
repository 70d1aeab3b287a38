package api

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// rewrite is the words in which an old name and a new one differ.
type rewrite struct{ from, to string }

// renaming is a removed name with the added one that seems to replace it.
type renaming struct{ old, new *Difference }

const (
	// minAlike is how many names must change in the same way for that alone to show a renaming.
	minAlike = 3
	// maxPairs bounds the pairs of a removed and an added name that are tried, which takes some 50 ms.
	maxPairs = 1_000_000
)

// findRenamings returns those among differences of one kind, each rewrite's together and the commonest first.
func findRenamings(differences []*Difference) (found [][]renaming) {
	with := func(what What) []*Difference {
		return lists.Where(differences, func(d *Difference) bool { return d.What == what })
	}
	removed, added := with(Removed), with(Added)
	if len(removed)*len(added) > maxPairs {
		return nil
	}
	candidates := alikePairs(removed, added)
	plain := map[rewrite]int{}
	for how, pairs := range candidates {
		for _, pair := range pairs {
			if pair.isPlain() {
				plain[how]++
			}
		}
		if len(pairs) < minAlike && plain[how] == 0 {
			delete(candidates, how)
		}
	}
	taken := map[*Difference]bool{}
	for _, how := range slices.SortedFunc(maps.Keys(candidates), func(a, b rewrite) int {
		return cmp.Or(len(candidates[b])-len(candidates[a]), plain[b]-plain[a], len(a.from+a.to)-len(b.from+b.to),
			cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	}) {
		free := slices.DeleteFunc(candidates[how], func(r renaming) bool { return taken[r.old] || taken[r.new] })
		if len(free) < minAlike {
			free = slices.DeleteFunc(free, func(r renaming) bool { return !r.isPlain() })
		}
		for _, r := range free {
			taken[r.old], taken[r.new], r.old.RenamedTo = true, true, query.Optional(r.new.Name)
		}
		if len(free) > 0 {
			found = append(found, free)
		}
	}
	return found
}

// alikePairs pairs the names that look alike. It leaves out a struct or a function with another number of members
// or parameters.
func alikePairs(removed, added []*Difference) map[rewrite][]renaming {
	countParts := func(text query.Optional) int {
		return strings.Count(string(text), ";") + strings.Count(string(text), ",")
	}
	addedByParts := map[int][]*Difference{}
	for _, now := range added {
		parts := countParts(now.After)
		addedByParts[parts] = append(addedByParts[parts], now)
	}
	pairs := map[rewrite][]renaming{}
	for _, old := range removed {
		for _, now := range addedByParts[countParts(old.Before)] {
			if how, isAlike := rewriteOf(old.Name, now.Name); isAlike {
				pairs[how] = append(pairs[how], renaming{old, now})
			}
		}
	}
	return pairs
}

// isPlain reports whether one change removed the one name and added the other, with all else the same.
func (r renaming) isPlain() bool {
	return !r.old.ByName && len(r.old.ChangeKeys) > 0 && slices.Equal(r.old.ChangeKeys, r.new.ChangeKeys) &&
		strings.Replace(string(r.old.Before), r.old.Name, r.new.Name, 1) == string(r.new.After)
}

// rewriteOf returns the whole words that differ, and whether at least half of the shorter name is the same in both.
func rewriteOf(old, now string) (how rewrite, isAlike bool) {
	shorter, start, end := min(len(old), len(now)), 0, 0
	for end < shorter && old[len(old)-1-end] == now[len(now)-1-end] {
		end++
	}
	for end > 0 && (!isBoundary(old, len(old)-end) || !isBoundary(now, len(now)-end)) {
		end--
	}
	for start < shorter-end && old[start] == now[start] {
		start++
	}
	for start > 0 && (!isBoundary(old, start) || !isBoundary(now, start)) {
		start--
	}
	return rewrite{old[start : len(old)-end], now[start : len(now)-end]}, 2*(start+end) >= shorter
}

// isBoundary reports whether a word of a name ends or starts at an index.
func isBoundary(name string, i int) bool {
	if i == 0 || i == len(name) {
		return true
	}
	left, right := name[i-1], name[i]
	isLower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	return left == '_' || left == ':' || right == '_' || right == ':' || isLower(left) && 'A' <= right && right <= 'Z'
}
