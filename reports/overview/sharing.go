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

// work is a change, or the changes of a ticket.
type work struct {
	id         int64  // of a change
	name       string // a change's key, or the ticket
	title      string
	changes    []*work // of a ticket
	components []string
	at         query.Moment // when the last of it landed
	byHuman    bool
}

// inListOrder puts the newest first, but a bot's last: it makes the same edit everywhere, which is no shared work.
func inListOrder(a, b *work) int {
	if a.byHuman != b.byHuman {
		if a.byHuman {
			return -1
		}
		return 1
	}
	return newestFirst(a, b)
}

func newestFirst(a, b *work) int { return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(a.name, b.name)) }

func (w *work) add(components []string, at query.Moment, byHuman bool) {
	for _, name := range components {
		if i, has := slices.BinarySearch(w.components, name); !has {
			w.components = slices.Insert(w.components, i, name)
		}
	}
	w.at, w.byHuman = max(w.at, at), w.byHuman || byHuman
}

// loadSharing counts a ticket only if it has several changes. With one, it would repeat that change's row.
func loadSharing(tx *store.Tx, rows []*query.Change, people query.People) (sharing, error) {
	changes := map[int64]*work{}
	for _, row := range rows {
		if w := changes[row.ID]; w != nil {
			w.add([]string{row.Component}, row.LandedAt, w.byHuman)
		} else {
			changes[row.ID] = &work{
				id: row.ID, components: []string{row.Component}, at: row.LandedAt, byHuman: people.IsByHuman(row),
			}
		}
	}
	var shared []*work
	for _, w := range changes {
		if len(w.components) > 1 {
			shared = append(shared, w)
		}
	}
	tickets, err := loadSharedTickets(tx, changes)
	if err != nil {
		return sharing{}, err
	}
	listed := lists.First(tickets, sharedRows)
	s := sharing{len(shared), len(tickets), []sharedChange{}, []sharedTicket{}}
	shared = leading(shared)
	named := slices.Clone(shared)
	for _, ticket := range listed {
		named = append(named, ticket.changes...)
	}
	if err := loadTitles(tx, named); err != nil {
		return sharing{}, err
	}
	slices.SortFunc(shared, inListOrder)
	for _, w := range lists.First(shared, sharedRows) {
		s.NewestChanges = append(s.NewestChanges, sharedChange{w.name, w.title, w.components})
	}
	for _, w := range listed {
		title := slices.MinFunc(w.changes, newestFirst).title
		s.NewestTickets = append(s.NewestTickets, sharedTicket{w.name, title, len(w.changes), w.components})
	}
	return s, nil
}

// leading returns the first sharedRows changes and all that tie with the last of them. Keys break such a tie, and are
// read only for these.
func leading(changes []*work) []*work {
	if len(changes) <= sharedRows {
		return changes
	}
	slices.SortFunc(changes, inListOrder)
	lastListed := changes[sharedRows-1]
	return slices.DeleteFunc(changes, func(w *work) bool { return inListOrder(w, lastListed) > 0 })
}

func loadSharedTickets(tx *store.Tx, changes map[int64]*work) (shared []*work, err error) {
	var all []*work
	err = query.EachTicket(tx, func(ticket string, id int64) {
		change := changes[id]
		if change == nil {
			return
		}
		if len(all) == 0 || all[len(all)-1].name != ticket {
			all = append(all, &work{name: ticket})
		}
		w := all[len(all)-1]
		w.changes = append(w.changes, change)
		w.add(change.components, change.at, change.byHuman)
	})
	shared = slices.DeleteFunc(all, func(w *work) bool { return len(w.changes) < 2 || len(w.components) < 2 })
	slices.SortFunc(shared, inListOrder)
	return shared, err
}

func loadTitles(tx *store.Tx, changes []*work) error {
	byID := map[int64]*work{}
	var ids query.ByID
	for _, w := range changes {
		byID[w.id], ids = w, append(ids, w.id)
	}
	loaded, err := query.LoadChanges(tx, ids, query.Summary)
	for _, c := range loaded {
		byID[c.ID].name, byID[c.ID].title = c.Key, c.Title
	}
	return err
}
