package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store"
)

// pathClassesStage says of each path whether it is code, a test, documentation and so on.
var pathClassesStage = stage{draw: (*drawing).classifyPaths, saves: []step{(*drawing).savePathClasses}}

func (c *drawing) classifyPaths() error {
	folders := c.projectFolders()
	c.classes = map[int32]paths.Class{}
	for _, id := range slices.Concat(c.refoldedWithFiles(), c.commitsToRead()) {
		for _, file := range c.h.Commit(id).Files {
			if c.classes[file.Path.ID] == "" {
				c.classes[file.Path.ID] = paths.Of(withoutFolder(file.Path.Name, folders))
			}
		}
	}
	return nil
}

func (c *drawing) refoldedWithFiles() []history.ID {
	isUpstream := func(id history.ID) bool { return c.h.Nodes[id].Upstream }
	return slices.DeleteFunc(slices.Clone(c.changes.Refolded), isUpstream)
}

// classOf takes a file of a change that is being worked on.
func (c *drawing) classOf(file history.File) paths.Class {
	if file.Diff.Kind == history.Submodule { // which its path does not show
		return paths.Pin
	}
	return c.classes[file.Path.ID]
}

// projectFolders returns the folders of monorepos' projects, the longest first.
func (c *drawing) projectFolders() (folders []string) {
	for _, each := range c.layout.Components {
		for _, inRepo := range each.Folders {
			folders = append(folders, inRepo...)
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(folders)
}

// withoutFolder keeps a project's name from deciding: projects/kiln-tests/src/a.c is that project's code.
func withoutFolder(path string, folders []string) string {
	for _, folder := range folders {
		if within, found := strings.CutPrefix(path, folder); found {
			return within
		}
	}
	return path
}

// savePathClasses takes a path for a pin if any stored commit has a submodule there.
func (c *drawing) savePathClasses() error {
	classes := map[int32]paths.Class{}
	for _, id := range c.refoldedWithFiles() {
		for _, file := range c.h.Commit(id).Files {
			if class := c.classOf(file); class != paths.Code && classes[file.Path.ID] != paths.Pin {
				classes[file.Path.ID] = class
			}
		}
	}
	if !c.foldsAll() {
		pins, err := store.Column[int32](c.tx, `SELECT path_id FROM derived_path_classes WHERE class = ?`,
			paths.Pin)
		if err != nil {
			return err
		}
		for _, id := range pins {
			delete(classes, id)
		}
	}
	paths := slices.Sorted(maps.Keys(classes))
	return writeSome(c, "derived_path_classes", "path_id, class", paths, func(add func(...any)) {
		for _, id := range paths {
			add(int64(id), string(classes[id]))
		}
	})
}
