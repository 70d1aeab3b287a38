package person

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store/model"
)

const (
	// An account that more people than this have or fit points at none of them.
	mostSharers = 5
	// Nor does a name that more than this have a part of, and comparing them all would take quadratic time.
	mostNamesakes = 100
	// A shorter account fits too many names.
	shortestAccount = 4
)

// Suggestion is two people who may be one.
type Suggestion struct {
	Person, Other *Person // Other has fewer commits, or no full name
	Reason        string
}

// clue is a full name or an account of a person's.
type clue struct {
	person  *Person
	text    string // as the reason quotes it
	name    name
	account string
}

// Suggestions returns the doubtful pairs, each with its strongest reason. Bots are left out, and
// so are pairs that the configuration keeps apart.
func (d *Directory) Suggestions() (found []Suggestion) {
	names, accounts := d.clues()
	seen := map[[2]*Person]bool{}
	suggest := func(groups [][]clue, most int, reason func(a, b clue) string) {
		for _, group := range slices.DeleteFunc(groups, func(group []clue) bool { return len(group) > most }) {
			for i, later := range group {
				for _, earlier := range group[:i] {
					why := reason(later, earlier)
					if why == "" || later.person == earlier.person {
						continue
					}
					a, b := betterKnownFirst(later.person, earlier.person)
					if !seen[[2]*Person{a, b}] && !keptApart(a.members[0], b.members[0]) {
						seen[[2]*Person{a, b}], found = true, append(found, Suggestion{a, b, why})
					}
				}
			}
		}
	}
	suggest(buckets(accounts, likelyAccounts), mostSharers, func(a, _ clue) string { return "both go by " + a.account })
	suggest(buckets(names, func(c clue) []string { return c.name.words }), mostNamesakes, func(a, b clue) string {
		if !resemble(a.name, b.name) {
			return ""
		}
		return a.text + " resembles " + b.text
	})
	suggest(buckets(slices.Concat(names, accounts), likelyAccounts), mostSharers, func(a, b clue) string {
		if a.account == "" || b.account != "" || namesDisagree(a.person.members[0], b.person.members[0]) {
			return ""
		}
		return a.text + " could be short for " + b.text
	})
	return found
}

// clues has each once for a person, since most people have one name at several addresses.
func (d *Directory) clues() (names, accounts []clue) {
	reachable := slices.DeleteFunc(slices.Clone(d.identities), func(id *identity) bool {
		return !id.reachable || id.person.Kind != model.Human
	})
	first, seen := firstNames(reachable), map[[2]string]bool{}
	for _, id := range reachable {
		isNew := func(text string) (isNew bool) {
			isNew, seen[[2]string{id.person.Key, text}] = !seen[[2]string{id.person.Key, text}], true
			return isNew
		}
		a := id.address()
		texts := []string{id.name.handle, a.login}
		if a.kind != placeholder && a.kind != gitHub && !ownDomainMailboxes[a.local] {
			texts = append(texts, a.local)
		}
		for _, n := range id.fullNames() {
			if len(n.display) <= longestName && isNew(strings.Join(n.words, " ")) {
				names = append(names, clue{person: id.person, text: n.display, name: n})
			}
		}
		for _, text := range texts {
			// People add punctuation, a number or their employer to an account that is taken.
			bare := strings.TrimRight(d.cutOrg(text).text, digits)
			if len(bare) >= shortestAccount && !first[bare] && isNew(bare) {
				accounts = append(accounts, clue{person: id.person, text: text, account: bare})
			}
		}
	}
	return names, accounts
}

// likelyAccounts returns for a name those of the company's convention, and those with the last name first.
func likelyAccounts(c clue) []string {
	if c.account != "" {
		return []string{c.account}
	}
	accounts := []string{c.name.lastName() + c.name.words[0], c.name.lastName()[:1] + c.name.words[0]}
	for _, f := range fitsOf(nil, c.name) {
		accounts = append(accounts, f.account())
	}
	return slices.Compact(slices.Sorted(slices.Values(accounts)))
}

func betterKnownFirst(a, b *Person) (*Person, *Person) {
	if cmp.Or(prefer(hasFullName(a.members), hasFullName(b.members)), prefer(a.Email != "", b.Email != ""),
		cmp.Compare(a.commits(), b.commits()), strings.Compare(b.Key, a.Key)) < 0 {
		return b, a
	}
	return a, b
}

func (p *Person) commits() (n int) {
	for _, id := range p.members {
		n += len(id.uses)
	}
	return n
}
