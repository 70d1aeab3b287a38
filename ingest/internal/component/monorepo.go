package component

import (
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// projectFolder splits "projects/x/…" or "shared/x/…" into that folder and the project's name.
func projectFolder(path string) (folder, name string) {
	container, rest, _ := strings.Cut(path, "/")
	if name, _, nested := strings.Cut(rest, "/"); nested && (container == "projects" || container == "shared") {
		return path[:len(container)+len(name)+2], name
	}
	return "", ""
}

// isMonorepo needs more than a folder called projects: one of them must be known as a repository in its own right.
func (l *Layout) isMonorepo(repo int) bool {
	if configured := l.h.Repos[repo].Monorepo; configured != nil {
		return *configured
	}
	for id := range l.h.Commits {
		c := &l.h.Commits[id]
		if !c.Repos.Has(repo) {
			continue
		}
		if strings.HasPrefix(c.Subtree, "projects/") && c.Subtree != "projects/" {
			return true
		}
		for _, file := range c.Files {
			if _, name := projectFolder(file.Path.Name); name != "" {
				known := l.byName[history.Fold(name)]
				if known != nil && known.Repo != NoRepo && known.Repo != repo || history.Fold(name) == history.Fold(c.Message.Origin.Repo) {
					return true
				}
			}
		}
	}
	return false
}

type monorepo struct {
	*Layout
	own      *Component
	imported [][]*Component        // by commit: whose history a subtree merge brought it in as
	native   []bool                // by commit: reached with no subtree merge on the way
	top      map[string]*Component // projects that were imported at the top level
}

func (l *Layout) newMonorepo(repo int) *monorepo {
	m := &monorepo{
		Layout: l, own: l.Components[repo], top: map[string]*Component{},
		imported: make([][]*Component, len(l.h.Commits)), native: make([]bool, len(l.h.Commits)),
	}
	for _, ref := range l.h.Repos[repo].Refs {
		m.native[ref.Commit] = true
	}
	for id := len(l.h.Commits) - 1; id > 0; id-- {
		c := &l.h.Commits[id]
		for position, parent := range c.Parents {
			// A subtree merge inside an imported history is that project's own affair.
			if position > 0 && c.Subtree != "" && m.native[id] && m.imported[id] == nil {
				m.imported[parent] = union(m.imported[parent], []*Component{m.importedAs(c.Subtree)})
			} else {
				m.imported[parent], m.native[parent] = union(m.imported[parent], m.imported[id]), m.native[parent] || m.native[id]
			}
		}
	}
	return m
}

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

func (m *monorepo) importedAs(folder string) *Component {
	if _, name := projectFolder(folder); name != "" {
		return m.named(name)
	}
	name, rest, _ := strings.Cut(folder, "/")
	if rest != "" || strings.HasPrefix(name, ".") {
		return m.own // a vendored tree, not a project
	}
	m.top[name] = m.named(name)
	return m.top[name]
}

func (m *monorepo) homes(id history.ID) []CommitComponent {
	var homes []CommitComponent
	add := func(c *Component, folder string) {
		if !slices.ContainsFunc(homes, func(p CommitComponent) bool { return p.Component == c }) {
			homes = append(homes, CommitComponent{Component: c, Folder: folder})
		}
	}
	c := &m.h.Commits[id]
	if m.native[id] {
		for _, file := range c.Files {
			if component, folder := m.owner(file.Path.Name); component != nil {
				add(component, folder)
			}
		}
	}
	if len(homes) == 0 {
		for _, component := range m.imported[id] {
			add(component, "")
		}
	}
	if origin := c.Message.Origin; origin.SHA != "" && !origin.PushedBack {
		// A marker adds no component beside a folder that is only named otherwise.
		if known := m.byName[history.Fold(origin.Repo)]; len(homes) == 0 || known != nil && known.Repo != NoRepo {
			add(m.named(origin.Repo), "")
		}
	}
	if len(homes) == 0 {
		add(m.own, "")
	}
	for _, file := range c.Files {
		if file.OldPath == nil || !m.native[id] {
			continue
		}
		if component, folder := m.owner(file.From()); component != nil { // the project that a file leaves changes too
			add(component, folder)
		}
	}
	return homes
}

// owner returns the project that a path lies in, and its folder.
func (m *monorepo) owner(path string) (*Component, string) {
	if folder, name := projectFolder(path); name != "" {
		return m.named(name), folder
	}
	name, _, nested := strings.Cut(path, "/")
	if !nested {
		return nil, ""
	}
	c := m.top[name]
	if known := m.byName[history.Fold(name)]; c == nil && known != nil && known.Repo != NoRepo {
		c = known
	}
	return c, name + "/"
}
