package store

import "fmt"

// SharingTickets returns a query for the changes that have a ticket of some change, itself included. Its columns are
// ticket and change. A ticket with more changes than most is a catch-all, and is left out; 0 leaves none out.
// Both arguments are SQL expressions.
func SharingTickets(change, most string) string {
	return fmt.Sprintf(`
		SELECT ticket, other.change FROM derived_tickets own CROSS JOIN derived_tickets other USING (ticket)
		WHERE own.change = %[1]s
			AND (%[2]s = 0 OR (SELECT count(*) FROM derived_tickets WHERE ticket = own.ticket) <= %[2]s)`, change, most)
}
