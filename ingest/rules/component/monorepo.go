package component

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// isMonorepo needs more than a folder called projects: one project must be known as such from elsewhere.
func (l *Layout) isMonorepo(repo int, listed projects, commits []history.ID) bool {
	if configured := l.h.Repos[repo].Monorepo; configured != nil {
		return *configured
	}
	isKnown := func(p project, c *history.Node) bool {
		standalone := l.configured(p.name)
		return slices.Contains(listed, p) || standalone != nil && standalone.Repo != repo ||
			model.FoldName(p.name) == model.FoldName(c.Summary.Origin.Repo)
	}
	for _, id := range commits {
		c := l.h.Nodes[id]
		if p, found := listed.holding(c.Subtree); found && (strings.HasPrefix(p.folder, "projects/") || isKnown(p, c)) {
			return true
		}
		for _, path := range l.pathsOf(c, listed).edited {
			if p, found := listed.holding(path); found && isKnown(p, c) {
				return true
			}
		}
	}
	return false
}

// paths are where a commit edits files, and from where it moves some.
type paths struct{ edited, left []string }

// pathsOf gives folders in the place of files, and so loads no commit, unless a project lies deeper than those tell.
func (l *Layout) pathsOf(c *history.Node, listed projects) (found paths) {
	folders := paths{c.Summary.Folders, c.Summary.LeftFolders}
	if !slices.ContainsFunc(folders.edited, listed.lieDeepIn) && !slices.ContainsFunc(folders.left, listed.lieDeepIn) {
		return folders
	}
	for _, file := range l.h.Commit(c.ID).Files {
		if found.edited = append(found.edited, file.Path.Name); file.OldPath != nil {
			found.left = append(found.left, file.OldPath.Name)
		}
	}
	return found
}

// monorepo tells the components of one monorepo's commits. Those that a subtree merge imported have
// the paths of their standalone repository, so only the merge says whose they are.
type monorepo struct {
	*Layout
	own        *Component
	projects   projects
	importedAs [][]*Component        // by commit: the projects whose subtree merges brought it in
	native     []bool                // by commit: a ref reaches it with no subtree merge on the way
	topLevel   map[string]*Component // by folder: the projects that were imported at the top level
}

func (l *Layout) newMonorepo(repo int, listed projects) *monorepo {
	m := &monorepo{
		Layout: l, own: l.ofRepo[repo], projects: listed, topLevel: map[string]*Component{},
		importedAs: make([][]*Component, len(l.h.Nodes)), native: make([]bool, len(l.h.Nodes)),
	}
	for _, ref := range l.h.Repos[repo].Refs {
		m.native[ref.Commit] = true
	}
	for id := len(l.h.Nodes) - 1; id > 0; id-- {
		c := l.h.Nodes[id]
		// A subtree merge inside an imported history is that project's own affair.
		imports := c.Subtree != "" && m.native[id] && m.importedAs[id] == nil
		for nth, parent := range c.Parents {
			if imports && nth > 0 {
				m.importedAs[parent] = union(m.importedAs[parent], []*Component{m.importedUnder(c.Subtree)})
			} else {
				m.importedAs[parent] = union(m.importedAs[parent], m.importedAs[id])
				m.native[parent] = m.native[parent] || m.native[id]
			}
		}
	}
	return m
}

// union changes neither list, since many commits share each.
func union(list, more []*Component) []*Component {
	if list == nil {
		return more
	}
	for _, c := range more {
		if !slices.Contains(list, c) {
			list = append(slices.Clip(list), c)
		}
	}
	return list
}

// importedUnder returns the component of a history that a subtree merge put under a folder.
func (m *monorepo) importedUnder(folder string) *Component {
	if p, found := m.projects.holding(folder); found {
		return m.named(p.name)
	}
	name, rest, _ := strings.Cut(folder, "/")
	if rest != "" || strings.HasPrefix(name, ".") {
		return m.own // a vendored tree, not a project
	}
	m.topLevel[name] = m.named(name)
	return m.topLevel[name]
}

// componentList holds each component once, with the first folder that was given for it.
type componentList []CommitComponent

func (list *componentList) add(c *Component, folder string) {
	if c != nil && !slices.ContainsFunc(*list, func(each CommitComponent) bool { return each.Component == c }) {
		*list = append(*list, CommitComponent{Component: c, Folder: folder})
	}
}

// componentsOf goes by a commit's files, else by its import, else by its mirror marker.
func (m *monorepo) componentsOf(id history.ID) []CommitComponent {
	c := m.h.Nodes[id]
	var own paths // only those of a monorepo's own commit have its layout
	if m.native[id] {
		own = m.pathsOf(c, m.projects)
	}
	var list componentList
	for _, path := range own.edited {
		list.add(m.owner(path))
	}
	if len(list) == 0 {
		for _, component := range m.importedAs[id] {
			list.add(component, "")
		}
	}
	// A marker often only spells the name of the commit's folder otherwise. So beside a folder it
	// counts only if it names a configured repository.
	marker := c.Summary.Origin
	if marker.SHA != "" && !marker.PushedBack && (len(list) == 0 || m.configured(marker.Repo) != nil) {
		list.add(m.named(marker.Repo), "")
	}
	if len(list) == 0 {
		list.add(m.own, "")
	}
	for _, path := range own.left { // the project that a file leaves changes too
		list.add(m.owner(path))
	}
	return list
}

// owner returns the component that a path lies in, or nil, and its folder.
func (m *monorepo) owner(path string) (*Component, string) {
	if p, found := m.projects.holding(path); found {
		return m.named(p.name), p.folder
	}
	name, _, nested := strings.Cut(path, "/")
	if !nested {
		return nil, ""
	}
	if imported := m.topLevel[name]; imported != nil {
		return imported, name + "/"
	}
	return m.configured(name), name + "/"
}
