package content

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// snapshot is the files of a project at one commit, by path.
type snapshot map[string]model.OID

// snapshot returns nil if the trees cannot be read.
func (f *Files) snapshot(commit history.ID, repo int) snapshot {
	type folder struct {
		path string
		tree model.OID
	}
	files, prefix := snapshot{}, f.folderAt(commit, repo)
	for queue := []folder{{tree: f.History.Commit(commit).Tree}}; len(queue) > 0; queue = queue[1:] {
		entries, ok := f.Contents.Entries(queue[0].tree)
		if !ok {
			return nil
		}
		for _, entry := range entries {
			name := queue[0].path + entry.Name
			if inner, inside := strings.CutPrefix(name, prefix); inside && !entry.IsTree {
				files[inner] = entry.OID
			} else if entry.IsTree && (inside || strings.HasPrefix(prefix, name+"/")) {
				queue = append(queue, folder{name + "/", entry.OID})
			}
		}
	}
	return files
}

// folderAt returns where a commit keeps the project. The history that a monorepo imported has it at the top.
func (f *Files) folderAt(commit history.ID, repo int) string {
	mainlines := f.layout.Mainlines[repo]
	sharesRoot := func(ref history.Ref) bool { return f.History.Root(ref.Commit) == f.History.Root(commit) }
	if f.Folders[repo] == "" || slices.ContainsFunc(mainlines, sharesRoot) {
		return f.Folders[repo]
	}
	top, _ := f.Contents.Entries(f.History.Commit(commit).Tree)
	for _, entry := range top {
		if entry.IsTree && strings.HasPrefix(f.Folders[repo], entry.Name+"/") {
			return f.Folders[repo]
		}
	}
	return ""
}

// filesOf returns a ref's files in the layout of the mainline.
func (f *Files) filesOf(index int) snapshot {
	ref := f.Refs[index]
	files := f.snapshot(ref.Commit, ref.Repo)
	if ref.IsDrop() {
		files = files.inLayoutOf(f.snapshot(ref.Base, ref.BaseRepo))
	}
	return files
}

// view is a ref's files, ready to be looked up.
type view struct {
	byPath snapshot
	byFile map[*file]model.OID
	byName map[string][]model.OID
}

func (f *Files) view(index int) *view {
	if v := f.viewsAt[index]; v != nil {
		return v
	}
	files := f.filesOf(index)
	v := &view{files, f.log().blobsIn(files), map[string][]model.OID{}}
	for name, blob := range files {
		v.byName[path.Base(name)] = append(v.byName[path.Base(name)], blob)
	}
	f.viewsAt[index] = v
	return v
}

func (v *view) isUnreadable() bool { return len(v.byPath) == 0 }

// blob falls back on the file's path, and then on the only file of its name, since two lines of history can each
// have created it.
func (v *view) blob(f *file) model.OID {
	blob := cmp.Or(v.byFile[f], v.byPath[f.Path])
	if namesakes := v.byName[path.Base(f.Path)]; blob == noBlob && len(namesakes) == 1 {
		return namesakes[0]
	}
	return blob
}
