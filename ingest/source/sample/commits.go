package sample

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit adds a commit to a branch. With no option that touches a file, the commit is empty.
func (r *Repo) Commit(branch, message string, options ...Option) string {
	return r.draftOn(branch, message).finish(options)
}

// Pick copies a commit as "git cherry-pick" does: its edits, message, author and author date.
func (r *Repo) Pick(branch, revision string, options ...Option) string {
	return r.copyOn(branch, r.resolve(revision), "", "").finish(options)
}

// Backport is Pick with the "(cherry picked from commit …)" line.
func (r *Repo) Backport(branch, revision string, options ...Option) string {
	source := r.resolve(revision)
	d := r.copyOn(branch, source, "", "")
	d.marker = fmt.Sprintf("\n\n(cherry picked from commit %s)", source.Hash)
	return d.finish(options)
}

// Mirror copies a commit under a monorepo's folder, with the "[ROCm/name commit: …]" marker.
func (r *Repo) Mirror(branch, revision, folder string, options ...Option) string {
	source := r.resolve(revision)
	d := r.copyOn(branch, source, "", folder)
	d.marker = fmt.Sprintf("\n\n[ROCm/%s commit: %s]", source.madeIn, source.Hash)
	return d.finish(options)
}

// PushBack copies what a monorepo's commit did in one folder, with the "[name] ROCm/name#pull (commit …)" marker.
func (r *Repo) PushBack(branch, revision, folder string, pull int, options ...Option) string {
	source := r.resolve(revision)
	d := r.copyOn(branch, source, folder, "")
	d.marker = fmt.Sprintf("\n[%s] ROCm/%[1]s#%d (commit %.7s)", source.madeIn, pull, source.Hash)
	return d.finish(options)
}

// Revert undoes a commit, with the message that git writes. To re-land, revert the revert.
func (r *Repo) Revert(branch, revision string, options ...Option) string {
	source := r.resolve(revision)
	subject, _, _ := strings.Cut(source.Message, "\n")
	d := r.draftOn(branch, fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", subject, source.Hash))
	d.replay(source.files, source.parent().files)
	return d.finish(options)
}

// Merge makes a merge commit, even where a fast-forward would do.
func (r *Repo) Merge(branch, revision string, options ...Option) string {
	d := r.draftOn(branch, fmt.Sprintf("Merge branch '%s' into %s", revision, branch))
	d.parents = append(d.parents, d.merge(revision, ""))
	return d.finish(options)
}

// Squash commits what Merge would bring in, with no second parent.
func (r *Repo) Squash(branch, revision, message string, options ...Option) string {
	d := r.draftOn(branch, message)
	d.merge(revision, "")
	return d.finish(options)
}

// Subtree imports another history under a folder, or pulls what it has gained since, as "git subtree" does.
func (r *Repo) Subtree(branch, revision, folder string, options ...Option) string {
	sha := r.SHA(revision)
	d := r.draftOn(branch, fmt.Sprintf("Merge commit '%s' into %s", sha, branch))
	if len(d.files.moved(folder, "")) == 0 {
		d.Message = fmt.Sprintf("Add '%s/' from commit '%s'\n\n"+
			"git-subtree-dir: %[1]s\ngit-subtree-mainline: %[3]s\ngit-subtree-split: %[2]s",
			strings.TrimSuffix(folder, "/"), sha, d.parent().Hash)
	}
	d.parents = append(d.parents, d.merge(revision, folder))
	return d.finish(options)
}

// Drop replaces a branch's files with those of a revision and takes none of its history.
// Rename and Remove give the drop another layout.
func (r *Repo) Drop(branch, revision, message string, options ...Option) string {
	d := r.draftOn(branch, message)
	d.files = r.resolve(revision).files.moved("", "")
	return d.finish(options)
}

// draft is a commit in the making.
type draft struct {
	*commit
	repo      *Repo
	branch    string
	conflicts map[string]bool
	marker    string // follows the message, whatever that is set to
}

// draftOn starts a commit from the tip of a branch, if it has one.
func (r *Repo) draftOn(branch, message string) *draft {
	r.folder.clock = r.folder.clock.Add(time.Hour)
	c := &commit{files: files{}, madeIn: r.name, number: len(r.folder.commits) + 1}
	c.Message, c.Author = message, object.Signature{Name: "Ada Example", Email: "ada@example.com"}
	if ref, err := r.disk.Reference(branchRef(branch)); err == nil {
		c.parents = []*commit{r.resolve(ref.Hash().String())}
		maps.Copy(c.files, c.parent().files)
	}
	return &draft{commit: c, repo: r, branch: branch, conflicts: map[string]bool{}}
}

func (r *Repo) copyOn(branch string, source *commit, fromFolder, toFolder string) *draft {
	d := r.draftOn(branch, source.Message)
	d.Author = source.Author
	d.replay(source.parent().files.moved(fromFolder, toFolder), source.files.moved(fromFolder, toFolder))
	return d
}

// merge brings in, under a folder, what a revision has done since the last commit in common.
func (d *draft) merge(revision, folder string) (source *commit) {
	d.repo.require(len(d.parents) > 0, "no branch %s to merge into", d.branch)
	source = d.repo.resolve(revision)
	d.replay(mergeBase(d.parent(), source).files.moved("", folder), source.files.moved("", folder))
	return source
}

// replay makes the step from one tree to another on the draft's files, line by line where they have diverged.
func (d *draft) replay(before, after files) {
	touched := files{}
	maps.Copy(touched, before)
	maps.Copy(touched, after)
	for path := range touched {
		switch base, ours, theirs := before[path], d.files[path], after[path]; {
		case theirs == base, theirs == ours:
		case ours == base && theirs == file{}:
			delete(d.files, path)
		case ours == base:
			d.files[path] = theirs
		default:
			merged, clean := mergeText(base.content, ours.content, theirs.content)
			if !clean || ours == (file{}) || theirs == (file{}) {
				d.conflicts[path] = true
			} else {
				Write(path, merged)(d)
			}
		}
	}
}

func (d *draft) apply(options []Option) {
	for _, option := range options {
		option(d)
	}
	for path := range d.conflicts {
		d.repo.require(false, "%.60q: conflict in %s; settle it with Write", d.Message, path)
	}
	if d.marker != "" {
		d.Message = strings.TrimRight(d.Message, "\n") + d.marker
	}
	d.Message = strings.TrimSuffix(d.Message, "\n") + "\n"
	d.Author.When = cmp.Or(d.Author.When, d.repo.folder.clock)
	d.Committer = cmp.Or(d.Committer, d.Author)
	d.Committer.When = d.repo.folder.clock
}

func (d *draft) finish(options []Option) (sha string) {
	d.apply(options)
	hash := d.repo.write(d.commit)
	d.repo.folder.commits[hash] = d.commit
	d.repo.setRef(branchRef(d.branch), hash)
	return hash.String()
}
