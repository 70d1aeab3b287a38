package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// nearBase is how long before a drop's base a change may have landed and still be left out on little evidence.
const nearBase = 60 * day

// nearlyAll is the share of the files from which a drop is taken to ship the whole tree.
const nearlyAll = 0.9

// judgeDrops settles the targets that are squashed drops, and returns them.
func (t *tracker) judgeDrops(strays []change.ID) (drops history.Set) {
	bases := make([][]history.ID, len(t.Targets))
	lines, same := map[int]*timeline{}, map[history.ID]history.Set{}
	for _, rank := range t.dropRanks(strays) {
		target := &t.Targets[rank]
		if lines[target.Repo] == nil {
			lines[target.Repo] = t.timeline(t.fullestMainline(target.Repo))
		}
		target.Base, target.baseRepo = lines[target.Repo].nearest(t.snapshot(target.Commit, target.Repo)), lines[target.Repo].repo
		bases[rank], same[target.Commit] = []history.ID{target.Base}, same[target.Commit].Union(history.SetOf(rank))
		drops = drops.Union(history.SetOf(rank))
	}
	if drops == "" {
		return drops
	}
	t.baseReach = t.History.Reach(bases)
	past := map[change.ID]history.Set{}
	for _, id := range t.members {
		for _, commit := range slices.Concat(t.Changes.Copies[id], t.squashCommits(id)) {
			past[id] = past[id].Union(t.baseReach[commit])
		}
	}
	judged := map[change.ID]bool{}
	for rank := range drops.All() {
		ranks := same[t.Targets[rank].Commit]
		if ranks == "" {
			continue // it names the same commit as an earlier one
		}
		delete(same, t.Targets[rank].Commit)
		news := t.judgeDrop(rank, ranks, func(id change.ID) bool { return past[id].Has(rank) })
		for _, id := range strays {
			if t.held[id].byHistory().Has(rank) && !judged[id] {
				judged[id] = true
				t.drops[id] = t.drops[id] || slices.ContainsFunc(t.files.touches[id], func(edit touch) bool { return news[edit.file] })
			}
		}
	}
	return drops
}

