package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/render"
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

// DoubtfulPairs are those that bear on a report, the weightiest first.
type DoubtfulPairs []DoubtfulPair

// LoadDoubtfulPairs returns the pairs that would change the figures of somebody whom a report shows: both have
// changes in it. changes has their number by person.
func LoadDoubtfulPairs(tx *store.Tx, shown []string, changes map[string]int) (DoubtfulPairs, error) {
	pairs, err := store.Select(tx, func(p *DoubtfulPair) []any {
		return []any{&p.Key, &p.Name, &p.OtherKey, &p.OtherName, &p.Reason}
	}, `SELECT s.person_key, a.name, s.other_key, b.name, s.reason FROM derived_suggestions s
		JOIN derived_people a USING (person_key) JOIN derived_people b ON b.person_key = s.other_key
		WHERE s.person_key IN (SELECT value FROM json_each(?1)) OR s.other_key IN (SELECT value FROM json_each(?1))
		ORDER BY s.person_key, s.other_key`, store.JSONList(shown))
	atStake := func(p DoubtfulPair) int { return min(changes[p.Key], changes[p.OtherKey]) }
	pairs = slices.DeleteFunc(pairs, func(p DoubtfulPair) bool { return atStake(p) == 0 })
	slices.SortStableFunc(pairs, func(a, b DoubtfulPair) int { return cmp.Compare(atStake(b), atStake(a)) })
	return pairs, err
}

// Describe is a sentence for the foot of a report, or empty.
func (pairs DoubtfulPairs) Describe() string {
	if len(pairs) == 0 {
		return ""
	}
	who := pairs[0].Name + " and " + pairs[0].OtherName
	if strings.EqualFold(pairs[0].Name, pairs[0].OtherName) {
		who = "The two called " + pairs[0].Name
	}
	more := ""
	if len(pairs) > 1 {
		more = ", as may " + render.Plural(len(pairs)-1, "more pair", "more pairs")
	}
	return fmt.Sprintf(`%s may be one person%s; see "rocaudit people --suggest".`, who, more)
}
