package person

import (
	"slices"
	"strings"

	"rocaudit/ingest/disjoint"
)

// groups are the identities joined so far, by their indexes.
type groups struct {
	disjoint.Sets[int]
	identities []*identity
	settled    bool // the reachable identities are all joined, so two groups that have some stay apart
}

// side is where people.apart names an identity. Two entries of one set must not end up in one group.
type side struct{ set, entry int }

// join is an edge of the tree that spans a group.
type join struct {
	to       *identity
	rule     Rule
	evidence string // where the rule and the two identities do not tell all
}

// group is equal for identities that are joined.
func (id *identity) group() int { return id.groups.Lowest(id.index) }

// fellows returns the identities of its group, itself included.
func (id *identity) fellows() (fellows []*identity) {
	for _, index := range id.groups.Members(id.index) {
		fellows = append(fellows, id.groups.identities[index])
	}
	return fellows
}

func (id *identity) hasReachableFellow() bool {
	return id.reachable || slices.ContainsFunc(id.fellows(), func(other *identity) bool { return other.reachable })
}

// unite merges the groups of two identities, and reports whether it did.
func unite(a, b *identity, rule Rule, evidence string) bool {
	if a.group() == b.group() || a.groups.settled && a.hasReachableFellow() && b.hasReachableFellow() ||
		keptApart(a, b) {
		return false
	}
	if needsMailmap(a, b, rule) {
		rule = ByMailmap
	}
	// On a shared machine somebody commits with their own name and a colleague's address. That commit stays with the
	// address, as on GitHub, and joins nobody.
	if (rule == ByName || rule == ByHandle) && disagree(usualNames(a.fellows()), usualNames(b.fellows())) {
		return false
	}
	a.joins, b.joins = append(a.joins, join{b, rule, evidence}), append(b.joins, join{a, rule, evidence})
	return a.groups.Join(a.index, b.index)
}

// needsMailmap reports whether two identities match by a rule only since a mailmap changed one of them.
func needsMailmap(a, b *identity, rule Rule) bool {
	switch rule {
	case ByAddress:
		return (a.proper != a.Identity || b.proper != b.Identity) && !strings.EqualFold(a.Email, b.Email)
	case ByName:
		return (a.named || b.named) && !slices.Equal(parseName(a.Name).words, parseName(b.Name).words)
	}
	return false
}

func keptApart(a, b *identity) bool {
	theirs := b.sidesOfGroup()
	return slices.ContainsFunc(a.sidesOfGroup(), func(x side) bool {
		return slices.ContainsFunc(theirs, func(y side) bool { return x.set == y.set && x.entry != y.entry })
	})
}

func (id *identity) sidesOfGroup() (sides []side) {
	for _, fellow := range id.fellows() {
		sides = append(sides, fellow.sides...)
	}
	return sides
}

const (
	// established is how many commits show that a name is somebody's own.
	established = 3
	// A wrong setting is soon noticed. A second name that is used on this many days is meant, as after a marriage.
	daysToMean = 5
)

// usualNames returns the full names that a group has established, in its commits or its company addresses.
func usualNames(ids []*identity) (usual []name) {
	names, days, most := map[string]name{}, map[string][]int64{}, 0
	for _, id := range ids {
		for _, n := range id.fullNames() {
			key := strings.Join(n.words, " ")
			for _, at := range id.uses {
				days[key] = append(days[key], at/day)
			}
			names[key], most = n, max(most, len(days[key]))
		}
	}
	for key, used := range days {
		if slices.Sort(used); most >= established && (len(used) == most || len(slices.Compact(used)) >= daysToMean) {
			usual = append(usual, names[key])
		}
	}
	return usual
}

// fullNames returns its own, and the one that its address spells if that is another.
func (id *identity) fullNames() (names []name) {
	if id.name.isFull() {
		names = append(names, id.name)
	}
	if id.spelt.isFull() && !slices.Equal(id.spelt.words, id.name.words) {
		names = append(names, id.spelt)
	}
	return names
}

// disagree reports whether both lists have names, and no two of them could be one person's.
func disagree(some, others []name) bool {
	for _, a := range some {
		isAlike := func(b name) bool {
			return resemble(a, b) || strings.Join(a.words, "") == strings.Join(b.words, "")
		}
		if slices.ContainsFunc(others, isAlike) {
			return false
		}
	}
	return len(some) > 0 && len(others) > 0
}

// namesDisagree is true of the groups of John Smith and Jane Smith, who can both be jsmith.
func namesDisagree(a, b *identity) bool {
	return disagree(signedNames(a.fellows()), signedNames(b.fellows()))
}

// signedNames returns the full names that the commits themselves give.
func signedNames(ids []*identity) (names []name) {
	for _, id := range ids {
		if id.name.isFull() {
			names = append(names, id.name)
		}
	}
	return names
}
