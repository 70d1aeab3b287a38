package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store"
	"rocaudit/store/model"
)

// classifyPaths says of each path whether it is code, a test, documentation and so on.
func (d *described) classifyPaths() {
	folders := d.projectFolders()
	d.classes = map[int32]model.PathClass{}
	for _, id := range slices.Concat(d.refoldedWithFiles(), d.commitsToRead()) {
		for _, file := range d.h.Commit(id).Files {
			if d.classes[file.Path.ID] == "" {
				d.classes[file.Path.ID] = paths.Of(withoutFolder(file.Path.Name, folders))
			}
		}
	}
}

func (d *described) refoldedWithFiles() []history.ID {
	isUpstream := func(id history.ID) bool { return d.h.Nodes[id].Upstream }
	return slices.DeleteFunc(slices.Clone(d.changes.Refolded), isUpstream)
}

// classOf takes a file of a change that is being worked on.
func (d *described) classOf(file history.File) model.PathClass {
	if file.Diff.Kind == history.Submodule { // which its path does not show
		return model.PinFile
	}
	return d.classes[file.Path.ID]
}

// projectFolders returns the folders of monorepos' projects, the longest first.
func (g *graph) projectFolders() (folders []string) {
	for _, each := range g.layout.Components {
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
func (d *described) savePathClasses(w *writer) error {
	classes := map[int32]model.PathClass{}
	for _, id := range d.refoldedWithFiles() {
		for _, file := range d.h.Commit(id).Files {
			if class := d.classOf(file); class != model.CodeFile && classes[file.Path.ID] != model.PinFile {
				classes[file.Path.ID] = class
			}
		}
	}
	if !w.foldsAll {
		pins, err := store.Column[int32](d.tx, `SELECT path_id FROM derived_path_classes WHERE class = ?`,
			model.PinFile)
		if err != nil {
			return err
		}
		for _, id := range pins {
			delete(classes, id)
		}
	}
	paths := slices.Sorted(maps.Keys(classes))
	writeSome(w, "derived_path_classes", "path_id, class", paths, func(add func(...any)) {
		for _, id := range paths {
			add(int64(id), string(classes[id]))
		}
	})
	return nil
}
