package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

// fewLines is how many changed lines a file can get twice by chance, in different places.
const fewLines = 4

// equalPatches links commits that change the same lines.
type equalPatches struct{}

func (equalPatches) keys(_ *history.History, c *history.Commit) (keys Keys) {
	if c.Patch != 0 {
		keys.Shared = []Key{keyOfPatch(c.Patch)}
	}
	return keys
}

// join goes by author and date first: that tells which of a change and its re-land was cherry-picked.
//
// Under another title and author, a patch is a copy only between mainlines and releases. On a working branch it is
// more often the draft that a squash stands for.
func (equalPatches) join(f *folder) {
	var all buckets[fingerprint.Patch]
	for _, id := range f.commits {
		all.add(f.commit(id).Patch, id)
	}
	var shared [][]history.ID
	for _, patch := range all.keys {
		if bucket := all.of[patch]; len(bucket) > 1 && patch != 0 {
			shared = append(shared, f.bounded(bucket, "the patch"))
		}
	}
	joinAll := func(detail string, agree agreement) {
		for _, bucket := range shared {
			f.joinAlike(bucket, detail, agree)
		}
	}
	joinAll("equal patch, author and date", sameAuthorAndDate)
	joinAll("equal patch and title", func(a, b *history.Commit) bool {
		return sameTitle(a, b) && SpeaksOfReverting(a) == SpeaksOfReverting(b)
	})
	joinAll("equal patch on another line of releases", func(a, b *history.Commit) bool {
		isReland := a.Message.Revert.Of != "" && a.Message.Revert.Of == b.Message.Revert.Of // or the titles had agreed
		isSquashOfSeveral := max(len(a.Message.QuotedCommits), len(b.Message.QuotedCommits)) > 1
		return f.IsDelivered(a.ID) && f.IsDelivered(b.ID) && shareRepo(a.Node, b.Node) &&
			!isReland && !isSquashOfSeveral && f.inSamePlace(a, b)
	})
}

// inSamePlace tells equal patches apart by their paths, and by the lines around them.
func (f *folder) inSamePlace(a, b *history.Commit) bool {
	return slices.EqualFunc(a.Files, b.Files, func(x, y history.File) bool {
		return x.Path.Name == y.Path.Name && isSameSpot(f.Contents.Marks(x.Diff), f.Contents.Marks(y.Diff))
	})
}

// isSameSpot takes the marks of two edits with the same lines. If those are few, a neighbour must agree too.
func isSameSpot(ours, theirs fingerprint.Marks) bool {
	lines := len(ours.Lines())
	return lines > fewLines || lines == len(ours) || ours.Common(theirs) > lines
}

// joinAlike links each two commits that agree, unless one only repeats the other's edit.
func (f *folder) joinAlike(bucket []history.ID, detail string, agree agreement) {
	refused := map[pair]bool{} // by the groups' leaders
	for i, commit := range bucket {
		for _, other := range bucket[:i] {
			a, b := f.commit(commit), f.commit(other)
			leaders := pair{f.groups.Lowest(commit), f.groups.Lowest(other)}
			if leaders.a == leaders.b || refused[leaders] || !agree(a, b) {
				continue
			}
			// A commit that is picked again after a revert keeps its title and date, as it would its Change-Id.
			pickedAgain := sameAuthorAndDate(a, b) && sameTitle(a, b)
			isCopy := pickedAgain || !f.repeats(commit, other)
			if !isCopy || !f.link(commit, other, model.ByPatch, detail) {
				refused[leaders] = true
			}
		}
	}
}

// repeats reports whether one group makes the other's edit a second time in one line of history.
// Such a commit is a re-land or the same edit elsewhere, never a copy.
func (f *folder) repeats(a, b history.ID) bool {
	for _, x := range f.groups.Members(a) {
		for _, y := range f.groups.Members(b) {
			if sharePath(f.commit(x), f.commit(y)) && f.h.Precedes(min(x, y), max(x, y)) {
				return true
			}
		}
	}
	return false
}
