package api

import (
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

// tree is a component's files at one commit. It reads only the folders that it is asked about.
type tree struct {
	*Reader
	root       model.OID // zero if the component's folder is not there
	incomplete bool      // a folder or a file of the build could not be read, so that nothing is known
	hasGaps    bool      // a header or a module could not be read, and is declared as unknown
	listed     map[string]listing
}

type listing struct {
	names []string // with a slash after a folder's
	ids   map[string]model.OID
}

func (r *Reader) openTree(root model.OID, folder string) *tree {
	whole := &tree{Reader: r, root: root, listed: map[string]listing{}}
	if folder == "" {
		return whole
	}
	root = whole.id(strings.TrimSuffix(folder, "/"), "/")
	return &tree{Reader: r, root: root, incomplete: whole.incomplete, listed: map[string]listing{}}
}

// maxPath is longer than Linux allows, and bounds the recursion through a path's folders.
const maxPath = 4096

// id returns the id of a file or, if the suffix is a slash, of a folder. It is zero if there is none.
func (t *tree) id(file, suffix string) model.OID {
	if len(file) > maxPath {
		return model.OID{}
	}
	folder, name := path.Split(file)
	return t.list(strings.TrimSuffix(folder, "/")).ids[name+suffix]
}

func (t *tree) folderID(folder string) model.OID {
	if folder == "" {
		return t.root
	}
	return t.id(folder, "/")
}

// subfolders returns the paths of those in a folder that build the product.
func (t *tree) subfolders(folder string) (all []string) {
	for _, name := range t.List(folder) {
		if inner := path.Join(folder, name); strings.HasSuffix(name, "/") && t.IsOwn(inner) {
			all = append(all, inner)
		}
	}
	return all
}

func (t *tree) list(folder string) listing {
	l, known := t.listed[folder]
	if known {
		return l
	}
	if id := t.folderID(folder); id != (model.OID{}) {
		entries, ok := t.folders.get(id, func() ([]history.Entry, bool) { return t.source.Folder(id) })
		t.incomplete = t.incomplete || !ok
		l.ids = make(map[string]model.OID, len(entries))
		for _, entry := range entries {
			if entry.IsTree {
				entry.Name += "/"
			}
			l.names, l.ids[entry.Name] = append(l.names, entry.Name), entry.OID
		}
	}
	t.listed[folder] = l
	return l
}

// List returns the names in a folder, those of folders with a slash at the end.
func (t *tree) List(folder string) []string { return t.list(folder).names }

// IsOwn reports whether a folder builds the product.
func (t *tree) IsOwn(folder string) bool { return paths.IsProductFolder(folder) }

// Text returns a file's content.
func (t *tree) Text(file string) (string, bool) {
	id := t.id(file, "")
	if id == (model.OID{}) {
		return "", false
	}
	content, ok := t.source.Blob(id)
	t.incomplete = t.incomplete || !ok
	return string(content), ok
}

// Commands returns a CMake file's commands.
func (t *tree) Commands(file string) ([]cmake.Command, bool) {
	return t.commands.get(t.id(file, ""), func() ([]cmake.Command, bool) {
		text, ok := t.Text(file)
		return cmake.Parse(text), ok
	})
}

// maxWalk bounds the entries that one walk visits. A few small trees that hold each other can stand for billions.
const maxWalk = 200_000

// walk visits the files under a folder, in those folders that it is told to enter.
func (t *tree) walk(top string, enters func(folder string) bool, visit func(file string)) {
	visited := 0
	for queue := []string{top}; len(queue) > 0 && visited < maxWalk; queue = queue[1:] {
		for _, name := range t.List(queue[0]) {
			visited++
			if file := path.Join(queue[0], name); !strings.HasSuffix(name, "/") {
				visit(file)
			} else if enters(file) {
				queue = append(queue, file)
			}
		}
	}
}

// shallowest returns the folders nearest the top that pass a test, down to a depth.
func (t *tree) shallowest(depth int, passes func(folder string) bool) []string {
	level := []string{""}
	for ; depth >= 0 && len(level) < maxWalk; depth-- {
		if found := slices.DeleteFunc(slices.Clone(level), func(f string) bool { return !passes(f) }); len(found) > 0 {
			return found
		}
		var below []string
		for _, folder := range level {
			below = append(below, t.subfolders(folder)...)
		}
		level = below
	}
	return nil
}

// maxProjectDepth is how far down a build may start. ROCR-Runtime's did in runtime/hsa-runtime.
const maxProjectDepth = 2

func (t *tree) projectFolders() []string {
	return t.shallowest(maxProjectDepth, func(folder string) bool {
		return slices.Contains(t.List(folder), "CMakeLists.txt")
	})
}
