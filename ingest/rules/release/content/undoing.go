package content

import (
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
)

// FindUndoing finds the changes whose lines a later one put back as they were, where no message names them.
//
// Deleting what an earlier change added is ordinary work. So a change undoes another only if it brings back the
// lines from before that, or says that it reverts, or does nothing but undo.
func FindUndoing(f *Files) {
	inverted := f.invertedLines()
	for _, c := range f.Changes {
		if !c.Landed() && !c.IsBranchOnly() || f.isSumOfInverses(c, c.Reverts) {
			continue
		}
		writers := slices.Collect(maps.Keys(inverted[c]))
		if change.SpeaksOfReverting(f.History.Commit(c.ID)) || f.rollsBack(c) || f.isSumOfInverses(c, writers) {
			f.judgeUndoing(c, writers, 0)
		} else {
			f.judgeUndoing(c, slices.DeleteFunc(writers, func(w *tracked.Change) bool {
				return inverted[c][w] < fewLines
			}), fewLines)
		}
	}
}

// invertedLines returns for each change those whose lines it inverts, with how many of them it puts back.
func (f *Files) invertedLines() map[*tracked.Change]map[*tracked.Change]int {
	inverted := map[*tracked.Change]map[*tracked.Change]int{}
	writers := map[fingerprint.Mark]*tracked.Change{}
	for _, each := range f.log().of {
		if len(each.edits)+len(each.onBranches) < 2 || !isEvidence(each) {
			continue
		}
		clear(writers)
		for _, e := range slices.Concat(each.edits, each.onBranches) {
			if e.change.ByHistory == "" || e.change.IsSquashed() {
				continue
			}
			for _, mark := range f.Contents.Marks(e.diff) {
				if mark.IsWeak() || mark.IsEdge() {
					continue
				}
				if writer := writers[mark.Inverse()]; writer != nil {
					if inverted[e.change] == nil {
						inverted[e.change] = map[*tracked.Change]int{}
					}
					putsBack := inverted[e.change][writer]
					if !mark.Removed() {
						putsBack++
					}
					inverted[e.change][writer] = putsBack
				}
				if e.change.Landed() {
					writers[mark] = e.change
				}
			}
		}
	}
	return inverted
}

func (f *Files) isSumOfInverses(c *tracked.Change, others []*tracked.Change) bool {
	sum := f.History.Commit(c.Commit).Patch
	for _, other := range others {
		sum += f.History.Commit(other.Commit).Patch
	}
	return sum == 0
}

// rollsBack reports whether a change gives each of its files a content that it had earlier, and not just none.
func (f *Files) rollsBack(c *tracked.Change) (restores bool) {
	for _, e := range f.evidentEdits(c) {
		if e.diff.New == noBlob {
			continue
		}
		writer := e.file.writerOf(e.diff.New)
		if writer == nil || e.diff.Old == e.diff.New || !f.comesAfter(c, writer.change) {
			return false
		}
		restores = true
	}
	return restores
}

// judgeUndoing goes from the latest change back, and puts each line down to one change only.
func (f *Files) judgeUndoing(undoing *tracked.Change, candidates []*tracked.Change, leastPutBack int) {
	if len(candidates) == 0 {
		return
	}
	slices.SortFunc(candidates, f.log().compare)
	diff, diffs := f.compareAround(undoing), map[*file]*history.Diff{}
	for _, e := range f.editsOf(undoing) {
		diffs[e.file] = e.diff
	}
	for _, c := range slices.Backward(candidates) {
		if c == undoing || !f.putsBackMarks(diffs, c) || !f.comesAfter(undoing, c) {
			continue
		}
		// The product's edits must be undone, and also the change as a whole. A new test or document may stay.
		if !diff.weigh(f.mainEdits(c), backwards).holdsBothWays() {
			continue
		}
		all := diff.weigh(slices.DeleteFunc(f.evidentEdits(c), func(e edit) bool {
			return e.diff.Old == noBlob && !e.file.class.IsProduct() && len(f.mainEdits(c)) < len(f.editsOf(c))
		}), backwards)
		wasRewritten := all.there.pro == 0 && all.gone.pro < all.silent
		if !all.holdsBothWays() || all.there.pro < leastPutBack || wasRewritten {
			continue
		}
		diff.explainUndoing(c)
		// What undoes a revert is a re-land.
		if undoing.Restores = true; len(c.Reverts) == 0 && !slices.Contains(c.RevertedBy, undoing) {
			c.UndoneBy = append(c.UndoneBy, undoing.ID)
		}
	}
}

// putsBackMarks goes by the two diffs alone, which spares reading the files for nearly all candidates.
func (f *Files) putsBackMarks(diffs map[*file]*history.Diff, c *tracked.Change) bool {
	var sum tally
	for _, e := range f.mainEdits(c) {
		var later fingerprint.Marks
		if diff := diffs[e.file]; diff != nil {
			later = f.Contents.Marks(diff)
		}
		for _, mark := range f.significantMarks(e).Within(later) {
			_, isInverted := slices.BinarySearch(later, mark.Inverse())
			sum.add(mark.Inverse(), isInverted)
		}
	}
	return sum.lines().pro > 0 && sum.there.reaches(leastAgreement)
}

func (f *Files) comesAfter(undoing, c *tracked.Change) bool {
	return slices.ContainsFunc(c.Commits, func(id history.ID) bool { return f.History.Precedes(id, undoing.Commit) })
}

// MayUndo reports whether a change inverts most of an earlier one's lines, or cannot be read.
func (f *Files) MayUndo(later, earlier *tracked.Change) bool {
	sum := f.compareAround(later).weigh(f.mainEdits(earlier), backwards)
	return sum.unreadable || sum.leansTo()
}
