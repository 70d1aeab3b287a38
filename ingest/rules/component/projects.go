package component

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// ProjectsFile is where ROCm's monorepos list their projects.
const ProjectsFile = ".github/repos-config.json"

// usualParents are the folders in which every subfolder is a project, listed or not.
var usualParents = []string{"projects", "shared"}

// project is a folder of a monorepo that holds one component.
type project struct {
	folder string // with a slash at the end
	name   string
}

// projects are those that a monorepo lists, the longest folder first.
type projects []project

// holding returns the project that a path lies in: a listed one, else "projects/NAME/" or "shared/NAME/".
func (listed projects) holding(path string) (project, bool) {
	for _, p := range listed {
		if strings.HasPrefix(path, p.folder) {
			return p, true
		}
	}
	parent, rest, _ := strings.Cut(path, "/")
	if name, _, nested := strings.Cut(rest, "/"); nested && slices.Contains(usualParents, parent) {
		return project{folder: path[:len(path)-len(rest)+len(name)+1], name: name}, true
	}
	return project{}, false
}

// lieDeepIn reports whether a project lies below a folder of a summary, where that was cut short.
func (listed projects) lieDeepIn(folder string) bool {
	return strings.Count(folder, "/") == history.FolderDepth && slices.ContainsFunc(listed, func(p project) bool {
		return len(p.folder) > len(folder) && strings.HasPrefix(p.folder, folder)
	})
}

// listEntry is a project as ProjectsFile has it.
type listEntry struct {
	Name     string
	Category string // the folder above it
	URL      string // owner/name of its standalone repository, or of the monorepo if it has none
}

// projectsOf reads a repository's ProjectsFile.
func (l *Layout) projectsOf(repo int) (listed projects) {
	text := l.h.Repos[repo].Projects
	if strings.TrimSpace(text) == "" {
		return nil
	}
	var file struct{ Repositories []listEntry }
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		l.warn("%s: %s cannot be read (%v), so only the folders under projects/ and shared/ are projects",
			l.h.Repos[repo].Name, ProjectsFile, err)
		return nil
	}
	for _, entry := range file.Repositories {
		if entry.Name != "" {
			folder := strings.TrimPrefix(path.Join("/", entry.Category, entry.Name), "/") + "/"
			listed = append(listed, project{folder, l.nameOf(entry, file.Repositories, repo)})
		}
	}
	slices.SortStableFunc(listed, func(a, b project) int { return len(b.folder) - len(a.folder) })
	return listed
}

// nameOf returns a listed project's component. Where two have one name, as projects/hip and
// bindings/fortran/hip do, the one in an unusual folder goes by its whole path.
func (l *Layout) nameOf(entry listEntry, all []listEntry, repo int) string {
	if standalone := l.configured(path.Base(entry.URL)); standalone != nil && standalone.Repo != repo {
		if !slices.ContainsFunc(all, func(other listEntry) bool { return other != entry && other.URL == entry.URL }) {
			return standalone.Name
		}
	}
	hasNamesake := slices.ContainsFunc(all, func(other listEntry) bool {
		return other.Category != entry.Category && model.FoldName(other.Name) == model.FoldName(entry.Name)
	})
	if hasNamesake && !slices.Contains(usualParents, entry.Category) {
		return strings.ReplaceAll(path.Join(entry.Category, entry.Name), "/", "-")
	}
	return entry.Name
}
