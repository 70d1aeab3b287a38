package change

import (
	"slices"

	"rocaudit/ingest/internal/history"
)

// findRelands links a change to what it brings back: by reverting its revert, or by following that
// revert with the same patch, or with the same title and most of the lines.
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
		for _, id := range f.possibleRelands(r, titles) {
			if f.Of[id] != r.Reverted && f.Of[id] != r.Change && f.redoes(id, r) {
				add(f.Of[id], r.Reverted)
			}
		}
	}
}

// possibleRelands returns the reachable commits with the patch or the title of what a revert undid.
func (f *finder) possibleRelands(r Revert, titles buckets[titleKey]) []history.ID {
	const reapplied = 2 // Reapply "X" is X inside two reverts
	original := f.commit(r.Reverted)
	title := original.Message.Revert
	candidates := slices.Concat(
		f.index.byPatch.of[original.Patch],
		f.index.byPatch.of[-f.commit(r.Change).Patch],
		titles.of[titleKey{title.Of, title.Depth}],
		titles.of[titleKey{title.Of, title.Depth + reapplied}],
	)
	return firstFew(slices.DeleteFunc(candidates, func(id history.ID) bool { return !f.commit(id).Reachable }))
}

// redoes reports whether a commit comes after a revert, and brings back what that undid.
func (f *finder) redoes(id history.ID, r Revert) bool {
	c, original := f.commit(id), f.commit(r.Reverted)
	saysSo := c.Message.Revert.Depth > original.Message.Revert.Depth
	if !saysSo && c.Patch != -f.commit(r.Change).Patch && !f.keeps(c, original) {
		return false
	}
	return slices.ContainsFunc(f.Copies[r.Change], func(revert history.ID) bool { return f.h.Precedes(revert, id) })
}
