package sample

import (
	"cmp"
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
func (r *Repo) Branch(name, revision string) { r.setRef(branchRef(name), r.write(r.resolve(revision))) }

// Tag creates or moves a lightweight tag.
func (r *Repo) Tag(name, revision string) { r.Branch("refs/tags/"+name, revision) }

// AnnotatedTag creates or moves an annotated tag. It heeds By, At and Message.
func (r *Repo) AnnotatedTag(name, revision string, options ...Option) {
	target, d := r.resolve(revision), r.draftOn(name, name)
	d.apply(options)
	tag := r.writeObject(&object.Tag{
		Name: name, Tagger: d.Author, Message: d.Message, TargetType: plumbing.CommitObject, Target: r.write(target),
	})
	r.folder.commits[tag] = target
	r.setRef(plumbing.NewTagReferenceName(name), tag)
}

// Delete removes a branch or, failing that, a tag.
func (r *Repo) Delete(name string) {
	ref := r.lookUp(name).Name()
	r.check(r.disk.RemoveReference(ref))
	// An empty folder would stand in the way of a ref of its name. Remove fails on any other.
	for dir := path.Dir(ref.String()); strings.Count(dir, "/") > 1; dir = path.Dir(dir) {
		_ = os.Remove(filepath.Join(r.Dir(), dir))
	}
}

// Head makes a branch the default one.
func (r *Repo) Head(branch string) {
	r.hasHead = true
	r.check(r.disk.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, branchRef(branch))))
}

// SHA returns the commit that a revision names.
func (r *Repo) SHA(revision string) string { return r.resolve(revision).Hash.String() }

func branchRef(name string) plumbing.ReferenceName {
	if strings.HasPrefix(name, "refs/") {
		return plumbing.ReferenceName(name)
	}
	return plumbing.NewBranchReferenceName(name)
}

func (r *Repo) setRef(name plumbing.ReferenceName, target plumbing.Hash) {
	if name.IsBranch() && !r.hasHead {
		r.Head(name.String())
	}
	r.check(r.disk.SetReference(plumbing.NewHashReference(name, target)))
}

func (r *Repo) lookUp(name string) *plumbing.Reference {
	for _, full := range []plumbing.ReferenceName{branchRef(name), plumbing.NewTagReferenceName(name)} {
		if ref, err := r.disk.Reference(full); err == nil {
			return ref
		}
	}
	r.require(plumbing.IsHash(name), "no branch or tag %q", name)
	return plumbing.NewHashReference(branchRef(name), plumbing.NewHash(name))
}

func (r *Repo) resolve(revision string) *commit {
	name, back, _ := strings.Cut(revision, "~")
	steps, err := strconv.Atoi(cmp.Or(back, "0"))
	c := cmp.Or(r.folder.commits[r.lookUp(name).Hash()], &commit{})
	for range steps {
		c = c.parent()
	}
	r.require(err == nil && c.number > 0, "no commit %s", revision)
	return c
}
