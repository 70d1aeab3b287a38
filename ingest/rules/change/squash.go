package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// unmaskSquashes finds the squashes that do not look like one: their Change-Ids or cherry-pick lines
// name unrelated commits, which they would chain together. It reports whether there were any.
func (f *finder) unmaskSquashes() bool {
	var squashes []history.ID
	for _, id := range f.commits {
		m := &f.commit(id).Message
		if len(m.ChangeIDs) > 1 && f.unrelated(f.soleOwners(m.ChangeIDs)) ||
			len(m.Picks) > 1 && f.unrelated(f.picked(m.Picks)) {
			squashes = append(squashes, id)
		}
	}
	for _, id := range squashes {
		m := &f.commit(id).Message
		m.IsSquash = true
		m.QuotedIDs, m.ChangeIDs = m.ChangeIDs, nil
		m.QuotedCommits, m.Picks = append(m.QuotedCommits, m.Picks...), nil
	}
	return len(squashes) > 0
}

// soleOwners returns, for each Change-Id, the first commit that has it and no other.
func (f *finder) soleOwners(changeIDs []string) (commits []*history.Commit) {
	for _, changeID := range changeIDs {
		for _, id := range firstFew(f.index.byChangeID.of[changeID]) {
			if c := f.commit(id); c.Reachable && len(c.Message.ChangeIDs) == 1 {
				commits = append(commits, c)
				break
			}
		}
	}
	return commits
}

func (f *finder) picked(shas []string) (commits []*history.Commit) {
	for _, sha := range shas {
		if id := f.named(sha, isReachable); id != 0 {
			commits = append(commits, f.commit(id))
		}
	}
	return commits
}

// unrelated reports whether any of the commits shows no sign of being a copy of the first.
func (f *finder) unrelated(commits []*history.Commit) bool {
	return slices.ContainsFunc(commits, func(c *history.Commit) bool { return !f.mayBeCopies(c, commits[0]) })
}

func (f *finder) mayBeCopies(a, b *history.Commit) bool {
	sameChangeID := OwnID(a) != "" && OwnID(a) == OwnID(b)
	onePicksOther := hasPrefixIn(b.SHA, a.Message.Picks) || hasPrefixIn(a.SHA, b.Message.Picks)
	return a == b || sameTitle(a, b) || sameChangeID || onePicksOther || f.near(a, b)
}

// findSquashes goes by what squashes say of themselves. Package pull adds those that only a branch
// or a pull request's head shows.
func (f *finder) findSquashes(changes []ID, earlier map[ID][]ID) {
	f.Contains = map[ID][]ID{}
	for squash, contained := range earlier {
		if !f.isRefolded[squash] {
			f.Contains[squash] = contained
		}
	}
	for _, change := range changes {
		f.asker = change
		var swallowed []history.ID
		for _, id := range f.Copies[change] {
			m := &f.commit(id).Message
			swallowed = slices.Concat(swallowed,
				f.quoted(m), f.inRange(m.QuotedRange), f.listed(id), f.pushedBackTogether(id))
		}
		if contained := f.changesOf(swallowed, change); len(contained) > 0 {
			f.Contains[change] = contained
		}
	}
}

// quoted returns the commits whose Change-Ids or SHAs a message repeats. The cherry-pick of a merge
// counts, since it squashes what that brought in.
func (f *finder) quoted(m *message.Message) (commits []history.ID) {
	for _, changeID := range m.QuotedIDs {
		commits = append(commits, f.index.byChangeID.of[changeID]...)
	}
	for _, sha := range slices.Concat(m.QuotedCommits, m.Picks) {
		if id := f.named(sha, isReachable); id != 0 && len(sha) >= safePrefix {
			commits = append(commits, f.h.BroughtIn(id)...)
		}
	}
	return commits
}

// inRange returns the commits that "git subtree --squash" took, merges aside.
func (f *finder) inRange(r message.Range) []history.ID {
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
func (f *finder) listed(squash history.ID) (listed []history.ID) {
	for _, quoted := range f.commit(squash).Message.QuotedTitles {
		namesakes := f.withTitle(title{of: quoted})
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
func (f *finder) couldSwallow(squash, id history.ID) bool {
	s, c := f.h.Nodes[squash], f.h.Nodes[id]
	if f.Of[id] == f.Of[squash] || c.AuthoredAt > s.CommittedAt || !shareRepo(c, s) ||
		!shareFileName(f.commit(id), f.commit(squash)) {
		return false
	}
	precedesSquash := func(each history.ID) bool { return f.h.Precedes(each, squash) }
	return !slices.ContainsFunc(f.Copies[f.Of[id]], precedesSquash) && !f.h.Precedes(squash, id)
}
