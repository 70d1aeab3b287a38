package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

// unmaskSquashes finds the squashes that do not look like one: their Change-Ids or cherry-pick lines
// name unrelated commits, which they would chain together. It reports whether there were any.
func (f *folder) unmaskSquashes() bool {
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
func (f *folder) soleOwners(changeIDs []string) (commits []*history.Commit) {
	for _, changeID := range changeIDs {
		for _, id := range firstFew(f.byChangeID.of[changeID]) {
			if c := f.commit(id); c.Reachable && len(c.Message.ChangeIDs) == 1 {
				commits = append(commits, c)
				break
			}
		}
	}
	return commits
}

func (f *folder) picked(shas []string) (commits []*history.Commit) {
	for _, sha := range shas {
		if id := f.named(sha, isReachable); id != 0 {
			commits = append(commits, f.commit(id))
		}
	}
	return commits
}

// unrelated reports whether any of the commits shows no sign of being a copy of the first.
func (f *folder) unrelated(commits []*history.Commit) bool {
	return slices.ContainsFunc(commits, func(c *history.Commit) bool { return !f.mayBeCopies(c, commits[0]) })
}

func (f *folder) mayBeCopies(a, b *history.Commit) bool {
	sameChangeID := OwnID(a) != "" && OwnID(a) == OwnID(b)
	onePicksOther := hasPrefixIn(b.SHA, a.Message.Picks) || hasPrefixIn(a.SHA, b.Message.Picks)
	return a == b || sameTitle(a, b) || sameChangeID || onePicksOther || f.near(a, b)
}
