package change

import (
	"slices"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
)

// unmaskSquashes finds the squashes that do not look like one: their Change-Ids or cherry-pick lines
// name unrelated commits, which they would chain together. It reports whether there were any.
func (f *finder) unmaskSquashes() bool {
	var squashes []history.ID
	for _, id := range f.commits {
		m := &f.h.Commits[id].Message
		if len(m.ChangeIDs) > 1 && f.unrelated(f.soleOwners(m.ChangeIDs)) || len(m.Picks) > 1 && f.unrelated(f.picked(m.Picks)) {
			squashes = append(squashes, id)
		}
	}
	for _, id := range squashes {
		m := &f.h.Commits[id].Message
		m.IsSquash, m.QuotedIDs, m.QuotedCommits, m.ChangeIDs, m.Picks = true, m.ChangeIDs, m.Picks, nil, nil
	}
	return len(squashes) > 0
}

// soleOwners returns, for each Change-Id, the first commit that has it and no other.
func (f *finder) soleOwners(changeIDs []string) (commits []*history.Commit) {
	for _, changeID := range changeIDs {
		owners := f.index.owners.of[changeID]
		for _, id := range owners[:min(len(owners), maxBucket)] {
			if c := &f.h.Commits[id]; c.Reachable && len(c.Message.ChangeIDs) == 1 {
				commits = append(commits, c)
				break
			}
		}
	}
	return commits
}

func (f *finder) picked(shas []string) (commits []*history.Commit) {
	for _, sha := range shas {
		if id := f.index.named(sha, isReachable); id != 0 {
			commits = append(commits, &f.h.Commits[id])
		}
	}
	return commits
}

// unrelated reports whether some commit has nothing to say that it is a copy of the first.
func (f *finder) unrelated(commits []*history.Commit) bool {
	return slices.ContainsFunc(commits, func(c *history.Commit) bool {
		first := commits[0]
		return c != first && !sameTitle(c, first) && (OwnID(c) == "" || OwnID(c) != OwnID(first)) &&
			!hasPrefixIn(first.SHA, c.Message.Picks) && !hasPrefixIn(c.SHA, first.Message.Picks) && !f.near(c, first)
	})
}

// findSquashes also counts the cherry-pick of a merge, which squashes what that brought in.
func (f *finder) findSquashes(titles buckets[titleKey]) {
	f.Contains = map[ID][]ID{}
	for _, change := range f.All {
		var swallowed []history.ID
		for _, id := range f.Copies[change] {
			m := &f.h.Commits[id].Message
			swallowed = slices.Concat(swallowed, f.inRange(m.QuotedRange), f.listed(id, titles))
			for _, changeID := range m.QuotedIDs {
				swallowed = append(swallowed, f.index.owners.of[changeID]...)
			}
			for _, sha := range slices.Concat(m.QuotedCommits, m.Picks) {
				if other := f.index.named(sha, isReachable); other != 0 && len(sha) >= safePrefix {
					swallowed = append(swallowed, f.h.BroughtIn(other)...)
				}
			}
		}
		if contained := f.changesOf(swallowed, change); len(contained) > 0 {
			f.Contains[change] = contained
		}
	}
}

// inRange returns the commits of a subtree's squash, merges aside.
func (f *finder) inRange(r message.Range) []history.ID {
	if r.To == "" {
		return nil
	}
	tip := f.index.named(r.To, isReachable)
	if tip == 0 {
		return nil
	}
	var before history.ID
	if r.From != "" {
		before = f.index.named(r.From, func(c *history.Commit) bool { return c.Reachable && shareRepo(c, &f.h.Commits[tip]) })
	}
	return slices.DeleteFunc(f.h.Only(tip, before), func(id history.ID) bool { return f.h.Commits[id].IsMerge() })
}

// listed returns the commits that a squash names by title alone, as those of a pull request whose
// branch still stands. Titles repeat, so each must be new to the squash's history and have half of its lines in it.
func (f *finder) listed(squash history.ID, titles buckets[titleKey]) (listed []history.ID) {
	s := &f.h.Commits[squash]
	isOlder := func(id history.ID) bool { return id < squash && f.h.Precedes(id, squash) }
	for _, key := range s.Message.QuotedTitles {
		namesakes := titles.of[titleKey{of: key}]
		if len(namesakes) > maxBucket {
			continue
		}
		for _, id := range namesakes {
			c := &f.h.Commits[id]
			if f.Of[id] == f.Of[squash] || c.AuthoredAt > s.CommittedAt || !shareRepo(c, s) || !shareFileName(c, s) ||
				slices.ContainsFunc(f.Copies[f.Of[id]], isOlder) || squash < id && f.h.Precedes(squash, id) {
				continue
			}
			if common, inCommit, _ := f.overlap(c, s); common > 0 && 2*common >= inCommit {
				listed = append(listed, id)
			}
		}
	}
	return listed
}
