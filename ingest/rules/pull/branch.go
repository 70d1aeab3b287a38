package pull

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
)

// branch is where a head or a tip stands to the mainlines.
type branch struct {
	tips []history.ID
	base history.ID // the last mainline commit that it has, or 0
	last history.ID // the last commit that it has of any other branch or tag, or 0
}

func (f *finder) branchOf(tips ...history.ID) branch {
	b := branch{tips: tips}
	for _, tip := range tips {
		of := f.branchAt(tip)
		b.base, b.last = f.deeper(of.base, b.base), f.deeper(of.last, b.last)
	}
	return b
}

// branchAt remembers its answers, since thousands of pull requests can start from one long branch.
func (f *finder) branchAt(id history.ID) (b branch) {
	switch n := f.h.Nodes[id]; {
	case f.isLanded(id):
		return branch{base: id}
	case n.Upstream:
		return branch{}
	}
	b, known := f.branches[id]
	if !known {
		if b = f.branchOf(f.h.Nodes[id].Parents...); f.h.Nodes[id].Repos.Has(f.Index) {
			b.last = id
		}
		f.branches[id] = b
	}
	return b
}

// deeper returns the commit with the longer history. Either may be 0.
func (f *finder) deeper(a, b history.ID) history.ID {
	if a == 0 || b == 0 {
		return a + b
	}
	if cmp.Or(cmp.Compare(f.h.Depth(a), f.h.Depth(b)), strings.Compare(f.h.Nodes[a].SHA, f.h.Nodes[b].SHA)) > 0 {
		return a
	}
	return b
}

func (f *finder) reaches(tip, id history.ID) bool { return id == tip || f.h.Precedes(id, tip) }

// has reports whether a commit is in a branch's history, so that it cannot be what the branch became.
func (f *finder) has(b branch, id history.ID) bool {
	if f.isLanded(id) {
		return f.reaches(b.base, id)
	}
	return slices.ContainsFunc(b.tips, func(tip history.ID) bool { return f.reaches(tip, id) })
}

// newTo returns the repository's commits that some tips have, that have not landed, and that are not in a squash's
// own history, as those of a release branch are in that of a pull request to it.
func (f *finder) newTo(squash history.ID, tips []history.ID) (own []history.ID) {
	seen := map[history.ID]bool{}
	for stack := slices.Clone(tips); len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		// What a landed squash has in its history has landed too, so there is no need to search it.
		if seen[id] || f.isLanded(id) || f.h.Nodes[id].Upstream || !f.isLanded(squash) && f.reaches(squash, id) {
			continue
		}
		if seen[id], stack = true, append(stack, f.h.Nodes[id].Parents...); f.isOwn(id) {
			own = append(own, id)
		}
	}
	return own
}

// work is the sum of a branch's commits that have not landed.
type work struct {
	patch   fingerprint.Patch
	written int64 // when the last was authored
}

func (f *finder) workUpTo(id history.ID) work {
	n := f.h.Nodes[id]
	sum, known := f.works[id]
	if known || f.isLanded(id) || n.Upstream {
		return sum
	}
	var parent history.ID
	if len(n.Parents) > 0 {
		parent = n.Parents[0]
		sum = f.workUpTo(parent)
	}
	for _, own := range f.newTo(parent, []history.ID{id}) {
		sum = work{sum.patch + f.commit(own).Patch, max(sum.written, f.commit(own).AuthoredAt)}
	}
	f.works[id] = sum
	return sum
}

// followBranch finds the squash of a branch by the sum of its patches. That misses any that was
// changed after its last push here, but needs no head, which an ordinary clone lacks.
func (f *finder) followBranch(tip history.ID) {
	if f.isLanded(tip) {
		return
	}
	f.index()
	b, sum := f.branchOf(tip), f.workUpTo(tip)
	for _, id := range f.landedSince(sum.written, f.byPatch[sum.patch]) {
		if !f.has(b, id) {
			f.claim(id, b)
			return
		}
	}
}

// landedSince takes commits in the order of their landing.
func (f *finder) landedSince(at int64, commits []history.ID) []history.ID {
	first, _ := slices.BinarySearchFunc(commits, at, func(id history.ID, at int64) int {
		return cmp.Compare(f.LandedAt[id], at)
	})
	return commits[first:]
}

func (f *finder) claim(squash history.ID, b branch) {
	for _, id := range f.newTo(squash, b.tips) {
		f.claims = append(f.claims, Squashed{squash, id})
	}
}

// firstClaims gives each commit to the first squash in a line of history that took it in. A pull
// request that was stacked on another has that one's commits too, but its squash does not.
func (f *finder) firstClaims() (first []Squashed) {
	slices.SortFunc(f.claims, func(a, b Squashed) int {
		return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Squash, b.Squash)) // ancestors first
	})
	var taken []history.ID // the squashes that keep the current commit
	for i, claim := range f.claims {
		if i > 0 && claim.Commit != f.claims[i-1].Commit {
			taken = nil
		}
		isEarlier := func(squash history.ID) bool { return f.reaches(claim.Squash, squash) }
		if !slices.ContainsFunc(taken, isEarlier) {
			first, taken = append(first, claim), append(taken, claim.Squash)
		}
	}
	return first
}
