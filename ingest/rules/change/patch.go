package change

import "rocaudit/ingest/facts/history"

// joinEqualPatches goes by author and date first: that tells which of a change and its re-land was cherry-picked.
func (f *finder) joinEqualPatches() {
	var shared [][]history.ID
	for _, patch := range f.index.byPatch.keys {
		if bucket := f.index.byPatch.of[patch]; len(bucket) > 1 {
			shared = append(shared, f.bounded(bucket, "the patch"))
		}
	}
	for _, bucket := range shared {
		f.joinAlike(bucket, "equal patch, author and date", sameAuthorAndDate)
	}
	for _, bucket := range shared {
		f.joinAlike(bucket, "equal patch and title", func(a, b *history.Commit) bool {
			return sameTitle(a, b) && isRevert(a) == isRevert(b)
		})
	}
}

// isRevert also holds for a re-land that has the original's title, and says only in its body that
// it reverts the revert.
func isRevert(c *history.Commit) bool {
	r := c.Message.Revert
	return r.Depth > 0 || r.Loose || len(r.Commits) > 0
}

// joinNearPatches finds the cherry-picks whose conflicts were settled by hand.
func (f *finder) joinNearPatches() {
	type datedTitle struct {
		authoredAt int64
		title      string
	}
	namesakes := newBuckets[datedTitle](len(f.commits))
	for _, id := range f.commits {
		if c := f.commit(id); c.Patch != 0 && c.Message.Key != "" {
			namesakes.add(datedTitle{c.AuthoredAt, c.Message.Key}, id)
		}
	}
	agree := func(a, b *history.Commit) bool { return sameAuthorAndDate(a, b) && f.near(a, b) }
	for _, key := range namesakes.keys {
		if bucket := namesakes.of[key]; len(bucket) > 1 {
			f.joinAlike(f.bounded(bucket, "the title and date"), "near patch, author, date and title", agree)
		}
	}
}

// joinAlike links each two commits that agree, unless one only repeats the other's edit.
func (f *finder) joinAlike(bucket []history.ID, detail string, agree agreement) {
	refused := map[pair]bool{} // by the groups' leaders
	for i, commit := range bucket {
		for _, other := range bucket[:i] {
			a, b := f.commit(commit), f.commit(other)
			leaders := pair{f.groups.leader[commit], f.groups.leader[other]}
			if leaders.a == leaders.b || refused[leaders] || !agree(a, b) {
				continue
			}
			// A commit that is picked again after a revert keeps its title and date, as it would its Change-Id.
			pickedAgain := sameAuthorAndDate(a, b) && sameTitle(a, b)
			isCopy := pickedAgain || !f.repeats(commit, other)
			if !isCopy || !f.link(commit, other, Patch, detail) {
				refused[leaders] = true
			}
		}
	}
}

// repeats reports whether one group makes the other's edit a second time in one line of history.
// Such a commit is a re-land or the same edit elsewhere, never a copy.
func (f *finder) repeats(a, b history.ID) bool {
	for _, x := range f.groups.with(a) {
		for _, y := range f.groups.with(b) {
			if sharePath(f.commit(x), f.commit(y)) && f.h.Precedes(min(x, y), max(x, y)) {
				return true
			}
		}
	}
	return false
}
