package content

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// FindOwnLines looks for a change in each release and branch that is newer than it and seems to lack it. That finds
// what a backport carries beside the change that it names, and a history that was taken in by copying its files.
//
// Work that stands only on a working branch is looked for where the mainline's changes made the same edits.
//
// Where a command asks about some commits, it keeps the stored answers for all other refs, so those are not read.
func FindOwnLines(f *Files) {
	wanted := cmp.Or(f.Refs.OfKind(model.Commit), f.Refs.Where(func(tracked.Ref) bool { return true }))
	for _, c := range f.Changes {
		// A ref that never had what a revert undoes looks as if it had the revert.
		if c.IsBranchOnly() || c.IsSquashed() || len(c.Reverts) > 0 || f.isMostlyChangelog(c) {
			continue
		}
		asked := wanted.Without(f.Mainlines)
		if !c.Landed() {
			asked = wanted.Intersect(f.redoneBy(c))
		}
		var found history.Set
		for index := range asked.Without(c.Held()).All() {
			ref := f.Refs[index]
			if f.authoredAt(c) > ref.DatedAt {
				continue
			}
			wasThere := ref.Previous != tracked.None && found.Has(ref.Previous) && f.descends(ref, f.Refs[ref.Previous])
			if wasThere && !f.shows(c, index, backwards) ||
				(!c.Landed() || f.mayHaveOtherwise(c, index)) && f.has(c, index) {
				found = found.With(index)
			}
		}
		if c.Add(model.ByContent, found); c.Restores || len(c.Relands) > 0 {
			c.Kept = found
		}
	}
}

func (f *Files) descends(ref, older tracked.Ref) bool {
	return ref.Commit == older.Commit || f.History.Precedes(older.Commit, ref.Commit)
}

// mayHaveOtherwise is false if a change's files are all as the ref's own ancestors on the mainline edited them.
// That saves reading nearly all.
func (f *Files) mayHaveOtherwise(c *tracked.Change, index int) bool {
	return slices.ContainsFunc(f.mainEdits(c), func(e edit) bool {
		blob := f.view(index).blob(e.file)
		if blob == noBlob || blob == e.diff.Old {
			return false
		}
		writer := e.file.writerOf(blob)
		return writer == nil || !writer.change.By(model.ByAncestor).Has(index) || writer.diff.Old == noBlob
	})
}

// has reports whether a ref's files show a change: by its lines, or as blobs that the mainline made from its own and
// that the ref copied.
func (f *Files) has(c *tracked.Change, index int) bool {
	isNotCopied := func(e edit) bool {
		if e.file.isTable && (!c.Landed() || f.isRepeatedIn(e, index)) { // of work that has not landed, redoneBy knows
			return false
		}
		chain := e.file.editsLeadingTo(f.view(index).blob(e.file))
		return !slices.Contains(chain, e) || chain[0].change.ByHistory.Has(index)
	}
	isCopied := !slices.ContainsFunc(f.mainEdits(c), isNotCopied) && len(c.RevertedBy)+len(c.UndoneBy) == 0
	return isCopied && !f.shows(c, index, backwards) || f.shows(c, index, forwards)
}

// shows reports whether a ref has a change's lines and not those from before it, or backwards the reverse.
// The edits to the product decide, unless they are too small to.
func (f *Files) shows(c *tracked.Change, index int, way direction) bool {
	sum := f.weighState(f.mainEdits(c), f.view(index), way)
	if lines := sum.lines(); lines.con == 0 && lines.pro < fewLines {
		sum = f.weighState(f.evidentEdits(c), f.view(index), way)
	}
	// That lines are missing says little of a ref that may never have had them.
	return sum.holdsBothWays() && (sum.there.pro > 0 || c.ByHistory.Has(index) && sum.edges.pro > 0)
}

// RefuteByOldLines takes a change from the first drops or backports that seem to bring it, for as long as their
// files have the lines from before it. One that was reverted has those anyway.
func RefuteByOldLines(f *Files) {
	for _, c := range f.Changes {
		if len(c.RevertedBy)+len(c.UndoneBy) > 0 {
			continue
		}
		for index := range c.ByContent().Without(c.ByHistory).All() {
			previous := f.Refs[index].Previous
			if (previous == tracked.None || !c.Held().Has(previous)) && f.shows(c, index, backwards) {
				c.Refute(history.SetOf(index))
			}
		}
	}
}

// RestoreByOwnLines puts a change in effect where history has it reverted, and the files have it all the same: a merge
// left the revert out, or another commit brought the lines back. Where they have been rewritten since, a ref follows
// the release before it.
func (f *Files) RestoreByOwnLines(c *tracked.Change) {
	var restored history.Set
	for index := range c.Held().Without(c.InEffect).All() {
		before := f.releaseBefore(index)
		wasThere := before != tracked.None && restored.Has(before) && !f.revertsAgain(c, before, index)
		if wasThere && !f.shows(c, index, backwards) || !wasThere && f.shows(c, index, forwards) {
			restored = restored.With(index)
		}
	}
	c.InEffect, c.BackIn = c.InEffect.Union(restored), f.bringersOf(c, restored)
}

// releaseBefore is the newest earlier release for a mainline or a commit, which have no release before them.
func (f *Files) releaseBefore(index int) int {
	ref := f.Refs[index]
	before := ref.Previous
	if ref.Kind == model.Mainline || ref.Kind == model.Commit {
		for release := range f.Releases.All() {
			at := f.Refs[release].CommittedAt
			if at <= ref.CommittedAt && (before == tracked.None || at >= f.Refs[before].CommittedAt) {
				before = release
			}
		}
	}
	return before
}

func (f *Files) revertsAgain(c *tracked.Change, before, index int) bool {
	isNew := func(revert *tracked.Change) bool { return revert.Held().Has(index) && !revert.Held().Has(before) }
	return slices.ContainsFunc(c.RevertedBy, isNew) ||
		slices.ContainsFunc(c.UndoneBy, func(id change.ID) bool { return isNew(f.ByID[id]) })
}

// bringersOf returns the later changes in some refs that put a change's lines in again.
func (f *Files) bringersOf(c *tracked.Change, refs history.Set) (bringers []change.ID) {
	if refs == "" {
		return nil
	}
	tried := map[*tracked.Change]bool{c: true}
	for _, own := range f.mainEdits(c) {
		marks := f.significantMarks(own)
		for _, e := range slices.Concat(own.file.edits, own.file.onBranches) {
			later := e.change
			if tried[later] || later.ByHistory.Intersect(refs) == "" || later.IsSquashed() ||
				f.History.Earlier(later.Commit, c.Commit) < 0 || f.Contents.Marks(e.diff).Common(marks) == 0 {
				continue
			}
			if tried[later] = true; f.compareAround(later).weigh(f.mainEdits(c), forwards).holds() {
				bringers = append(bringers, later.ID)
			}
		}
	}
	return bringers
}
