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

// loss is a change, and the ref whose files show what is lost.
type loss struct {
	*tracked.Change
	source int
}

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
	if c.IsDrop || c.IsSquashed() { // other changes stand for its work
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
	var losses []loss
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
			// Files are read once, where the gap opens.
			if isOldGap && c.Lost.Has(ref.Previous) && f.historyLacks(c, source, index) ||
				!isOldGap && f.misses(c, source, index) {
				losses = append(losses, loss{c, source})
			}
		}
	}
	for _, each := range f.withoutDoubles(losses) {
		wasLost := ref.Previous != tracked.None && each.Lost.Has(ref.Previous)
		if wasLost && each.Rewritten.Has(ref.Previous) || !wasLost && f.hasRewritten(each, index) {
			each.Rewritten = each.Rewritten.With(index)
		}
		each.Lost = each.Lost.With(index)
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
			if f.hasRewritten(loss{c, source}, mainlines[len(mainlines)-1]) {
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

func (f *lossFinder) hasRewritten(l loss, index int) bool {
	return !f.IsMonorepo && f.HasRewritten(l.Change, l.source, index)
}

func (f *lossFinder) historyLacks(c *tracked.Change, source, index int) bool {
	// Another change of the same title, which came in its place, is the same work in a revised form.
	isRevised := slices.ContainsFunc(f.byTitle[c.Title], func(other *tracked.Change) bool {
		return other.InEffect.Has(index) && !other.Held().Has(source)
	})
	return !isRevised && !isCovered(c, index)
}

// withoutDoubles lets a backport that was made by hand be lost once, and not again as the change that it redid.
func (f *lossFinder) withoutDoubles(losses []loss) []loss {
	ownPaths := map[string]bool{}
	for _, each := range losses {
		if each.ByHistory.Has(each.source) {
			for _, path := range f.PathsOf(each.Change) {
				ownPaths[path] = true
			}
		}
	}
	return slices.DeleteFunc(losses, func(each loss) bool {
		return !each.ByHistory.Has(each.source) && !f.Refs[each.source].IsDrop() &&
			slices.ContainsFunc(f.PathsOf(each.Change), func(path string) bool { return ownPaths[path] })
	})
}
