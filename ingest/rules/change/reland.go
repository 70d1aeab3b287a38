package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

// findRelands links a change to what it brings back: by reverting its revert, or by following that
// revert with the same patch, or with the same title and most of the lines.
func (f *finder) findRelands(earlier Relations) {
	isRedone := f.originalsToRedo(slices.Concat(earlier.Reverts, f.Reverts))
	f.Relands = map[ID][]ID{}
	add := func(reland, original ID) {
		if reland != original && !slices.Contains(f.Relands[reland], original) {
			f.Relands[reland] = append(f.Relands[reland], original)
		}
	}
	for reland, originals := range earlier.Relands {
		for _, original := range originals {
			if !isRedone[original] {
				add(reland, original)
			}
		}
	}
	revertedBy := map[ID][]ID{}
	for _, r := range f.Reverts {
		revertedBy[r.Reverted] = append(revertedBy[r.Reverted], r.Change)
	}
	for _, r := range f.Reverts {
		if isRedone[r.Reverted] {
			for _, reland := range slices.Concat(revertedBy[r.Change], f.redoneAfter(r)) {
				add(reland, r.Reverted)
			}
		}
	}
	for _, originals := range f.Relands {
		slices.SortFunc(originals, f.h.Earlier)
	}
}

// originalsToRedo returns the reverted changes whose re-lands may differ from the last run's: those that were
// refolded, or whose revert was, or the revert of that.
func (f *finder) originalsToRedo(reverts []Revert) map[ID]bool {
	hasRefoldedRevert, isRedone := map[ID]bool{}, map[ID]bool{}
	for _, r := range reverts {
		hasRefoldedRevert[r.Reverted] = hasRefoldedRevert[r.Reverted] || f.isRefolded[r.Change]
	}
	for _, r := range reverts {
		if f.isRefolded[r.Reverted] || f.isRefolded[r.Change] || hasRefoldedRevert[r.Change] {
			isRedone[r.Reverted] = true
		}
	}
	return isRedone
}

// redoneAfter returns the changes that make again the edit which a revert undid.
func (f *finder) redoneAfter(r Revert) (relands []ID) {
	f.asker = r.Reverted
	for _, id := range f.possibleRelands(r) {
		if f.Of[id] != r.Reverted && f.Of[id] != r.Change && f.redoes(id, r) {
			relands = append(relands, f.Of[id])
		}
	}
	return relands
}

// possibleRelands returns the reachable commits with the patch or the title of what a revert undid.
func (f *finder) possibleRelands(r Revert) []history.ID {
	const reapplied = 2 // Reapply "X" is X inside two reverts
	original := f.commit(r.Reverted)
	t := titleOf(original)
	candidates := slices.Concat(
		f.withPatch(original.Patch),
		f.withPatch(-f.commit(r.Change).Patch),
		f.withTitle(t),
		f.withTitle(title{t.of, t.depth + reapplied}),
	)
	return firstFew(slices.DeleteFunc(candidates, func(id history.ID) bool { return !f.isReachable(id) }))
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
