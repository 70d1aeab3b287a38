// Package release tells which releases and branches hold each change, and on what evidence.
//
// Each component is followed by itself: its tracked refs are listed (refs.go), history says which of them hold each
// change (holding.go), package content corrects that by their files, and reverts decide where a change is in effect
// (effect.go). Package gaps then says what each ref lacks.
package release

import (
	"sync"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/gaps"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// Input is what the releases follow from.
type Input struct {
	History  *history.History
	Contents tracked.Contents
	Changes  *change.Changes
	Layout   *component.Layout
	Names    Names
	// Extra are refs that no repository lists: a tag that pins a commit of Repo, or a commit that a command asks about.
	Extra []tracked.Ref

	ChangesOf map[*component.Component][]change.ID // earliest first

	// By change, for those in ChangesOf.
	Homes      [][]component.Home
	Categories []model.Category
	Fixes      []model.Symptom
}

// Releases is the releases of some components.
type Releases struct {
	Components []*Component

	byComponent map[*component.Component]*Component
}

// Component is one component's tracked refs, and what became of its changes.
type Component struct {
	*component.Component
	Refs      tracked.Refs
	Folders   map[int]string // by monorepo: where that keeps the component
	Statuses  map[change.ID]Status
	Drops     []change.ID // squashed drops, which stand for the changes that they hold
	LineLinks []LineLink

	whole  *tracked.Project                     // with its predecessors
	shared map[*component.Component][]change.ID // with its siblings
	files  *content.Files                       // nil if it has no sibling
}

// LineLink ties a change to a later one.
type LineLink struct {
	Change, Other change.ID
	Relation      model.LineRelation
}

// Status returns what became of a change in one of its components.
func (r *Releases) Status(id change.ID, c *component.Component) Status {
	return r.byComponent[c].Statuses[id]
}

// Find follows some of the layout's components.
func Find(in Input, components []*component.Component) *Releases {
	r := &Releases{
		Components:  make([]*Component, len(components)),
		byComponent: map[*component.Component]*Component{},
	}
	t := newTracker(in)
	parallel.LargestFirst(len(components), func(i int) int { return len(in.ChangesOf[components[i]]) },
		func(i int) { r.Components[i] = t.follow(components[i]) })
	for _, c := range r.Components {
		r.byComponent[c.Component] = c
	}
	return r
}

// tracker keeps what components share. It is safe for concurrent use.
type tracker struct {
	Input
	relations
	repos []func() *repoRefs // by repository; each is walked on first use
}

func newTracker(in Input) *tracker {
	t := &tracker{Input: in, relations: relate(in.History, in.Changes.Relations)}
	for repo := range in.History.Repos {
		t.repos = append(t.repos, sync.OnceValue(func() *repoRefs { return t.readRefs(repo) }))
	}
	return t
}

// follow works out one component's releases. They depend on its own changes and refs, and on no other component's.
func (t *tracker) follow(c *component.Component) *Component {
	files := t.followProject(c, component.NoRepo)
	whole := files.Project
	var predecessors []*tracked.Project
	for _, repo := range c.Predecessors {
		if predecessor := t.followProject(c, repo); len(predecessor.Changes) > 0 {
			predecessors = append(predecessors, predecessor.Project)
		}
	}
	if len(predecessors) > 0 {
		whole = t.join(t.ChangesOf[c], whole, predecessors)
	}
	followed := &Component{
		Component: c, Refs: whole.Refs, Folders: files.Folders, Statuses: statusesOf(whole),
		files: files, whole: whole,
	}
	for _, each := range whole.Changes {
		if each.IsDrop {
			followed.Drops = append(followed.Drops, each.ID)
		}
		for _, other := range each.UndoneBy {
			followed.LineLinks = append(followed.LineLinks, LineLink{each.ID, other, model.UndoneBy})
		}
		for _, other := range each.BackIn {
			followed.LineLinks = append(followed.LineLinks, LineLink{each.ID, other, model.BroughtBackBy})
		}
	}
	if followed.shared = t.sharedChanges(followed); len(followed.shared) == 0 {
		followed.files, whole.Changes, whole.ByID = nil, nil, nil // which take more memory than all the rest
	}
	return followed
}

// followProject follows a component in one of its predecessors, or with NoRepo in all its other repositories.
func (t *tracker) followProject(c *component.Component, predecessor int) *content.Files {
	p := t.newProject(c, predecessor)
	p.files = content.New(p.Project, t.Layout)
	for _, find := range evidence {
		find(p)
	}
	gaps.Find(p.files)
	p.files.Forget()
	return p.files
}

// SiblingGaps compares each component with those that were forked from it, or it from them.
func (r *Releases) SiblingGaps() (found []gaps.InSibling) {
	for _, source := range r.Components {
		for _, fork := range r.Components {
			if ids := source.shared[fork.Component]; len(ids) > 0 && fork.files != nil {
				found = append(found, gaps.Between(source.sibling(), fork.sibling(), ids)...)
			}
		}
	}
	return found
}

func (c *Component) sibling() gaps.Sibling {
	return gaps.Sibling{Component: c.Component, Files: c.files}
}

// sharedChanges returns, for each other component, the changes that both mainlines have from the very same commit.
func (t *tracker) sharedChanges(source *Component) map[*component.Component][]change.ID {
	shared := map[*component.Component][]change.ID{}
	for _, c := range source.files.Changes {
		for _, other := range t.Homes[c.ID] {
			isSameCommit := other.Commit == c.Commit && other.Folder == c.Folder
			isLanded := c.Landed() && other.LandedAt != 0 && !other.InPredecessor()
			areProjects := !source.IsMonorepo && !other.Component.IsMonorepo
			if other.Component != source.Component && areProjects && isSameCommit && isLanded {
				shared[other.Component] = append(shared[other.Component], c.ID)
			}
		}
	}
	return shared
}
