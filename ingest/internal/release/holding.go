package release

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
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
	byHistory                           history.Set // the first three together
	unsure                              history.Set // content was needed, and could not tell
	redoneIn                            []change.ID // the strays that give it content evidence
}

func (h *holding) all() history.Set { return h.byHistory.Union(h.content) }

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
			t.reach[commit] = t.reach[commit].Without(t.foreignTo(commit))
			if commit == id {
				h.ancestor = t.reach[commit]
			} else {
				h.copied = h.copied.Union(t.reach[commit])
			}
		}
		for _, commit := range t.squashCommits(id) {
			h.squashed = h.squashed.Union(t.reach[commit])
		}
		h.byHistory = h.ancestor.Union(h.copied).Union(h.squashed)
		t.held[id] = h
	}
	t.judgeContent()
	t.creditRelands()
	t.fates = make(map[change.ID]Fate, len(t.members))
	for _, id := range t.members {
		t.fates[id] = t.fate(id)
	}
}

// foreignTo returns a monorepo's targets where it has a commit only as another project's.
func (t *tracker) foreignTo(commit history.ID) (ranks history.Set) {
	placements := t.Layout.Placements[commit]
	for _, other := range placements {
		if slices.ContainsFunc(placements, func(p component.Placement) bool { return p.Repo == other.Repo && p.Component == t.Component }) {
			continue
		}
		for rank, target := range t.Targets {
			if target.Repo == other.Repo {
				ranks = ranks.Union(history.SetOf(rank))
			}
		}
	}
	return ranks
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
