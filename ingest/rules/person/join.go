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
	ByProduct Rule = "product"
	ByAddress Rule = "address"
	ByLogin   Rule = "login"
	ByName    Rule = "name"
	ByHandle  Rule = "handle"
	ByAccount Rule = "account"
)

// joinAll joins the reachable identities before it looks at the others. A fresh sync never sees a commit that a
// force-push left behind, so such a commit must not tie two people together.
func (d *Directory) joinAll() {
	all := &groups{identities: d.identities}
	var reachable []*identity
	for i, id := range d.identities {
		if id.groups, id.index = all, i; id.reachable {
			reachable = append(reachable, id)
		}
	}
	d.takeSides()
	applyRules(reachable)
	if all.settled = true; len(reachable) < len(d.identities) {
		applyRules(d.identities)
	}
}

func (d *Directory) takeSides() {
	for set, entries := range d.settings.Apart {
		for entry, text := range entries {
			for _, id := range d.selected("people.apart", text) {
				id.sides = append(id.sides, side{set, entry})
			}
		}
	}
}

func applyRules(ids []*identity) {
	// An agent is one for each product, and may commit at its user's address.
	joinEqual(ids, ByProduct, func(id *identity) []string { return strings.Fields(id.agent) })
	ids = slices.DeleteFunc(slices.Clone(ids), func(id *identity) bool { return id.agent != "" })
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

// nameKeys lets spaces differ within the given names or within the last name, but not between them: Jin Gao is not
// Jing Ao.
func nameKeys(id *identity) []string {
	if id.isBot || !id.name.isFull() {
		return nil
	}
	words, last := id.name.words, len(id.name.words)-1
	return []string{words[0] + " " + strings.Join(words[1:], ""), strings.Join(words[:last], "") + " " + words[last]}
}

func botKeys(id *identity) []string {
	if !isBotName(id.proper.Name) || !allBots(id.fellows()) {
		return nil
	}
	return []string{strings.ToLower(id.proper.Name)}
}

func joinNames(ids []*identity) {
	for _, all := range buckets(ids, nameKeys) {
		joinEach(slices.DeleteFunc(slices.Clone(all), func(id *identity) bool { return toldApart(id, all) }), ByName)
	}
}

// toldApart is true of Ann B. Lee if there is an Ann C. Lee. It is also true of Wei Li at kevinwei.li@ if the company
// has a Wei Li at another address too: a second given name in front is how a company tells namesakes apart.
func toldApart(id *identity, namesakes []*identity) bool {
	a, n := id.address(), id.name
	extra, ok := strings.CutSuffix(a.local, n.words[0]+"."+n.lastName())
	hasSecondName := ok && len(extra) >= shortestName && a.kind == company
	return slices.ContainsFunc(namesakes, func(other *identity) bool {
		return n.initials != "" && other.name.initials != "" && n.initials != other.name.initials ||
			hasSecondName && other.address().site == a.site && other.group() != id.group()
	})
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
		takesIt := func(head *identity) bool { return head.group() == id.group() || unite(head, id, rule, "") }
		if !slices.ContainsFunc(heads, takesIt) {
			heads = append(heads, id)
		}
	}
}

// untilStill tries a rule on each identity while it joins some, since one join can leave another with a single choice.
func untilStill(ids []*identity, joins func(*identity) bool) {
	for joined := true; joined; {
		joined = false
		for _, id := range ids {
			joined = joins(id) || joined
		}
	}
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
	return all
}
