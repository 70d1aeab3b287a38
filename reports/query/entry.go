package query

import (
	"cmp"
	"slices"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Entry is a change in one component, as lists show it in JSON.
type Entry struct {
	Key          string         `json:"change_key"`
	SHA          string         `json:"sha"` // the copy that landed there
	Component    string         `json:"component"`
	Title        string         `json:"title"`
	Category     model.Category `json:"category"`
	Reverted     bool           `json:"reverted"`
	Hidden       bool           `json:"hidden"`
	Author       string         `json:"author"`
	PersonKey    string         `json:"person_key"`
	IsBot        bool           `json:"is_bot"`
	LandedAt     Moment         `json:"landed_at"`
	Tickets      []string       `json:"tickets"`
	Added        LineCount      `json:"added"`
	Deleted      LineCount      `json:"deleted"`
	Copies       int            `json:"copies"`
	Stage        model.Stage    `json:"stage"`
	Status       model.Status   `json:"status"`
	FirstRelease model.Optional `json:"first_release"`
	OrEarlier    bool           `json:"or_earlier"`

	Change  int64          `json:"-"` // row id
	RepoURL model.Optional `json:"-"`
}

// Entries lists the scope's changes, newest first; those that never landed come last.
func (s *Scope) Entries(tx *store.Tx) ([]Entry, error) {
	changes, err := LoadChanges(tx, s, Summary, Traits, CopyCount, Author, Copy, Lines, ReleaseStatus, Tickets)
	slices.SortFunc(changes, func(a, b *Change) int {
		return cmp.Or(cmp.Compare(b.LandedAt, a.LandedAt),
			cmp.Compare(b.CopyCommittedAt, a.CopyCommittedAt), cmp.Compare(b.CopyAuthoredAt, a.CopyAuthoredAt),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Component, b.Component))
	})
	entries := make([]Entry, len(changes))
	for i, c := range changes {
		entries[i] = Entry{
			Key: c.Key, SHA: c.SHA, Component: c.Component, Title: c.Title, Category: c.Category,
			Reverted: c.Reverted, Hidden: c.Hidden, Author: c.Author, PersonKey: c.PersonKey, IsBot: c.IsBot,
			LandedAt: c.LandedAt, Tickets: c.Tickets, Added: c.Added, Deleted: c.Deleted, Copies: c.Copies,
			Stage: c.Stage, Status: c.Status, FirstRelease: c.FirstRelease, OrEarlier: c.OrEarlier,
			Change: c.ID, RepoURL: c.RepoURL,
		}
	}
	return entries, err
}
