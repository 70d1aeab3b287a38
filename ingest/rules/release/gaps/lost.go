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
	alike   map[holders][]*tracked.Change // most changes are held by the same refs as many others
	byTitle map[string][]*tracked.Change
	earlier map[int]history.Set // by the refs that are judged: the releases that precede each
}

type holders struct{ held, inEffect history.Set }

func findLosses(files *content.Files) {
	f := &lossFinder{
		Files: files, alike: map[holders][]*tracked.Change{}, byTitle: map[string][]*tracked.Change{},
		earlier: map[int]history.Set{},
	}
	for _, c := range f.Changes {
		if c.InEffect == "" {
			continue
		}
		f.byTitle[c.Title] = append(f.byTitle[c.Title], c)
		if f.canBeLost(c) {
			key := holders{c.Held(), c.InEffect}
			f.alike[key] = append(f.alike[key], c)
		}
	}
	for index, ref := range f.Refs {
		if ref.Kind == model.Release || ref.IsUpcoming {
			f.judgeRelease(index)
		}
	}
	f.judgeMainlines()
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
// patch release or one of another stream, is compared with that.
func (f *lossFinder) judgeRelease(index int) {
	ref := f.Refs[index]
	if _, isJudged := f.earlier[index]; isJudged {
		return
	}
	if ref.Previous != tracked.None {
		f.judgeRelease(ref.Previous)
	}
	earlier := f.Releases.Intersect(f.Refs.Where(func(other tracked.Ref) bool { return other.Precedes(ref) }))
	f.earlier[index] = earlier
	for refs, changes := range f.alike {
		source, wasReleased := refs.inEffect.Intersect(earlier).Last()
		if !wasReleased || refs.held.Has(index) {
			continue
		}
		isOldGap := f.lackedAlready(refs, ref.Previous)
		if ref.Previous != tracked.None && refs.inEffect.Has(ref.Previous) {
			source = ref.Previous
		}
		for _, c := range changes {
			f.judgeLoss(c, source, index, isOldGap)
		}
	}
}

// judgeLoss reads the files once, where a gap opens. Later releases inherit the verdict.
func (f *lossFinder) judgeLoss(c *tracked.Change, source, index int, isOldGap bool) {
	var isLost, isRewritten bool
	if previous := f.Refs[index].Previous; isOldGap {
		isLost = c.Lost.Has(previous) && f.historyLacks(c, source, index)
		isRewritten = isLost && c.Rewritten.Has(previous)
	} else {
		isLost = f.misses(c, source, index)
		isRewritten = isLost && f.hasRewritten(c, source, index)
	}
	if isLost {
		c.Lost = c.Lost.With(index)
	}
	if isRewritten {
		c.Rewritten = c.Rewritten.With(index)
	}
}

// lackedAlready reports whether a release lacks the changes that some refs hold, though one before it had them in
// effect. Their loss was then judged at that release.
func (f *lossFinder) lackedAlready(refs holders, release int) bool {
	return release != tracked.None && !refs.held.Has(release) && refs.inEffect.Intersect(f.earlier[release]) != ""
}

// judgeMainlines asks every mainline, since one can trail another. All of them have lost a change, or none has.
func (f *lossFinder) judgeMainlines() {
	for refs, changes := range f.alike {
		if f.Mainlines == "" || refs.held.Intersect(f.Mainlines) != "" {
			continue
		}
		for _, c := range changes {
			source, isInHistory := c.InEffect.Intersect(c.ByHistory).Last()
			if !isInHistory {
				source, _ = c.InEffect.Last()
			}
			mainlines := slices.Collect(f.Mainlines.All())
			if len(c.Reverts) > 0 { // a revert is missed only while what it undoes stands on the newest
				mainlines = mainlines[len(mainlines)-1:]
			}
			if slices.ContainsFunc(mainlines, func(mainline int) bool { return !f.misses(c, source, mainline) }) {
				continue
			}
			c.Lost = c.Lost.Union(f.Mainlines)
			if f.hasRewritten(c, source, mainlines[len(mainlines)-1]) {
				c.Rewritten = c.Rewritten.Union(f.Mainlines)
			}
		}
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
