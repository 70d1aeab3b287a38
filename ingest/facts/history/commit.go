package history

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// Commit is a whole commit: its node, and what is loaded only when a rule asks for it.
type Commit struct {
	*Node
	Tree      model.OID
	Author    message.Identity
	Committer message.Identity
	Patch     fingerprint.Patch
	Oversized bool // too many files to list
	Text      string
	Files     []File // sorted by path; none for a merge
	Message   message.Message
}

// File returns what a commit did to a path.
func (c *Commit) File(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(c.Files, path, func(f File, path string) int {
		return strings.Compare(f.Path.Name, path)
	})
	if !found {
		return File{}, false
	}
	return c.Files[i], true
}

// Lines sums the line counts of the files under a folder, which is "" or ends in a slash.
func (c *Commit) Lines(folder string) (added, deleted int64, known bool) {
	known = !c.Oversized && !c.Undiffed
	for _, file := range c.Files {
		if strings.HasPrefix(file.Path.Name, folder) {
			added, deleted = added+int64(file.Diff.Added), deleted+int64(file.Diff.Deleted)
			known = known && !file.Diff.Kind.Unknown()
		}
	}
	return added, deleted, known
}

// File is a file that a commit changed.
type File struct {
	Path    *Path
	OldPath *Path // nil unless it was renamed
	Diff    *Diff
}

// From returns the file's path before the commit.
func (f File) From() string { return cmp.Or(f.OldPath, f.Path).Name }

// Path is a path that some commit touched.
type Path struct {
	ID   int32
	Name string
}

// DiffKind says how far a pair of blobs could be read.
type DiffKind string

// The kinds of diff.
const (
	Text      DiffKind = "text"
	Binary    DiffKind = "binary"
	Submodule DiffKind = "submodule"
	Missing   DiffKind = "missing"
	Oversized DiffKind = "oversized"
)

// Unknown reports whether the lines could not be counted. A binary file has none to count.
func (k DiffKind) Unknown() bool { return k == Missing || k == Oversized }

// Pair identifies a diff.
type Pair struct {
	Old, New model.OID
	Role     uint8
}

// Diff is the difference between two blobs.
type Diff struct {
	Pair
	ID             int32
	Added, Deleted int32
	Kind           DiffKind
	Patch          fingerprint.Patch
}
