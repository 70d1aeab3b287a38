package person

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/store/model"
)

const (
	// A key that more people than this share points at none of them.
	mostSharers = 4
	// So does a name that more than this resemble, and comparing them all would take quadratic time.
	mostNamesakes = 50
	// A shorter account fits too many names.
	shortestAccount = 4
)

// Suggestion is two people who may be one.
type Suggestion struct {
	Person, Other *Person // Other has fewer commits, or no full name
	Reason        string
}

// clue is a name or an account of a person's.
type clue struct {
	person *Person
	text   string // as the reason quotes it
	name   name
	keys   []string
}

type suggester struct {
	found []Suggestion
	seen  map[[2]*Person]bool
}

// Suggestions returns the doubtful pairs, each with its strongest reason. Bots are left out, and
// so are pairs that the configuration keeps apart.
func (d *Directory) Suggestions() []Suggestion {
	names, accounts := d.clues()
	s := suggester{seen: map[[2]*Person]bool{}}
	for _, bucket := range buckets(accounts, func(c clue) []string { return c.keys }) {
		s.pair(bucket, bucket, func(a, _ clue) string { return "both go by " + a.keys[0] })
	}
	for _, bucket := range buckets(names, nameClues) {
		s.pairNames(bucket)
	}
	byAccount := map[string][]clue{}
	for _, c := range names {
		for _, account := range likelyAccounts(c.name) {
			byAccount[account] = append(byAccount[account], c)
		}
	}
	for _, c := range accounts {
		s.pair([]clue{c}, byAccount[c.keys[0]], func(a, b clue) string {
			if namesDisagree(a.person.members[0], b.person.members[0]) {
				return ""
			}
			return fmt.Sprintf("%s could be short for %s", a.text, b.text)
		})
	}
	return s.found
}

func (d *Directory) clues() (names, accounts []clue) {
	reachable := slices.DeleteFunc(slices.Clone(d.identities), func(id *identity) bool {
		return !id.reachable || id.person.Kind != model.Human
	})
	first, seen := firstNames(reachable), map[string]bool{}
	addName := func(id *identity, text string, n name) { // most people have one name at several addresses
		if key := id.person.Key + fmt.Sprint(n.words); n.isFull() && !seen[key] {
			seen[key], names = true, append(names, clue{person: id.person, text: text, name: n})
		}
	}
	for _, id := range reachable {
		addName(id, id.name.display, id.name)
		texts := []string{id.name.handle}
		for _, a := range id.addresses {
			if a.kind != placeholder && a.kind != gitHub && !ownDomainMailboxes[a.local] {
				texts = append(texts, a.local)
			}
			if a.kind != gitHub {
				addName(id, a.local+"@", parseName(a.local))
			}
			texts = append(texts, a.login)
		}
		for _, text := range texts {
			if key := d.bareAccount(text); len(key) >= shortestAccount && !first[key] {
				accounts = append(accounts, clue{person: id.person, text: text, keys: []string{key}})
			}
		}
	}
	return names, accounts
}

// bareAccount drops what people add to an account that is taken: punctuation, a number, their employer.
func (d *Directory) bareAccount(text string) string {
	text, _, _ = strings.Cut(text, "+")
	return strings.TrimRight(d.cutOrg(text).text, digits)
}

// likelyAccounts returns those of the company's convention, and those with the last name first.
func likelyAccounts(n name) []string {
	accounts := []string{n.lastName() + n.words[0], n.lastName()[:1] + n.words[0]}
	for _, f := range fitsOf(nil, n) {
		accounts = append(accounts, f.account())
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// nameClues returns each word of a name with the start of each other word. Names that resemble share one of these.
func nameClues(c clue) (keys []string) {
	if len(c.name.display) > longestName {
		return nil
	}
	for i, word := range c.name.words {
		for j, other := range c.name.words {
			if i != j {
				keys = append(keys, word+" "+other[:min(len(other), shortestName)])
			}
		}
	}
	return keys
}

// pairNames takes names that have a clue in common.
func (s *suggester) pairNames(clues []clue) {
	if len(clues) > mostNamesakes {
		return
	}
	for i, a := range clues {
		for _, b := range clues[:i] {
			if a.person != b.person && resemble(a.name, b.name) {
				s.add(a.person, b.person, fmt.Sprintf("%s resembles %s", a.text, b.text))
			}
		}
	}
}

// pair suggests each of some with each of the others, unless reason gives none.
func (s *suggester) pair(some, others []clue, reason func(a, b clue) string) {
	sharers := map[*Person]bool{}
	for _, c := range others {
		sharers[c.person] = true
	}
	if len(sharers) > mostSharers {
		return
	}
	for _, a := range some {
		for _, b := range others {
			if a.person != b.person {
				s.add(a.person, b.person, reason(a, b))
			}
		}
	}
}

func (s *suggester) add(a, b *Person, reason string) {
	if cmp.Or(prefer(hasFullName(a.members), hasFullName(b.members)), prefer(a.Email != "", b.Email != ""),
		cmp.Compare(a.commits(), b.commits()), strings.Compare(b.Key, a.Key)) < 0 {
		a, b = b, a
	}
	if reason != "" && !s.seen[[2]*Person{a, b}] && !keptApart(a.members[0], b.members[0]) {
		s.seen[[2]*Person{a, b}] = true
		s.found = append(s.found, Suggestion{a, b, reason})
	}
}

func (p *Person) commits() (n int) {
	for _, id := range p.members {
		n += len(id.uses)
	}
	return n
}
