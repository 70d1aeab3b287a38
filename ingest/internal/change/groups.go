package change

import (
	"slices"

	"rocaudit/ingest/internal/history"
)

// groups are disjoint sets of commits.
type groups struct {
	leader  []history.ID
	members [][]history.ID // by leader; nil for a commit that stands alone
	ties    [][]tie        // by commit: the links that joined two groups
	apart   [][2]history.ID
}

type tie struct {
	to   history.ID
	rule Rule
}

func newGroups(commits int) groups {
	g := groups{leader: make([]history.ID, commits), members: make([][]history.ID, commits), ties: make([][]tie, commits)}
	for id := range g.leader {
		g.leader[id] = history.ID(id)
	}
	return g
}

func (g *groups) find(id history.ID) history.ID { return g.leader[id] }

func (g *groups) together(a, b history.ID) bool { return g.leader[a] == g.leader[b] }

func (g *groups) all(id history.ID) []history.ID {
	if members := g.members[g.leader[id]]; members != nil {
		return members
	}
	return []history.ID{id}
}

// union refuses to bring together what the configuration keeps apart.
func (g *groups) union(a, b history.ID, rule Rule) bool {
	if g.together(a, b) {
		return true
	}
	if slices.ContainsFunc(g.apart, func(p [2]history.ID) bool {
		return g.together(p[0], a) && g.together(p[1], b) || g.together(p[0], b) && g.together(p[1], a)
	}) {
		return false
	}
	g.ties[a], g.ties[b] = append(g.ties[a], tie{b, rule}), append(g.ties[b], tie{a, rule})
	larger, smaller := g.all(a), g.all(b)
	if len(larger) < len(smaller) {
		larger, smaller = smaller, larger
	}
	leader := g.leader[larger[0]]
	g.members[g.leader[smaller[0]]], g.members[leader] = nil, append(larger, smaller...)
	for _, id := range smaller {
		g.leader[id] = leader
	}
	return true
}

// link records evidence, and reports whether it was accepted.
func (f *finder) link(commit, other history.ID, rule Rule, detail string) bool {
	if commit == other {
		return false
	}
	if f.h.Commits[commit].Reachable && f.h.Commits[other].Reachable && !f.groups.union(commit, other, rule) {
		return false
	}
	if key := (Link{Commit: commit, Other: other, Rule: rule}); !f.linked[key] {
		f.linked[key], f.Links = true, append(f.Links, Link{commit, other, rule, detail})
	}
	return true
}

// linkEach links each commit to the first one before it that agrees. One with its patch or its title
// goes first, so that where the configuration parts two commits, each keeps its own copies.
func (f *finder) linkEach(bucket []history.ID, rule Rule, detail string, agree func(a, b *history.Commit) bool) {
	for i, commit := range bucket {
		c := &f.h.Commits[commit]
		linksTo := func(other history.ID) bool {
			return agree(c, &f.h.Commits[other]) && f.link(commit, other, rule, detail)
		}
		linksToAlike := func(other history.ID) bool {
			o := &f.h.Commits[other]
			return (c.Patch == o.Patch || sameTitle(c, o)) && linksTo(other)
		}
		_ = slices.ContainsFunc(bucket[:i], linksToAlike) || slices.ContainsFunc(bucket[:i], linksTo)
	}
}

// buckets groups commits by key, and remembers the order in which keys came, so that results are the same each time.
type buckets[Key comparable] struct {
	keys []Key
	of   map[Key][]history.ID
}

func (b *buckets[Key]) add(key Key, id history.ID) {
	if b.of == nil {
		b.of = map[Key][]history.ID{}
	}
	if b.of[key] == nil {
		b.keys = append(b.keys, key)
	}
	b.of[key] = append(b.of[key], id)
}

// bounded returns as much of a bucket as may be compared. Unreachable commits, which come last, never crowd out others.
func (f *finder) bounded(bucket []history.ID, shared string) []history.ID {
	if len(bucket) > maxBucket && f.h.Commits[bucket[maxBucket]].Reachable {
		f.warn("more than %d commits have %s of %.10s; whether they are copies is unknown", maxBucket, shared, f.h.Commits[bucket[0]].SHA)
		return nil
	}
	return bucket[:min(len(bucket), maxBucket)]
}
