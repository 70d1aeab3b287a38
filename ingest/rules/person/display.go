package person

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// candidate is a way to write somebody's name.
type candidate struct {
	name
	uses int
}

// displayName returns the name that a mailmap gives, else the best full name, else the one that a company
// address spells out, else whatever there is.
func displayName(ids []*identity) string {
	busiest := slices.MaxFunc(ids, func(a, b *identity) int {
		return cmp.Or(prefer(a.named, b.named), cmp.Compare(len(a.uses), len(b.uses)))
	})
	all := candidates(ids)
	switch {
	case busiest.agent != "":
		return busiest.agent
	case busiest.named, allBots(ids) && busiest.Name != "":
		return busiest.proper.Name
	case len(all) == 0:
		return cmp.Or(busiest.address().login, busiest.address().text, busiest.Name, "unknown")
	}
	best := slices.MaxFunc(all, func(a, b candidate) int {
		return cmp.Or(prefer(a.isFull(), b.isFull()), prefer(a.handle == "", b.handle == ""),
			prefer(a.isWellCased(), b.isWellCased()), cmp.Compare(a.uses, b.uses))
	})
	for _, other := range all {
		if fold(other.display) == fold(best.display) && len(other.display) > len(best.display) {
			best = other // it has the accents
		}
	}
	return capitalise(best.name)
}

func candidates(ids []*identity) (all []candidate) {
	for _, id := range ids {
		n := id.name
		if id.spelt.isFull() && !hasFullName(ids) {
			n = id.spelt
		}
		if n.display == "" || id.isBot {
			continue
		}
		at := slices.IndexFunc(all, func(c candidate) bool { return c.display == n.display })
		if at < 0 {
			at, all = len(all), append(all, candidate{name: n})
		}
		all[at].uses += len(id.uses)
	}
	return all
}

// isWellCased is false for "ada lovelace", "Ada lovelace" and "Ada LOVELACE".
func (n name) isWellCased() bool {
	words := strings.Fields(n.display)
	inOneCase := func(word string) bool { return word == strings.ToLower(word) || word == strings.ToUpper(word) }
	return n.isFull() && !inOneCase(words[0]) && !inOneCase(words[len(words)-1])
}

var particles = setOf("al", "bin", "da", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la",
	"le", "ten", "ter", "van", "von", "y", "zu")

// capitalise mends a full name's words that are in lower case, or all of them if it is in capitals.
func capitalise(n name) string {
	if !n.isFull() {
		return n.display
	}
	if n.display == strings.ToUpper(n.display) {
		n.display = strings.ToLower(n.display)
	}
	words := strings.Fields(n.display)
	for i, word := range words {
		if word == strings.ToLower(word) && (!particles[word] || i == 0 || i == len(words)-1) {
			first, size := utf8.DecodeRuneInString(word)
			words[i] = string(unicode.ToUpper(first)) + word[size:]
		}
	}
	return strings.Join(words, " ")
}
