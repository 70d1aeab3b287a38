package sample

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Branch creates a branch, or moves it anywhere, as a force-push does. A name that starts with
// "refs/" is taken in full.
func (r *Repo) Branch(name, revision string) {
	r.do("branch "+name, func() error { return r.pointAt(branchRef(name), revision) })
}

// Tag creates or moves a lightweight tag.
func (r *Repo) Tag(name, revision string) {
	r.do("tag "+name, func() error { return r.pointAt(plumbing.NewTagReferenceName(name), revision) })
}

// AnnotatedTag creates or moves an annotated tag. It heeds By, At and Message.
func (r *Repo) AnnotatedTag(name, revision string, options ...Option) {
	r.do("tag "+name, func() error {
		target, err := r.resolve(revision)
		if err != nil {
			return err
		}
		d := r.newDraft(name)
		if err := d.apply(options); err != nil {
			return err
		}
		tag, err := r.folder.put(&object.Tag{
			Name: name, Tagger: d.signAuthor(), Message: d.text(),
			TargetType: plumbing.CommitObject, Target: target.Hash,
		})
		if err != nil {
			return err
		}
		return r.setRef(plumbing.NewTagReferenceName(name), tag)
	})
}

// Delete removes a branch or, failing that, a tag.
func (r *Repo) Delete(name string) {
	r.do("deleting "+name, func() error {
		ref, err := r.lookUp(name)
		if err != nil {
			return err
		}
		if err := r.disk.RemoveReference(ref.Name()); err != nil {
			return err
		}
		// An empty folder would stand in the way of a ref of its name. Remove fails on any other.
		for dir := path.Dir(ref.Name().String()); strings.Count(dir, "/") > 1; dir = path.Dir(dir) {
			_ = os.Remove(filepath.Join(r.Dir(), dir))
		}
		return nil
	})
}

// Head makes a branch the default one.
func (r *Repo) Head(branch string) {
	r.do("HEAD", func() error { return r.setHead(branchRef(branch)) })
}

// SHA returns the commit that a revision names.
func (r *Repo) SHA(revision string) (sha string) {
	r.do("resolving", func() error {
		commit, err := r.resolve(revision)
		if err == nil {
			sha = commit.Hash.String()
		}
		return err
	})
	return sha
}

func branchRef(name string) plumbing.ReferenceName {
	if strings.HasPrefix(name, "refs/") {
		return plumbing.ReferenceName(name)
	}
	return plumbing.NewBranchReferenceName(name)
}

func (r *Repo) pointAt(name plumbing.ReferenceName, revision string) error {
	commit, err := r.resolve(revision)
	if err != nil {
		return err
	}
	return r.setRef(name, commit.Hash)
}

func (r *Repo) setRef(name plumbing.ReferenceName, target plumbing.Hash) error {
	if err := r.write(target); err != nil {
		return err
	}
	if name.IsBranch() && !r.hasHead {
		if err := r.setHead(name); err != nil {
			return err
		}
	}
	return r.disk.SetReference(plumbing.NewHashReference(name, target))
}

func (r *Repo) setHead(branch plumbing.ReferenceName) error {
	r.hasHead = true
	return r.disk.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, branch))
}

func (r *Repo) lookUp(name string) (*plumbing.Reference, error) {
	for _, full := range []plumbing.ReferenceName{branchRef(name), plumbing.NewTagReferenceName(name)} {
		if ref, err := r.disk.Reference(full); err == nil {
			return ref, nil
		}
	}
	return nil, fmt.Errorf("no branch, tag or commit %q", name)
}

func (r *Repo) resolve(revision string) (*object.Commit, error) {
	name, back, goesBack := strings.Cut(revision, "~")
	commit, err := r.commitNamed(name)
	if err != nil || !goesBack {
		return commit, err
	}
	steps, err := strconv.Atoi(back)
	for ; err == nil && steps > 0; steps-- {
		commit, err = commit.Parent(0)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", revision, err)
	}
	return commit, nil
}

func (r *Repo) commitNamed(name string) (*object.Commit, error) {
	if plumbing.IsHash(name) {
		return object.GetCommit(r.folder.objects, plumbing.NewHash(name))
	}
	ref, err := r.lookUp(name)
	if err != nil {
		return nil, err
	}
	if tag, err := object.GetTag(r.folder.objects, ref.Hash()); err == nil {
		return tag.Commit()
	}
	return object.GetCommit(r.folder.objects, ref.Hash())
}
