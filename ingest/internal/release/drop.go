package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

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
	var landed []dropMember
	past := map[change.ID]history.Set{}
	for _, id := range t.members {
		for _, commit := range slices.Concat(t.Changes.Copies[id], t.squashCommits(id)) {
			past[id] = past[id].Union(t.baseReach[commit])
		}
		if at := t.home(id).LandedAt; at != 0 {
			landed = append(landed, dropMember{t.held[id], id, at, t.files.touches[id], past[id]})
		}
	}
	judged := map[change.ID]bool{}
	for rank := range drops.All() {
		ranks := same[t.Targets[rank].Commit]
		if ranks == "" {
			continue // it names the same commit as an earlier one
		}
		delete(same, t.Targets[rank].Commit)
		news := t.judgeDrop(rank, ranks, landed, func(id change.ID) bool { return past[id].Has(rank) })
		for _, id := range strays {
			if t.held[id].byHistory.Has(rank) && !judged[id] {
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
		for rank := range t.held[id].byHistory.All() {
			if rank < t.mainlines && taken[rank] == nil {
				taken[rank] = map[*file]bool{}
			}
		}
		for _, edit := range t.files.touches[id] {
			if author := slices.IndexFunc(edit.file.touches, func(o touch) bool { return o.diff.New == edit.diff.New }); author >= 0 && edit.diff.New != (history.OID{}) {
				for rank := range t.held[id].byHistory.Without(t.held[edit.file.touches[author].change].byHistory).All() {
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

// dropMember is a landed change with all that each drop asks of it, since there can be hundreds of those.
type dropMember struct {
	*holding
	id       change.ID
	landedAt int64
	edits    []touch
	past     history.Set // the drops whose base has it
}

// judgeDrop returns the files of the changes that it holds and no earlier target does.
func (t *tracker) judgeDrop(rank int, ranks history.Set, landed []dropMember, isPast func(change.ID) bool) map[*file]bool {
	releasedAt := t.History.Commits[t.Targets[rank].Commit].CommittedAt
	c := t.compareDrop(t.Targets[rank], isPast)
	var exceptions map[change.ID]verdict
	if c != nil {
		exceptions = c.exceptions(rank, releasedAt)
	}
	news := map[*file]bool{}
	for _, m := range landed {
		v, isException := exceptions[m.id]
		switch {
		case m.byHistory.Has(rank):
			continue
		case isException:
		case m.past.Has(rank) && c != nil:
			v = c.beforeBase(m)
		case m.landedAt <= releasedAt && (c == nil || c.cannotShow(m)):
			v = unsure
		}
		switch v {
		case unsure:
			m.unsure = m.unsure.Union(ranks)
		case held:
			if !t.anyBefore(m.content, rank) {
				for _, edit := range m.edits {
					news[edit.file] = true
				}
			}
			m.content = m.content.Union(ranks)
		}
	}
	return news
}

// anyBefore reports whether some of the ranks are of a lower version than the given one.
func (t *tracker) anyBefore(ranks history.Set, rank int) bool {
	for first := range ranks.All() {
		return t.Targets[first].sortKey < t.Targets[rank].sortKey
	}
	return false
}
