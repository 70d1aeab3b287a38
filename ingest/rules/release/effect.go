package release

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// findEffects is the one place that decides where a change is in effect.
func (p *project) findEffects() {
	p.creditSquashed()
	for _, c := range p.Changes {
		c.InEffect = p.inEffect(c).Intersect(c.Held())
		if p.readsFiles() {
			c.InEffect = c.InEffect.Without(p.files.LeftOut(c))
			p.files.RestoreByOwnLines(c)
		}
		// A mainline can trail another, so the newest that holds the change decides.
		if mainline, ok := c.Held().Intersect(p.Mainlines).Last(); ok {
			c.Undone = !c.InEffect.Has(mainline)
		}
	}
}

// creditSquashed gives a squashed change what only files show of its squash, as in a release that was dropped.
func (p *project) creditSquashed() {
	for _, c := range p.Changes {
		if !c.IsSquashed() {
			continue
		}
		for _, id := range p.tracker.squashedBy.closure(c.ID) {
			if squash := p.ByID[id]; squash != nil {
				c.Add(model.ByContent, squash.ByContent().Without(c.ByHistory))
				c.Unsure = c.Unsure.Union(squash.Unsure)
			}
		}
	}
}

// inEffect returns the refs in which some application of a change, or of its re-lands, has no revert after it.
// It goes commit by commit, since a re-land can be a copy.
func (p *project) inEffect(c *tracked.Change) (refs history.Set) {
	attempts := append(p.tracker.relandedBy.closure(c.ID), c.ID)
	reverts := p.revertsOf(attempts)
	if len(reverts) == 0 {
		return c.Held()
	}
	// The last revert mostly settles it for all the attempts, so it is tried first.
	slices.SortFunc(reverts, func(a, b application) int { return cmp.Compare(b.commit, a.commit) })
	for _, attempt := range attempts {
		for _, applied := range p.applications(attempt) {
			refs = refs.Union(p.unreverted(applied, reverts))
		}
	}
	return refs
}

// unreverted returns the refs of an application that have none of the reverts after it.
func (p *project) unreverted(applied application, reverts []application) history.Set {
	left := applied.refs
	for i := 0; i < len(reverts) && left != ""; i++ {
		if left.Intersect(reverts[i].refs) != "" && p.undoes(reverts[i], applied) {
			left = left.Without(reverts[i].refs)
		}
	}
	return left
}

// revertsOf returns the applications of all that reverts some changes, or reverts what carries them.
func (p *project) revertsOf(ids []change.ID) (reverts []application) {
	for _, id := range ids {
		for _, reverted := range append(p.carriers(id), id) {
			all := p.tracker.revertedBy[reverted]
			if c := p.ByID[reverted]; c != nil {
				all = slices.Concat(all, c.UndoneBy)
			}
			for _, revert := range all {
				reverts = append(reverts, p.applications(revert)...)
			}
		}
	}
	return reverts
}

// carriers returns the changes that apply another as a part of themselves: squashes, backports that were made by
// hand, and the re-lands of those.
func (p *project) carriers(id change.ID) []change.ID {
	carriers := p.tracker.squashedBy.closure(id)
	if c := p.ByID[id]; c != nil {
		carriers = append(carriers, c.RedoneIn...)
	}
	for _, carrier := range carriers {
		carriers = append(carriers, p.tracker.relandedBy.closure(carrier)...)
	}
	return carriers
}

// application is a commit that applies a change, alone or among others, and the refs that have it from there.
type application struct {
	change change.ID
	commit history.ID
	refs   history.Set
}

// applications returns each way in which a change got into refs. A drop has it from the commits before its base.
// A ref that holds it by content alone has no commit of it. Such a ref counts as having the first copy, and the
// copies on the newest mainline, so that a revert of any of those undoes it there.
func (p *project) applications(id change.ID) (all []application) {
	c := p.ByID[id]
	if c == nil {
		return nil
	}
	unexplained := c.ByContent()
	for _, carrier := range append([]change.ID{id}, p.carriers(id)...) {
		for _, commit := range p.copiesOf(carrier) {
			refs := p.reach(commit).Union(p.files.BeforeBase[commit].Intersect(c.ByContent()))
			all, unexplained = append(all, application{id, commit, refs}), unexplained.Without(refs)
		}
	}
	newest, hasMainline := p.Mainlines.Last()
	for i, each := range all {
		if i == 0 || hasMainline && p.reach(each.commit).Has(newest) {
			all[i].refs = each.refs.Union(unexplained)
		}
	}
	return all
}

// undoes reports whether a revert took effect on an application. It must come after that, by ancestry. If one squash
// has both, the revert comes last unless the change has a copy after it.
//
// A working branch often reverts what it took in from the mainline. So a revert that arrives inside a squash counts
// against another commit only if the squash's own lines undo that.
func (p *project) undoes(revert, applied application) bool {
	changes := p.tracker.Changes
	if revert.commit == applied.commit {
		return !p.anyPrecedes(changes.Copies[revert.change], changes.Copies[applied.change])
	}
	if !p.anyPrecedes(p.withMirrors(applied.commit), p.withMirrors(revert.commit)) {
		return false
	}
	reverting, squash := p.ByID[revert.change], p.ByID[changes.Of[revert.commit]]
	return !reverting.IsSquashed() || squash == reverting || !p.readsFiles() ||
		p.files.MayUndo(squash, p.ByID[applied.change])
}

func (p *project) anyPrecedes(older, newer []history.ID) bool {
	for _, a := range older {
		for _, b := range newer {
			if a < b && p.History.Precedes(a, b) { // an ancestor has the lower id, which saves most walks
				return true
			}
		}
	}
	return false
}

// withMirrors returns a commit and its mirrors or its origin: the same step in another repository's history.
func (p *project) withMirrors(commit history.ID) []history.ID {
	changes, own := p.tracker.Changes, p.History.Nodes[commit]
	return slices.DeleteFunc(slices.Clone(changes.Copies[changes.Of[commit]]), func(id history.ID) bool {
		other := p.History.Nodes[id]
		return id != commit && !mirrors(own, other) && !mirrors(other, own)
	})
}

func mirrors(mirror, origin *history.Node) bool {
	sha := mirror.Summary.Origin.SHA
	return sha != "" && strings.HasPrefix(origin.SHA, sha)
}
