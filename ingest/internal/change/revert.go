package change

import (
	"path"
	"slices"

	"rocaudit/ingest/internal/history"
)

// Revert says that one change undoes another.
type Revert struct {
	Change, Reverted ID
	Rule             string // sha, change-id, title or inverse-patch
}

// titleKey is a title with the number of reverts around it.
type titleKey struct {
	of    string
	depth int
}

func (f *finder) titles() buckets[titleKey] {
	var titles buckets[titleKey]
	for _, id := range f.commits {
		if c := &f.h.Commits[id]; c.Reachable && c.Message.Revert.Of != "" {
			titles.add(titleKey{c.Message.Revert.Of, c.Message.Revert.Depth}, id)
		}
	}
	return titles
}

// findReverts takes the first kind of evidence that finds anything. One cited SHA in seven was never pushed.
func (f *finder) findReverts(titles buckets[titleKey]) {
	rules := []struct {
		name string
		find func(history.ID) []history.ID
	}{
		{"sha", f.citedCommits},
		{"change-id", f.citedChangeIDs},
		{"title", func(id history.ID) []history.ID { return f.quotedTitle(id, titles) }},
		{"inverse-patch", f.inversePatch},
	}
	for _, change := range f.All {
		if !slices.ContainsFunc(f.Copies[change], f.speaksOfReverting) {
			continue
		}
		var reverted []ID
		for _, rule := range rules {
			var undone []history.ID
			for _, id := range f.Copies[change] {
				undone = append(undone, rule.find(id)...)
			}
			reverted = f.changesOf(undone, change)
			for _, other := range reverted {
				f.Reverts = append(f.Reverts, Revert{change, other, rule.name})
			}
			if len(reverted) > 0 {
				break
			}
		}
		for _, other := range f.changesOf(f.invertedTogether(change), change) {
			if !slices.Contains(reverted, other) {
				f.Reverts = append(f.Reverts, Revert{change, other, "inverse-patch"})
			}
		}
	}
}

// maxRun is how far back the commits that one revert undoes together are looked for.
const maxRun = 200

// invertedTogether returns the last few commits to a revert's files, if it inverts the sum of their
// patches. After "git revert --no-commit A B", the message cites only one of them.
func (f *finder) invertedTogether(revert history.ID) (run []history.ID) {
	c := &f.h.Commits[revert]
	left := c.Patch
	for at, steps := c, 0; left != 0 && len(at.Parents) > 0 && steps < maxRun; steps++ {
		id := at.Parents[0]
		if at = &f.h.Commits[id]; !sharePath(at, c) {
			continue
		}
		if f.speaksOfReverting(id) { // it and what it undid cancel out in the sum
			return nil
		}
		run, left = append(run, id), left+at.Patch
	}
	if left != 0 || len(run) < 2 {
		return nil
	}
	return run
}

func (f *finder) speaksOfReverting(id history.ID) bool {
	r := f.h.Commits[id].Message.Revert
	return r.Depth > 0 || r.Loose || len(r.Commits)+len(r.ChangeIDs) > 0
}

func (f *finder) citedCommits(id history.ID) (cited []history.ID) {
	c := &f.h.Commits[id]
	for _, sha := range c.Message.Revert.Commits {
		other := f.index.named(sha, func(o *history.Commit) bool { return o.Reachable && (len(sha) >= safePrefix || shareRepo(c, o)) })
		// "Reapply X" sometimes cites X itself, which it does not undo.
		if r := f.h.Commits[other].Message.Revert; other != 0 && (r.Of != c.Message.Revert.Of || !sameWay(c, &f.h.Commits[other])) {
			cited = append(cited, f.h.BroughtIn(other)...)
		}
	}
	return cited
}

func shareRepo(a, b *history.Commit) bool {
	for place := range a.Repos.All() {
		if b.Repos.Has(place) {
			return true
		}
	}
	return false
}

