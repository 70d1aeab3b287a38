package pull

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
)

// branch is what a head or a tip has beside the mainlines.
type branch struct {
	own  []history.ID // its commits that stand on the repository's branches and have not landed
	base history.ID   // the last mainline commit that it has, or 0
	last history.ID   // the last commit that it has of any other branch or tag, or 0
}

// branchOf is not History.Only: it also stops at an upstream's commits, and notes where it meets the mainlines.
func (f *finder) branchOf(tips ...history.ID) (b branch) {
	clear(f.seen)
	for stack := slices.Clone(tips); len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case f.seen[id]:
		case f.isLanded(id):
			b.base = f.deeper(id, b.base)
		case !f.h.Nodes[id].Upstream:
			stack = append(stack, f.h.Nodes[id].Parents...)
			if f.h.Nodes[id].Repos.Has(f.Index) {
				b.last = f.deeper(id, b.last)
			}
			if f.isOwn(id) {
				b.own = append(b.own, id)
			}
		}
		f.seen[id] = true
	}
	return b
}

// deeper returns the commit with the longer history. b may be 0.
func (f *finder) deeper(a, b history.ID) history.ID {
	if cmp.Or(cmp.Compare(f.h.Depth(a), f.h.Depth(b)), strings.Compare(f.h.Nodes[a].SHA, f.h.Nodes[b].SHA)) > 0 {
		return a
	}
	return b
}

// has reports whether a commit is in a branch's history, so that it cannot be what the branch became.
func (f *finder) has(b branch, id history.ID) bool {
	return id == b.base || f.h.Precedes(id, b.base) || slices.Contains(b.own, id)
}

// newTo returns the commits of a branch that are not in a squash's own history, as those of a
// release branch are in that of a pull request to it.
func (f *finder) newTo(squash history.ID, b branch) []history.ID {
	return slices.DeleteFunc(slices.Clone(b.own), func(id history.ID) bool {
		return id == squash || f.h.Precedes(id, squash)
	})
}

// followBranch finds the squash of a branch by the sum of its patches. That misses any that was
// changed after its last push here, but needs no head, which an ordinary clone lacks.
func (f *finder) followBranch(tip history.ID) {
	b := f.branchOf(tip)
	if len(b.own) == 0 {
		return
	}
	f.index()
	var sum fingerprint.Patch
	var written int64
	for _, id := range b.own {
		sum, written = sum+f.commit(id).Patch, max(written, f.commit(id).AuthoredAt)
	}
	for _, id := range f.byPatch[sum] {
		if f.LandedAt[id] >= written && !f.has(b, id) {
			f.claim(id, b)
			return
		}
	}
}

func (f *finder) claim(squash history.ID, b branch) {
	for _, id := range f.newTo(squash, b) {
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
		isEarlier := func(squash history.ID) bool {
			return squash == claim.Squash || f.h.Precedes(squash, claim.Squash)
		}
		if !slices.ContainsFunc(taken, isEarlier) {
			first, taken = append(first, claim), append(taken, claim.Squash)
		}
	}
	return first
}
