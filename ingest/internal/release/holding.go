package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// relations are the links between changes, seen from the other end.
type relations struct {
	squashedBy, revertedBy, relandedBy map[change.ID][]change.ID
}

func relate(changes *change.Changes) relations {
	r := relations{map[change.ID][]change.ID{}, map[change.ID][]change.ID{}, map[change.ID][]change.ID{}}
	for _, id := range changes.All {
		for _, contained := range changes.Contains[id] {
			r.squashedBy[contained] = append(r.squashedBy[contained], id)
		}
		for _, original := range changes.Relands[id] {
			r.relandedBy[original] = append(r.relandedBy[original], id)
		}
	}
	for _, revert := range changes.Reverts {
		r.revertedBy[revert.Reverted] = append(r.revertedBy[revert.Reverted], revert.Change)
	}
	return r
}

// holding is the targets that hold a change, by evidence.
type holding struct {
	ancestor, copied, squashed, content history.Set
	unsure                              history.Set // content was needed, and could not tell
}

func (h *holding) byHistory() history.Set { return h.ancestor.Union(h.copied).Union(h.squashed) }

func (h *holding) all() history.Set { return h.byHistory().Union(h.content) }

func (h *holding) evidence(rank int) Evidence {
	switch {
	case h.ancestor.Has(rank):
		return Ancestor
	case h.copied.Has(rank):
		return Copy
	case h.squashed.Has(rank):
		return Squash
	case h.content.Has(rank):
		return Content
	}
	return ""
}

func (t *tracker) findHoldings() {
	t.held = make(map[change.ID]*holding, len(t.members))
	for _, id := range t.members {
		h := &holding{}
		for _, commit := range t.placed(id) {
			if commit == id {
				h.ancestor = t.reach[commit]
			} else {
				h.copied = h.copied.Union(t.reach[commit])
			}
		}
		for _, commit := range t.squashCommits(id) {
			h.squashed = h.squashed.Union(t.reach[commit])
		}
		t.held[id] = h
	}
	t.judgeContent()
	t.fates = make(map[change.ID]Fate, len(t.members))
	for _, id := range t.members {
		t.fates[id] = t.fate(id)
	}
}

// squashCommits returns the component's commits that swallowed a change, be it by way of another squash.
func (t *tracker) squashCommits(id change.ID) (commits []history.ID) {
	for _, squash := range closure(t.squashedBy, id) {
		commits = append(commits, t.placed(squash)...)
	}
	return commits
}

// closure returns all that a relation leads to from a change.
func closure(relation map[change.ID][]change.ID, id change.ID) (found []change.ID) {
	for queue := slices.Clone(relation[id]); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; next != id && !slices.Contains(found, next) {
			found, queue = append(found, next), append(queue, relation[next]...)
		}
	}
	return found
}

func (t *tracker) fate(id change.ID) Fate {
	h, effective := t.held[id], t.inEffect(id)
	var fate Fate
	var reverted, waiting bool
	for rank := range h.all().All() {
		run := Run{rank, rank, h.evidence(rank), !effective.Has(rank)}
		if last := len(fate.Runs) - 1; last >= 0 && fate.Runs[last] == (Run{fate.Runs[last].First, rank - 1, run.Evidence, run.Reverted}) {
			fate.Runs[last].Last = rank
		} else {
			fate.Runs = append(fate.Runs, run)
		}
		if rank < t.releases && !run.Reverted && fate.FirstRelease == "" {
			fate.FirstRelease, fate.Evidence = t.Targets[rank].Name, run.Evidence
		}
		if rank >= t.mainlines {
			fate.Undone = run.Reverted // the newest mainline that holds it decides
		}
		reverted, waiting = reverted || run.Reverted, waiting || !run.Reverted && rank >= t.releases && rank < t.mainlines
	}
	onMainline := len(fate.Runs) > 0 && fate.Runs[len(fate.Runs)-1].Last >= t.mainlines
	switch {
	case fate.FirstRelease != "":
		fate.Status = Shipped
	case fate.Undone || reverted && !onMainline && !waiting:
		fate.Status = Reverted
	case t.anyRelease(h.unsure):
		fate.Status = Unknown
	default:
		fate.Status = Unreleased
	}
	return fate
}

func (t *tracker) anyRelease(ranks history.Set) bool {
	for rank := range ranks.All() {
		return rank < t.releases
	}
	return false
}

// event is a commit that applies a change, with the targets that it reached.
type event struct {
	commit  history.ID
	targets history.Set
}

// events returns each way in which a change got into targets. What only content shows happened where its first copy stands.
func (t *tracker) events(id change.ID) (events []event) {
	h := t.held[id]
	if h == nil {
		return nil
	}
	for _, commit := range slices.Concat(t.placed(id), t.squashCommits(id)) {
		targets := t.reach[commit]
		if t.reach[commit].Has(len(t.Targets)-1) || len(events) == 0 {
			targets = targets.Union(h.content)
		}
		events = append(events, event{commit, targets})
	}
	return events
}

// inEffect returns the targets that hold a change and in which some application of it, a re-land
// included, has no revert after it. It goes commit by commit, since a re-land can be a copy.
func (t *tracker) inEffect(id change.ID) history.Set {
	if len(t.revertedBy[id]) == 0 {
		return t.held[id].all()
	}
	var applied, undone []event
	for _, same := range append(closure(t.relandedBy, id), id) {
		applied = append(applied, t.events(same)...)
		for _, revert := range t.revertedBy[same] {
			undone = append(undone, t.events(revert)...)
		}
	}
	var effective history.Set
	for _, apply := range applied {
		left := apply.targets
		for _, undo := range undone {
			if left.Without(undo.targets) != left && t.follows(undo.commit, apply.commit) {
				left = left.Without(undo.targets)
			}
		}
		effective = effective.Union(left)
	}
	return effective
}

// follows goes by history where there is one between the two. A squash that holds both leaves the change undone.
func (t *tracker) follows(undo, apply history.ID) bool {
	if undo == apply {
		return true
	}
	for _, a := range t.twins(apply) {
		for _, u := range t.twins(undo) {
			if a < u && t.History.Precedes(a, u) {
				return true
			}
		}
	}
	return false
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
