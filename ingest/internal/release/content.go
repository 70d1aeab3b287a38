package release

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

const (
	day = 24 * 60 * 60
	// A change can be on a release branch before the mainline has it, but not by more than this.
	maxLead = 90 * day
	// A backport is looked for this far back from the commit that could be one.
	maxLag = 365 * day
	// A commit on an ordinary release branch that holds this many changes is a drop too.
	dropSize = 3
)

// judgeContent looks at files only where history cannot tell: in targets with strays, which are changes that never landed.
func (t *tracker) judgeContent() {
	strays := slices.DeleteFunc(slices.Clone(t.members), func(id change.ID) bool {
		return t.home(id).LandedAt != 0 || t.held[id].byHistory == ""
	})
	if len(strays) == 0 || t.mainlines == len(t.Targets) || t.Component.IsMonorepo {
		return
	}
	t.lineage()
	inDrops := t.judgeDrops(strays)
	for _, id := range strays {
		if targets := t.held[id].byHistory.Without(inDrops); targets != "" {
			t.findBackports(id, targets)
		}
	}
	t.findRedone(slices.DeleteFunc(strays, func(id change.ID) bool { return t.drops[id] }))
}

func (t *tracker) authoredAt(id change.ID) int64 {
	c := &t.History.Commits[id]
	return cmp.Or(c.AuthoredAt, c.CommittedAt)
}

// findBackports finds the mainline's changes that a stray redid by hand, or squashed with others.
func (t *tracker) findBackports(stray change.ID, targets history.Set) {
	c := comparison{tracker: t, differs: map[*file]sides{}, visible: isNoChangelog}
	for _, touch := range t.files.touches[stray] {
		if c.visible(touch.file) {
			c.differs[touch.file] = sides{touch.diff.Old, touch.diff.New}
		}
	}
	// What the stray says that it squashed is judged too, since that excuses the lines that it overwrote.
	c.isPast = func(id change.ID) bool {
		return targets.Without(t.held[id].byHistory) == "" && !slices.Contains(t.squashedBy[id], stray)
	}
	at := t.History.Commits[stray].CommittedAt
	candidates := c.suspects(func(id change.ID) bool {
		return !c.isPast(id) && t.authoredAt(id) <= at+maxLead && t.home(id).LandedAt >= at-maxLag && !t.isMostlyChangelog(id)
	})
	if len(candidates) == 0 {
		return
	}
	c.start()
	held, _ := c.gained(candidates, func(change.ID) bool { return false })
	for _, id := range held {
		h := t.held[id]
		h.content, h.redoneIn = h.content.Union(targets), append(h.redoneIn, stray)
	}
	t.drops[stray] = t.drops[stray] || len(held) >= dropSize
}

// isNoChangelog leaves out the file that branches copy from each other whole, and that a backport words anew.
func isNoChangelog(f *file) bool {
	return !strings.HasPrefix(strings.ToLower(path.Base(f.path)), "changelog")
}

// isMostlyChangelog keeps a change from being judged by the few lines that it has beside a changelog.
func (t *tracker) isMostlyChangelog(id change.ID) bool {
	var inside, outside int32
	for _, edit := range t.files.touches[id] {
		if lines := edit.diff.Added + edit.diff.Deleted; isNoChangelog(edit.file) {
			outside += lines
		} else {
			inside += lines
		}
	}
	return inside > 9*outside
}

// findRedone finds the later targets that have a stray's work from other commits.
func (t *tracker) findRedone(strays []change.ID) {
	contents := map[int]map[*file]history.OID{}
	shows := func(id change.ID, rank int) bool {
		if contents[rank] == nil {
			contents[rank] = t.contentsOf(rank)
		}
		return t.present(t.files.touches[id], contents[rank], false).holds()
	}
	mainline := t.fullestMainline(-1)
	for _, id := range strays {
		h := t.held[id]
		h.content = h.content.Union(t.redoneBy(id).Without(h.byHistory))
		next := -1
		for rank := range h.byHistory.All() {
			if rank+1 < t.releases {
				next = rank + 1
			} else if rank < t.releases {
				next = -1
			}
		}
		switch {
		case next >= 0 && !h.all().Has(next) && shows(id, next):
			h.content = h.content.Union(t.since(next))
		case !h.all().Has(mainline) && shows(id, mainline):
			h.content = h.content.Union(history.SetOf(mainline))
		}
	}
}

// since returns a release and the later releases and release branches.
func (t *tracker) since(release int) (ranks history.Set) {
	for rank := release; rank < t.mainlines; rank++ {
		if t.Targets[rank].sortKey >= t.Targets[release].sortKey {
			ranks = ranks.Union(history.SetOf(rank))
		}
	}
	return ranks
}

// redoneBy returns the targets whose mainline changes, between them, made the edits of a stray.
// That holds even where those lines have changed again since.
func (t *tracker) redoneBy(stray change.ID) (targets history.Set) {
	own, at := t.held[stray].byHistory, t.History.Commits[stray].CommittedAt
	sums := make([]tally, len(t.Targets))
	for _, edit := range t.files.touches[stray] {
		marks := slices.Collect(t.Contents.Marks(edit.diff).Telling())
		found := make([]history.Set, len(marks))
		for _, other := range edit.file.touches {
			h := t.held[other.change]
			if landed := t.home(other.change).LandedAt; own.Without(h.byHistory) == "" || landed < at-maxLag || landed > at+maxLag {
				continue
			}
			theirs := t.Contents.Marks(other.diff)
			for i, mark := range marks {
				if _, has := slices.BinarySearch(theirs, mark); has {
					found[i] = found[i].Union(h.all())
				}
			}
		}
		for i, mark := range marks {
			for rank := range sums {
				sums[rank].add(mark, found[i].Has(rank))
			}
		}
	}
	for rank, sum := range sums {
		if sum.holds() {
			targets = targets.Union(history.SetOf(rank))
		}
	}
	return targets
}

// contentsOf returns what each file is in a target.
func (t *tracker) contentsOf(rank int) map[*file]history.OID {
	return t.lineage().contents(t.filesOf(rank))
}

// filesOf returns a target's files in the layout of the mainline.
func (t *tracker) filesOf(rank int) snapshot {
	target := t.Targets[rank]
	files := t.snapshot(target.Commit, target.Repo)
	if target.Base != 0 {
		files = files.inLayoutOf(t.snapshot(target.Base, target.baseRepo))
	}
	return files
}

// present weighs edits, or their undoing, against files alone, with no earlier state to compare.
func (t *tracker) present(edits []touch, contents map[*file]history.OID, undone bool) (sum tally) {
	for _, edit := range edits {
		blob := contents[edit.file]
		if !undone && blob == edit.diff.New || undone && blob == edit.diff.Old {
			sum.pro, sum.edgePro = sum.pro+max(1, len(t.Contents.Marks(edit.diff).Lines())), sum.edgePro+1
			continue
		}
		lines, ok := t.lines(blob)
		sum.unreadable = sum.unreadable || !ok
		for mark := range t.Contents.Marks(edit.diff).Telling() {
			if ok {
				sum.add(mark, (lines.Count(mark) > 0) == (mark.Removed() == undone))
			}
		}
	}
	return sum
}
