package overview

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// sharedRows is how many changes, and how many tickets, stand for the work that spans components.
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

// work is a change, or the changes of a ticket, in all their components.
type work struct {
	ticket  string
	rows    []*query.Change
	at      query.Moment // when the last of it landed
	byHuman bool
}

func (w work) components() []string {
	names := lists.Map(w.rows, func(c *query.Change) string { return c.Component })
	slices.Sort(names)
	return slices.Compact(names)
}

func (w work) changes() int { return len(lists.GroupBy(w.rows, changeID)) }

func changeID(c *query.Change) int64 { return c.ID }

// spanning returns the work that is in several components, the newest first but a bot's last: it makes the same edit
// everywhere, which is no shared work.
func spanning(all []work, people query.People) []work {
	all = lists.Where(all, func(w work) bool { return len(w.rows) > 1 && len(w.components()) > 1 })
	for i, w := range all {
		all[i].at = slices.MaxFunc(w.rows, earlier).LandedAt
		all[i].byHuman = slices.ContainsFunc(w.rows, people.IsByHuman)
	}
	slices.SortFunc(all, func(a, b work) int {
		return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(a.ticket, b.ticket),
			cmp.Compare(a.rows[0].Key, b.rows[0].Key))
	})
	isByHuman := func(w work) bool { return w.byHuman }
	return slices.Concat(lists.Where(all, isByHuman), lists.Without(all, isByHuman))
}

func earlier(a, b *query.Change) int {
	return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(b.Key, a.Key))
}

// loadSharing counts a ticket only if it has several changes. With one, it would repeat that change's row.
func loadSharing(tx *store.Tx, rows []*query.Change, people query.People) (sharing, error) {
	var changes, tickets []work
	var titled []*query.Change
	rowsOf := map[int64][]*query.Change{}
	for _, own := range lists.GroupBy(rows, changeID) {
		if rowsOf[own[0].ID] = own; len(own) > 1 {
			changes, titled = append(changes, work{rows: own}), append(titled, own...)
		}
	}
	err := query.EachTicket(tx, func(ticket string, id int64) {
		if len(tickets) == 0 || tickets[len(tickets)-1].ticket != ticket {
			tickets = append(tickets, work{ticket: ticket})
		}
		tickets[len(tickets)-1].rows = append(tickets[len(tickets)-1].rows, rowsOf[id]...)
	})
	tickets = lists.Where(spanning(tickets, people), func(w work) bool { return w.changes() > 1 })
	for _, w := range lists.First(tickets, sharedRows) {
		titled = append(titled, w.rows...)
	}
	summaries, titlesErr := query.LoadChanges(tx, query.ByID(lists.Map(titled, changeID)), query.Summary)
	for _, summary := range summaries { // only these few need one
		for _, row := range rowsOf[summary.ID] {
			row.Key, row.Title = summary.Key, summary.Title
		}
	}
	s := sharing{len(changes), len(tickets), []sharedChange{}, []sharedTicket{}}
	for _, w := range lists.First(spanning(changes, people), sharedRows) {
		s.NewestChanges = append(s.NewestChanges, sharedChange{w.rows[0].Key, w.rows[0].Title, w.components()})
	}
	for _, w := range lists.First(tickets, sharedRows) {
		title := slices.MaxFunc(w.rows, earlier).Title
		s.NewestTickets = append(s.NewestTickets, sharedTicket{w.ticket, title, w.changes(), w.components()})
	}
	return s, cmp.Or(err, titlesErr)
}
