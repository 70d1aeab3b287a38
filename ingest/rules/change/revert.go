package change

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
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

// Reverts returns what a change undoes.
func (f *Relater) Reverts(change ID) (reverts []Revert) {
	add := func(rule string, reverted []ID) {
		for _, other := range reverted {
			if !slices.ContainsFunc(reverts, func(r Revert) bool { return r.Reverted == other }) {
				reverts = append(reverts, Revert{change, other, rule})
			}
		}
	}
	saysSo := func(id history.ID) bool { return SpeaksOfReverting(f.commit(id)) }
	if !slices.ContainsFunc(f.changes.Copies[change], saysSo) {
		add(inversePatchRule, f.changesOf(f.silentlyInverted(change), change))
		return reverts
	}
	// One cited SHA in seven was never pushed, so the weaker rules are needed.
	add(f.revertedBy(change,
		revertRule{"sha", f.citedCommits},
		revertRule{"change-id", f.citedChangeIDs},
		revertRule{"title", f.quotedTitle},
		revertRule{inversePatchRule, f.inversePatch},
	))
	add(f.revertedBy(change, revertRule{"title", f.listedTitles}))
	add(inversePatchRule, f.changesOf(f.invertedTogether(change), change))
	return reverts
}

// revertedBy takes the first rule that finds anything for any copy of a revert.
func (f *Relater) revertedBy(revert ID, rules ...revertRule) (rule string, reverted []ID) {
	for _, rule := range rules {
		var undone []history.ID
		for _, id := range f.changes.Copies[revert] {
			undone = append(undone, rule.find(id)...)
		}
		if reverted := f.changesOf(undone, revert); len(reverted) > 0 {
			return rule.name, reverted
		}
	}
	return "", nil
}

// SpeaksOfReverting also holds for a re-land that has the original's title, and says only in its body that it
// reverts the revert.
func SpeaksOfReverting(c *history.Commit) bool {
	r := c.Message.Revert
	return r.Depth > 0 || r.Loose || len(r.Commits)+len(r.ChangeIDs)+len(r.Listed) > 0
}

func (f *Relater) citedCommits(revert history.ID) (cited []history.ID) {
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
func (f *Relater) citedChangeIDs(revert history.ID) []history.ID {
	var listed []history.ID
	for _, prefix := range f.commit(revert).Message.Revert.ChangeIDs {
		listed = append(listed, f.withChangeID(prefix)...)
	}
	return f.likeliest(revert, listed)
}

func (f *Relater) quotedTitle(revert history.ID) []history.ID {
	return f.titled(revert, f.commit(revert).Message.Revert.Title)
}

func (f *Relater) listedTitles(revert history.ID) (listed []history.ID) {
	for _, title := range f.commit(revert).Message.Revert.Listed {
		listed = append(listed, f.titled(revert, title)...)
	}
	return listed
}

func (f *Relater) titled(revert history.ID, t message.Title) []history.ID {
	return f.likeliest(revert, f.withTitle(message.Title{Of: t.Of, Depth: t.Depth - 1}))
}

// silentlyInverted asks for the same path and spot, since no word confirms it. The inverse of a revert is a re-land.
func (f *Relater) silentlyInverted(id history.ID) []history.ID {
	c := f.commit(id)
	return slices.DeleteFunc(f.inversePatch(id), func(other history.ID) bool {
		o := f.commit(other)
		return SpeaksOfReverting(o) || !slices.ContainsFunc(c.Files, func(file history.File) bool {
			theirs, has := o.File(file.From())
			return has && isSameSpot(inverse(f.Contents.Marks(file.Diff)), f.Contents.Marks(theirs.Diff))
		})
	})
}

func inverse(marks fingerprint.Marks) (inverted fingerprint.Marks) {
	for _, mark := range marks {
		inverted = append(inverted, mark.Inverse())
	}
	slices.Sort(inverted)
	return inverted
}

func (f *Relater) inversePatch(revert history.ID) []history.ID {
	return f.likeliest(revert, f.withPatch(-f.commit(revert).Patch))
}

// likeliest picks one of a revert's ancestors among the candidates: the nearest with the inverse
// patch, else the nearest that shares a file.
func (f *Relater) likeliest(revert history.ID, candidates []history.ID) []history.ID {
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
func (f *Relater) invertedTogether(revert history.ID) (run []history.ID) {
	c := f.commit(revert)
	sum := c.Patch
	for at, steps := c, 0; sum != 0 && steps < maxRun && len(at.Parents) > 0; steps++ {
		if at = f.commit(at.Parents[0]); !sharePath(at, c) {
			continue
		}
		if SpeaksOfReverting(at) { // it and what it undid would cancel out in the sum
			return nil
		}
		run, sum = append(run, at.ID), sum+at.Patch
	}
	if sum != 0 || len(run) < 2 {
		return nil
	}
	return run
}
