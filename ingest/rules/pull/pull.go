// Package pull finds the commit that a pull request or a working branch became, where history does
// not say: a squash, or a commit that a maintainer made in its place.
package pull

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// Evidence is why a commit is taken for what a pull request became.
type Evidence string

// The kinds of evidence, strongest first.
const (
	GitHub Evidence = "github" // GitHub says that it merged the pull request as that commit
	Lines  Evidence = "lines"  // the commit's subject has the number, and the head has the commit's lines
	Patch  Evidence = "patch"  // the commit has the patch of the whole pull request
	Title  Evidence = "title"  // it has the pull request's title and files, and most of its lines
)

// Landing is the commit that a pull request became.
type Landing struct {
	Number   int
	Commit   history.ID
	Evidence Evidence
	Credited bool // the commit was made in the pull request's place, so its author is a co-author
}

// Squashed is a commit of a branch, with the squash that took it in.
type Squashed struct{ Squash, Commit history.ID }

// Found is what the heads and the branches of one repository show.
type Found struct {
	Landings []Landing
	Squashed []Squashed
}

// Contents compares what no commit's own diff shows.
type Contents interface {
	Marks(*history.Diff) fingerprint.Marks
	// Edits returns the files that differ between two trees, by path; none if they are more than most.
	Edits(before, after model.OID, most int) []history.Edit
	// Compare returns an edit's patch and the marks of its lines. The patch is 0 if it is not known.
	Compare(history.Edit) (fingerprint.Patch, fingerprint.Marks)
}

// Repo is one repository with its pull requests.
type Repo struct {
	Index    int          // in the history's repositories
	Commits  []history.ID // all that its refs reach
	LandedAt []int64      // by commit: when it reached a mainline, or 0
	Branches []history.ID // the tips of its working branches
	Heads    []history.PullHead
	Merged   map[int]history.ID // by number: the commits that GitHub names
}

type finder struct {
	Repo
	h        *history.History
	contents Contents
	parser   *message.Parser

	byNumber map[int][]history.ID // the commits whose subject ends in (#N)
	byPatch  map[fingerprint.Patch][]history.ID
	byPaths  map[string]*sameFiles

	branches map[history.ID]branch // by commit
	works    map[history.ID]work   // likewise

	found  Found
	claims []Squashed
}

// Find reads a head's files only if they can change a conclusion.
func Find(h *history.History, contents Contents, parser *message.Parser, repo Repo) Found {
	f := &finder{Repo: repo, h: h, contents: contents, parser: parser}
	f.branches, f.works = map[history.ID]branch{}, map[history.ID]work{}
	for _, head := range repo.Heads {
		if head.Commit == 0 || !f.isLanded(head.Commit) {
			f.follow(head)
		}
	}
	for _, tip := range repo.Branches {
		f.followBranch(tip)
	}
	f.found.Squashed = f.firstClaims()
	return f.found
}

func (f *finder) commit(id history.ID) *history.Commit { return f.h.Commit(id) }

func (f *finder) isLanded(id history.ID) bool { return f.LandedAt[id] != 0 }

// isOwn reports whether a commit is one of the repository's changes.
func (f *finder) isOwn(id history.ID) bool {
	c := f.h.Nodes[id]
	return c.Repos.Has(f.Index) && !c.IsMerge() && !c.Upstream
}

// index lists the commits that a pull request may have become, those that landed first at the front.
// It loads all of them, so it waits until a head or a branch needs it.
func (f *finder) index() {
	if f.byNumber != nil {
		return
	}
	f.byNumber, f.byPatch = map[int][]history.ID{}, map[fingerprint.Patch][]history.ID{}
	f.byPaths = map[string]*sameFiles{}
	commits := slices.DeleteFunc(slices.Clone(f.Commits), func(id history.ID) bool { return !f.isOwn(id) })
	f.h.Load(commits)
	slices.SortFunc(commits, f.landedEarlier)
	for _, id := range commits {
		c := f.commit(id)
		// A mirror's number is that of a pull request to another repository.
		if number := c.Message.PullNumber; number != 0 && c.Message.Origin.SHA == "" {
			f.byNumber[number] = append(f.byNumber[number], id)
		}
		if !f.isLanded(id) || c.Patch == 0 {
			continue
		}
		f.byPatch[c.Patch] = append(f.byPatch[c.Patch], id)
		if len(f.Heads) > 0 && len(c.Files) > 0 && len(c.Files) <= maxRedoneFiles {
			f.addByPaths(c)
		}
	}
}

func (f *finder) landedEarlier(a, b history.ID) int {
	const never = 1 << 62
	return cmp.Or(cmp.Compare(cmp.Or(f.LandedAt[a], never), cmp.Or(f.LandedAt[b], never)), f.h.Earlier(a, b))
}

// follow looks for a head's squash and, if there is no sign that it was merged, for a commit in its place.
func (f *finder) follow(head history.PullHead) {
	f.index()
	b := f.branchOf(head.Meets...)
	landing, wasMerged := f.squashOf(head, b)
	if !wasMerged {
		landing = f.redoneAs(head, b, b.base)
	}
	if landing.Commit != 0 {
		f.claim(landing.Commit, b)
	} else if !wasMerged && b.last != head.Commit {
		// It may have been made against another branch, as outsiders take the public master. That one's
		// commits are then no part of it.
		landing = f.redoneAs(head, b, b.last)
	}
	if landing.Commit != 0 {
		f.found.Landings = append(f.found.Landings, landing)
	}
}
