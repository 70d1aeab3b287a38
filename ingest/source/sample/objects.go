package sample

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// entry is a file in a tree. The zero entry is no file.
type entry struct {
	mode filemode.FileMode
	hash plumbing.Hash
}

// files is a whole tree, by path.
type files map[string]entry

// moved returns the files under one folder as they would stand under another. "" is the root.
func (fs files) moved(from, to string) files {
	result := files{}
	for path, file := range fs {
		if rest, found := strings.CutPrefix(path, asPrefix(from)); found {
			result[asPrefix(to)+rest] = file
		}
	}
	return result
}

func asPrefix(folder string) string {
	if folder == "" {
		return ""
	}
	return strings.TrimSuffix(folder, "/") + "/"
}

// Lose removes a file's content from the repository, as in a partial clone.
func (r *Repo) Lose(revision, path string) {
	r.do("losing "+path, func() error {
		commit, err := r.resolve(revision)
		if err != nil {
			return err
		}
		file, err := commit.File(path)
		if err != nil {
			return err
		}
		sha := file.Hash.String()
		return os.Remove(filepath.Join(r.Dir(), "objects", sha[:2], sha[2:]))
	})
}

// write puts on disk whatever an object reaches and the repository lacks.
func (r *Repo) write(tip plumbing.Hash) error {
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		if r.written[queue[0]] {
			continue
		}
		r.written[queue[0]] = true
		encoded, err := r.folder.objects.EncodedObject(plumbing.AnyObject, queue[0])
		if err != nil {
			return err
		}
		decoded, err := object.DecodeObject(r.folder.objects, encoded)
		if err != nil {
			return err
		}
		if _, err := r.disk.SetEncodedObject(encoded); err != nil {
			return err
		}
		queue = append(queue, referredTo(decoded)...)
	}
	return nil
}

func referredTo(o object.Object) (hashes []plumbing.Hash) {
	switch o := o.(type) {
	case *object.Tag:
		return []plumbing.Hash{o.Target}
	case *object.Commit:
		return append([]plumbing.Hash{o.TreeHash}, o.ParentHashes...)
	case *object.Tree:
		for _, e := range o.Entries {
			if e.Mode != filemode.Submodule {
				hashes = append(hashes, e.Hash)
			}
		}
	}
	return hashes
}

func (f *Folder) put(o object.Object) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := o.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return f.objects.SetEncodedObject(encoded)
}

func (f *Folder) putBlob(content string) (plumbing.Hash, error) {
	blob := &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	if _, err := io.WriteString(blob, content); err != nil {
		return plumbing.ZeroHash, err
	}
	return f.objects.SetEncodedObject(blob)
}

func (f *Folder) putTree(all files) (plumbing.Hash, error) {
	var tree object.Tree
	folders := map[string]files{}
	for path, file := range all {
		name, rest, nested := strings.Cut(path, "/")
		switch {
		case !nested:
			tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: file.mode, Hash: file.hash})
		case folders[name] == nil:
			folders[name] = files{rest: file}
		default:
			folders[name][rest] = file
		}
	}
	for name, inside := range folders {
		if _, clash := all[name]; clash {
			return plumbing.ZeroHash, fmt.Errorf("%s is both a file and a folder", name)
		}
		hash, err := f.putTree(inside)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: hash})
	}
	slices.SortFunc(tree.Entries, func(a, b object.TreeEntry) int { return cmp.Compare(sortName(a), sortName(b)) })
	return f.put(&tree)
}

func sortName(e object.TreeEntry) string {
	if e.Mode == filemode.Dir {
		return e.Name + "/"
	}
	return e.Name
}

// content returns a file's text, which is empty for no file.
func (f *Folder) content(file entry) (string, error) {
	if file == (entry{}) {
		return "", nil
	}
	blob, err := object.GetBlob(f.objects, file.hash)
	if err != nil {
		return "", err
	}
	return object.NewFile("", file.mode, blob).Contents()
}

func (f *Folder) filesOf(commit *object.Commit) (files, error) {
	all := files{}
	return all, f.collect(all, "", commit.TreeHash)
}

func (f *Folder) collect(into files, prefix string, hash plumbing.Hash) error {
	tree, err := object.GetTree(f.objects, hash)
	if err != nil {
		return err
	}
	for _, e := range tree.Entries {
		if e.Mode != filemode.Dir {
			into[prefix+e.Name] = entry{e.Mode, e.Hash}
		} else if err := f.collect(into, prefix+e.Name+"/", e.Hash); err != nil {
			return err
		}
	}
	return nil
}

// edit is the step from one tree to another.
type edit struct{ before, after files }

func (e edit) moved(from, to string) edit {
	return edit{e.before.moved(from, to), e.after.moved(from, to)}
}

// editBetween takes a nil commit for the empty tree.
func (f *Folder) editBetween(from, to *object.Commit) (e edit, err error) {
	if from != nil {
		if e.before, err = f.filesOf(from); err != nil {
			return e, err
		}
	}
	e.after, err = f.filesOf(to)
	return e, err
}

// editOf returns what a commit did to its first parent.
func (f *Folder) editOf(commit *object.Commit) (edit, error) {
	parent, err := commit.Parent(0)
	if err != nil && !errors.Is(err, object.ErrParentNotFound) {
		return edit{}, err
	}
	return f.editBetween(parent, commit)
}
