package change

import (
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
)

const (
	// maxComparedFiles bounds the work of comparing lines. Larger commits match only by an equal patch.
	maxComparedFiles = 2000
	// nearShareOfAll is how much of all their changed lines two copies still share once conflicts are settled.
	nearShareOfAll = 0.5
	// nearShareOfSmaller allows for a backport that leaves a part out, or takes a follow-up along.
	nearShareOfSmaller = 0.75
	// keptShare is how much of a commit's lines its squash or re-land has, though review rewrote some.
	keptShare = 0.5
)

// comparer tells how alike two commits are.
type comparer struct {
	Input
	h           *history.History
	recentLines map[*history.Commit]fingerprint.Marks // one commit is often compared with many
}

func newComparer(in Input) *comparer {
	return &comparer{in, in.History, map[*history.Commit]fingerprint.Marks{}}
}

func (f *comparer) commit(id history.ID) *history.Commit { return f.h.Commit(id) }

func (f *comparer) isReachable(id history.ID) bool { return f.h.Nodes[id].Reachable }

func isReachable(c *history.Commit) bool { return c.Reachable }

func anyCommit(*history.Commit) bool { return true }

// theOne returns the one commit that fits among those that a SHA names, or 0. A reachable one goes first.
func (f *comparer) theOne(named []history.ID, fits func(*history.Commit) bool) history.ID {
	byReach := map[bool][]history.ID{}
	for _, id := range named {
		if c := f.commit(id); fits(c) {
			byReach[c.Reachable] = append(byReach[c.Reachable], id)
		}
	}
	for _, isReachable := range []bool{true, false} {
		if found := byReach[isReachable]; len(found) == 1 {
			return found[0]
		}
	}
	return 0
}

// isNamedBy returns what a commit must meet to be the one that another names by a SHA. A short SHA could match by
// chance, so it needs a second sign.
func isNamedBy(c *history.Commit, sha string) func(*history.Commit) bool {
	return func(o *history.Commit) bool {
		return len(sha) >= safePrefix || shareRepo(c.Node, o.Node) || o.Message.Key == c.Message.Key
	}
}

func sameAuthor(a, b *history.Commit) bool {
	sameAddress := a.Author.Email != "" && strings.EqualFold(a.Author.Email, b.Author.Email)
	sameName := strings.EqualFold(a.Author.Name, b.Author.Name)
	return a.Message.PerforceUser == b.Message.PerforceUser && (sameAddress || sameName)
}

func sameAuthorAndDate(a, b *history.Commit) bool {
	return a.AuthoredAt != 0 && a.AuthoredAt == b.AuthoredAt && sameAuthor(a, b)
}

func sameTitle(a, b *history.Commit) bool {
	return a.Message.Key != "" && a.Message.Key == b.Message.Key
}

// sameWay is false for a revert and what it undoes, whatever text they share.
func sameWay(a, b *history.Commit) bool {
	x, y := a.Message.Revert, b.Message.Revert
	switch {
	case a.Patch == b.Patch:
		return true
	case a.Patch == -b.Patch, revertsBySHA(a, b), revertsBySHA(b, a):
		return false
	}
	return x.Undoes() == y.Undoes() || x.Of != y.Of
}

// revertsBySHA is false for "Reapply X", which sometimes cites X itself.
func revertsBySHA(revert, other *history.Commit) bool {
	r := revert.Message.Revert
	return (r.Undoes() || r.Depth == 0) && hasPrefixIn(other.SHA, r.Commits)
}

func hasPrefixIn(sha string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(sha, prefix) })
}

func shareRepo(a, b *history.Node) bool { return a.Repos.Intersect(b.Repos) != "" }

func sharePath(a, b *history.Commit) bool {
	return slices.ContainsFunc(a.Files, func(file history.File) bool {
		_, found := b.File(file.Path.Name)
		return found
	})
}

// shareFileName disregards folders, since a monorepo has a project's files under its own.
func shareFileName(a, b *history.Commit) bool {
	names := map[string]bool{}
	for _, file := range a.Files {
		names[path.Base(file.Path.Name)], names[path.Base(file.From())] = true, true
	}
	return slices.ContainsFunc(b.Files, func(file history.File) bool { return names[path.Base(file.Path.Name)] })
}

// near reports whether two commits change mostly the same lines.
func (f *comparer) near(a, b *history.Commit) bool {
	common, inA, inB := f.overlap(a, b)
	return isShare(common, inA+inB-common, nearShareOfAll) || isShare(common, min(inA, inB), nearShareOfSmaller)
}

// keeps reports whether a squash or a re-land has most of an earlier commit's lines.
func (f *comparer) keeps(later, earlier *history.Commit) bool {
	common, _, inEarlier := f.overlap(later, earlier)
	return isShare(common, inEarlier, keptShare)
}

func isShare(part, whole int, least float64) bool {
	return part > 0 && float64(part) >= least*float64(whole)
}

// overlap counts the changed lines that two commits have in common, and those that each has.
func (f *comparer) overlap(a, b *history.Commit) (common, inA, inB int) {
	if a.Patch == b.Patch && a.Patch != 0 {
		return 1, 1, 1 // all, with no need to read them
	}
	if max(len(a.Files), len(b.Files)) > maxComparedFiles {
		return 0, 0, 0
	}
	x, y := f.lines(a), f.lines(b)
	return x.Common(y), len(x), len(y)
}

func (f *comparer) lines(c *history.Commit) fingerprint.Marks {
	marks, known := f.recentLines[c]
	if known {
		return marks
	}
	for _, file := range c.Files {
		marks = append(marks, f.Contents.Marks(file.Diff).Lines()...)
	}
	slices.Sort(marks)
	if len(f.recentLines) >= maxBucket {
		clear(f.recentLines)
	}
	f.recentLines[c] = marks
	return marks
}