// citedChangeIDs keeps what precedes the revert: a submission spans repositories, and each has its own revert.
func (f *finder) citedChangeIDs(id history.ID) []history.ID {
	var listed []history.ID
	for _, prefix := range f.h.Commits[id].Message.Revert.ChangeIDs {
		listed = append(listed, f.index.withChangeID(prefix)...)
	}
	return f.likeliest(id, listed)
}

func (f *finder) quotedTitle(id history.ID, titles buckets[titleKey]) []history.ID {
	r := f.h.Commits[id].Message.Revert
	return f.likeliest(id, titles.of[titleKey{r.Of, r.Depth - 1}])
}

func (f *finder) inversePatch(id history.ID) []history.ID {
	return f.likeliest(id, f.index.patches.of[-f.h.Commits[id].Patch])
}

// likeliest picks one of a revert's ancestors: the nearest with the inverse patch, else the nearest that shares a file.
func (f *finder) likeliest(revert history.ID, candidates []history.ID) []history.ID {
	if len(candidates) > maxBucket {
		return nil
	}
	c := &f.h.Commits[revert]
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(id history.ID) bool { return id >= revert || !shareRepo(c, &f.h.Commits[id]) })
	slices.SortStableFunc(candidates, func(a, b history.ID) int { return int(f.h.Depth(b) - f.h.Depth(a)) })
	for _, fits := range []func(o *history.Commit) bool{
		func(o *history.Commit) bool { return o.Patch == -c.Patch },
		func(o *history.Commit) bool { return shareFileName(c, o) },
	} {
		for _, id := range candidates {
			if fits(&f.h.Commits[id]) && f.h.Precedes(id, revert) {
				return []history.ID{id}
			}
		}
	}
	return nil
}

// findRelands links a change to what it brings back: by reverting its revert, or by following that
// revert with the same patch, or with the same title and half of the lines.
func (f *finder) findRelands(titles buckets[titleKey]) {
	f.Relands = map[ID][]ID{}
	add := func(reland, original ID) {
		if reland != original && !slices.Contains(f.Relands[reland], original) {
			f.Relands[reland] = append(f.Relands[reland], original)
		}
	}
	revertedBy := map[ID][]ID{}
	for _, r := range f.Reverts {
		revertedBy[r.Reverted] = append(revertedBy[r.Reverted], r.Change)
	}
	for _, r := range f.Reverts {
		for _, reland := range revertedBy[r.Change] {
			add(reland, r.Reverted)
		}
		original := &f.h.Commits[r.Reverted]
		title := original.Message.Revert
		candidates := slices.Concat(f.index.patches.of[original.Patch], f.index.patches.of[-f.h.Commits[r.Change].Patch],
			titles.of[titleKey{title.Of, title.Depth}], titles.of[titleKey{title.Of, title.Depth + 2}])
		candidates = slices.DeleteFunc(candidates, func(id history.ID) bool { return !f.h.Commits[id].Reachable })
		for _, id := range candidates[:min(len(candidates), maxBucket)] {
			if f.Of[id] != r.Reverted && f.Of[id] != r.Change && f.redoes(id, r) {
				add(f.Of[id], r.Reverted)
			}
		}
	}
}

func (f *finder) redoes(id history.ID, r Revert) bool {
	c, original := &f.h.Commits[id], &f.h.Commits[r.Reverted]
	common, _, inOriginal := f.overlap(c, original)
	alike := c.Patch == -f.h.Commits[r.Change].Patch || c.Message.Revert.Depth > original.Message.Revert.Depth || common > 0 && 2*common >= inOriginal
	return alike && slices.ContainsFunc(f.Copies[r.Change], func(revert history.ID) bool { return revert < id && f.h.Precedes(revert, id) })
}

func shareFileName(a, b *history.Commit) bool {
	names := map[string]bool{}
	for _, file := range a.Files {
		names[path.Base(file.Path.Name)], names[path.Base(file.From())] = true, true
	}
	return slices.ContainsFunc(b.Files, func(file history.File) bool { return names[path.Base(file.Path.Name)] })
}
