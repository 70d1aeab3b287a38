package sample

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit adds a commit to a branch. With no option that touches a file, the commit is empty.
func (r *Repo) Commit(branch, message string, options ...Option) string {
	return r.commit(branch, options, func(d *draft) error {
		d.message = message
		return nil
	})
}

// Pick copies a commit as "git cherry-pick" does: its edits, message, author and author date.
func (r *Repo) Pick(branch, revision string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		return d.copy(source, "", "")
	})
}

// Backport is Pick with the "(cherry picked from commit …)" line.
func (r *Repo) Backport(branch, revision string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.marker = fmt.Sprintf("\n\n(cherry picked from commit %s)", source.Hash)
		return d.copy(source, "", "")
	})
}

// Mirror copies a commit under a monorepo's folder, with the "[ROCm/name commit: …]" marker.
func (r *Repo) Mirror(branch, revision, folder string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.marker = fmt.Sprintf("\n\n[ROCm/%s commit: %s]", r.folder.madeIn[source.Hash], source.Hash)
		return d.copy(source, "", folder)
	})
}

// PushBack copies what a monorepo's commit did in one folder, with the
// "[name] ROCm/name#pull (commit …)" marker.
func (r *Repo) PushBack(branch, revision, folder string, pull int, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.marker = fmt.Sprintf("\n[%s] ROCm/%[1]s#%d (commit %.7s)", r.folder.madeIn[source.Hash], pull, source.Hash)
		return d.copy(source, folder, "")
	})
}

// Revert undoes a commit, with the message that git writes. To re-land, revert the revert.
func (r *Repo) Revert(branch, revision string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		subject, _, _ := strings.Cut(source.Message, "\n")
		d.message = fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", subject, source.Hash)
		e, err := r.folder.editOf(source)
		if err != nil {
			return err
		}
		return d.replay(edit{before: e.after, after: e.before})
	})
}

// Merge makes a merge commit, even where a fast-forward would do.
func (r *Repo) Merge(branch, revision string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.message = fmt.Sprintf("Merge branch '%s' into %s", revision, branch)
		err := d.merge(source, "")
		d.parents = append(d.parents, source)
		return err
	})
}

// Squash commits what Merge would bring in, with no second parent.
func (r *Repo) Squash(branch, revision, message string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.message = message
		return d.merge(source, "")
	})
}

// Subtree imports another history under a folder, or pulls what it has gained since, as
// "git subtree" does.
func (r *Repo) Subtree(branch, revision, folder string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) error {
		d.message = fmt.Sprintf("Merge commit '%s' into %s", source.Hash, branch)
		if len(d.parents) > 0 && len(d.files.moved(folder, "")) == 0 {
			d.message = fmt.Sprintf("Add '%s/' from commit '%s'\n\n"+
				"git-subtree-dir: %[1]s\ngit-subtree-mainline: %[3]s\ngit-subtree-split: %[2]s",
				strings.TrimSuffix(folder, "/"), source.Hash, d.parents[0].Hash)
		}
		err := d.merge(source, folder)
		d.parents = append(d.parents, source)
		return err
	})
}

// Drop replaces a branch's files with those of a revision and takes none of its history.
// Rename and Remove give the drop another layout.
func (r *Repo) Drop(branch, revision, message string, options ...Option) string {
	return r.commitFrom(branch, revision, options, func(d *draft, source *object.Commit) (err error) {
		d.message = message
		d.files, err = r.folder.filesOf(source)
		return err
	})
}

func (r *Repo) commitFrom(
	branch, revision string, options []Option, prepare func(*draft, *object.Commit) error,
) string {
	return r.commit(branch, options, func(d *draft) error {
		source, err := r.resolve(revision)
		if err != nil {
			return err
		}
		return prepare(d, source)
	})
}

func (r *Repo) commit(branch string, options []Option, prepare func(*draft) error) (sha string) {
	r.do("committing to "+branch, func() error {
		d, err := r.draftOn(branch)
		if err != nil {
			return err
		}
		if err := prepare(d); err != nil {
			return err
		}
		if err := d.apply(options); err != nil {
			return fmt.Errorf("%.60q: %w", d.message, err)
		}
		hash, err := d.store()
		if err != nil {
			return err
		}
		sha, r.folder.madeIn[hash] = hash.String(), r.name
		return r.setRef(branchRef(branch), hash)
	})
	return sha
}

func (d *draft) copy(source *object.Commit, fromFolder, toFolder string) error {
	d.message, d.author = source.Message, source.Author
	e, err := d.folder.editOf(source)
	if err != nil {
		return err
	}
	return d.replay(e.moved(fromFolder, toFolder))
}

// merge brings in, under a folder, what source has done since the last commit in common.
func (d *draft) merge(source *object.Commit, folder string) error {
	if len(d.parents) == 0 {
		return errors.New("no such branch to merge into")
	}
	bases, err := d.parents[0].MergeBase(source)
	if err != nil {
		return err
	}
	var base *object.Commit
	if len(bases) > 0 {
		base = bases[0]
	}
	e, err := d.folder.editBetween(base, source)
	if err != nil {
		return err
	}
	return d.replay(e.moved("", folder))
}

// replay makes an edit on the draft's files, line by line where they have diverged.
func (d *draft) replay(e edit) error {
	touched := files{}
	maps.Copy(touched, e.before)
	maps.Copy(touched, e.after)
	for path := range touched {
		base, ours, theirs := e.before[path], d.files[path], e.after[path]
		switch {
		case theirs == base, theirs == ours:
		case ours == base && theirs == entry{}:
			delete(d.files, path)
		case ours == base:
			d.files[path] = theirs
		case ours == entry{}, theirs == entry{}:
			d.conflicts[path] = true
		default:
			if err := d.mergeFile(path, base, ours, theirs); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) mergeFile(path string, base, ours, theirs entry) error {
	var texts [3]string
	for i, file := range []entry{base, ours, theirs} {
		var err error
		if texts[i], err = d.folder.content(file); err != nil {
			return err
		}
	}
	merged, clean := mergeText(texts[0], texts[1], texts[2])
	if !clean {
		d.conflicts[path] = true
		return nil
	}
	return d.write(path, merged)
}
