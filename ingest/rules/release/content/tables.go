package content

import "rocaudit/ingest/parse/fingerprint"

// isGenerated is true of more lines than anybody writes by hand.
func (e edit) isGenerated() bool { return max(e.diff.Added, e.diff.Deleted) > 10_000 }

// isBeyondLines reports whether only a whole blob can show an edit. A generated table repeats a few lines without end,
// so that it has some says little, and to read all its versions would take longer than the rest of a sync. So a small
// edit to one that landed is looked for only if a copy of another change made it too.
func (f *Files) isBeyondLines(e edit) bool {
	return e.isGenerated() || e.file.isTable && e.change.Landed() && f.makersOf(e) < 2
}

func (f *Files) makersOf(e edit) int {
	l := f.log()
	if l.makers == nil {
		l.makers = map[fingerprint.Patch]int{}
		for _, c := range f.Changes {
			made := map[fingerprint.Patch]bool{}
			for _, id := range c.Commits {
				for _, changed := range f.History.Commit(id).Files {
					made[changed.Diff.Patch] = true
				}
			}
			for patch := range made {
				l.makers[patch]++
			}
		}
	}
	return l.makers[e.diff.Patch]
}
