package ingest

import (
	"errors"
	"slices"

	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/person"
	"rocaudit/store"
)

func findPeople(tx *store.Tx, c *conclusions) (*person.Directory, error) {
	logins := map[string]string{}
	var email, login string
	err := tx.Each([]any{&email, &login}, func() { logins[email] = login }, `SELECT email, login FROM fact_logins WHERE login IS NOT NULL`)
	if err != nil {
		return nil, err
	}
	return person.Resolve(c.h, c.People, logins), nil
}

func (c *conclusions) savePeople(tx *store.Tx) error {
	return errors.Join(
		tx.Replace("derived_people", "person_key, name, email, login, org, is_bot", func(add func(...any)) {
			for _, p := range c.people.People {
				add(p.Key, p.Name, facts.OrNull(p.Email), facts.OrNull(p.Login), facts.OrNull(p.Org), p.IsBot)
			}
		}),
		tx.Replace("derived_identities", "name, email, person_key, login, rule, joined_to, commits", func(add func(...any)) {
			for _, p := range c.people.People {
				for _, id := range p.Identities {
					add(id.Name, id.Email, p.Key, facts.OrNull(id.Login), facts.OrNull(string(id.Rule)), facts.OrNull(id.JoinedTo), id.Commits)
				}
			}
		}),
		tx.Replace("derived_placeholders", "name, email", func(add func(...any)) {
			for _, p := range c.people.People {
				for _, id := range p.Identities {
					if id.IsPlaceholder {
						add(id.Name, id.Email)
					}
				}
			}
		}),
		tx.Replace("derived_suggestions", "person_key, other_key, reason", func(add func(...any)) {
			for _, s := range c.people.Suggestions() {
				add(s.Person.Key, s.Other.Key, s.Reason)
			}
		}))
}

func (c *conclusions) saveCredits(tx *store.Tx) error {
	changes := slices.Sorted(slices.Values(c.changes.All)) // rows go in faster in key order
	return tx.Replace("derived_credits", "change, role, person_key, org", func(add func(...any)) {
		for _, id := range changes {
			for _, credit := range c.people.Credits(id, c.changes.Copies[id]) {
				add(int64(id), string(credit.Role), credit.Person.Key, facts.OrNull(credit.Org))
			}
		}
	})
}

func (c *conclusions) saveImports(tx *store.Tx) error {
	return tx.Replace("derived_imports", "change", func(add func(...any)) {
		for _, id := range c.changes.All {
			if c.releases.Drops[id] || person.IsImport(&c.h.Commits[id]) {
				add(int64(id))
			}
		}
	})
}
