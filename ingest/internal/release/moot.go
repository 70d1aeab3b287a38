package release

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

// Moot is a change that a target lacks and, by its files, does not miss.
type Moot struct {
	Change change.ID
	Rank   int
}

// findMoot looks only at the gaps that an audit would report: from a release to what follows
// it, from a release branch to the mainline, and from the mainline to a maintained branch.
func (t *tracker) findMoot() {
	if t.Component.IsMonorepo || t.mainlines == 0 {
		return
	}
	views, moot := map[int]*view{}, map[Moot]bool{}
	at := func(rank int) *view {
		if views[rank] == nil {
			views[rank] = t.view(rank)
		}
		return views[rank]
	}
	steps, maintained := t.steps(), t.maintainedBranches()
	for _, id := range t.members {
		all, landed := t.held[id].all(), t.home(id).LandedAt != 0
		if t.drops[id] {
			continue
		}
		for _, step := range steps {
			if all.Has(step.from) && !all.Has(step.to) {
				moot[Moot{id, step.to}] = !t.isMissed(id, at(step.from), at(step.to))
			}
		}
		if branch := t.lastBranch(id); !landed && branch >= 0 {
			for rank := t.mainlines; rank < len(t.Targets); rank++ {
				moot[Moot{id, rank}] = !all.Has(rank) && !t.isMissed(id, at(branch), at(rank))
			}
		}
		for _, rank := range maintained {
			if _, judged := moot[Moot{id, rank}]; landed && !all.Has(rank) && !judged {
				moot[Moot{id, rank}] = !t.hasPlaceFor(id, at(rank))
			}
		}
	}
	maps.DeleteFunc(moot, func(_ Moot, isMoot bool) bool { return !isMoot })
	t.Moot = slices.Collect(maps.Keys(moot))
}

// step leads from a release to the next, or to a branch that has no release yet.
type step struct{ from, to int }

func (t *tracker) steps() (steps []step) {
	for to := range t.mainlines {
		if to >= t.releases && (t.releases == 0 || t.series(to) <= t.series(t.releases-1)) {
			continue
		}
		for from := min(to, t.releases) - 1; from >= 0; from-- {
			if t.Targets[from].sortKey < t.Targets[to].sortKey {
				steps = append(steps, step{from, to})
				break
			}
		}
	}
	return steps
}

// series is a target's version without its patch level, in a form that sorts.
func (t *tracker) series(rank int) string {
	return strings.Join(strings.Split(t.Targets[rank].sortKey, ".")[:2], ".")
}

// maintainedBranches returns the release branches from the newest release's series on, and the one before them.
func (t *tracker) maintainedBranches() (ranks []int) {
	for rank := t.mainlines - 1; rank >= t.releases; rank-- {
		if ranks = append(ranks, rank); t.releases == 0 || t.series(rank) < t.series(t.releases-1) {
			break
		}
	}
	return ranks
}

// lastBranch returns the newest release branch with a change in its history, or -1.
func (t *tracker) lastBranch(id change.ID) int {
	last := -1
	for rank := range t.held[id].byHistory.All() {
		if t.releases <= rank && rank < t.mainlines {
			last = rank
		}
	}
	return last
}

// view is a target's files.
type view struct {
	known  map[*file]history.OID
	byName map[string][]history.OID
}

func (t *tracker) view(rank int) *view {
	files := t.filesOf(rank)
	v := &view{t.lineage().contents(files), map[string][]history.OID{}}
	for name, blob := range files {
		v.byName[path.Base(name)] = append(v.byName[path.Base(name)], blob)
	}
	return v
}

// content falls back on the one file of that name, since a branch and the mainline can each have created it.
func (v *view) content(f *file) history.OID {
	blob, known := v.known[f]
	if namesakes := v.byName[path.Base(f.path)]; !known && len(namesakes) == 1 {
		return namesakes[0]
	}
	return blob
}

// isMissed reports whether a change still shows in the files that have it, and most of what shows is absent from the others.
// Where files cannot be read, history has the last word.
func (t *tracker) isMissed(id change.ID, has, lacks *view) bool {
	var lines, edges shortfall
	for _, edit := range t.files.touches[id] {
		here, there := has.content(edit.file), lacks.content(edit.file)
		marks := t.Contents.Marks(edit.diff)
		if len(marks) == 0 { // a binary file, or white space
			if here == edit.diff.New && here != there {
				return true
			}
			continue
		}
		ours, readable := t.lines(here)
		theirs, alsoReadable := t.lines(there)
		if !readable || !alsoReadable {
			return true
		}
		for mark := range marks.Telling() {
			if mark.IsEdge() {
				edges.add(mark, ours, theirs)
			} else {
				lines.add(mark, ours, theirs)
			}
		}
	}
	sum := cmp.Or(lines, edges)
	return len(has.byName) == 0 || 2*sum.missing > sum.standing && 4*sum.standing >= sum.all
}

// shortfall counts a change's marks: those that still show in one file, and of those, the ones that another lacks.
type shortfall struct{ all, standing, missing int }

func (s *shortfall) add(mark fingerprint.Mark, ours, theirs fingerprint.Marks) {
	s.all++
	if ahead := ours.Count(mark) - theirs.Count(mark); ahead != 0 && (ahead < 0) == mark.Removed() {
		s.standing, s.missing = s.standing+1, s.missing+1
	} else if !mark.Removed() && ours.Count(mark) > 0 {
		s.standing++
	}
}

// hasPlaceFor is false where a change rewrites lines, and a target has none of them.
func (t *tracker) hasPlaceFor(id change.ID, v *view) bool {
	rewrites := false
	for _, edit := range t.files.touches[id] {
		blob := v.content(edit.file)
		if edit.diff.Old == (history.OID{}) {
			continue
		} else if blob == edit.diff.Old {
			return true
		}
		lines, readable := t.lines(blob)
		for _, mark := range t.Contents.Marks(edit.diff) {
			if mark.Removed() && !mark.IsWeak() {
				if !readable || lines.Count(mark) > 0 {
					return true
				}
				rewrites = rewrites || !mark.IsEdge()
			}
		}
	}
	return !rewrites || len(v.byName) == 0
}
