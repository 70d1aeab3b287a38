package content

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

const (
	// leastDropSize is the number of changes from which one commit on a release branch is a drop, and no backport.
	leastDropSize = 3
	// changelogRatio is how many lines of changelog to each other line make a change one to the changelog.
	changelogRatio = 9
)

// FindBackports reads each branch-only change that is no part of a drop.
func FindBackports(f *Files) {
	for _, c := range f.branchOnly() {
		if refs := c.ByHistory.Without(f.drops); refs != "" {
			f.findBackportsIn(c, refs)
		}
	}
}

// findBackportsIn finds the mainline's changes that a branch-only change redid by hand, or squashed with others.
// The refs that have it then hold those too.
func (f *Files) findBackportsIn(backport *tracked.Change, refs history.Set) {
	diff := f.compareAround(backport)
	// What the backport says that it squashed is judged too, since that excuses the lines that it overwrote.
	diff.hadBefore = func(c *tracked.Change) bool {
		return refs.Without(c.ByHistory) == "" && !slices.Contains(c.SquashedBy, backport.ID)
	}
	at := f.History.Nodes[backport.ID].CommittedAt
	candidates := diff.candidates(func(c *tracked.Change) bool {
		return !diff.hadBefore(c) && f.authoredAt(c) <= at+maxLead && c.LandedAt >= at-maxLag && !f.isMostlyChangelog(c)
	})
	if len(candidates) == 0 {
		return
	}
	diff.start()
	held, unreadable := diff.gained(candidates, func(*tracked.Change) bool { return false })
	// A binary file never has lines to read. Text that cannot be read now may show the change once it is back.
	if !slices.ContainsFunc(f.editsOf(backport), func(e edit) bool { return e.diff.Kind != history.Text }) {
		for _, c := range unreadable {
			c.Unsure = c.Unsure.Union(refs)
		}
	}
	for _, c := range held {
		c.Add(model.ByContent, refs)
		c.RedoneIn = append(c.RedoneIn, backport.ID)
	}
	backport.IsDrop = backport.IsDrop || len(held) >= leastDropSize
}

// isEvidence is false for a changelog, which branches copy from each other whole, and which a backport words anew.
func isEvidence(f *file) bool { return !f.class.IsChangelog() }

// isMostlyChangelog keeps a change from being judged by the few lines that it has beside a changelog.
func (f *Files) isMostlyChangelog(c *tracked.Change) bool {
	var inChangelog, elsewhere int32
	for _, e := range f.editsOf(c) {
		if lines := e.diff.Added + e.diff.Deleted; isEvidence(e.file) {
			elsewhere += lines
		} else {
			inChangelog += lines
		}
	}
	return inChangelog > changelogRatio*elsewhere
}

// FindForwardPorts finds the refs that have the work of a branch-only change from other commits: because
// the mainline's changes made the same edits, or because the next release or the mainline has its lines.
func FindForwardPorts(f *Files) {
	shows := func(c *tracked.Change, index int) bool {
		return !c.Held().Has(index) && f.weighState(f.editsOf(c), f.view(index), forwards).holds()
	}
	mainline := f.NewestMainline(component.NoRepo)
	for _, c := range f.branchOnly() {
		if c.IsDrop && c.ByHistory.Without(f.drops) == "" { // the drops after it have it in their history
			continue
		}
		c.Add(model.ByContent, f.redoneBy(c).Without(c.ByHistory))
		isInNextRelease := false
		for next := range f.releasesAfter(c.ByHistory).All() {
			if shows(c, next) {
				c.Add(model.ByContent, f.from(next))
				isInNextRelease = true
			}
		}
		if !isInNextRelease && shows(c, mainline) {
			c.Add(model.ByContent, history.SetOf(mainline))
		}
	}
}

// releasesAfter returns, for each stream, the release after the last of some refs. In a stream that has none of
// them, it is the one that follows such a ref of another stream.
func (f *Files) releasesAfter(refs history.Set) (after history.Set) {
	for _, stream := range f.Streams {
		last, hasAny := refs.Intersect(stream.Releases).Last()
		for index := range stream.Releases.All() {
			previous := f.Refs[index].Previous
			if hasAny && index > last || !hasAny && previous != tracked.None && refs.Has(previous) {
				after = after.With(index)
				break
			}
		}
	}
	return after
}

// from returns a release, and the releases and release branches that come after it in its stream.
func (f *Files) from(release int) (indexes history.Set) {
	first := f.Refs[release]
	for index := release; index < len(f.Refs); index++ {
		if ref := f.Refs[index]; ref.Stream == first.Stream && ref.SortKey >= first.SortKey {
			indexes = indexes.With(index)
		}
	}
	return indexes
}

// redoneBy returns the refs whose mainline changes, between them, made the edits of one that has not landed.
// That holds even where those lines have changed again since.
func (f *Files) redoneBy(c *tracked.Change) (refs history.Set) {
	at := f.History.Nodes[c.ID].CommittedAt
	byRefs := map[history.Set]fingerprint.Marks{} // the change's marks, by the refs that have them from others
	for _, e := range f.editsOf(c) {
		marks := f.significantMarks(e)
		madeIn := make([]history.Set, len(marks))
		for _, other := range e.file.edits {
			isOnSameBranches := c.ByHistory != "" && c.ByHistory.Without(other.change.ByHistory) == ""
			if landed := other.change.LandedAt; isOnSameBranches || landed < at-maxLag || landed > at+maxLag {
				continue
			}
			theirs := f.Contents.Marks(other.diff)
			for i, mark := range marks {
				if _, has := slices.BinarySearch(theirs, mark); has {
					madeIn[i] = madeIn[i].Union(other.change.Held())
				}
			}
		}
		for i, mark := range marks {
			byRefs[madeIn[i]] = append(byRefs[madeIn[i]], mark)
		}
	}
	holds := func(isMade func(history.Set) bool) bool {
		var sum tally
		for madeIn, marks := range byRefs {
			for _, mark := range marks {
				sum.add(mark, isMade(madeIn))
			}
		}
		return sum.holds()
	}
	if !holds(func(madeIn history.Set) bool { return madeIn != "" }) {
		return ""
	}
	for index := range f.Refs {
		if holds(func(madeIn history.Set) bool { return madeIn.Has(index) }) {
			refs = refs.With(index)
		}
	}
	return refs
}
