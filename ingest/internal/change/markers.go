package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// safePrefix is the length from which a SHA is taken at its word. A shorter one could name a stranger.
const safePrefix = 10

// absentKey is what two commits share that name the same commit, which no repository has.
type absentKey struct {
	component string
	repos     history.Set
	prefix    string
}

func (f *finder) joinMirrors() {
	var absent buckets[absentKey]
	for _, id := range f.commits {
		c := &f.h.Commits[id]
		origin := c.Message.Origin
		if origin.SHA == "" {
			continue
		}
		other := f.index.named(origin.SHA, func(o *history.Commit) bool {
			return len(origin.SHA) >= safePrefix || f.standsIn(o, origin.Repo) || o.Message.Key == c.Message.Key
		})
		if other != 0 && !f.h.Commits[other].IsMerge() {
			f.link(id, other, Mirror, "names it in "+origin.Repo)
		}
		if !f.h.Commits[other].Reachable && c.Reachable {
			key := absentKey{component: history.Fold(origin.Repo), prefix: origin.SHA[:7]}
			if origin.PushedBack { // one commit of a monorepo comes back as one for each component
				key.repos = c.Repos
			}
			absent.add(key, id)
			f.Absent = append(f.Absent, id)
		}
	}
	for _, key := range absent.keys {
		f.linkEach(f.bounded(absent.of[key], "the mirror marker"), Mirror, "both name the absent "+key.prefix, func(a, b *history.Commit) bool {
			return samePrefix(a.Message.Origin.SHA, b.Message.Origin.SHA)
		})
	}
}

func (f *finder) standsIn(c *history.Commit, repo string) bool {
	for place := range c.Repos.All() {
		if history.Fold(f.h.Repos[place].Name) == history.Fold(repo) {
			return true
		}
	}
	return false
}

func samePrefix(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// sameWay is false for a revert and what it undoes, whatever text they share.
func sameWay(a, b *history.Commit) bool {
	x, y := a.Message.Revert, b.Message.Revert
	switch {
	case a.Patch == b.Patch:
		return true
	case a.Patch == -b.Patch, revertsByName(a, b), revertsByName(b, a):
		return false
	}
	return x.Undoes() == y.Undoes() || x.Of != y.Of
}

// revertsByName leaves out "Reapply X", which sometimes cites X itself.
func revertsByName(revert, other *history.Commit) bool {
	r := revert.Message.Revert
	return (r.Undoes() || r.Depth == 0) && hasPrefixIn(other.SHA, r.Commits)
}

func hasPrefixIn(sha string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(sha, prefix) })
}

func (f *finder) joinChangeIDs() {
	for _, changeID := range f.index.owners.keys {
		if owners := f.index.owners.of[changeID]; len(owners) > 1 {
			f.linkEach(f.bounded(owners, "the Change-Id"), ChangeID, changeID, sameWay)
		}
	}
	// Two squashes of the same changes under one title are copies of each other.
	var squashes buckets[[2]string]
	for _, id := range f.commits {
		if m := &f.h.Commits[id].Message; len(m.QuotedIDs) > 0 {
			squashes.add([2]string{strings.Join(slices.Sorted(slices.Values(m.QuotedIDs)), " "), m.Key}, id)
			f.joinLoneQuote(id)
		}
	}
	for _, key := range squashes.keys {
		f.linkEach(f.bounded(squashes.of[key], "the Change-Ids"), ChangeID, "the same quoted Change-Ids and title", sameWay)
	}
}

// joinLoneQuote finds the commit that only looks like a squash: it has the title and the patch of the one that it quotes.
func (f *finder) joinLoneQuote(id history.ID) {
	c := &f.h.Commits[id]
	if len(c.Message.QuotedIDs) != 1 {
		return
	}
	changeID := c.Message.QuotedIDs[0]
	owners := f.index.owners.of[changeID]
	for _, owner := range owners[:min(len(owners), maxBucket)] {
		if o := &f.h.Commits[owner]; o.Message.Key == c.Message.Key && o.Patch == c.Patch && f.link(id, owner, ChangeID, changeID) {
			return
		}
	}
}

func (f *finder) joinCherryPicks() {
	var absent buckets[string]
	for _, id := range f.commits {
		c := &f.h.Commits[id]
		for _, sha := range c.Message.Picks {
			other := f.index.named(sha, func(o *history.Commit) bool { return len(sha) >= safePrefix || o.Message.Key == c.Message.Key })
			o := &f.h.Commits[other]
			if other != 0 && !o.IsMerge() && sameWay(c, o) {
				f.link(id, other, CherryPick, "names it")
			}
			if !o.Reachable && len(sha) >= safePrefix {
				absent.add(sha[:safePrefix], id)
			}
		}
	}
	for _, sha := range absent.keys {
		f.linkEach(f.bounded(absent.of[sha], "the cherry-pick line"), CherryPick, "both name the absent "+sha, sameWay)
	}
}

// changesOf returns the distinct changes of reachable commits, earliest first, but for one.
func (f *finder) changesOf(commits []history.ID, except ID) []ID {
	var changes []ID
	for _, id := range commits {
		if f.h.Commits[id].Reachable && f.Of[id] != except {
			changes = append(changes, f.Of[id])
		}
	}
	slices.SortFunc(changes, f.h.Earlier)
	return slices.Compact(changes)
}
