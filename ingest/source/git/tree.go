package git

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rocaudit/store/model"
)

// emptyTree need not be stored in a repository.
var emptyTree, _ = model.ParseOID("4b825dc642cb6eb9a060e54bf8d69288fbee4904")

// Entry is a file, a folder or a submodule in a tree.
type Entry struct {
	Name   string
	ID     model.OID
	IsTree bool
	Mode   Mode
}

// Mode is the kind of an entry, as git writes it in octal.
type Mode uint32

// The modes of what is no folder.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// FileChange is a path whose content or mode differs between two trees. A zero id means no file.
type FileChange struct {
	Path      string
	Old, New  model.OID
	Submodule bool
}

// cursor steps through a tree object without copying it: most entries of most trees are unchanged.
type cursor struct {
	rest       []byte
	mode, name []byte // nil at the end
	id         model.OID
	corrupt    bool
}

func (r *Reader) openTree(id model.OID) (c cursor, err error) {
	if !id.IsZero() && id != emptyTree {
		tree, err := r.object(id)
		if err != nil {
			return c, fmt.Errorf("reading tree %s: %w", id, err)
		}
		c.rest = tree.data
	}
	c.next()
	return c, nil
}

func (c *cursor) next() {
	space, end := bytes.IndexByte(c.rest, ' '), bytes.IndexByte(c.rest, 0)
	if space < 0 || end <= space || len(c.rest) < end+1+len(c.id) {
		c.mode, c.name, c.corrupt = nil, nil, len(c.rest) > 0
		return
	}
	c.mode, c.name = c.rest[:space], c.rest[space+1:end]
	c.rest = c.rest[end+1+copy(c.id[:], c.rest[end+1:]):]
}

func (c *cursor) isTree() bool      { return string(c.mode) == "40000" || string(c.mode) == "040000" }
func (c *cursor) isSubmodule() bool { return string(c.mode) == "160000" }

// compare follows git's order, in which a folder's name ends in a slash. The end sorts last.
func (c *cursor) compare(other *cursor) int {
	if c.name == nil || other.name == nil {
		return cmp.Compare(len(other.mode), len(c.mode))
	}
	n := min(len(c.name), len(other.name))
	return cmp.Or(bytes.Compare(c.name[:n], other.name[:n]), cmp.Compare(c.byteAt(n), other.byteAt(n)))
}

func (c *cursor) byteAt(i int) byte {
	switch {
	case i < len(c.name):
		return c.name[i]
	case c.isTree():
		return '/'
	}
	return 0
}

// text escapes a name that is not UTF-8, so that it is valid text and stays distinct from every other.
func text(name []byte) string {
	if utf8.Valid(name) {
		return string(name)
	}
	return strings.Trim(strconv.Quote(string(name)), `"`)
}

// Entries lists a tree.
func (r *Reader) Entries(tree model.OID) ([]Entry, error) {
	c, err := r.openTree(tree)
	var entries []Entry
	for ; c.name != nil; c.next() {
		mode, _ := strconv.ParseUint(string(c.mode), 8, 32) // a malformed one equals no other
		entries = append(entries, Entry{text(c.name), c.id, c.isTree(), Mode(mode)})
	}
	if c.corrupt {
		return nil, fmt.Errorf("%w at tree %s", ErrCorrupt, tree)
	}
	return entries, err
}

// MaxFiles is the most files that one commit may change and still be diffed.
const MaxFiles = 50_000

// Changes returns the files that differ between two trees, sorted by path, or ErrTooLarge.
// It skips equal subtrees unread.
func (r *Reader) Changes(before, after model.OID) ([]FileChange, error) {
	var files []FileChange
	for folders := []FileChange{{Old: before, New: after}}; len(folders) > 0; {
		folder := folders[len(folders)-1]
		folders = folders[:len(folders)-1]
		err := r.compareTrees(folder, func(change FileChange, isTree bool) {
			if isTree {
				change.Path += "/"
				folders = append(folders, change)
			} else {
				files = append(files, change)
			}
		})
		if err != nil {
			return nil, err
		}
		if len(files) > MaxFiles {
			return nil, ErrTooLarge
		}
	}
	slices.SortStableFunc(files, func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	// Only a malformed tree lists a name twice.
	return slices.CompactFunc(files, func(a, b FileChange) bool { return a.Path == b.Path }), nil
}

func (r *Reader) compareTrees(folder FileChange, differs func(change FileChange, isTree bool)) error {
	a, err := r.openTree(folder.Old)
	if err != nil {
		return err
	}
	b, err := r.openTree(folder.New)
	if err != nil {
		return err
	}
	for a.name != nil || b.name != nil {
		order := a.compare(&b)
		if order != 0 || a.id != b.id || !a.isTree() && !bytes.Equal(a.mode, b.mode) {
			var change FileChange
			entry := &b
			if order <= 0 {
				change.Old, entry = a.id, &a
			}
			if order >= 0 {
				change.New = b.id
			}
			change.Path = folder.Path + text(entry.name)
			change.Submodule = order <= 0 && a.isSubmodule() || order >= 0 && b.isSubmodule()
			differs(change, entry.isTree())
		}
		if order <= 0 {
			a.next()
		}
		if order >= 0 {
			b.next()
		}
	}
	if a.corrupt || b.corrupt {
		return fmt.Errorf("%w at tree %s or %s", ErrCorrupt, folder.Old, folder.New)
	}
	return nil
}
