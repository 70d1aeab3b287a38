package query

import (
	"rocaudit/store"
	"rocaudit/store/model"
)

// RuleCount is how many commits a rule folded into another's change. With no rule, it counts the originals.
type RuleCount struct {
	Rule    model.CopyRule `json:"rule"`
	Commits int            `json:"commits"`
}

// CommitsByRule counts the reachable commits of the scope's changes, the commonest rule first.
func (s *Scope) CommitsByRule(tx *store.Tx) ([]RuleCount, error) {
	statement, args := s.With(`SELECT rule, count(*) FROM derived_commits
		WHERE reachable AND change IN (SELECT change FROM picked) GROUP BY rule ORDER BY count(*) DESC, rule`)
	return store.Select(tx, func(r *RuleCount) []any { return []any{&r.Rule, &r.Commits} }, statement, args...)
}

// ChangesAnywhere counts the changes at the scope's stages, in any component and at any time.
func (s *Scope) ChangesAnywhere(tx *store.Tx) (changes int, err error) {
	err = tx.Get([]any{&changes}, `SELECT count(DISTINCT change) FROM derived_change_components WHERE instr(?, stage)`,
		store.JSONList(s.Stages))
	return changes, err
}

// EachTicket visits every ticket with each of its changes, by ticket.
func EachTicket(tx *store.Tx, visit func(ticket string, change int64)) error {
	var ticket string
	var change int64
	return tx.Each([]any{&ticket, &change}, func() { visit(ticket, change) },
		`SELECT ticket, change FROM derived_tickets ORDER BY ticket`)
}
