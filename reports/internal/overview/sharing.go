package overview

import (
	"rocaudit/reports/internal/query"
	"rocaudit/store"
)

const sharedRows = 3

// sharing is the work that spans components.
type sharing struct {
	Changes       int            `json:"changes"`
	Tickets       int            `json:"tickets"`
	NewestChanges []sharedChange `json:"newest_changes"`
	NewestTickets []sharedTicket `json:"newest_tickets"`
}

type sharedChange struct {
	Key        string   `json:"change_key"`
	Title      string   `json:"title"`
	Components []string `json:"components"`
}

type sharedTicket struct {
	Ticket     string   `json:"ticket"`
	Title      string   `json:"title"` // of its newest change
	Changes    int      `json:"changes"`
	Components []string `json:"components"`
}

// loadSharing counts a ticket only if it has several changes: one shared change is told already.
func loadSharing(tx *store.Tx, s *query.Scope) (shared sharing, err error) {
	statement, args := s.With(`SELECT ch.key, ch.title, components, count(*) OVER () FROM (
			SELECT change, group_concat(component, char(10) ORDER BY component) AS components, max(landed_at) AS at
			FROM picked GROUP BY change HAVING count(*) > 1
		) JOIN derived_changes ch USING (change) ORDER BY at DESC, ch.key LIMIT ?`, sharedRows)
	shared.NewestChanges, err = store.Select(tx, func(c *sharedChange) []any {
		return []any{&c.Key, &c.Title, (*query.LineList)(&c.Components), &shared.Changes}
	}, statement, args...)
	if err != nil {
		return shared, err
	}
	statement, args = s.With(`, spanning AS (
			SELECT ticket, count(DISTINCT change) AS changes, max(landed_at) AS at, count(*) OVER () AS total
			FROM derived_tickets JOIN picked USING (change)
			GROUP BY ticket HAVING changes > 1 AND min(component) < max(component) ORDER BY at DESC, ticket LIMIT ?)
		SELECT ticket, changes, total,
			(SELECT title FROM derived_tickets t JOIN picked USING (change) JOIN derived_changes USING (change)
				WHERE t.ticket = s.ticket ORDER BY landed_at DESC, key),
			(SELECT group_concat(component, char(10) ORDER BY component) FROM (
				SELECT DISTINCT component FROM derived_tickets t JOIN picked USING (change) WHERE t.ticket = s.ticket))
		FROM spanning s ORDER BY at DESC, ticket`, sharedRows)
	shared.NewestTickets, err = store.Select(tx, func(t *sharedTicket) []any {
		return []any{&t.Ticket, &t.Changes, &shared.Tickets, &t.Title, (*query.LineList)(&t.Components)}
	}, statement, args...)
	return shared, err
}
