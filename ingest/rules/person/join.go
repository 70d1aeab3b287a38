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

func nameKeys(id *identity) []string {
	if id.isBot {
		return nil
	}
	return id.name.spellings()
}

func botKeys(id *identity) []string {
	if !isBotName(id.proper.Name) || !allBots(id.fellows()) {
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
	isColleague := func(other *identity) bool { return other.address().site == a.site && other.group() != id.group() }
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
	return slices.DeleteFunc(all, func(bucket []T) bool { return len(bucket) < 2 })
}
