// Package pin follows a repository's pins into the histories that they point at: which nightly built each bump,
// which bump first had a change, and which commits a tag releases.
package pin

import (
	"cmp"
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// Input is what pins are followed with.
type Input struct {
	History   *history.History
	Layout    *component.Layout
	Pinning   []*history.Pinning
	Addresses map[int64]string // by a repository's row id
	Names     release.Names
	Schedule  Schedule
}

// Builder is a repository that pins, and what follows from its history.
type Builder struct {
	*history.Pinning
	Tracked   []tracked.Ref // its releases, release branches and mainlines, whose commits are those of its Graph
	Bumps     []history.ID  // the commits of its mainlines and release branches that move a pin
	Nightlies []Built       // the oldest first; a day that is not listed built the same commit as the day before

	mainline []history.ID // the newest, with its oldest commit first
}

// Built is a nightly, and the commit that it was built from.
type Built struct {
	Nightly
	Commit history.ID
	step   int // of the mainline
}

// Pins is what all repositories pin.
type Pins struct {
	Builders []*Builder
	// Releases are the builders' tags, each at a commit that it pins in a component with no such tag.
	Releases []tracked.Ref

	*targets
}

// Follow works out everything but the first builds, which need the changes.
func Follow(in Input) *Pins {
	p := &Pins{targets: newTargets(in)}
	for _, pinning := range in.Pinning {
		b := newBuilder(pinning, in.Names)
		b.findNightlies(in.Schedule)
		p.Builders = append(p.Builders, b)
		p.addReleases(b)
	}
	return p
}

func newBuilder(pinning *history.Pinning, names release.Names) *Builder {
	b := &Builder{Pinning: pinning}
	mainlines := component.Mainlines(b.Graph, b.Repo)
	if len(mainlines) > 0 {
		b.mainline = b.Line(mainlines[len(mainlines)-1].Commit)
	}
	for _, ref := range b.Refs {
		found := names.Classify(ref)
		if slices.Contains(mainlines, ref) {
			found = tracked.Ref{Kind: model.Mainline, Name: found.Name, SortKey: tracked.Version("").SortKey()}
		}
		if found.Kind == model.Branch || found.Kind == model.Tag {
			continue
		}
		found.Commit, found.CommittedAt = ref.Commit, b.Graph.Nodes[ref.Commit].CommittedAt
		found.DatedAt, found.IsAnnotated = cmp.Or(ref.TaggedAt, found.CommittedAt), ref.TaggedAt != 0
		if b.Tracked = append(b.Tracked, found); found.Kind != model.Release {
			movesNone := func(id history.ID) bool { return len(b.Moves[id]) == 0 }
			b.Bumps = append(b.Bumps, slices.DeleteFunc(b.Line(ref.Commit), movesNone)...)
		}
	}
	slices.SortStableFunc(b.Tracked, func(x, y tracked.Ref) int { return cmp.Compare(x.SortKey, y.SortKey) })
	new(tracked.Project).SetRefs(b.Tracked) // which tells the side branches
	slices.Sort(b.Bumps)
	b.Bumps = slices.Compact(b.Bumps)
	return b
}

// findNightlies gives each day the last commit of the mainline from before the build's hour. Only a repository that
// builds ROCm has nightlies: one that names ROCm's version, or that is synced for its pins alone.
func (b *Builder) findNightlies(schedule Schedule) {
	if len(schedule.Hours) == 0 || len(b.mainline) == 0 ||
		!b.PinsOnly && b.Versions[b.mainline[len(b.mainline)-1]] == "" {
		return
	}
	for step, id := range slices.Backward(b.mainline) {
		nightly := schedule.After(b.Graph.Nodes[id].CommittedAt)
		if len(b.Nightlies) == 0 || nightly.Day < b.Nightlies[len(b.Nightlies)-1].Day {
			b.Nightlies = append(b.Nightlies, Built{nightly, id, step})
		}
	}
	slices.Reverse(b.Nightlies)
}

// pinsAt returns the pins of a commit, by path.
func (b *Builder) pinsAt(commit history.ID) (pins []history.Pin) {
	byPath := map[string]history.Pin{}
	for _, id := range b.Line(commit) {
		for _, pin := range b.Moves[id] {
			byPath[pin.Path] = pin
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if byPath[path].SHA != "" {
			pins = append(pins, byPath[path])
		}
	}
	return pins
}

// addReleases leaves out a library's own tags, whose numbers mean nothing to what it pins.
func (p *Pins) addReleases(b *Builder) {
	for _, tag := range b.Tracked {
		if tag.Kind != model.Release || tag.IsOwn() {
			continue
		}
		for _, pin := range b.pinsAt(tag.Commit) {
			if target := p.find(pin); target.commit != 0 && !p.hasRelease(target, tag) {
				tag.Repo, tag.Commit = target.repo, target.commit
				p.Releases = append(p.Releases, tag)
			}
		}
	}
}

// hasRelease reports whether a component has a tag of the same release, or was given one.
func (p *Pins) hasRelease(t target, tag tracked.Ref) bool {
	isSame := func(other tracked.Ref) bool {
		return other.Kind == model.Release && other.Stream == tag.Stream && other.SortKey == tag.SortKey
	}
	for _, repo := range t.named.repos {
		if slices.ContainsFunc(p.History.Repos[repo].Refs, func(ref history.Ref) bool {
			return ref.IsTag() && isSame(p.Names.Classify(ref))
		}) {
			return true
		}
	}
	return slices.ContainsFunc(p.Releases, func(given tracked.Ref) bool {
		return isSame(given) && given.Repo == t.repo && (given.Commit == t.commit || t.named.ownRepo == t.repo)
	})
}
