package gaps

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// lossFinder finds the changes that a ref misses though an earlier one has them in effect. The refs are releases,
// branches that have no release yet, and the mainlines, which lose what was never ported forward to them.
type lossFinder struct {
	*content.Files
	losable []*tracked.Change
	byTitle map[string][]*tracked.Change
	earlier map[int]history.Set // by the refs that are judged: the releases that precede each
}

func findLosses(files *content.Files) {
	f := &lossFinder{Files: files, byTitle: map[string][]*tracked.Change{}, earlier: map[int]history.Set{}}
	for _, c := range f.Changes {
		if c.InEffect == "" {
			continue
		}
		if f.byTitle[c.Title] = append(f.byTitle[c.Title], c); f.canBeLost(c) {
			f.losable = append(f.losable, c)
		}
	}
	for index, ref := range f.Refs {
		if ref.Kind == model.Release || ref.IsUpcoming {
			f.judgeRelease(index)
		}
	}
	for _, c := range f.losable {
		if f.Mainlines != "" && c.Held().Intersect(f.Mainlines) == "" {
			f.judgeMainlines(c)
		}
	}
}

func (f *lossFinder) canBeLost(c *tracked.Change) bool {
	// Each branch bumps its own version and keeps its own CI. A monorepo's own files hold little else.
	isChore := c.Category == model.Version || c.Category == model.CI || f.IsMonorepo && !c.IsFix
	if c.IsDrop || !c.Landed() && !c.IsBranchOnly() { // other changes stand for its work
		return false
	}
	// What the mainline reverted was meant to go, even if a release was made without the revert.
	return !isChore && !c.Undone && len(f.History.Commit(c.ID).Files) > 0
}

// judgeRelease compares a ref with the release before it. What only another earlier release has, such as a late
// patch release or one of another stream, is compared with that. Files are read once, where a gap opens, and later
// releases inherit the verdict.
func (f *lossFinder) judgeRelease(index int) {
	ref, before := f.Refs[index], f.Refs[index].Previous
	if _, isJudged := f.earlier[index]; isJudged {
		return
	}
	if before != tracked.None {
		f.judgeRelease(before)
	}
	earlier := f.Releases.Intersect(f.Refs.Where(func(other tracked.Ref) bool { return other.Precedes(ref) }))
	f.earlier[index] = earlier
	for _, c := range f.losable {
		if c.Held().Has(index) {
			continue
		}
		source, wasReleased := c.InEffect.Intersect(earlier).Last()
		if before != tracked.None && c.InEffect.Has(before) {
			source = before
		}
		switch {
		case !wasReleased:
		case before == tracked.None || c.Held().Has(before) || c.InEffect.Intersect(f.earlier[before]) == "":
			if f.misses(c, source, index) {
				markLost(c, history.Set("").With(index), f.hasRewritten(c, source, index))
			}
		case c.Lost.Has(before) && f.historyLacks(c, source, index):
			markLost(c, history.Set("").With(index), c.Rewritten.Has(before))
		}
	}
}

// judgeMainlines asks every mainline, since one can trail another. All of them have lost a change, or none has.
func (f *lossFinder) judgeMainlines(c *tracked.Change) {
	source, isInHistory := c.InEffect.Intersect(c.ByHistory).Last()
	if !isInHistory {
		source, _ = c.InEffect.Last()
	}
	mainlines := slices.Collect(f.Mainlines.All())
	if len(c.Reverts) > 0 { // a revert is missed only while what it undoes stands on the newest
		mainlines = mainlines[len(mainlines)-1:]
	}
	if !slices.ContainsFunc(mainlines, func(mainline int) bool { return !f.misses(c, source, mainline) }) {
		markLost(c, f.Mainlines, f.hasRewritten(c, source, mainlines[len(mainlines)-1]))
	}
}

// markLost spares a change whose lines the refs have rewritten, since they nearly always have it in a newer form.
// Only a fix is worth the doubt.
func markLost(c *tracked.Change, refs history.Set, isRewritten bool) {
	switch {
	case !isRewritten:
		c.Lost = c.Lost.Union(refs)
	case c.IsFix:
		c.Lost, c.Rewritten = c.Lost.Union(refs), c.Rewritten.Union(refs)
	}
}

// misses reports whether a ref lacks a change that a source has, by its history and by its files.
func (f *lossFinder) misses(c *tracked.Change, source, index int) bool {
	if !f.historyLacks(c, source, index) {
		return false
	}
	if f.IsMonorepo {
		return true
	}
	// A ref with a third version of a dependency has moved past the pin.
	return f.ShowsMissing(c, source, index) && (!f.OnlyPins(c) || !f.HasRewritten(c, source, index)) &&
		!f.IsCosmetic(c)
}

func (f *lossFinder) hasRewritten(c *tracked.Change, source, index int) bool {
	return !f.IsMonorepo && f.HasRewritten(c, source, index)
}

func (f *lossFinder) historyLacks(c *tracked.Change, source, index int) bool {
	// Another change of the same title, which came in its place, is the same work in a revised form.
	isRevised := slices.ContainsFunc(f.byTitle[c.Title], func(other *tracked.Change) bool {
		return other.InEffect.Has(index) && !other.Held().Has(source)
	})
	return !isRevised && !isCovered(c, index)
}
