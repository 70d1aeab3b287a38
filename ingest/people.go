package ingest

import (
	"errors"
	"strings"

	"rocaudit/ingest/internal/history"
	"rocaudit/store"
)

// people joins identities by address.
type people struct{ names map[string]string }

func findPeople(_ *store.Tx, c *conclusions) (*people, error) {
	p := &people{map[string]string{}}
	for id := range c.h.Commits[1:] {
		commit := &c.h.Commits[id+1]
		p.names[p.authorOf(commit)] = max(p.names[p.authorOf(commit)], commit.Author.Name)
	}
	return p, nil
}

func (p *people) authorOf(commit *history.Commit) string { return strings.ToLower(commit.Author.Email) }

func (c *conclusions) savePeople(tx *store.Tx) error {
	return errors.Join(
		tx.Replace("derived_people", "person_key, name, email, is_bot", func(add func(...any)) {
			for key, name := range c.people.names {
				add(key, name, key, false)
			}
		}),
		tx.Replace("derived_credits", "change, role, person_key", func(add func(...any)) {
			for _, id := range c.changes.All {
				add(int64(id), "author", c.people.authorOf(&c.h.Commits[id]))
			}
		}))
}
