package query

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/store"
)

// DoubtfulPair is two people who may be one.
type DoubtfulPair struct {
	Key       string `json:"person_key"`
	Name      string `json:"name"`
	OtherKey  string `json:"other_key"`
	OtherName string `json:"other_name"`
	Reason    string `json:"reason"`
}

// DoubtfulPairs are what no rule joins, and "rocaudit people --suggest" lists.
type DoubtfulPairs []DoubtfulPair

// LoadDoubtfulPairs returns them all, by their keys.
func LoadDoubtfulPairs(tx *store.Tx) (DoubtfulPairs, error) {
	return store.Select(tx, func(p *DoubtfulPair) []any {
		return []any{&p.Key, &p.Name, &p.OtherKey, &p.OtherName, &p.Reason}
	}, `SELECT s.person_key, a.name, s.other_key, b.name, s.reason FROM derived_suggestions s
		JOIN derived_people a USING (person_key) JOIN derived_people b ON b.person_key = s.other_key
		ORDER BY s.person_key, s.other_key`)
}

// BearingOn keeps the pairs that would change the figures of somebody whom a report shows, the weightiest first: both
// have changes in it. changes has their number by person.
func (pairs DoubtfulPairs) BearingOn(shown []string, changes map[string]int) DoubtfulPairs {
	atStake := func(p DoubtfulPair) int { return min(changes[p.Key], changes[p.OtherKey]) }
	pairs = lists.Where(pairs, func(p DoubtfulPair) bool {
		return atStake(p) > 0 && (slices.Contains(shown, p.Key) || slices.Contains(shown, p.OtherKey))
	})
	slices.SortStableFunc(pairs, func(a, b DoubtfulPair) int { return cmp.Compare(atStake(b), atStake(a)) })
	return pairs
}
