// Package apply tries patches and cherry-picks on a tree, in memory. It reads repositories and never writes to one.
package apply

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// File is what a tree has at a path. The zero value is no file.
type File struct {
	ID   model.OID
	Mode git.Mode
}

// Exists reports whether there is a file.
func (f File) Exists() bool { return !f.ID.IsZero() }

// Files reads trees and blobs, and remembers its work: a search for prerequisites repeats most of its merges.
// It serves one goroutine.
//
// A read that fails gives an empty result. Partial clones lack content, which only leaves a part of an answer
// unknown, so callers ask Readable about that part, and Err at the end.
type Files struct {
	reader *git.Reader
	missed bool
	err    error

	trees  map[model.OID][]git.Entry
	named  map[nameInTree][]FileAt
	texts  map[model.OID]*Text
	made   map[model.OID][]byte // by merges, so that no repository has them
	merges map[threeBlobs]mergedBlob
	diffs  map[twoBlobs][]diff.Hunk
}

type (
	nameInTree struct {
		tree model.OID
		name string
	}
	twoBlobs   struct{ before, after model.OID }
	threeBlobs struct{ base, ours, theirs model.OID }
	mergedBlob struct {
		id       model.OID // zero if they have no lines to merge
		overlaps []Overlap
	}
)

// NewFiles returns the files of a reader's repositories.
func NewFiles(reader *git.Reader) *Files {
	return &Files{
		reader: reader, trees: map[model.OID][]git.Entry{}, named: map[nameInTree][]FileAt{},
		texts: map[model.OID]*Text{}, made: map[model.OID][]byte{}, merges: map[threeBlobs]mergedBlob{},
		diffs: map[twoBlobs][]diff.Hunk{},
	}
}

// IsUnreadable reports whether an error says only that some content is not to be had, as in a partial clone.
func IsUnreadable(err error) bool {
	return errors.Is(err, git.ErrMissing) || errors.Is(err, git.ErrTooLarge)
}

// Readable does some work, and reports whether all that it read was there. An outer call does not hear of that.
func (f *Files) Readable(work func()) bool {
	defer func(outer bool) { f.missed = outer }(f.missed)
	f.missed = false
	work()
	return !f.missed
}

// Err returns the first failure that was worse than missing content.
func (f *Files) Err() error { return f.err }

func (f *Files) note(err error) {
	if f.missed = f.missed || err != nil; !IsUnreadable(err) {
		f.err = cmp.Or(f.err, err)
	}
}

// remembered keeps no result that may rest on a failed read.
func remembered[Key comparable, Value any](f *Files, known map[Key]Value, key Key, work func() Value) Value {
	value, isKnown := known[key]
	if isKnown {
		return value
	}
	if f.Readable(func() { value = work() }) {
		known[key] = value
	} else {
		f.missed = true
	}
	return value
}

// Blob returns a file's content, which the caller must not change.
func (f *Files) Blob(id model.OID) []byte {
	if content, isMade := f.made[id]; isMade {
		return content
	}
	content, err := f.reader.Blob(id)
	f.note(err)
	return content
}

// maxTexts bounds the memory of the texts that are kept. It is more than the files of one name in most components.
const maxTexts = 512

// Text returns a file's lines.
func (f *Files) Text(at FileAt) *Text {
	if len(f.texts) > maxTexts {
		clear(f.texts)
	}
	return remembered(f, f.texts, at.ID, func() *Text { return NewText(at.Path, f.Blob(at.ID)) })
}

// Changes returns the files that differ between two trees.
func (f *Files) Changes(before, after model.OID) []git.FileChange {
	changes, err := f.reader.Changes(before, after)
	f.note(err)
	return changes
}

func (f *Files) entries(tree model.OID) []git.Entry {
	return remembered(f, f.trees, tree, func() []git.Entry {
		entries, err := f.reader.Entries(tree)
		f.note(err)
		return entries
	})
}

func (f *Files) entry(tree model.OID, path string) git.Entry {
	found := git.Entry{ID: tree, IsTree: true}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if !found.IsTree {
			return git.Entry{}
		}
		entries := f.entries(found.ID)
		at := slices.IndexFunc(entries, func(e git.Entry) bool { return e.Name == name })
		if at < 0 {
			return git.Entry{}
		}
		found = entries[at]
	}
	return found
}

// File returns the file at a path, or none.
func (f *Files) File(tree model.OID, path string) File {
	if entry := f.entry(tree, path); !entry.IsTree {
		return File{entry.ID, entry.Mode}
	}
	return File{}
}

// Folder returns the tree at a path, or the zero id. The path "" is the tree itself.
func (f *Files) Folder(tree model.OID, path string) model.OID {
	if entry := f.entry(tree, path); entry.IsTree {
		return entry.ID
	}
	return model.OID{}
}

// FileAt is a file with its path. Without a file, it is where one was looked for.
type FileAt struct {
	Path string
	File
}

// Named returns all the files in a tree that have a name.
func (f *Files) Named(tree model.OID, name string) []FileAt {
	return remembered(f, f.named, nameInTree{tree, name}, func() (found []FileAt) {
		for _, entry := range f.entries(tree) {
			if entry.IsTree {
				for _, file := range f.Named(entry.ID, name) {
					found = append(found, FileAt{entry.Name + "/" + file.Path, file.File})
				}
			} else if entry.Name == name {
				found = append(found, FileAt{name, File{entry.ID, entry.Mode}})
			}
		}
		return found
	})
}

// Hunks returns the differences between two blobs. Texts that are too large to compare have none.
func (f *Files) Hunks(before, after model.OID) []diff.Hunk {
	return remembered(f, f.diffs, twoBlobs{before, after}, func() []diff.Hunk {
		d, _ := diff.CompareWhole(f.Blob(before), f.Blob(after))
		return d.Hunks
	})
}

// merge returns no id and no overlaps for files that have no lines to merge.
func (f *Files) merge(blobs threeBlobs) mergedBlob {
	return remembered(f, f.merges, blobs, func() (result mergedBlob) {
		texts := [][]byte{f.Blob(blobs.base), f.Blob(blobs.ours), f.Blob(blobs.theirs)}
		if slices.ContainsFunc(texts, scan.IsBinary) {
			return result
		}
		if text, overlaps, ok := Merge(texts[0], texts[1], texts[2]); ok {
			result = mergedBlob{git.BlobID(text), overlaps}
			f.made[result.id] = text
		}
		return result
	})
}
