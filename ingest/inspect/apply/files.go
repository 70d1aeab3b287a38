// Package apply tries patches and cherry-picks on a tree, in memory. It reads repositories and never writes to one.
package apply

import (
	"errors"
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
type Files struct {
	reader *git.Reader
	trees  map[model.OID][]git.Entry
	named  map[nameInTree][]FileAt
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
		made: map[model.OID][]byte{}, merges: map[threeBlobs]mergedBlob{}, diffs: map[twoBlobs][]diff.Hunk{},
	}
}

// IsUnreadable reports whether an error says only that some content is not to be had, as in a partial clone.
func IsUnreadable(err error) bool {
	return errors.Is(err, git.ErrMissing) || errors.Is(err, git.ErrTooLarge)
}

// Blob returns a file's content, which the caller must not change.
func (f *Files) Blob(id model.OID) ([]byte, error) {
	if content, isMade := f.made[id]; isMade {
		return content, nil
	}
	return f.reader.Blob(id)
}

func (f *Files) entries(tree model.OID) ([]git.Entry, error) {
	if entries, known := f.trees[tree]; known {
		return entries, nil
	}
	entries, err := f.reader.Entries(tree)
	if err == nil {
		f.trees[tree] = entries
	}
	return entries, err
}

func (f *Files) entry(tree model.OID, path string) (git.Entry, error) {
	found := git.Entry{ID: tree, IsTree: true}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if !found.IsTree {
			return git.Entry{}, nil
		}
		entries, err := f.entries(found.ID)
		if err != nil {
			return git.Entry{}, err
		}
		found = git.Entry{}
		for _, entry := range entries {
			if entry.Name == name {
				found = entry
			}
		}
	}
	return found, nil
}

// File returns the file at a path, or none.
func (f *Files) File(tree model.OID, path string) (File, error) {
	entry, err := f.entry(tree, path)
	if entry.IsTree {
		return File{}, err
	}
	return File{entry.ID, entry.Mode}, err
}

// Folder returns the tree at a path, or the zero id. The path "" is the tree itself.
func (f *Files) Folder(tree model.OID, path string) (model.OID, error) {
	entry, err := f.entry(tree, path)
	if !entry.IsTree {
		return model.OID{}, err
	}
	return entry.ID, err
}

// FileAt is a file with its path.
type FileAt struct {
	Path string
	File
}

// Named returns all the files in a tree that have a name.
func (f *Files) Named(tree model.OID, name string) ([]FileAt, error) {
	if found, known := f.named[nameInTree{tree, name}]; known {
		return found, nil
	}
	entries, err := f.entries(tree)
	if err != nil {
		return nil, err
	}
	var found []FileAt
	for _, entry := range entries {
		if !entry.IsTree {
			if entry.Name == name {
				found = append(found, FileAt{name, File{entry.ID, entry.Mode}})
			}
			continue
		}
		below, err := f.Named(entry.ID, name)
		if err != nil {
			return nil, err
		}
		for _, file := range below {
			found = append(found, FileAt{entry.Name + "/" + file.Path, file.File})
		}
	}
	f.named[nameInTree{tree, name}] = found
	return found, nil
}

// Hunks returns the differences between two blobs. Texts that are too large to compare have none.
func (f *Files) Hunks(before, after model.OID) ([]diff.Hunk, error) {
	key := twoBlobs{before, after}
	if hunks, known := f.diffs[key]; known || before == after {
		return hunks, nil
	}
	oldText, oldErr := f.Blob(before)
	newText, newErr := f.Blob(after)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	diff, _ := diff.CompareWhole(oldText, newText)
	f.diffs[key] = diff.Hunks
	return diff.Hunks, nil
}

// merge returns no id and no overlaps for files that have no lines to merge.
func (f *Files) merge(blobs threeBlobs) (mergedBlob, error) {
	if result, known := f.merges[blobs]; known {
		return result, nil
	}
	base, baseErr := f.Blob(blobs.base)
	ours, ourErr := f.Blob(blobs.ours)
	theirs, theirErr := f.Blob(blobs.theirs)
	if err := errors.Join(baseErr, ourErr, theirErr); err != nil {
		return mergedBlob{}, err
	}
	var result mergedBlob
	if !scan.IsBinary(base) && !scan.IsBinary(ours) && !scan.IsBinary(theirs) {
		text, overlaps, ok := Merge(base, ours, theirs)
		if result.overlaps = overlaps; ok {
			result.id = git.BlobID(text)
			f.made[result.id] = text
		}
	}
	f.merges[blobs] = result
	return result, nil
}
