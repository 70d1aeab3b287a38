package content

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// leastImportedShare is the share of its files that a ref must have copied from the mainline to be a drop.
// Backports leave far fewer.
const leastImportedShare = 0.25

// FindInDrops finds the refs that are squashed drops, their bases, and the changes that they hold.
func FindInDrops(f *Files) {
	branchOnly := f.branchOnly()
	if f.drops = f.findDrops(branchOnly); f.drops != "" {
		f.BeforeBase = f.findBases(f.drops)
		f.judgeDrops(branchOnly)
	}
}

// findDrops returns the refs that are squashed drops: they share no commit with the mainline, or their branch-only
// changes copy many files from it whole. Those must be the work of several changes, since one backport can add many.
func (f *Files) findDrops(branchOnly []*tracked.Change) (drops history.Set) {
	var shareHistory, haveOwnChanges history.Set
	for _, c := range f.Changes {
		if c.Landed() {
			shareHistory = shareHistory.Union(c.By(model.ByAncestor))
		}
	}
	for _, c := range branchOnly {
		haveOwnChanges = haveOwnChanges.Union(c.ByHistory)
	}
	imported := f.importedFiles(branchOnly)
	for index := range haveOwnChanges.Without(f.Mainlines).All() {
		ref, count, writers := f.Refs[index], len(imported[index]), map[*tracked.Change]bool{}
		for _, writer := range imported[index] {
			writers[writer] = true
		}
		if !shareHistory.Has(index) || len(writers) >= leastDropSize &&
			float64(count) >= leastImportedShare*float64(len(f.snapshot(ref.Commit, ref.Repo))) {
			drops = drops.With(index)
		}
	}
	return drops
}

// importedFiles returns, by index, the files that a ref has as the mainline wrote them, each with the change
// that did so and that it lacks.
func (f *Files) importedFiles(branchOnly []*tracked.Change) map[int]map[*file]*tracked.Change {
	imported := map[int]map[*file]*tracked.Change{}
	for _, c := range branchOnly {
		for _, e := range f.editsOf(c) {
			writer := e.file.writerOf(e.diff.New)
			if writer == nil || e.diff.New == noBlob {
				continue
			}
			for index := range c.ByHistory.Without(writer.change.ByHistory).All() {
				if imported[index] == nil {
					imported[index] = map[*file]*tracked.Change{}
				}
				imported[index][e.file] = writer.change
			}
		}
	}
	return imported
}

// judgeDrops finds the changes that each drop holds, and marks the commits that brought them as drops.
func (f *Files) judgeDrops(branchOnly []*tracked.Change) {
	inBases := map[*tracked.Change]history.Set{}
	for _, c := range f.Changes {
		for _, commit := range c.Commits {
			inBases[c] = inBases[c].Union(f.BeforeBase[commit])
		}
	}
	var judged history.Set
	for index := range f.drops.All() {
		if judged.Has(index) {
			continue
		}
		commit := f.Refs[index].Commit
		alike := f.Refs.Where(func(ref tracked.Ref) bool { return ref.Commit == commit }).Intersect(f.drops)
		diff := f.compareDrop(index, func(c *tracked.Change) bool { return inBases[c].Has(index) })
		newFiles := f.judgeDrop(index, alike, diff)
		for _, c := range branchOnly {
			if first, _ := c.ByHistory.Intersect(f.drops).First(); first == index && c.ByHistory.Has(index) {
				c.IsDrop = slices.ContainsFunc(f.editsOf(c), func(e edit) bool { return newFiles[e.file] })
			}
		}
		judged = judged.Union(alike)
	}
}

// judgeDrop records the verdicts for a drop, and for the refs that name the same commit. It returns the files of
// the changes that no earlier ref holds by content. The comparison is nil for a drop that has no base.
func (f *Files) judgeDrop(index int, alike history.Set, diff *dropComparison) map[*file]bool {
	releasedAt := f.History.Nodes[f.Refs[index].Commit].CommittedAt
	var exceptions map[*tracked.Change]verdict
	if diff != nil {
		exceptions = diff.exceptions(index, releasedAt)
	}
	newFiles := map[*file]bool{}
	for _, c := range f.Changes {
		answer, isException := exceptions[c]
		switch {
		case !c.Landed() || c.ByHistory.Has(index):
			continue
		case isException:
		case diff != nil && diff.hadBefore(c):
			answer = diff.verdictBeforeBase(c)
		case c.LandedAt <= releasedAt && (diff == nil || diff.cannotShow(c)):
			answer = unsure
		}
		switch answer {
		case unsure:
			c.Unsure = c.Unsure.Union(alike)
		case held:
			if first, ok := c.ByContent().First(); !ok || f.Refs[first].SortKey >= f.Refs[index].SortKey {
				for _, e := range f.editsOf(c) {
					newFiles[e.file] = true
				}
			}
			c.Add(model.ByContent, alike)
		}
	}
	return newFiles
}
