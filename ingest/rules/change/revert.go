package change

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
)

// Revert says that one change undoes another.
type Revert struct {
	Change, Reverted ID
	Rule             string // sha, change-id, title or inverse-patch
}

const (
	inversePatchRule = "inverse-patch"
	// maxRun is how far back the commits that one revert undoes together are looked for.
	maxRun = 200
)

// revertRule finds the commits that a commit undoes, by one kind of evidence.
type revertRule struct {
	name string
	find func(revert history.ID) []history.ID
}

func (f *finder) findReverts(changes []ID, earlier []Revert) {
	f.Reverts = slices.DeleteFunc(slices.Clone(earlier), func(r Revert) bool { return f.isRefolded[r.Change] })
	for _, change := range changes {
		if slices.ContainsFunc(f.Copies[change], f.speaksOfReverting) {
			f.asker = change
			f.addReverts(change)
		}
	}
	slices.SortFunc(f.Reverts, func(a, b Revert) int {
		return cmp.Or(f.h.Earlier(a.Change, b.Change), f.h.Earlier(a.Reverted, b.Reverted))
	})
}

func (f *finder) addReverts(change ID) {
	// One cited SHA in seven was never pushed, so the weaker rules are needed.
	reverted, rule := f.revertedBy(change, []revertRule{
		{"sha", f.citedCommits},
		{"change-id", f.citedChangeIDs},
		{"title", f.quotedTitle},
		{inversePatchRule, f.inversePatch},
	})
	for _, other := range reverted {
		f.Reverts = append(f.Reverts, Revert{change, other, rule})
	}
	for _, other := range f.changesOf(f.invertedTogether(change), change) {
		if !slices.Contains(reverted, other) {
			f.Reverts = append(f.Reverts, Revert{change, other, inversePatchRule})
		}
	}
}

// revertedBy takes the first rule that finds anything for any copy of a revert.
func (f *finder) revertedBy(revert ID, rules []revertRule) (reverted []ID, rule string) {
	for _, rule := range rules {
		var undone []history.ID
		for _, id := range f.Copies[revert] {
			undone = append(undone, rule.find(id)...)
		}
		if reverted := f.changesOf(undone, revert); len(reverted) > 0 {
			return reverted, rule.name
		}
	}
	return nil, ""
}

func (f *finder) speaksOfReverting(id history.ID) bool {
	c := f.commit(id)
	return isRevert(c) || len(c.Message.Revert.ChangeIDs) > 0
}

func (f *finder) citedCommits(revert history.ID) (cited []history.ID) {
	c := f.commit(revert)
	for _, sha := range c.Message.Revert.Commits {
		id := f.named(sha, func(o *history.Commit) bool {
			return o.Reachable && (len(sha) >= safePrefix || shareRepo(c.Node, o.Node))
		})
		// "Reapply X" sometimes cites X itself, which it does not undo.
		reapplies := f.commit(id).Message.Revert.Of == c.Message.Revert.Of && sameWay(c, f.commit(id))
		if id != 0 && !reapplies {
			cited = append(cited, f.h.BroughtIn(id)...)
		}
	}
	return cited
}

// citedChangeIDs picks one of those listed: a Gerrit submission spans repositories, and each has its own revert.
func (f *finder) citedChangeIDs(revert history.ID) []history.ID {
	var listed []history.ID
	for _, prefix := range f.commit(revert).Message.Revert.ChangeIDs {
		listed = append(listed, f.index.withChangeID(prefix)...)
	}
	return f.likeliest(revert, listed)
}

func (f *finder) quotedTitle(revert history.ID) []history.ID {
	r := f.commit(revert).Message.Revert
	return f.likeliest(revert, f.withTitle(title{r.Of, r.Depth - 1}))
}

func (f *finder) inversePatch(revert history.ID) []history.ID {
	return f.likeliest(revert, f.withPatch(-f.commit(revert).Patch))
}

// likeliest picks one of a revert's ancestors among the candidates: the nearest with the inverse
// patch, else the nearest that shares a file.
func (f *finder) likeliest(revert history.ID, candidates []history.ID) []history.ID {
	if len(candidates) > maxBucket {
		return nil
	}
	c := f.commit(revert)
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(id history.ID) bool {
		return id >= revert || !shareRepo(c.Node, f.h.Nodes[id])
	})
	slices.SortStableFunc(candidates, func(a, b history.ID) int { return cmp.Compare(f.h.Depth(b), f.h.Depth(a)) })
	inverts := func(a, b *history.Commit) bool { return a.Patch == -b.Patch }
	for _, agree := range []agreement{inverts, shareFileName} {
		for _, id := range candidates {
			if agree(c, f.commit(id)) && f.h.Precedes(id, revert) {
				return []history.ID{id}
			}
		}
	}
	return nil
}

// invertedTogether returns the last few commits to a revert's files, if it inverts the sum of their
// patches. After "git revert --no-commit A B", the message cites only one of them.
func (f *finder) invertedTogether(revert history.ID) (run []history.ID) {
	c := f.commit(revert)
	sum := c.Patch
	for at := range f.h.FirstParents(revert, maxRun) {
		if sum == 0 {
			break
		}
		if !sharePath(at, c) {
			continue
		}
		if f.speaksOfReverting(at.ID) { // it and what it undid would cancel out in the sum
			return nil
		}
		run, sum = append(run, at.ID), sum+at.Patch
	}
	if sum != 0 || len(run) < 2 {
		return nil
	}
	return run
}
