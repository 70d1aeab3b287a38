package release

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// join makes one project of a component's own and those of its predecessors. Each was followed alone, since its tags
// and its files are its own. The result has the component's refs, and the releases that only predecessors have.
func (t *tracker) join(ids []change.ID, own *tracked.Project, predecessors []*tracked.Project) *tracked.Project {
	whole := &tracked.Project{}
	whole.SetRefs(t.joinRefs(own, predecessors))
	parts := []*part{newPart(own, whole, true)}
	for _, predecessor := range predecessors {
		parts = append(parts, newPart(predecessor, whole, false))
	}
	for _, id := range ids {
		whole.Changes = append(whole.Changes, joinChange(id, parts))
	}
	return whole
}

func isSameRelease(a, b tracked.Ref) bool {
	return a.Kind == model.Release && b.Kind == model.Release && a.Stream == b.Stream && a.SortKey == b.SortKey
}

func (t *tracker) joinRefs(own *tracked.Project, predecessors []*tracked.Project) tracked.Refs {
	refs := slices.Clone(own.Refs)
	for _, predecessor := range predecessors {
		for index := range predecessor.Refs.OfKind(model.Commit).All() {
			asked := predecessor.Refs[index]
			if !slices.ContainsFunc(refs, func(other tracked.Ref) bool { return keyOf(other) == keyOf(asked) }) {
				refs = append(refs, asked)
			}
		}
		for index := range predecessor.Releases.All() {
			release := predecessor.Refs[index]
			i := slices.IndexFunc(refs, func(other tracked.Ref) bool { return isSameRelease(release, other) })
			if i < 0 {
				refs = append(refs, release)
			} else if i >= len(own.Refs) && release.DatedAt > refs[i].DatedAt { // it was out once all were tagged
				refs[i] = release
			}
		}
	}
	slices.SortFunc(refs, t.compareRefs)
	return refs
}

// part is a project's share in the releases of the whole.
type part struct {
	*tracked.Project
	*renumbering // from each of its refs to those of the whole for which that stands

	whole  *tracked.Project
	silent history.Set // the whole's releases for which it has no ref
}

func newPart(project, whole *tracked.Project, isOwn bool) *part {
	p := &part{Project: project, whole: whole, renumbering: newRenumbering()}
	for index, ref := range whole.Refs {
		source := tracked.None
		if isOwn || ref.Kind == model.Commit {
			source = slices.IndexFunc(p.Refs, func(own tracked.Ref) bool { return keyOf(own) == keyOf(ref) })
		}
		if source == tracked.None && ref.Kind == model.Release {
			source = p.releaseFor(ref)
		}
		if source != tracked.None {
			p.add(source, index)
		} else if ref.Kind == model.Release {
			p.silent = p.silent.With(index)
		}
	}
	return p
}

// releaseFor returns the part's tag of a release, or None. A release for which the part was not tagged shipped it as
// the one before did, as long as the part lived: it has a later tag, or its last is of the same series.
func (p *part) releaseFor(release tracked.Ref) int {
	if same := slices.IndexFunc(p.Refs, func(own tracked.Ref) bool { return isSameRelease(own, release) }); same >= 0 {
		return same
	}
	before, isAlive := tracked.None, false
	for index := range p.Releases.All() {
		switch own := p.Refs[index]; {
		case own.Stream != release.Stream:
		case own.SortKey > release.SortKey:
			isAlive = true
		case !own.IsLateFor(release):
			before, isAlive = index, own.Series() == release.Series()
		}
	}
	if !isAlive {
		return tracked.None
	}
	return before
}

// unsure returns the releases of the whole that may have a change, for all that the part can tell: its drops that
// do not show it, and those from before its first tag or after its last.
func (p *part) unsure(c *tracked.Change) history.Set {
	releases := p.translate(c.Unsure)
	for index := range p.silent.All() {
		if c.Landed() && c.LandedAt <= p.whole.Refs[index].DatedAt {
			releases = releases.With(index)
		}
	}
	return releases
}

// joinChange gathers what the parts say of a change. The component's own part comes first.
func joinChange(id change.ID, parts []*part) *tracked.Change {
	joined := &tracked.Change{ID: id}
	var sure history.Set
	for _, p := range parts {
		c := p.ByID[id]
		if c == nil {
			continue
		}
		theirs := c.Sets()
		for i, refs := range joined.Sets() {
			*refs = refs.Union(p.translate(*theirs[i]))
		}
		unsure := p.unsure(c)
		joined.Unsure = joined.Unsure.Union(unsure)
		sure = sure.Union(p.translate(p.Releases).Without(unsure))
		if c.Landed() && !joined.Landed() {
			joined.Home, joined.Undone = c.Home, c.Undone
		}
		joined.UndoneBy, joined.BackIn = append(joined.UndoneBy, c.UndoneBy...), append(joined.BackIn, c.BackIn...)
		joined.IsDrop, joined.SquashedBy = joined.IsDrop || c.IsDrop, c.SquashedBy
	}
	joined.Unsure, joined.Lost = joined.Unsure.Without(sure), joined.Lost.Without(joined.Held())
	return joined
}
