package person

import (
	"slices"
	"strings"
)

// accounts finds who a handle can be.
type accounts struct {
	logins     map[string][]*identity
	mailboxes  map[string][]*identity // company addresses, by what stands before the @
	firstNames map[string]bool
}

func indexAccounts(ids []*identity) accounts {
	x := accounts{logins: map[string][]*identity{}, mailboxes: map[string][]*identity{}, firstNames: firstNames(ids)}
	for _, id := range ids {
		if id.looksLikeBot() {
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
	if id.looksLikeBot() || !id.perforce && (id.name.capitalised || firstNames[id.name.handle]) {
		return ""
	}
	return id.name.handle
}

// joinHandles goes on while it finds something, since one join can leave another handle with a single owner.
func joinHandles(ids []*identity) {
	x := indexAccounts(ids)
	for joined := true; joined; {
		joined = false
		for _, id := range ids {
			if owner := x.owner(id); owner != nil && !namesDisagree(id.group, owner.group) && unite(id, owner, ByHandle) {
				joined = true
			}
		}
	}
}

// owner returns an identity of the one person whose login or company address a handle equals.
func (x accounts) owner(id *identity) *identity {
	handle := id.handle(x.firstNames)
	logins, mailboxes := onePerGroup(x.logins[handle]), onePerGroup(x.mailboxes[handle])
	switch owners := onePerGroup(slices.Concat(logins, mailboxes)); {
	case len(owners) == 1:
		return owners[0]
	case len(logins) == 1 && len(mailboxes) == 1 && id.group == logins[0].group && signsAs(mailboxes[0].group, handle):
		// The login and the address each go by the name of the other.
		return mailboxes[0]
	}
	return nil
}

func onePerGroup(ids []*identity) (firsts []*identity) {
	for _, id := range ids {
		if !slices.ContainsFunc(firsts, func(first *identity) bool { return first.group == id.group }) {
			firsts = append(firsts, id)
		}
	}
	return firsts
}

func signsAs(g *group, handle string) bool {
	return slices.ContainsFunc(g.members, func(id *identity) bool { return id.name.handle == handle })
}

// namesDisagree reports whether both groups have full names, and no two of them could be one
// person's: John Smith and Jane Smith can both be jsmith.
func namesDisagree(a, b *group) bool {
	compared := false
	for _, x := range a.members {
		for _, y := range b.members {
			if x.name.isFull() && y.name.isFull() {
				if resemble(x.name, y.name) {
					return false
				}
				compared = true
			}
		}
	}
	return compared
}

// resemble is true of full names with two words in common, where one may be cut short: Sam Lee, Lee Samuel.
func resemble(a, b name) bool {
	equal, alike := 0, 0
	for _, word := range a.words {
		if slices.Contains(b.words, word) {
			equal++
		} else if slices.ContainsFunc(b.words, func(other string) bool { return shortens(word, other) || shortens(other, word) }) {
			alike++
		}
	}
	return equal > 0 && equal+alike > 1
}

func shortens(short, long string) bool { return len(short) > 2 && strings.HasPrefix(long, short) }
