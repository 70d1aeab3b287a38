package person

import (
	"slices"
	"strings"
)

// Rule is the reason why an identity belongs to a person.
type Rule string

// The rules, strongest first.
const (
	ByMailmap Rule = "mailmap"
	ByAddress Rule = "address"
	ByLogin   Rule = "login"
	ByName    Rule = "name"
	ByHandle  Rule = "handle"
	ByAccount Rule = "account"
)

// group is the identities joined so far.
type group struct {
	members []*identity
	sides   []side
	settled bool // the reachable identities are all joined, so two such groups stay apart
}

// side is where people.apart names an identity. Two entries of one set must not end up in one group.
type side struct{ set, entry int }

// join is an edge of the tree that spans a group.
type join struct {
	to       *identity
	rule     Rule
	evidence string // where the rule and the two identities do not tell all
}

// joinAll joins the reachable identities before it looks at the others. A fresh sync never sees a commit that a
// force-push left behind, so such a commit must not tie two people together.
func (d *Directory) joinAll() {
	var reachable []*identity
	for _, id := range d.identities {
		id.group = &group{members: []*identity{id}}
		if id.reachable {
			reachable = append(reachable, id)
		}
	}
	d.takeSides()
	applyRules(reachable)
	if len(reachable) < len(d.identities) {
		for _, id := range reachable {
			id.group.settled = true
		}
		applyRules(d.identities)
	}
}

func (d *Directory) takeSides() {
	for set, entries := range d.settings.Apart {
		for entry, text := range entries {
			for _, id := range d.selected("people.apart", text) {
				id.group.sides = append(id.group.sides, side{set, entry})
			}
		}
	}
}

func applyRules(ids []*identity) {
	joinEqual(ids, ByAddress, addressKeys)
	joinEqual(ids, ByLogin, loginKeys)
	joinNames(ids)
	joinEqual(ids, ByName, botKeys)
	joinHandles(ids)
	joinAccounts(ids)
}

// addressKeys lets a placeholder address join only the same name in another letter case.
func addressKeys(id *identity) []string {
	if a := id.address(); a.kind == placeholder && id.proper.Email == id.Email {
		return []string{strings.ToLower(id.proper.Name) + " <" + a.text + ">"}
	}
	return []string{id.address().text}
}

func loginKeys(id *identity) (keys []string) {
	for _, a := range id.addresses {
		if a.login != "" {
			keys = append(keys, strings.ToLower(a.login))
		}
		if a.account != "" {
			keys = append(keys, a.account)
		}
	}
	return keys
}

func nameKeys(id *identity) []string {
	if id.isBot {
		return nil
	}
	return id.name.spellings()
}

func botKeys(id *identity) []string {
	if !isBotName(id.proper.Name) || !allBots(id.group.members) {
		return nil
	}
	return []string{strings.ToLower(id.proper.Name)}
}

// joinNames ignores initials unless they disagree: with Ann B. Lee and Ann C. Lee about,
// nobody can say which of them Ann Lee is.
func joinNames(ids []*identity) {
	for _, all := range buckets(ids, nameKeys) {
		namesakes := slices.DeleteFunc(slices.Clone(all), func(id *identity) bool { return toldApart(id, all) })
		var initials []string
		for _, id := range namesakes {
			if id.name.initials != "" && !slices.Contains(initials, id.name.initials) {
				initials = append(initials, id.name.initials)
			}
		}
		if len(initials) > 1 {
			joinEqual(namesakes, ByName, func(id *identity) []string { return []string{id.name.initials} })
		} else {
			joinEach(namesakes, ByName)
		}
	}
}

// toldApart is true of Wei Li at kevinwei.li@ if the company has a Wei Li at another address too:
// a second given name in front is how a company tells namesakes apart.
func toldApart(id *identity, namesakes []*identity) bool {
	a, words := id.address(), id.name.words
	extra, ok := strings.CutSuffix(a.local, words[0]+"."+id.name.lastName())
	isColleague := func(other *identity) bool { return other.address().site == a.site && other.group != id.group }
	return ok && len(extra) >= shortestName && a.kind == company && slices.ContainsFunc(namesakes, isColleague)
}

func joinEqual(ids []*identity, rule Rule, keys func(*identity) []string) {
	for _, bucket := range buckets(ids, keys) {
		joinEach(bucket, rule)
	}
}

// joinEach joins identities to the first that will have them.
func joinEach(ids []*identity, rule Rule) {
	var heads []*identity
	for _, id := range ids {
		if !joinFirst(heads, id, rule) {
			heads = append(heads, id)
		}
	}
}

func joinFirst(heads []*identity, id *identity, rule Rule) (joined bool) {
	for _, head := range heads {
		if head.group == id.group || unite(head, id, rule) {
			return true
		}
	}
	return false
}

// buckets returns the items that share a key, in the order in which the keys first appear.
func buckets[T any](items []T, keys func(T) []string) [][]T {
	var all [][]T
	index := map[string]int{}
	for _, item := range items {
		for _, key := range keys(item) {
			if _, ok := index[key]; !ok {
				index[key], all = len(all), append(all, nil)
			}
			all[index[key]] = append(all[index[key]], item)
		}
	}
	return slices.DeleteFunc(all, func(bucket []T) bool { return len(bucket) < 2 })
}

// unite merges the groups of two identities, and reports whether it did.
func unite(a, b *identity, rule Rule) bool { return uniteFor(a, b, rule, "") }

func uniteFor(a, b *identity, rule Rule, evidence string) bool {
	into, from := a.group, b.group
	if into == from || into.settled && from.settled || keptApart(into, from) {
		return false
	}
	if needsMailmap(a, b, rule) {
		rule = ByMailmap
	}
	a.joins, b.joins = append(a.joins, join{b, rule, evidence}), append(b.joins, join{a, rule, evidence})
	if len(into.members) < len(from.members) {
		into, from = from, into
	}
	for _, id := range from.members {
		id.group = into
	}
	into.members, into.settled = append(into.members, from.members...), into.settled || from.settled
	into.sides = append(into.sides, from.sides...)
	return true
}

// needsMailmap reports whether two identities match by a rule only since a mailmap changed one of them.
func needsMailmap(a, b *identity, rule Rule) bool {
	switch rule {
	case ByAddress:
		return !strings.EqualFold(a.Email, b.Email)
	case ByName:
		return (a.named || b.named) && !slices.Equal(parseName(a.Name).words, parseName(b.Name).words)
	}
	return false
}

func keptApart(a, b *group) bool {
	return slices.ContainsFunc(a.sides, func(x side) bool {
		return slices.ContainsFunc(b.sides, func(y side) bool { return x.set == y.set && x.entry != y.entry })
	})
}
