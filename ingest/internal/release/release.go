package release

import (
	"cmp"
	"slices"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/history"
)

// Evidence is why a target is said to hold a change.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Ancestor Evidence = "ancestor"
	Copy     Evidence = "copy"
	Squash   Evidence = "squash"
	Content  Evidence = "content"
)

// Status is what became of a change in a component.
type Status string

// The statuses.
const (
	Shipped    Status = "shipped"
	Reverted   Status = "reverted"
	Unreleased Status = "unreleased"
	Unknown    Status = "unknown"
)

// Input is what containment is drawn from.
type Input struct {
	History  *history.History
	Contents history.Contents
	Changes  *change.Changes
	Layout   *component.Layout
	Homes    [][]component.Home // by change
	Names    Names
}

// Releases is the containment of every change.
type Releases struct {
	Lines []*Line
	Drops map[change.ID]bool // squashed drops, which stand for the changes that they hold

	trackers []*tracker
}

// Line is one component's targets: releases by version, then release branches by version, then mainlines.
type Line struct {
	Component *component.Component
	Targets   []Target
	Moot      []Moot
	fates     map[change.ID]Fate
}

// Target is a ref that can hold changes.
type Target struct {
	Kind    Kind
	Name    string
	Version Version
	Repo    int
	Commit  history.ID
	DatedAt int64
	Base    history.ID // for a squashed drop, the mainline commit nearest to it

	sortKey  string
	baseRepo int
	tips     []history.ID // a tag or branch of one name can stand in the component's own repository and in a monorepo
}

// Fate is what became of a change in one component.
type Fate struct {
	Status       Status
	FirstRelease string
	Evidence     Evidence // for FirstRelease
	Undone       bool     // reverted on the mainline and not landed again
	Runs         []Run
}

// Run is consecutive targets that hold a change in the same way.
type Run struct {
	First, Last int
	Evidence    Evidence
	Reverted    bool
}

// Fate returns what became of a change in one of its components.
func (r *Releases) Fate(id change.ID, c *component.Component) Fate {
	return r.Lines[slices.IndexFunc(r.Lines, func(l *Line) bool { return l.Component == c })].fates[id]
}

// maxAtOnce is more than most machines have cores, so that the slowest component seldom starts last.
const maxAtOnce = 8

// Find works out every component's targets, and which changes each holds.
func Find(in Input) *Releases {
	r := &Releases{Drops: map[change.ID]bool{}}
	members := map[*component.Component][]change.ID{}
	for _, id := range in.Changes.All {
		for _, home := range in.Homes[id] {
			members[home.Component] = append(members[home.Component], id)
		}
	}
	var trackers []*tracker
	relations := relate(in.Changes)
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	for _, c := range in.Layout.Components {
		t := &tracker{Input: in, relations: relations, Line: &Line{Component: c}, members: members[c], drops: map[change.ID]bool{}}
		r.Lines, trackers = append(r.Lines, t.Line), append(trackers, t)
		group.Go(func() error {
			t.findTargets()
			t.findHoldings()
			t.findMoot()
			t.keepTrees()
			t.reach, t.baseReach = nil, nil // they are as large as the whole history
			return nil
		})
	}
	_ = group.Wait() // nothing fails
	for _, t := range trackers {
		for id, isDrop := range t.drops {
			r.Drops[id] = r.Drops[id] || isDrop
		}
	}
	r.trackers = trackers
	return r
}

// tracker follows the changes of one component.
type tracker struct {
	Input
	*Line
	relations
	members []change.ID // earliest first
	drops   map[change.ID]bool

	releases  int           // how many targets are releases
	mainlines int           // the rank of the first mainline
	reach     []history.Set // by commit: the targets that have it in their history
	baseReach []history.Set // by commit: the drops whose base has it in its history; nil if there are none
	held      map[change.ID]*holding
	files     *lineage // made on first use
}

func (t *tracker) home(id change.ID) component.Home {
	return t.Homes[id][slices.IndexFunc(t.Homes[id], func(h component.Home) bool { return h.Component == t.Component })]
}

