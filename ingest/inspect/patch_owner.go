package inspect

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// ownFolder is where a monorepo keeps a project, or where a release's archive unpacks.
var ownFolder = regexp.MustCompile(
	`(?:^|/)((?:projects|shared)/([^/]+)/)|^(([\w-]+?)-(?:rocm|roc|therock)-[\d.]+/)`)

// owner is what the path of a patch's file says of its component.
type owner struct {
	folder    string // such as projects/NAME/, or ""
	component string // "" if none has that folder or that name
}

// takeOwners cuts a known project's folder off the paths of the patch's files.
func (j *judgement) takeOwners() {
	j.Files, j.owners = slices.Clone(j.Files), make([]owner, len(j.Files))
	for i := range j.Files {
		file := &j.Files[i]
		match := ownFolder.FindStringSubmatch(file.Path)
		if match == nil {
			continue
		}
		folder, name := match[1]+match[3], match[2]+match[4]
		if component := j.componentIn(folder, name); component != "" {
			j.owners[i] = owner{folder, component}
			file.OldPath, file.Path = below(folder, file.OldPath), below(folder, file.Path)
		} else if strings.HasPrefix(folder, "projects/") && j.question.Components == nil {
			// Many trees have a "shared", and an archive may be of a repository whose code has moved since.
			j.owners[i].folder = folder
		}
	}
}

func below(folder, filePath string) string {
	if _, rest, isBelow := strings.Cut(filePath, folder); isBelow {
		return rest
	}
	return filePath
}

func (s *Session) componentIn(folder, name string) string {
	for in, folders := range s.folders {
		if slices.Contains(folders, folder) {
			return in.component
		}
	}
	for component := range s.refsOf {
		if model.SameName(component, name) {
			return component
		}
	}
	return ""
}

// admits reports whether a component's file can be the patch's. A folder that is no synced project's may be an
// ordinary one of the component, but then its path has it too.
func (o owner) admits(component, filePath string) bool {
	return o.component == component || o.component == "" && strings.Contains(filePath, o.folder)
}

// namesExactly reports whether the patch gives both the component and the very path.
func (o owner) namesExactly(file patch.File, filePath string) bool {
	return o.component != "" && (filePath == file.OldPath || filePath == file.Path)
}
