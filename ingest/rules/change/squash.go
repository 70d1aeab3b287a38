package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// Contained returns the changes that a squash took in, the earliest first. It goes by what the squash says of itself.
// Package pull adds those that only a branch or a pull request's head shows.
func (f *Relater) Contained(squash ID) []ID {
	var swallowed []history.ID
	for _, id := range f.changes.Copies[squash] {
		c := f.commit(id)
		swallowed = slices.Concat(swallowed,
			f.quoted(c), f.inRange(c.Message.QuotedRange), f.listed(id), f.pushedBackTogether(id))
	}
	return f.changesOf(swallowed, squash)
}

// quoted returns the commits whose Change-Ids or SHAs a message repeats. The cherry-pick of a merge
// counts, since it squashes what that brought in.
func (f *Relater) quoted(c *history.Commit) (commits []history.ID) {
	for _, changeID := range c.Message.QuotedIDs {
		commits = append(commits, f.withChangeID(changeID)...)
	}
	for _, sha := range slices.Concat(c.Message.QuotedCommits, c.Message.Picks) {
		if id := f.named(sha, isReachable); id != 0 && isNamedBy(c, sha)(f.commit(id)) {
			commits = append(commits, f.h.BroughtIn(id)...)
		}
	}
	return commits
}

// inRange returns the commits that "git subtree --squash" took, merges aside.
func (f *Relater) inRange(r message.Range) []history.ID {
	if r.To == "" {
		return nil
	}
	tip := f.named(r.To, isReachable)
	if tip == 0 {
		return nil
	}
	var before history.ID
	if r.From != "" {
		before = f.named(r.From, func(c *history.Commit) bool {
			return c.Reachable && shareRepo(c.Node, f.h.Nodes[tip])
		})
	}
	return f.h.WithoutMerges(f.h.Only(tip, before))
}

// listed returns the commits that a squash names by title alone, as those of a pull request whose
// branch still stands. Titles repeat, so the squash must also have most of their lines.
func (f *Relater) listed(squash history.ID) (listed []history.ID) {
	for _, quoted := range f.commit(squash).Message.QuotedTitles {
		namesakes := f.withTitle(message.Title{Of: quoted})
		if len(namesakes) > maxBucket {
			continue
		}
		for _, id := range namesakes {
			if f.couldSwallow(squash, id) && f.keeps(f.commit(squash), f.commit(id)) {
				listed = append(listed, id)
			}
		}
	}
	return listed
}

// couldSwallow reports whether a commit was written before a squash, beside the squash's own history.
func (f *Relater) couldSwallow(squash, id history.ID) bool {
	s, c := f.h.Nodes[squash], f.h.Nodes[id]
	if f.changes.Of[id] == f.changes.Of[squash] || c.AuthoredAt > s.CommittedAt || !shareRepo(c, s) ||
		!shareFileName(f.commit(id), f.commit(squash)) {
		return false
	}
	precedesSquash := func(each history.ID) bool { return f.h.Precedes(each, squash) }
	return !slices.ContainsFunc(f.changes.Copies[f.index.ChangeOf(id)], precedesSquash) && !f.h.Precedes(squash, id)
}
