package query

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/store"
)

// DoubtfulPair is two people who may be one, though no rule joins them.
type DoubtfulPair struct {
	Key       string `json:"person_key"`
	Name      string `json:"name"`
	OtherKey  string `json:"other_key"`
	OtherName string `json:"other_name"`
	Reason    string `json:"reason"`
}

// LoadDoubtfulPairs returns them all, by their keys.
func LoadDoubtfulPairs(tx *store.Tx) ([]DoubtfulPair, error) {
	return store.Select(tx, func(p *DoubtfulPair) []any {
		return []any{&p.Key, &p.Name, &p.OtherKey, &p.OtherName, &p.Reason}
	}, `SELECT s.person_key, a.name, s.other_key, b.name, s.reason FROM derived_suggestions s
		JOIN derived_people a USING (person_key) JOIN derived_people b ON b.person_key = s.other_key
		ORDER BY s.person_key, s.other_key`)
}

// LoadDoubtsAmong keeps the pairs that would change a report's figures, the weightiest first: both have changes in it.
// It takes their number by person.
func LoadDoubtsAmong(tx *store.Tx, changes map[string]int) ([]DoubtfulPair, error) {
	pairs, err := LoadDoubtfulPairs(tx)
	atStake := func(p DoubtfulPair) int { return min(changes[p.Key], changes[p.OtherKey]) }
	pairs = lists.Where(pairs, func(p DoubtfulPair) bool { return atStake(p) > 0 })
	slices.SortStableFunc(pairs, func(a, b DoubtfulPair) int { return atStake(b) - atStake(a) })
	return pairs, err
}
