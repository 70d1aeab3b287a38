package query

import (
	"cmp"
	"regexp"
	"slices"

	"rocaudit/store"
)

// Tie links two changes: the later one's message names the earlier, or they share a ticket.
type Tie struct {
	Other  int64  // the row id of the change at the other end
	Ticket string // empty if the tie is by name
}

// TieRule says what ties a later change to an earlier one. The audit asks it from the later, and backport from
// the earlier.
type TieRule struct {
	CatchAll      int // a ticket with more changes than this ties nothing; 0 means no limit
	IsPlaceholder func(ticket string) bool
}

// FromLater returns the changes that a change names, and then those that it shares a ticket with.
func (r TieRule) FromLater(tx *store.Tx, later int64) ([]Tie, error) {
	named, namedErr := namedBy(tx, later)
	shared, err := r.sharingTickets(tx, later)
	return append(named, shared...), cmp.Or(namedErr, err)
}

// FromEarlier returns the changes that name a change, and then those that it shares a ticket with.
func (r TieRule) FromEarlier(tx *store.Tx, earlier int64) ([]Tie, error) {
	naming, namingErr := naming(tx, earlier)
	shared, err := r.sharingTickets(tx, earlier)
	return append(naming, shared...), cmp.Or(namingErr, err)
}

// mostNames spares the look-ups for a message that quotes a whole log.
const mostNames = 20

var (
	commitName = regexp.MustCompile(`\b(?:I[0-9a-f]{8,40}|[0-9a-f]{7,40})\b`)
	// ownName matches the lines in which a commit names itself or its original.
	ownName = regexp.MustCompile(`(?mi)^\s*(?:change-id:|\(cherry.picked from|\[\S+ commit:).*$|\(commit [0-9a-f]+\)`)
)

// namedBy returns the changes whose SHA or Change-Id stands in the message of a change's original.
func namedBy(tx *store.Tx, change int64) (ties []Tie, err error) {
	var message string
	if err := tx.Get([]any{&message}, `SELECT message FROM fact_commits WHERE id = ?`, change); err != nil {
		return nil, err
	}
	for _, name := range commitName.FindAllString(ownName.ReplaceAllString(message, ""), mostNames) {
		named, err := ChangesNamed(tx, name)
		if err != nil {
			return nil, err
		}
		if len(named) == 1 && named[0] != change {
			ties = append(ties, Tie{Other: named[0]})
		}
	}
	return ties, nil
}

// naming is namedBy in reverse. The index of messages only proposes changes, and namedBy decides.
func naming(tx *store.Tx, change int64) (ties []Tie, err error) {
	proposed, err := store.Column[int64](tx, `
		WITH names (name) AS (
			SELECT substr(sha, 1, ?2) FROM derived_commits JOIN fact_commits ON id = commit_id WHERE change = ?1
			UNION SELECT substr(gerrit_id, 1, ?2 + 1) FROM derived_commits WHERE change = ?1 AND gerrit_id IS NOT NULL)
		SELECT DISTINCT change FROM names
		CROSS JOIN message_search ON message MATCH name || '*' CROSS JOIN derived_commits ON commit_id = docid
		WHERE change <> ?1`, change, shortestSHA)
	if err != nil {
		return nil, err
	}
	for _, other := range proposed {
		named, err := namedBy(tx, other)
		if err != nil {
			return nil, err
		}
		if slices.Contains(named, Tie{Other: change}) {
			ties = append(ties, Tie{Other: other})
		}
	}
	return ties, nil
}

// sharingTickets returns the other changes of each of a change's tickets, the newest first.
func (r TieRule) sharingTickets(tx *store.Tx, change int64) ([]Tie, error) {
	ties, err := store.Select(tx, func(t *Tie) []any { return []any{&t.Other, &t.Ticket} }, `
		SELECT other.change, ticket FROM derived_tickets own
		CROSS JOIN derived_tickets other USING (ticket)
		CROSS JOIN derived_changes ch ON ch.change = other.change
		WHERE own.change = ?1 AND other.change <> ?1
			AND (?2 = 0 OR (SELECT count(*) FROM derived_tickets WHERE ticket = own.ticket) <= ?2)
		ORDER BY ticket, ch.committed_at DESC, ch.key`, change, r.CatchAll)
	return slices.DeleteFunc(ties, func(t Tie) bool { return r.IsPlaceholder(t.Ticket) }), err
}
