// Package lineage follows a project's files through renames and moves of whole trees.
package lineage

import (
	"cmp"
	"path"
	"slices"

	"rocaudit/store/model"
)

// File is one file, under all its names.
type File struct {
	Path    string   // the last that it had
	Paths   []string // all that it has had, the first first
	Deleted bool
}

// Files tells files apart by their blobs before their paths, since imported histories reuse paths.
type Files struct {
	byBlobPath, byBlobName map[namedBlob]*File
	byPath                 map[string]*File
}

// namedBlob is a blob under a path, or under a file name alone.
type namedBlob struct {
	blob model.OID
	name string
}

// none is the content of a file that does not exist.
var none model.OID

// New returns files that have had no edit yet.
func New() *Files { return &Files{map[namedBlob]*File{}, map[namedBlob]*File{}, map[string]*File{}} }

// Follow returns the file that an edit belongs to, which may be a new one. Edits come oldest first. The two paths
// differ for a rename, and the blobs of a rename may be left out.
func (l *Files) Follow(from, to string, before, after model.OID) *File {
	var f *File
	switch atPath := l.byPath[to]; {
	case before != none || from != to:
		f = l.Find(from, before)
	case atPath != nil && (atPath.Deleted || l.byBlobPath[namedBlob{after, to}] == atPath):
		f = atPath // it is created again
	}
	if f == nil {
		f = &File{Paths: []string{from}}
		l.byPath[from] = f
	}
	if !slices.Contains(f.Paths, to) {
		f.Paths = append(f.Paths, to)
	}
	f.Path, f.Deleted, l.byPath[to] = to, after == none && from == to, f
	if after != none {
		l.byBlobPath[namedBlob{after, to}], l.byBlobName[namedBlob{after, path.Base(to)}] = f, f
	}
	return f
}

// At returns the last file to have had a path, or nil.
func (l *Files) At(name string) *File { return l.byPath[name] }

// WithBlob returns the file that had a blob at a path, else under that file name in any folder, else nil.
func (l *Files) WithBlob(name string, blob model.OID) *File {
	return cmp.Or(l.byBlobPath[namedBlob{blob, name}], l.byBlobName[namedBlob{blob, path.Base(name)}])
}

// Find goes by the blob, and failing that by the path.
func (l *Files) Find(name string, blob model.OID) *File {
	return cmp.Or(l.WithBlob(name, blob), l.At(name))
}
