package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// RedoneAfter returns the changes that make again the edit which a revert undid: they follow it with the same patch,
// or with the same title and most of the lines. A revert of the revert is a re-land too.
func (f *Relater) RedoneAfter(r Revert) (relands []ID) {
	for _, id := range f.possibleRelands(r) {
		if of := f.index.ChangeOf(id); of != r.Reverted && of != r.Change && f.redoes(id, r) {
			relands = append(relands, of)
		}
	}
	return relands
}

// possibleRelands returns the reachable commits with the patch or the title of what a revert undid.
func (f *Relater) possibleRelands(r Revert) []history.ID {
	const reapplied = 2 // Reapply "X" is X inside two reverts
	original := f.commit(r.Reverted)
	t := original.Message.Revert.Title
	return firstFew(slices.Concat(
		f.withPatch(original.Patch),
		f.withPatch(-f.commit(r.Change).Patch),
		f.withTitle(t),
		f.withTitle(message.Title{Of: t.Of, Depth: t.Depth + reapplied}),
	))
}

// redoes reports whether a commit comes after a revert, and brings back what that undid.
func (f *Relater) redoes(id history.ID, r Revert) bool {
	c, original := f.commit(id), f.commit(r.Reverted)
	saysSo := c.Message.Revert.Depth > original.Message.Revert.Depth
	if !saysSo && c.Patch != -f.commit(r.Change).Patch && !f.keeps(c, original) {
		return false
	}
	isBefore := func(revert history.ID) bool { return f.h.Precedes(revert, id) }
	return slices.ContainsFunc(f.changes.Copies[r.Change], isBefore)
}