// fullestMainline returns the rank of the mainline that holds most of the component, or -1. It prefers one in the given repository.
func (t *tracker) fullestMainline(repo int) int {
	best, most := -1, 0
	for rank := t.mainlines; rank < len(t.Targets); rank++ {
		count := 0
		if t.Targets[rank].Repo == repo {
			count = len(t.members)
		}
		for _, id := range t.members {
			if t.held[id].evidence(rank) != "" {
				count++
			}
		}
		if count >= most {
			best, most = rank, count
		}
	}
	return best
}

// placed returns the copies of a change that belong to the component.
func (t *tracker) placed(id change.ID) []history.ID {
	return slices.DeleteFunc(slices.Clone(t.Changes.Copies[id]), func(commit history.ID) bool {
		return !slices.ContainsFunc(t.Layout.Placements[commit], func(p component.Placement) bool { return p.Component == t.Component })
	})
}

// findTargets takes a monorepo's tags and branches only where they hold some of the component.
func (t *tracker) findTargets() {
	stands := make([]history.Set, len(t.History.Commits)) // by commit: the repositories in which it or an ancestor belongs to the component
	for id := range stands {
		for _, parent := range t.History.Commits[id].Parents {
			stands[id] = stands[id].Union(stands[parent])
		}
		for _, p := range t.Layout.Placements[id] {
			if p.Component == t.Component && !stands[id].Has(p.Repo) && (p.Repo == t.Component.Repo || !isInherited(p, t.Layout.Placements[id])) {
				stands[id] = stands[id].Union(history.SetOf(p.Repo))
			}
		}
	}
	for place, repo := range t.History.Repos {
		for _, ref := range repo.Refs {
			if stands[ref.Commit].Has(place) {
				t.addTarget(place, ref)
			}
		}
	}
	order := []Kind{Release, ReleaseBranch, Mainline}
	slices.SortFunc(t.Targets, func(a, b Target) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.sortKey, b.sortKey),
			cmp.Compare(a.DatedAt, b.DatedAt), cmp.Compare(a.Name, b.Name), cmp.Compare(t.History.Repos[a.Repo].Name, t.History.Repos[b.Repo].Name))
	})
	var tips [][]history.ID
	for rank, target := range t.Targets {
		if target.Kind == Release {
			t.releases = rank + 1
		}
		if target.Kind != Mainline {
			t.mainlines = rank + 1
		}
		tips = append(tips, target.tips)
	}
	t.reach = t.History.Reach(tips)
}

// isInherited reports whether a commit's files are another component's as well. A monorepo that
// imports a project thereby has the early history of its forks, which does not make it hold the forks.
func isInherited(p component.Placement, all []component.Placement) bool {
	return slices.ContainsFunc(all, func(o component.Placement) bool {
		return o.Repo == p.Repo && o.Folder == p.Folder && o.Component != p.Component
	})
}

func (t *tracker) addTarget(repo int, ref history.Ref) {
	kind, version := t.Names.Classify(ref)
	if slices.Contains(t.Layout.Mainlines[repo], ref) {
		kind, version = Mainline, ""
	}
	if kind == Branch || kind == Tag {
		return
	}
	target := Target{
		Kind: kind, Name: ref.Short(), Version: version, sortKey: version.SortKey(), Repo: repo, Commit: ref.Commit,
		DatedAt: cmp.Or(ref.TaggedAt, t.History.Commits[ref.Commit].CommittedAt), tips: []history.ID{ref.Commit},
	}
	i := slices.IndexFunc(t.Targets, func(o Target) bool {
		return o.Kind == kind && o.Name == target.Name && (kind != Mainline || o.Repo == repo)
	})
	switch {
	case i < 0:
		t.Targets = append(t.Targets, target)
	case repo == t.Component.Repo:
		target.tips = append(target.tips, t.Targets[i].tips...)
		t.Targets[i] = target
	default:
		t.Targets[i].tips = append(t.Targets[i].tips, ref.Commit)
	}
}
