package sample

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// draft is a commit in the making.
type draft struct {
	folder            *Folder
	parents           []*object.Commit
	files             files
	conflicts         map[string]bool
	message, encoding string
	marker            string // follows the message, whatever that is set to
	author, committer object.Signature
}

func (r *Repo) newDraft(message string) *draft {
	r.folder.clock = r.folder.clock.Add(time.Hour)
	return &draft{
		folder:    r.folder,
		files:     files{},
		conflicts: map[string]bool{},
		message:   message,
		author:    object.Signature{Name: "Ada Example", Email: "ada@example.com"},
	}
}

// draftOn starts a commit from the tip of a branch, if it has one.
func (r *Repo) draftOn(branch string) (*draft, error) {
	d := r.newDraft("")
	tip, err := r.commitNamed(branchRef(branch).String())
	if err != nil {
		return d, nil //nolint:nilerr // no such branch yet
	}
	d.parents = []*object.Commit{tip}
	d.files, err = r.folder.filesOf(tip)
	return d, err
}

func (d *draft) apply(options []Option) error {
	for _, option := range options {
		if err := option(d); err != nil {
			return err
		}
	}
	if len(d.conflicts) > 0 {
		paths := slices.Sorted(maps.Keys(d.conflicts))
		return fmt.Errorf("conflict in %s; settle it with Write", strings.Join(paths, ", "))
	}
	return nil
}

func (d *draft) write(path, content string) error {
	hash, err := d.folder.putBlob(content)
	mode := filemode.Regular
	if d.files[path].mode == filemode.Executable {
		mode = filemode.Executable
	}
	d.files[path] = entry{mode, hash}
	delete(d.conflicts, path)
	return err
}

func (d *draft) setMode(path string, mode filemode.FileMode) error {
	file, found := d.files[path]
	if !found {
		return fmt.Errorf("no file %s", path)
	}
	d.files[path] = entry{mode, file.hash}
	return nil
}

// take removes a file or a folder, and returns its files under another name.
func (d *draft) take(from, to string) files {
	if file, found := d.files[from]; found {
		delete(d.files, from)
		return files{to: file}
	}
	taken := d.files.moved(from, to)
	maps.DeleteFunc(d.files, func(path string, _ entry) bool { return strings.HasPrefix(path, asPrefix(from)) })
	return taken
}

func (d *draft) text() string {
	if d.marker != "" {
		return strings.TrimRight(d.message, "\n") + d.marker + "\n"
	}
	return strings.TrimSuffix(d.message, "\n") + "\n"
}

func (d *draft) signAuthor() object.Signature {
	author := d.author
	if author.When.IsZero() {
		author.When = d.folder.clock
	}
	return author
}

func (d *draft) store() (plumbing.Hash, error) {
	tree, err := d.folder.putTree(d.files)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	commit := object.Commit{
		Author: d.signAuthor(), Committer: d.committer, Message: d.text(), TreeHash: tree,
		Encoding: object.MessageEncoding(d.encoding),
	}
	if d.committer == (object.Signature{}) {
		commit.Committer = d.author
	}
	commit.Committer.When = d.folder.clock
	for _, parent := range d.parents {
		commit.ParentHashes = append(commit.ParentHashes, parent.Hash)
	}
	return d.folder.put(&commit)
}
