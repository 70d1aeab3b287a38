package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

// maxComparedFiles bounds a near match. Larger commits match only exactly.
const maxComparedFiles = 2000

func sameAuthor(a, b *history.Commit) bool {
	return a.Message.PerforceUser == b.Message.PerforceUser &&
		(a.Author.Email != "" && strings.EqualFold(a.Author.Email, b.Author.Email) || strings.EqualFold(a.Author.Name, b.Author.Name))
}

func sameAuthorAndDate(a, b *history.Commit) bool {
	return a.AuthoredAt != 0 && a.AuthoredAt == b.AuthoredAt && sameAuthor(a, b)
}

func sameTitle(a, b *history.Commit) bool {
	return a.Message.Key != "" && a.Message.Key == b.Message.Key
}

// joinEqualPatches goes by author and date first: that tells which of a change and its re-land was cherry-picked.
func (f *finder) joinEqualPatches() {
	var crowds [][]history.ID
	for _, patch := range f.index.patches.keys {
		if bucket := f.index.patches.of[patch]; len(bucket) > 1 {
			crowds = append(crowds, f.bounded(bucket, "the patch"))
		}
	}
	for _, bucket := range crowds {
		f.joinAlike(bucket, "equal patch, author and date", sameAuthorAndDate)
	}
	for _, bucket := range crowds {
		f.joinAlike(bucket, "equal patch and title", func(a, b *history.Commit) bool { return sameTitle(a, b) && isRevert(a) == isRevert(b) })
	}
}

// isRevert also holds for a re-land that has the original's title, and says only in its body that it reverts the revert.
func isRevert(c *history.Commit) bool {
	r := c.Message.Revert
	return r.Depth > 0 || r.Loose || len(r.Commits) > 0
}

func (f *finder) joinNearPatches() {
	type key struct {
		authoredAt int64
		title      string
	}
	var namesakes buckets[key]
	for _, id := range f.commits {
		if c := &f.h.Commits[id]; c.Patch != 0 && c.Message.Key != "" {
			namesakes.add(key{c.AuthoredAt, c.Message.Key}, id)
		}
	}
	for _, k := range namesakes.keys {
		if bucket := namesakes.of[k]; len(bucket) > 1 {
			f.joinAlike(f.bounded(bucket, "the title and date"), "near patch, author, date and title", func(a, b *history.Commit) bool {
				return sameAuthorAndDate(a, b) && f.near(a, b)
			})
		}
	}
}

func (f *finder) joinAlike(bucket []history.ID, detail string, agree func(a, b *history.Commit) bool) {
	refused := map[[2]history.ID]bool{}
	for i, commit := range bucket {
		for _, other := range bucket[:i] {
			pair := [2]history.ID{f.groups.find(commit), f.groups.find(other)}
			if pair[0] == pair[1] || refused[pair] || !agree(&f.h.Commits[commit], &f.h.Commits[other]) {
				continue
			}
			// A commit that is picked again after a revert keeps its title and date, as it would its Change-Id.
			a, b := &f.h.Commits[commit], &f.h.Commits[other]
			pickedAgain := sameAuthorAndDate(a, b) && sameTitle(a, b)
			refused[pair] = !pickedAgain && f.repeats(commit, other) || !f.link(commit, other, Patch, detail)
		}
	}
}

// repeats reports whether one group makes the other's edit a second time in one line of history.
// Such a commit is a re-land or the same edit elsewhere, never a copy.
func (f *finder) repeats(a, b history.ID) bool {
	for _, x := range f.groups.all(a) {
		for _, y := range f.groups.all(b) {
			if sharePath(&f.h.Commits[x], &f.h.Commits[y]) && f.h.Precedes(min(x, y), max(x, y)) {
				return true
			}
		}
	}
	return false
}

func sharePath(a, b *history.Commit) bool {
	return slices.ContainsFunc(a.Files, func(file history.File) bool {
		_, found := slices.BinarySearchFunc(b.Files, file.Path.Name, func(f history.File, name string) int { return strings.Compare(f.Path.Name, name) })
		return found
	})
}

// near reports whether half of all the changed lines of two commits are common to both, or three
// quarters of the smaller one's are: a backport often leaves a part out, or takes a follow-up along.
func (f *finder) near(a, b *history.Commit) bool {
	common, inA, inB := f.overlap(a, b)
	return common > 0 && (2*common >= inA+inB-common || 4*common >= 3*min(inA, inB))
}

// overlap counts the changed lines that two commits have in common, and that each has.
func (f *finder) overlap(a, b *history.Commit) (common, inA, inB int) {
	if a.Patch == b.Patch && a.Patch != 0 {
		return 1, 1, 1
	}
	if max(len(a.Files), len(b.Files)) > maxComparedFiles {
		return 0, 0, 0
	}
	x, y := f.lines(a), f.lines(b)
	return x.Common(y), len(x), len(y)
}

func (f *finder) lines(c *history.Commit) fingerprint.Marks {
	marks, known := f.recentLines[c]
	if known {
		return marks
	}
	for _, file := range c.Files {
		marks = append(marks, f.contents.Marks(file.Diff).Lines()...)
	}
	slices.Sort(marks)
	if len(f.recentLines) >= maxBucket {
		clear(f.recentLines)
	}
	f.recentLines[c] = marks
	return marks
}