// dropRanks returns the targets that have their files from strays: all of them, or else many that the mainline wrote.
func (t *tracker) dropRanks(strays []change.ID) (ranks []int) {
	const leastShare = 0.25
	var shared history.Set
	for _, id := range t.members {
		if t.home(id).LandedAt != 0 {
			shared = shared.Union(t.held[id].ancestor)
		}
	}
	taken := make([]map[*file]bool, t.mainlines)
	for _, id := range strays {
		for rank := range t.held[id].byHistory().All() {
			if rank < t.mainlines && taken[rank] == nil {
				taken[rank] = map[*file]bool{}
			}
		}
		for _, edit := range t.files.touches[id] {
			if author := slices.IndexFunc(edit.file.touches, func(o touch) bool { return o.diff.New == edit.diff.New }); author >= 0 && edit.diff.New != (history.OID{}) {
				for rank := range t.held[id].byHistory().Without(t.held[edit.file.touches[author].change].byHistory()).All() {
					if rank < t.mainlines {
						taken[rank][edit.file] = true
					}
				}
			}
		}
	}
	for rank, files := range taken {
		target := t.Targets[rank]
		if files != nil && !shared.Has(rank) || len(files) > 1 && float64(len(files)) >= leastShare*float64(len(t.snapshot(target.Commit, target.Repo))) {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

// judgeDrop takes what is before the base as held and what is after it as not, unless the files that
// differ say otherwise. It returns the files of the changes that no earlier target holds.
func (t *tracker) judgeDrop(rank int, ranks history.Set, isPast func(change.ID) bool) map[*file]bool {
	target := t.Targets[rank]
	releasedAt := t.History.Commits[target.Commit].CommittedAt
	var held, unsure map[change.ID]bool
	if c := t.compareDrop(target, isPast); c != nil {
		held, unsure = c.verdicts(rank, releasedAt)
	}
	news := map[*file]bool{}
	for _, id := range t.members {
		h, landedAt := t.held[id], t.home(id).LandedAt
		switch {
		case landedAt == 0 || h.byHistory().Has(rank):
		case held[id]:
			if !t.anyBefore(h.content, rank) {
				for _, edit := range t.files.touches[id] {
					news[edit.file] = true
				}
			}
			h.content = h.content.Union(ranks)
		case unsure[id] || held == nil && landedAt <= releasedAt:
			h.unsure = h.unsure.Union(ranks)
		}
	}
	return news
}

// anyBefore reports whether some of the ranks are of a lower version than the given one.
func (t *tracker) anyBefore(ranks history.Set, rank int) bool {
	for first := range ranks.All() {
		return t.Targets[first].Version.SortKey() < t.Targets[rank].Version.SortKey()
	}
	return false
}

// dropComparison is a drop against its base.
type dropComparison struct {
	comparison
	inDrop, inBase map[*file]history.OID
	folders        map[string]float64  // by the base's folders: the share of their files that the drop ships
	roots          map[history.ID]bool // of the histories that wrote the files which it ships
	baseAt         int64
}

// compareDrop returns nil where there is nothing to compare.
func (t *tracker) compareDrop(target Target, isPast func(change.ID) bool) *dropComparison {
	if target.Base == 0 {
		return nil
	}
	base := t.snapshot(target.Base, target.baseRepo)
	if base == nil {
		return nil
	}
	drop := t.snapshot(target.Commit, target.Repo).inLayoutOf(base)
	c := &dropComparison{
		comparison: comparison{tracker: t, differs: map[*file]sides{}, isPast: isPast},
		inDrop:     map[*file]history.OID{}, inBase: map[*file]history.OID{},
		folders: shippedShares(drop, base), baseAt: t.History.Commits[target.Base].CommittedAt,
	}
	c.pairFiles(drop, base)
	c.visible, c.roots = c.ships, map[history.ID]bool{}
	for f := range c.inDrop {
		c.roots[t.rootOf(f)] = true
	}
	for f, blob := range c.inBase {
		if c.inDrop[f] != blob && c.ships(f) {
			c.differs[f] = sides{blob, c.inDrop[f]}
		}
	}
	for f, blob := range c.inDrop {
		if c.inBase[f] != blob {
			c.differs[f] = sides{c.inBase[f], blob}
		}
	}
	c.start()
	return c
}

// pairFiles goes by the base's contents where it has the path, since those are the mainline's own.
func (c *dropComparison) pairFiles(drop, base snapshot) {
	c.inBase = c.files.contents(base)
	others := snapshot{}
	for name, blob := range drop {
		if f := c.files.find(name, base[name]); base[name] == (history.OID{}) {
			others[name] = blob
		} else if f != nil && c.inBase[f] == base[name] && (c.inDrop[f] == history.OID{} || isLower(blob, c.inDrop[f])) {
			c.inDrop[f] = blob
		}
	}
	for f, blob := range c.files.contents(others) {
		if c.inDrop[f] == (history.OID{}) {
			c.inDrop[f] = blob
		}
	}
}

func shippedShares(drop, base snapshot) map[string]float64 {
	shipped, all := map[string]float64{}, map[string]float64{}
	for name := range base {
		_, has := drop[name]
		for folder := name; folder != ""; {
			folder = parent(folder)
			if all[folder]++; has {
				shipped[folder]++
			}
		}
	}
	for folder, count := range all {
		all[folder] = shipped[folder] / count
	}
	return all
}

// ships reports whether the drop has a file, or else most of the nearest folder around it.
func (c *dropComparison) ships(f *file) bool {
	if _, has := c.inDrop[f]; has {
		return true
	}
	// The last path of a file that an imported history deleted is no path of this one.
	if f.deleted && c.folders[""] < nearlyAll && !c.roots[c.rootOf(f)] {
		return false
	}
	for folder := f.path; folder != ""; {
		folder = parent(folder)
		if share, exists := c.folders[folder]; exists {
			return share >= 0.5
		}
	}
	return false
}

func (t *tracker) rootOf(f *file) history.ID {
	if len(f.touches) == 0 {
		return 0
	}
	return t.History.Root(t.home(f.touches[0].change).Commit)
}

func (c *dropComparison) verdicts(rank int, releasedAt int64) (held, unsure map[change.ID]bool) {
	held, unsure = map[change.ID]bool{}, map[change.ID]bool{}
	later := c.suspects(func(id change.ID) bool { return !c.isPast(id) && c.authoredAt(id) <= releasedAt+maxLead })
	gained, unreadable := c.gained(later, func(id change.ID) bool { return c.held[id].byHistory().Has(rank) })
	for _, id := range gained {
		held[id] = true
	}
	for _, id := range unreadable {
		unsure[id] = c.home(id).LandedAt <= releasedAt
	}
	for _, id := range c.members {
		edits, landedAt := c.files.touches[id], c.home(id).LandedAt
		shows := slices.ContainsFunc(edits, func(edit touch) bool { return c.ships(edit.file) })
		switch {
		case c.isPast(id):
			held[id], unsure[id] = shows, !shows
		case landedAt < c.baseAt: // older than the base and not before it, so imported from elsewhere
			unsure[id] = unsure[id] || !slices.ContainsFunc(edits, func(edit touch) bool { return c.inDrop[edit.file] != history.OID{} })
		case landedAt <= releasedAt:
			unsure[id] = unsure[id] || !shows
		}
	}
	c.dropUndone(held, unsure)
	return held, unsure
}

// dropUndone takes out the changes before the base that the drop lacks. Where a long-standing change's
// file is simply not shipped, that says nothing of the change.
func (c *dropComparison) dropUndone(held, unsure map[change.ID]bool) {
	clear(c.overwritten)
	for _, id := range slices.Backward(c.suspects(c.isPast)) {
		sum := c.weigh(id, false)
		isOld := c.home(id).LandedAt < c.baseAt-nearBase
		if isOld {
			sum.con += sum.silent
		}
		if sum.holds() {
			held[id], unsure[id] = false, isOld
			c.eachMark(id, func(m fileMark) { c.explained[fileMark{m.file, m.mark.Inverse()}]++ })
		}
	}
}

// isLower settles a tie in a way that does not depend on the order of a map.
func isLower(a, b history.OID) bool { return slices.Compare(a[:], b[:]) < 0 }
