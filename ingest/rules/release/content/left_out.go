package content

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// LeftOut returns the refs that have a commit of a change, and files that went on without it: a merge kept the other
// side, or a pick came out empty. What descends from such a release follows it.
func (f *Files) LeftOut(c *tracked.Change) (refs history.Set) {
	if !c.Landed() || len(c.Reverts) > 0 {
		return ""
	}
	evident := f.evidentEdits(c)
	for index := range c.InEffect.Intersect(c.ByHistory).All() {
		isBypassed := func(e edit) bool {
			return isEvidence(e.file) && e.isBypassed(f.view(index).blob(e.file), index) &&
				len(f.Contents.Marks(e.diff)) > 0
		}
		isTaken := func(e edit) bool { return f.view(index).blob(e.file) != noBlob && !isBypassed(e) }
		if !slices.ContainsFunc(evident, isTaken) && slices.ContainsFunc(f.mainEdits(c), isBypassed) &&
			f.shows(c, index, backwards) {
			refs = refs.With(index)
		}
	}
	if refs == "" {
		return ""
	}
	// Merges hide how a blob was made, so the files of the other refs are read too.
	for index := range c.InEffect.Without(refs).All() {
		follows := func(earlier int) bool { return f.descends(f.Refs[index], f.Refs[earlier]) }
		if f.shows(c, index, backwards) || slices.ContainsFunc(slices.Collect(refs.All()), follows) {
			refs = refs.With(index)
		}
	}
	return refs
}

// isBypassed reports whether a ref's blob was made from the one before an edit, and not by way of that edit.
// It reads no file, which spares nearly all.
func (e edit) isBypassed(blob model.OID, index int) bool {
	if e.diff.Old == noBlob || e.diff.Old == e.diff.New {
		return false
	}
	if e.file.bypassing == nil {
		e.file.bypassing = map[model.OID][]*tracked.Change{}
	}
	bypassed, isKnown := e.file.bypassing[blob]
	if !isKnown {
		sources, taken := map[model.OID]bool{blob: true}, map[edit]bool{}
		for _, step := range e.file.editsLeadingTo(blob) {
			sources[step.diff.Old], taken[step] = true, true
		}
		for _, other := range e.file.edits {
			if sources[other.diff.Old] && !taken[other] {
				bypassed = append(bypassed, other.change)
			}
		}
		e.file.bypassing[blob] = bypassed
	}
	// Deleting what a change only added is ordinary work.
	deletes := func(later edit) bool {
		return later.change.ByHistory.Has(index) && (later.diff.New == blob || later.diff.New == e.diff.Old)
	}
	return slices.Contains(bypassed, e.change) &&
		(e.diff.Deleted > 0 || !slices.ContainsFunc(e.file.edits[slices.Index(e.file.edits, e):], deletes))
}
