// Package component tells which components a commit belongs to, and when it landed in each.
package component

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// Component is what maintainers report on: a standalone repository, or a project in a monorepo.
type Component struct {
	Name       string
	Repo       int  // the index of the repository of that name, or NoRepo
	IsMonorepo bool // it stands for a monorepo's own files
}

// NoRepo marks a project of a monorepo that is not configured as a repository too.
const NoRepo = -1

// CommitComponent is a component that a commit belongs to, in one repository.
type CommitComponent struct {
	Component *Component
	Repo      int
	Folder    string // what the commit's paths have before the component's own
	LandedAt  int64  // 0 if on no mainline of that repository
}

// Layout is the components of a history.
type Layout struct {
	Components []*Component        // the configured ones in order, then the others by name
	OfCommit   [][]CommitComponent // by commit; none for a merge
	Mainlines  [][]history.Ref     // by repository, the newest last
	Warnings   []string
	Placements [][]CommitComponent // the former name of OfCommit

	h       *history.History
	imports []bool                // by commit
	byName  map[string]*Component // folded
}

// Find lays out a history whose messages are parsed and whose reach is marked.
func Find(h *history.History) *Layout {
	l := &Layout{h: h, imports: findImports(h), OfCommit: make([][]CommitComponent, len(h.Commits)), byName: map[string]*Component{}}
	for index, repo := range h.Repos {
		l.add(repo.Name).Repo = index
	}
	for index, repo := range h.Repos {
		own := l.Components[index]
		own.IsMonorepo = l.isMonorepo(index)
		l.Mainlines = append(l.Mainlines, l.mainlines(repo))
		landed := l.landings(l.Mainlines[index])
		homes := func(history.ID) []CommitComponent { return []CommitComponent{{Component: own}} }
		if own.IsMonorepo {
			homes = l.newMonorepo(index).homes
		}
		for id := range h.Commits {
			if c := &h.Commits[id]; c.Repos.Has(index) && !c.IsMerge() {
				for _, p := range homes(history.ID(id)) {
					p.Repo, p.LandedAt = index, landed[id]
					l.OfCommit[id] = append(l.OfCommit[id], p)
				}
			}
		}
	}
	slices.SortFunc(l.Components[len(h.Repos):], func(a, b *Component) int { return strings.Compare(a.Name, b.Name) })
	l.Placements = l.OfCommit
	return l
}

func (l *Layout) add(name string) *Component {
	c := &Component{Name: name, Repo: NoRepo}
	l.byName[history.Fold(name)], l.Components = c, append(l.Components, c)
	return c
}

// named returns a component, and makes it if it is new. Spellings vary, so a new one's name is the folded one.
func (l *Layout) named(name string) *Component {
	if c := l.byName[history.Fold(name)]; c != nil {
		return c
	}
	return l.add(history.Fold(name))
}

// Home is the copy that stands for a change in one component.
type Home struct {
	CommitComponent
	Commit history.ID
}

// Homes returns, for each component of a change, the copy that landed there first, else the earliest.
func (l *Layout) Homes(copies []history.ID) []Home {
	var homes []Home
	for _, id := range copies {
		for _, p := range l.OfCommit[id] {
			i := slices.IndexFunc(homes, func(h Home) bool { return h.Component == p.Component })
			if i < 0 {
				homes = append(homes, Home{p, id})
			} else if p.before(homes[i].CommitComponent) {
				homes[i] = Home{p, id}
			}
		}
	}
	return homes
}

// before prefers the earlier landing, then the component's own repository.
func (p CommitComponent) before(other CommitComponent) bool {
	const never = 1 << 62
	if order := cmp.Compare(cmp.Or(p.LandedAt, never), cmp.Or(other.LandedAt, never)); order != 0 {
		return order < 0
	}
	return p.Repo == p.Component.Repo && other.Repo != p.Repo
}

// Placement is the former name of CommitComponent.
type Placement = CommitComponent

// Place is the former name of Find.
func Place(h *history.History) *Layout { return Find(h) }
