package release

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// relation leads from a change to others.
type relation map[change.ID][]change.ID

// closure returns all that a relation leads to from a change, in any number of steps.
func (r relation) closure(id change.ID) (found []change.ID) {
	if len(r[id]) == 0 {
		return nil
	}
	seen := map[change.ID]bool{id: true}
	found = []change.ID{id}
	for i := 0; i < len(found); i++ {
		for _, next := range r[found[i]] {
			if !seen[next] {
				seen[next], found = true, append(found, next)
			}
		}
	}
	return found[1:]
}

// relations are the links between changes, in the directions that change.Changes does not index.
type relations struct{ squashedBy, reverts, revertedBy, relandedBy relation }

func relate(h *history.History, changes change.Relations) relations {
	r := relations{invert(h, changes.Contains), relation{}, relation{}, invert(h, changes.Relands)}
	for _, revert := range changes.Reverts {
		r.reverts[revert.Change] = append(r.reverts[revert.Change], revert.Reverted)
		r.revertedBy[revert.Reverted] = append(r.revertedBy[revert.Reverted], revert.Change)
	}
	return r
}

// invert gives lists that have the earliest first.
func invert(h *history.History, r relation) relation {
	inverse := relation{}
	for id, others := range r {
		for _, other := range others {
			inverse[other] = append(inverse[other], id)
		}
	}
	for _, ids := range inverse {
		slices.SortFunc(ids, h.Earlier)
	}
	return inverse
}

// evidence lists the ways to find that a ref holds a change. History proposes, and then the files decide.
var evidence = []func(*project){
	(*project).findCommits,
	(*project).linkChanges,
	inFiles(content.FindUndoing),
	inFiles(content.FindInDrops),
	inFiles(content.FindBackports),
	inFiles(content.RefuteByOldLines),
	inFiles(content.FindForwardPorts),
	inFiles(content.FindOwnLines),
	inFiles(content.FindAlike),
	(*project).findEffects,
}

// inFiles leaves out a monorepo's own files, since every project's files lie among them.
func inFiles(read func(*content.Files)) func(*project) {
	return func(p *project) {
		if p.readsFiles() {
			read(p.files)
		}
	}
}

func (p *project) readsFiles() bool { return p.Mainlines != "" && !p.IsMonorepo }

// findCommits finds the refs whose history has each change: its original, a copy, or a squash that took it in,
// be it by way of another squash.
func (p *project) findCommits() {
	for _, c := range p.Changes {
		for _, commit := range p.copiesOf(c.ID) {
			if commit == c.ID {
				c.Add(model.ByAncestor, p.reach(commit))
			} else {
				c.Add(model.ByCopy, p.reach(commit))
			}
		}
		c.Commits = slices.Clip(p.tracker.Changes.Copies[c.ID])
		for _, squash := range p.tracker.squashedBy.closure(c.ID) {
			for _, commit := range p.copiesOf(squash) {
				c.Add(model.BySquash, p.reach(commit))
				c.Commits = append(c.Commits, commit)
			}
		}
	}
}

// linkChanges ties each change to its relatives, leaving out those that stand only on working branches.
func (p *project) linkChanges() {
	held := func(ids []change.ID) (found []*tracked.Change) {
		for _, id := range ids {
			if c := p.ByID[id]; c != nil && c.Held() != "" {
				found = append(found, c)
			}
		}
		return found
	}
	all := p.tracker.Changes
	for _, c := range p.Changes {
		c.Contains, c.Relands = held(all.Contains[c.ID]), held(all.Relands[c.ID])
		c.RevertedBy, c.RelandedBy = held(p.tracker.revertedBy[c.ID]), held(p.tracker.relandedBy[c.ID])
		c.Reverts = held(p.tracker.reverts[c.ID])
	}
}
