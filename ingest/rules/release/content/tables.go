package content

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

// tableLines is more than anybody writes by hand, so a file with such an edit is a generated table. It repeats a few
// lines without end, so that it has some says little, and to read all its versions would take longer than the rest of
// a sync. Whole blobs and equal edits show what it has.
const tableLines = 10_000

// isRepeatedIn reports whether a commit in a ref's history made the same edit.
func (f *Files) isRepeatedIn(e edit, index int) bool {
	l := f.log()
	if l.madeIn == nil {
		l.madeIn = map[fingerprint.Patch]history.Set{}
		for _, c := range f.Changes {
			for _, id := range c.Commits {
				refs := c.By(model.ByCopy)
				if id == c.ID {
					refs = c.By(model.ByAncestor)
				}
				for _, changed := range f.History.Commit(id).Files {
					l.madeIn[changed.Diff.Patch] = l.madeIn[changed.Diff.Patch].Union(refs)
				}
			}
		}
	}
	return e.diff.Patch != 0 && l.madeIn[e.diff.Patch].Has(index) && f.view(index).blob(e.file) != e.diff.Old
}
