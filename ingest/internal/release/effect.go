package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// event is a commit that applies a change, be it as a part of more, with the targets that it reached.
type event struct {
	change  change.ID
	commit  history.ID
	targets history.Set
}

// carriers returns the changes that apply another as a part of themselves: squashes, backports by hand, and their re-lands.
func (t *tracker) carriers(id change.ID) []change.ID {
	carriers := closure(t.squashedBy, id)
	if h := t.held[id]; h != nil {
		carriers = append(carriers, h.redoneIn...)
	}
	for _, carrier := range carriers {
		carriers = append(carriers, closure(t.relandedBy, carrier)...)
	}
	return carriers
}

// events returns each way in which a change got into targets. A drop has those that lead to its base.
// What else only content shows happened where the first copy, or one on the mainline, stands.
func (t *tracker) events(id change.ID) (events []event) {
	h := t.held[id]
	if h == nil {
		return nil
	}
	unexplained := h.content
	for _, carrier := range append([]change.ID{id}, t.carriers(id)...) {
		for _, commit := range t.placed(carrier) {
			targets := t.reach[commit]
			if t.baseReach != nil {
				targets = targets.Union(t.baseReach[commit].Intersect(h.content))
			}
			events, unexplained = append(events, event{id, commit, targets}), unexplained.Without(targets)
		}
	}
	for i, e := range events {
		if i == 0 || t.reach[e.commit].Has(len(t.Targets)-1) {
			events[i].targets = e.targets.Union(unexplained)
		}
	}
	return events
}

// inEffect returns the targets in which some application of a change, a re-land included, has no
// revert after it. It goes commit by commit, since a re-land can be a copy.
func (t *tracker) inEffect(id change.ID) history.Set {
	attempts := append(closure(t.relandedBy, id), id)
	var undone []event
	for _, attempt := range attempts {
		for _, reverted := range append(t.carriers(attempt), attempt) {
			for _, revert := range t.revertedBy[reverted] {
				undone = append(undone, t.events(revert)...)
			}
		}
	}
	if len(undone) == 0 {
		return t.held[id].all()
	}
	var effective history.Set
	for _, attempt := range attempts {
		for _, apply := range t.events(attempt) {
			left := apply.targets
			for _, undo := range undone {
				if left.Intersect(undo.targets) != "" && t.follows(undo, apply) {
					left = left.Without(undo.targets)
				}
			}
			effective = effective.Union(left)
		}
	}
	return effective
}

// creditRelands lets a release hold a change where only its re-land was backported.
func (t *tracker) creditRelands() {
	for _, id := range slices.Backward(t.members) {
		for _, reland := range t.relandedBy[id] {
			if h := t.held[id]; t.held[reland] != nil {
				h.content = h.content.Union(t.inEffect(reland).Intersect(t.held[reland].all()).Without(h.byHistory))
			}
		}
	}
}

// follows goes by history. Within one squash, the revert comes last unless the change has a copy after it.
func (t *tracker) follows(undo, apply event) bool {
	if undo.commit == apply.commit {
		return !t.anyPrecedes(t.Changes.Copies[undo.change], t.Changes.Copies[apply.change])
	}
	return t.anyPrecedes(t.twins(apply.commit), t.twins(undo.commit))
}

func (t *tracker) anyPrecedes(older, newer []history.ID) bool {
	return slices.ContainsFunc(older, func(a history.ID) bool {
		return slices.ContainsFunc(newer, func(b history.ID) bool { return a < b && t.History.Precedes(a, b) })
	})
}

// twins returns a commit and its mirrors or its origin: the same step in another repository's history.
func (t *tracker) twins(commit history.ID) []history.ID {
	c := &t.History.Commits[commit]
	return slices.DeleteFunc(slices.Clone(t.Changes.Copies[t.Changes.Of[commit]]), func(other history.ID) bool {
		o := &t.History.Commits[other]
		return other != commit && !mirrors(c, o) && !mirrors(o, c)
	})
}

func mirrors(mirror, origin *history.Commit) bool {
	sha := mirror.Message.Origin.SHA
	return sha != "" && origin.SHA[:len(sha)] == sha
}
