package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

type pair struct{ a, b history.ID }

// groups are disjoint sets of commits. Each becomes a change.
type groups struct {
	leader  []history.ID                // by commit: the member that stands for its group
	members map[history.ID][]history.ID // by leader; none for a commit that stands alone
	ties    map[history.ID][]tie        // by commit: the links that joined two groups
	apart   []pair                      // as configured
}

type tie struct {
	to   history.ID
	rule Rule
}

func newGroups(commits int) groups {
	g := groups{
		leader:  make([]history.ID, commits),
		members: map[history.ID][]history.ID{},
		ties:    map[history.ID][]tie{},
	}
	for id := range g.leader {
		g.leader[id] = history.ID(id)
	}
	return g
}

func (g *groups) together(a, b history.ID) bool { return g.leader[a] == g.leader[b] }

// with returns the members of a commit's group.
func (g *groups) with(id history.ID) []history.ID {
	if members := g.members[g.leader[id]]; members != nil {
		return members
	}
	return []history.ID{id}
}

func (g *groups) keptApart(a, b history.ID) bool {
	return slices.ContainsFunc(g.apart, func(p pair) bool {
		return g.together(p.a, a) && g.together(p.b, b) || g.together(p.a, b) && g.together(p.b, a)
	})
}

// union refuses to bring together what the configuration keeps apart.
func (g *groups) union(a, b history.ID, rule Rule) bool {
	if g.together(a, b) {
		return true
	}
	if g.keptApart(a, b) {
		return false
	}
	g.ties[a] = append(g.ties[a], tie{b, rule})
	g.ties[b] = append(g.ties[b], tie{a, rule})
	larger, smaller := g.with(a), g.with(b)
	if len(larger) < len(smaller) {
		larger, smaller = smaller, larger
	}
	leader := g.leader[larger[0]]
	delete(g.members, g.leader[smaller[0]])
	g.members[leader] = append(larger, smaller...)
	for _, id := range smaller {
		g.leader[id] = leader
	}
	return true
}

// link records evidence, and reports whether it was accepted. other may be 0, for none.
// An unreachable commit joins no groups, and an upstream's commit is in no change.
func (f *finder) link(commit, other history.ID, rule Rule, detail string) bool {
	if other == 0 || other == commit || f.commit(commit).Upstream || f.commit(other).Upstream {
		return false
	}
	if f.commit(commit).Reachable && f.commit(other).Reachable && !f.groups.union(commit, other, rule) {
		return false
	}
	if key := (Link{Commit: commit, Other: other, Rule: rule}); !f.linked[key] {
		f.linked[key] = true
		f.Links = append(f.Links, Link{commit, other, rule, detail})
	}
	return true
}

// agreement is what a rule asks of two commits that share a key, before it links them.
type agreement func(a, b *history.Commit) bool

// linkEach links each commit to the first one before it that agrees. One with its patch or its title
// goes first, so that where the configuration parts two commits, each keeps its own copies.
func (f *finder) linkEach(bucket []history.ID, rule Rule, detail string, agree agreement) {
	alike := func(a, b *history.Commit) bool { return (a.Patch == b.Patch || sameTitle(a, b)) && agree(a, b) }
	linkToFirst := func(commit history.ID, earlier []history.ID, agree agreement) bool {
		for _, other := range earlier {
			if agree(f.commit(commit), f.commit(other)) && f.link(commit, other, rule, detail) {
				return true
			}
		}
		return false
	}
	for i, commit := range bucket {
		if !linkToFirst(commit, bucket[:i], alike) {
			linkToFirst(commit, bucket[:i], agree)
		}
	}
}
