// Package component tells which components a commit belongs to, and when it landed in each.
package component

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// Component is what maintainers report on: a standalone repository, or a project in a monorepo.
type Component struct {
	Name       string
	Repo       int  // the index of the repository of that name, or NoRepo
	IsMonorepo bool // it stands for a monorepo's own files

	// Predecessors are the indexes of the retired repositories whose code it took over.
	Predecessors []int

	Commits []history.ID     // those that belong to it in any repository, some more than once
	Repos   history.Set      // where it has commits
	Folders map[int][]string // by monorepo: where those commits have its files, sorted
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
	tips    map[projectTip]history.ID
}

// Find lays out a history whose commits have their summaries and whose reach is marked.
func Find(h *history.History) *Layout {
	l := &Layout{
		OfCommit: make([][]CommitComponent, len(h.Nodes)),
		h:        h, imports: findImports(h), byName: map[string]*Component{}, tips: map[projectTip]history.ID{},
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
			l.byName[model.FoldName(repo.Name)] = c // as a mirror marker may name it
		}
	}
	landedAt := make([]int64, len(h.Nodes)) // each repository leaves it empty for the next
	for index, commits := range h.CommitsByRepo() {
		l.assign(index, commits, landedAt)
	}
	slices.SortFunc(l.Components[configured:], func(a, b *Component) int { return strings.Compare(a.Name, b.Name) })
	return l
}

// assign gives the commits of one repository their components.
func (l *Layout) assign(repo int, commits []history.ID, landedAt []int64) {
	own := l.ofRepo[repo]
	onlyOwn := []CommitComponent{{Component: own}}
	componentsOf := func(history.ID) []CommitComponent { return onlyOwn }
	projects := l.projectsOf(repo)
	if own.Repo == repo && l.isMonorepo(repo, projects, commits) {
		own.IsMonorepo = true
		componentsOf = l.newMonorepo(repo, projects).componentsOf
		defer l.findTips(repo)
	}
	l.fillLandings(repo, landedAt)
	for _, id := range commits {
		if c := l.h.Nodes[id]; !c.IsMerge() && !c.Upstream {
			for _, each := range componentsOf(id) {
				each.Repo, each.LandedAt = repo, landedAt[id]
				l.OfCommit[id] = append(l.OfCommit[id], each)
				each.Component.note(id, each)
			}
		}
		landedAt[id] = 0
	}
}

func (c *Component) note(commit history.ID, in CommitComponent) {
	c.Commits = append(c.Commits, commit)
	if !c.Repos.Has(in.Repo) {
		c.Repos = c.Repos.With(in.Repo)
	}
	if in.Folder == "" {
		return
	}
	if i, known := slices.BinarySearch(c.Folders[in.Repo], in.Folder); !known {
		c.Folders[in.Repo] = slices.Insert(c.Folders[in.Repo], i, in.Folder)
	}
}

func (l *Layout) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

func (l *Layout) add(name string) *Component {
	c := &Component{Name: name, Repo: NoRepo, Folders: map[int][]string{}}
	l.byName[model.FoldName(name)], l.Components = c, append(l.Components, c)
	return c
}

// named returns a component, and makes it if it is new. Spellings vary, so a new one's name is the folded one.
func (l *Layout) named(name string) *Component {
	if c := l.byName[model.FoldName(name)]; c != nil {
		return c
	}
	return l.add(model.FoldName(name))
}

// configured returns the component of a repository in the configuration, or nil.
func (l *Layout) configured(name string) *Component {
	if c := l.byName[model.FoldName(name)]; c != nil && c.Repo != NoRepo && model.SameName(c.Name, name) {
		return c
	}
	return nil
}
