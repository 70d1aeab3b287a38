package api

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// rewrite is the words in which an old name and a new one differ.
type rewrite struct{ from, to string }

// renaming is a removed name with the added one that seems to replace it.
type renaming struct{ old, new *Difference }

// maxPairs bounds the pairs of a removed and an added name that are tried, which takes some 50 ms.
const maxPairs = 1_000_000

// markRenamings tells each renamed difference its new name.
func markRenamings(differences []*Difference) {
	for _, ofKind := range lists.GroupBy(differences, func(d *Difference) decl.Kind { return d.Kind }) {
		removed := lists.Where(ofKind, func(d *Difference) bool { return d.What == decl.Removed })
		added := lists.Where(ofKind, func(d *Difference) bool { return d.What == decl.Added })
		if !ofKind[0].Kind.ConcernsPackagers() && len(removed)*len(added) <= maxPairs {
			matchNames(removed, added)
		}
	}
}

// matchNames takes the commonest rewrites first. Where several names fit, a rewrite of one word into another that
// no second pair shares tells nothing: many getters have one signature.
func matchNames(removed, added []*Difference) {
	candidates, fits := map[rewrite][]renaming{}, map[*Difference]int{}
	for _, old := range removed {
		for _, now := range added {
			if how, isAlike := rewriteOf(old.Name, now.Name); isAlike && (renaming{old, now}).isEvident(how) {
				candidates[how] = append(candidates[how], renaming{old, now})
				fits[old], fits[now] = fits[old]+1, fits[now]+1
			}
		}
	}
	taken := map[*Difference]bool{}
	for _, how := range slices.SortedFunc(maps.Keys(candidates), func(a, b rewrite) int {
		return cmp.Or(len(candidates[b])-len(candidates[a]), len(a.from+a.to)-len(b.from+b.to),
			cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	}) {
		for _, r := range candidates[how] {
			isGuess := len(candidates[how]) == 1 && how.from != "" && how.to != "" && fits[r.old]+fits[r.new] > 2
			if !taken[r.old] && !taken[r.new] && !isGuess {
				taken[r.old], taken[r.new], r.old.RenamedTo = true, true, model.Optional(r.new.Name)
			}
		}
	}
}

func (d *Difference) rewrite() rewrite {
	how, _ := rewriteOf(d.Name, string(d.RenamedTo))
	return how
}

// isEvident reports whether one change removed the one name and added the other, with the same signature or value
// but for the words that were rewritten. What shares only a namespace or a module is no evidence.
func (r renaming) isEvident(how rewrite) bool {
	if !slices.ContainsFunc(r.old.ChangeKeys, func(key string) bool { return slices.Contains(r.new.ChangeKeys, key) }) {
		return false
	}
	before, after, old, now := string(r.old.Before), string(r.new.After), r.old.key().Last(), r.new.key().Last()
	_, isAlike := rewriteOf(old, now)
	return isAlike && (strings.Replace(before, old, now, 1) == after ||
		how.from != "" && strings.ReplaceAll(before, how.from, how.to) == after)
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
	return strings.ContainsAny(name[i-1:i+1], "_:.") || isLower(left) && 'A' <= right && right <= 'Z'
}
