package change

import (
	"slices"

	"rocaudit/ingest/disjoint"
	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

type pair struct{ a, b history.ID }

// groups are disjoint sets of commits. Each becomes a change.
type groups struct {
	disjoint.Sets[history.ID]
	ties  map[history.ID][]tie // by commit: the links that joined two groups
	apart []pair               // as configured
}

type tie struct {
	to   history.ID
	rule model.CopyRule
}

func (g *groups) keptApart(a, b history.ID) bool {
	return slices.ContainsFunc(g.apart, func(p pair) bool {
		return g.Together(p.a, a) && g.Together(p.b, b) || g.Together(p.a, b) && g.Together(p.b, a)
	})
}

// union refuses to bring together what the configuration keeps apart.
func (g *groups) union(a, b history.ID, rule model.CopyRule) bool {
	if g.Together(a, b) {
		return true
	}
	if g.keptApart(a, b) {
		return false
	}
	g.ties[a] = append(g.ties[a], tie{b, rule})
	g.ties[b] = append(g.ties[b], tie{a, rule})
	return g.Join(a, b)
}

// link records evidence, and reports whether it was accepted. other may be 0, for none.
// An unreachable commit joins no groups, and an upstream's commit is in no change.
func (f *folder) link(commit, other history.ID, rule model.CopyRule, detail string) bool {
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
func (f *folder) linkEach(bucket []history.ID, rule model.CopyRule, detail string, agree agreement) {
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
