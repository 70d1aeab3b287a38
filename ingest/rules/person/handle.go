package person

import (
	"slices"
	"strings"
)

// A handle is a name of one word, such as a Perforce user. owners finds who has it as a login or an address.
type owners struct {
	logins     map[string][]*identity
	mailboxes  map[string][]*identity // company addresses, by what stands before the @
	firstNames map[string]bool
}

func indexOwners(ids []*identity) owners {
	x := owners{logins: map[string][]*identity{}, mailboxes: map[string][]*identity{}, firstNames: firstNames(ids)}
	for _, id := range ids {
		if id.isBot {
			continue
		}
		for _, a := range id.addresses {
			if login := strings.ToLower(a.login); login != "" {
				x.logins[login] = append(x.logins[login], id)
			}
			if a.kind == company {
				x.mailboxes[a.local] = append(x.mailboxes[a.local], id)
			}
		}
	}
	return x
}

func firstNames(ids []*identity) map[string]bool {
	names := map[string]bool{}
	for _, id := range ids {
		if id.name.isFull() {
			names[id.name.words[0]] = true
		}
	}
	return names
}

// handle returns "" for a lone first name, which is one that is written as such or that somebody has.
func (id *identity) handle(firstNames map[string]bool) string {
	if id.isBot || !id.perforce && (id.name.capitalised || firstNames[id.name.handle]) {
		return ""
	}
	return id.name.handle
}

func joinHandles(ids []*identity) {
	x := indexOwners(ids)
	untilStill(ids, func(id *identity) bool {
		owner := x.owner(id)
		return owner != nil && !namesDisagree(id, owner) && unite(id, owner, ByHandle, "")
	})
}

// owner returns an identity of the one person whose login or company address a handle equals.
func (x owners) owner(id *identity) *identity {
	handle := id.handle(x.firstNames)
	if handle == "" {
		return nil
	}
	logins, mailboxes := onePerGroup(x.logins[handle]), onePerGroup(x.mailboxes[handle])
	signsSo := func(other *identity) bool { return other.name.handle == handle }
	switch all := onePerGroup(slices.Concat(logins, mailboxes)); {
	case len(all) == 1:
		return all[0]
	case len(logins) == 1 && len(mailboxes) == 1 && id.group() == logins[0].group() &&
		slices.ContainsFunc(mailboxes[0].fellows(), signsSo):
		// One has the login abyron and another the address abyron@, and both commit under the name "abyron".
		return mailboxes[0]
	}
	return nil
}

func onePerGroup(ids []*identity) (firsts []*identity) {
	for _, id := range ids {
		if !slices.ContainsFunc(firsts, func(first *identity) bool { return first.group() == id.group() }) {
			firsts = append(firsts, id)
		}
	}
	return firsts
}

// resemble is true of full names with two words in common, where one may be cut short: Sam Lee, Lee Samuel.
func resemble(a, b name) bool {
	equal, alike := 0, 0
	for _, word := range slices.Compact(slices.Clone(a.words)) { // Yang Yang has one
		if slices.Contains(b.words, word) {
			equal++
		} else if slices.ContainsFunc(b.words, func(other string) bool { return oneShortens(word, other) }) {
			alike++
		}
	}
	return equal > 0 && equal+alike > 1
}

// oneShortens is true of Sam and Samuel, in either order.
func oneShortens(a, b string) bool {
	return min(len(a), len(b)) >= shortestName && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}
