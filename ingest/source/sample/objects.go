package sample

import (
	"maps"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// commit is a commit with all its files.
type commit struct {
	object.Commit
	parents []*commit
	files   files
	madeIn  string // the repository
	number  int    // higher than that of any ancestor
}

// parent returns the first, or else a commit with no files.
func (c *commit) parent() *commit {
	if len(c.parents) == 0 {
		return &commit{}
	}
	return c.parents[0]
}

// addHistory adds the commit and its ancestors to a set, and returns that.
func (c *commit) addHistory(to map[*commit]bool) map[*commit]bool {
	if !to[c] {
		to[c] = true
		for _, parent := range c.parents {
			parent.addHistory(to)
		}
	}
	return to
}

// mergeBase returns the last commit in common, or else one with no files.
func mergeBase(a, b *commit) *commit {
	base, ofA := &commit{}, a.addHistory(map[*commit]bool{})
	for c := range b.addHistory(map[*commit]bool{}) {
		if ofA[c] && c.number > base.number {
			base = c
		}
	}
	return base
}

// file is an entry of a tree. The zero value is no file.
type file struct {
	mode    filemode.FileMode
	hash    plumbing.Hash
	content string
}

// files is a whole tree, by path.
type files map[string]file

// moved returns the files under one folder as they would stand under another. "" is the root.
func (fs files) moved(from, to string) files {
	result := files{}
	for path, f := range fs {
		if rest, found := strings.CutPrefix(path, asPrefix(from)); found {
			result[asPrefix(to)+rest] = f
		}
	}
	return result
}

// take removes a file or a folder, and returns its files under another name.
func (fs files) take(from, to string) files {
	if f, found := fs[from]; found {
		delete(fs, from)
		return files{to: f}
	}
	taken := fs.moved(from, to)
	maps.DeleteFunc(fs, func(path string, _ file) bool { return strings.HasPrefix(path, asPrefix(from)) })
	return taken
}

func asPrefix(folder string) string {
	return strings.TrimPrefix(strings.TrimSuffix(folder, "/")+"/", "/")
}

// Lose removes a file's content from the repository, as in a partial clone.
func (r *Repo) Lose(revision, path string) {
	sha := r.resolve(revision).files[path].hash.String()
	r.check(os.Remove(filepath.Join(r.Dir(), "objects", sha[:2], sha[2:])))
}

// write puts on disk whatever a commit reaches and the repository lacks, and returns its id.
func (r *Repo) write(c *commit) plumbing.Hash {
	if !r.written[c.Hash] {
		c.TreeHash, c.ParentHashes = r.writeTree(c.files), nil
		for _, parent := range c.parents {
			c.ParentHashes = append(c.ParentHashes, r.write(parent))
		}
		c.Hash = r.writeObject(&c.Commit)
	}
	return c.Hash
}

func (r *Repo) writeTree(all files) plumbing.Hash {
	var tree object.Tree
	folders := map[string]files{}
	for path, f := range all {
		name, rest, nested := strings.Cut(path, "/")
		switch {
		case !nested:
			r.writeBlob(f)
			tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: f.mode, Hash: f.hash})
		case folders[name] == nil:
			folders[name] = files{rest: f}
		default:
			folders[name][rest] = f
		}
	}
	for name, inside := range folders {
		r.require(all[name] == file{}, "%s is both a file and a folder", name)
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: r.writeTree(inside)})
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	return r.writeObject(&tree)
}

func (r *Repo) writeBlob(f file) {
	if f.mode != filemode.Submodule && !r.written[f.hash] {
		blob := &plumbing.MemoryObject{}
		blob.SetType(plumbing.BlobObject)
		_, _ = blob.Write([]byte(f.content)) // it never fails
		r.store(blob)
	}
}

func (r *Repo) writeObject(o object.Object) plumbing.Hash {
	encoded := &plumbing.MemoryObject{}
	r.check(o.Encode(encoded))
	return r.store(encoded)
}

func (r *Repo) store(o plumbing.EncodedObject) plumbing.Hash {
	if !r.written[o.Hash()] {
		_, err := r.disk.SetEncodedObject(o)
		r.check(err)
		r.written[o.Hash()] = true
	}
	return o.Hash()
}
