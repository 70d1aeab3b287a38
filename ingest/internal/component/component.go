// Package component tells which components a commit belongs to, and when it landed in each.
package component

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// Component is what maintainers report on: a standalone repository, or a project in a monorepo.
type Component struct {
	Name       string
	Repo       int  // the index of the repository of that name, or NoRepo
	IsMonorepo bool // it stands for a monorepo's own files

	// Predecessors are the indexes of the retired repositories whose code it took over.
	Predecessors []int
}

// NoRepo marks a project of a monorepo that is not configured as a repository too.
const NoRepo = -1

// CommitComponent is a component that a commit belongs to, in one repository.
type CommitComponent struct {
	Component *Component
	Repo      int
	Folder    string // what the commit's paths have before the component's own, such as "projects/clr/"
	LandedAt  int64  // 0 if on no mainline of that repository
}

// InPredecessor reports whether the repository is a retired one, whose code the component took over.
func (c CommitComponent) InPredecessor() bool {
	return slices.Contains(c.Component.Predecessors, c.Repo)
}

// Layout is the components of a history.
type Layout struct {
	Components []*Component        // the configured ones in order, then the others by name
	OfCommit   [][]CommitComponent // by commit; none for a merge or an upstream's commit
	Mainlines  [][]history.Ref     // by repository, the newest last
	Warnings   []string

	h       *history.History
	imports []bool                // by commit: whether it merges in another history
	byName  map[string]*Component // by folded name
	ofRepo  []*Component          // by repository: the one of its name, or a predecessor's successor
}

// Find lays out a history whose messages are parsed and whose reach is marked.
func Find(h *history.History) *Layout {
	l := &Layout{
		OfCommit: make([][]CommitComponent, len(h.Commits)),
		h:        h, imports: findImports(h), byName: map[string]*Component{},
	}
	for index, repo := range h.Repos {
		if repo.PartOf == "" {
			l.add(repo.Name).Repo = index
		}
		l.Mainlines = append(l.Mainlines, l.mainlines(repo))
	}
	configured := len(l.Components)
	for index, repo := range h.Repos {
		c := l.named(cmp.Or(repo.PartOf, repo.Name))
		if l.ofRepo = append(l.ofRepo, c); repo.PartOf != "" {
			c.Predecessors = append(c.Predecessors, index)
			l.byName[history.Fold(repo.Name)] = c // as a mirror marker may name it
		}
	}
	for index, commits := range h.CommitsByRepo() {
		l.assign(index, commits)
	}
	slices.SortFunc(l.Components[configured:], func(a, b *Component) int { return strings.Compare(a.Name, b.Name) })
	return l
}

// assign gives the commits of one repository their components.
func (l *Layout) assign(repo int, commits []history.ID) {
	own := l.ofRepo[repo]
	componentsOf := func(history.ID) []CommitComponent { return []CommitComponent{{Component: own}} }
	projects := l.projectsOf(repo)
	if own.Repo == repo && l.isMonorepo(repo, projects, commits) {
		own.IsMonorepo = true
		componentsOf = l.newMonorepo(repo, projects).componentsOf
	}
	landedAt := l.Landings(repo)
	for _, id := range commits {
		if c := &l.h.Commits[id]; c.IsMerge() || c.Upstream {
			continue
		}
		for _, each := range componentsOf(id) {
			each.Repo, each.LandedAt = repo, landedAt[id]
			l.OfCommit[id] = append(l.OfCommit[id], each)
		}
	}
}

func (l *Layout) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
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

// configured returns the component of a repository in the configuration, or nil.
func (l *Layout) configured(name string) *Component {
	if c := l.byName[history.Fold(name)]; c != nil && c.Repo != NoRepo && history.Fold(c.Name) == history.Fold(name) {
		return c
	}
	return nil
}

// Home is the copy that stands for a change in one component.
type Home struct {
	CommitComponent
	Commit history.ID
}

// Homes returns, for each component of a change, the copy that landed there first, else the earliest.
func (l *Layout) Homes(copies []history.ID) []Home {
	return l.HomesAmong(copies, func(CommitComponent) bool { return true })
}

// HomesAmong is Homes for some of the repositories and components.
func (l *Layout) HomesAmong(copies []history.ID, counts func(CommitComponent) bool) []Home {
	var homes []Home
	for _, id := range copies {
		for _, each := range l.OfCommit[id] {
			if !counts(each) {
				continue
			}
			i := slices.IndexFunc(homes, func(h Home) bool { return h.Component == each.Component })
			if i < 0 {
				homes = append(homes, Home{each, id})
			} else if each.before(homes[i].CommitComponent) {
				homes[i] = Home{each, id}
			}
		}
	}
	return homes
}

// before prefers the earlier landing, then the component's own repository. A predecessor's copy counts only where
// no other landed, so that a change has today's paths and links.
func (c CommitComponent) before(other CommitComponent) bool {
	if c.InPredecessor() != other.InPredecessor() && (c.LandedAt == 0) == (other.LandedAt == 0) {
		return other.InPredecessor()
	}
	if c.LandedAt != other.LandedAt {
		return other.LandedAt == 0 || c.LandedAt != 0 && c.LandedAt < other.LandedAt
	}
	return c.Repo == c.Component.Repo && other.Repo != c.Repo
}
