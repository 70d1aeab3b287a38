package change

import (
	"cmp"
	"slices"

	"rocaudit/ingest/internal/history"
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

func (f *finder) findReverts(titles buckets[titleKey]) {
	// One cited SHA in seven was never pushed, so the weaker rules are needed.
	rules := []revertRule{
		{"sha", f.citedCommits},
		{"change-id", f.citedChangeIDs},
		{"title", func(id history.ID) []history.ID { return f.quotedTitle(id, titles) }},
		{inversePatchRule, f.inversePatch},
	}
	for _, change := range f.All {
		if !slices.ContainsFunc(f.Copies[change], f.speaksOfReverting) {
			continue
		}
		reverted, rule := f.revertedBy(change, rules)
		for _, other := range reverted {
			f.Reverts = append(f.Reverts, Revert{change, other, rule})
		}
		for _, other := range f.changesOf(f.invertedTogether(change), change) {
			if !slices.Contains(reverted, other) {
				f.Reverts = append(f.Reverts, Revert{change, other, inversePatchRule})
			}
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
		id := f.index.named(sha, func(o *history.Commit) bool {
			return o.Reachable && (len(sha) >= safePrefix || shareRepo(c, o))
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

func (f *finder) quotedTitle(revert history.ID, titles buckets[titleKey]) []history.ID {
	r := f.commit(revert).Message.Revert
	return f.likeliest(revert, titles.of[titleKey{r.Of, r.Depth - 1}])
}

func (f *finder) inversePatch(revert history.ID) []history.ID {
	return f.likeliest(revert, f.index.byPatch.of[-f.commit(revert).Patch])
}

// likeliest picks one of a revert's ancestors among the candidates: the nearest with the inverse
// patch, else the nearest that shares a file.
func (f *finder) likeliest(revert history.ID, candidates []history.ID) []history.ID {
	if len(candidates) > maxBucket {
		return nil
	}
	c := f.commit(revert)
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(id history.ID) bool {
		return id >= revert || !shareRepo(c, f.commit(id))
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
	for at, steps := c, 0; sum != 0 && len(at.Parents) > 0 && steps < maxRun; steps++ {
		id := at.Parents[0]
		if at = f.commit(id); !sharePath(at, c) {
			continue
		}
		if f.speaksOfReverting(id) { // it and what it undid would cancel out in the sum
			return nil
		}
		run, sum = append(run, id), sum+at.Patch
	}
	if sum != 0 || len(run) < 2 {
		return nil
	}
	return run
}
