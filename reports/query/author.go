package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rocaudit/reports/lists"
	"rocaudit/store"
)

// mostCandidates is how many people an error names.
const mostCandidates = 8

// Alias is something that a person can be asked for by.
type Alias struct{ Key, person, text string }

// findAuthor returns the one person with a name, address or login, or else with a part of one.
func findAuthor(tx *store.Tx, wanted string) ([]string, error) {
	aliases, err := LoadAliases(tx)
	if err != nil {
		return nil, err
	}
	for _, found := range [][]Alias{
		Matching(aliases, func(a Alias) bool { return a.Key == wanted }),
		Matching(aliases, func(a Alias) bool { return a.person == wanted && strings.Contains(wanted, " ") }),
		Matching(aliases, goesBy(wanted)),
		Matching(aliases, Mentions(wanted)),
	} {
		if len(found) == 1 {
			return []string{found[0].Key}, nil
		} else if len(found) > 1 {
			return nil, ambiguousAuthor(wanted, found)
		}
	}
	return nil, Usagef(`--author %q is nobody's name, address or login; "rocaudit people" lists everybody`, wanted)
}

// LoadAliases leaves out whoever is named only by commits that are no longer reachable.
func LoadAliases(tx *store.Tx) ([]Alias, error) {
	return store.Select(tx, func(a *Alias) []any { return []any{&a.Key, &a.person, &a.text} }, `
		SELECT DISTINCT person_key, p.name, value FROM derived_people p JOIN derived_identities i USING (person_key),
			json_each(json_array(p.name, p.email, i.name, i.email, i.login, i.name || ' <' || i.email || '>'))
		WHERE i.commits > 0 AND value <> '' ORDER BY p.name, person_key`)
}

// Matching returns one alias for each person who has one that matches.
func Matching(aliases []Alias, matches func(Alias) bool) []Alias {
	found := lists.Where(aliases, matches)
	return slices.CompactFunc(found, func(a, b Alias) bool { return a.Key == b.Key })
}

// goesBy takes one word of a name too, so that somebody who signs as Ada does not hide every other Ada.
func goesBy(name string) func(Alias) bool {
	name = FoldAlias(name)
	return func(a Alias) bool {
		text := FoldAlias(a.text)
		return text == name || slices.Contains(strings.Fields(text), name)
	}
}

// Mentions matches a name, an address or a login that has a part in it.
func Mentions(part string) func(Alias) bool {
	part = FoldAlias(part)
	return func(a Alias) bool { return strings.Contains(FoldAlias(a.text), part) }
}

// FoldAlias drops case, accents, extra spaces and the @ before a login.
func FoldAlias(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.TrimPrefix(strings.Join(strings.Fields(text), " "), "@")
}

func ambiguousAuthor(wanted string, found []Alias) error {
	var lines strings.Builder
	for _, a := range lists.First(found, mostCandidates) {
		fmt.Fprintf(&lines, "\n  %s  (%s)", a.Key, a.person)
	}
	if rest := len(found) - mostCandidates; rest > 0 {
		fmt.Fprintf(&lines, "\n  and %d more", rest)
	}
	return Usagef("--author %q could be %d people; give one of these:%s", wanted, len(found), lines.String())
}
