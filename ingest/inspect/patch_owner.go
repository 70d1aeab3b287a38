package inspect

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// projectFolder is where a monorepo keeps a project. Only "projects" says so by itself: many trees have a "shared".
var projectFolder = regexp.MustCompile(`(?:^|/)((projects|shared)/([^/]+)/)`)

// owner is what the path of a patch's file says of its component.
type owner struct {
	folder    string // projects/NAME/, or ""
	component string // "" if none has that folder or that name
}

// takeOwners cuts a known project's folder off the paths of the patch's files.
func (j *judgement) takeOwners() {
	j.Files, j.owners = slices.Clone(j.Files), make([]owner, len(j.Files))
	for i := range j.Files {
		file := &j.Files[i]
		match := projectFolder.FindStringSubmatch(file.Path)
		if match == nil {
			continue
		}
		if component := j.componentIn(match[1], match[3]); component != "" {
			j.owners[i] = owner{match[1], component}
			file.OldPath, file.Path = below(match[1], file.OldPath), below(match[1], file.Path)
		} else if match[2] == "projects" && j.question.Components == nil { // else the user has said whose it is
			j.owners[i].folder = match[1]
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
