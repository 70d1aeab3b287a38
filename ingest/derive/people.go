package derive

import (
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/person"
)

// peopleStage joins identities into people.
var peopleStage = stage{
	draw: (*drawing).findPeople,
	saves: []step{
		(*drawing).savePeople,
		(*drawing).saveIdentities,
		(*drawing).savePlaceholders,
		(*drawing).saveSuggestions,
	},
}

// creditsStage credits people with changes.
var creditsStage = stage{saves: []step{(*drawing).saveCredits, (*drawing).saveCommitters}}

func (c *drawing) findPeople() error {
	logins := map[string]string{}
	var email, login string
	err := c.tx.Each([]any{&email, &login}, func() { logins[email] = login },
		`SELECT email, login FROM fact_logins WHERE login IS NOT NULL`)
	if err == nil {
		c.people = person.Resolve(c.h, c.People, logins)
	}
	return err
}

func (c *drawing) savePeople() error {
	return c.write("derived_people", "person_key, name, email, login, org, is_bot", func(add func(...any)) {
		for _, p := range c.people.People {
			add(p.Key, p.Name, facts.OrNull(p.Email), facts.OrNull(p.Login), facts.OrNull(p.Org), p.IsBot)
		}
	})
}

func (c *drawing) saveIdentities() error {
	const columns = "name, email, person_key, login, rule, joined_to, evidence, commits"
	return c.write("derived_identities", columns, func(add func(...any)) {
		for _, p := range c.people.People {
			for _, id := range p.Identities {
				add(id.Name, id.Email, p.Key, facts.OrNull(id.Login), facts.OrNull(string(id.Rule)),
					facts.OrNull(id.JoinedTo), facts.OrNull(id.Evidence), id.Commits)
			}
		}
	})
}

func (c *drawing) savePlaceholders() error {
	return c.write("derived_placeholders", "name, email", func(add func(...any)) {
		for _, p := range c.people.People {
			for _, id := range p.Identities {
				if id.IsPlaceholder {
					add(id.Name, id.Email)
				}
			}
		}
	})
}

func (c *drawing) saveSuggestions() error {
	suggestions := c.people.Suggestions()
	return c.write("derived_suggestions", "person_key, other_key, reason", func(add func(...any)) {
		for _, s := range suggestions {
			add(s.Person.Key, s.Other.Key, s.Reason)
		}
	})
}

func (c *drawing) saveCredits() error {
	return c.writeRefolded("derived_credits", "change, role, person_key, org", func(add func(...any)) {
		for _, id := range c.refolded {
			for _, credit := range c.people.Credits(id, c.changes.Copies[id]) {
				add(int64(id), string(credit.Role), credit.Person.Key, facts.OrNull(credit.Org))
			}
		}
	})
}

func (c *drawing) saveImports() error {
	commits := slices.Concat(c.changes.Refolded, c.flippedDrops)
	return writeSome(c, "derived_imports", "change", commits, func(add func(...any)) {
		for _, id := range slices.Concat(c.refolded, c.flippedDrops) {
			if c.drops[id] || person.IsImport(c.h.Commit(id)) {
				add(int64(id))
			}
		}
	})
}

// saveCommitters goes by the copy that landed first. Who picked it for a release branch did other work.
func (c *drawing) saveCommitters() error {
	return c.writeRefolded("derived_committers", "change, component, person_key", func(add func(...any)) {
		for _, id := range c.refolded {
			for _, home := range c.homes[id] {
				committer := c.people.Committer(home.Commit)
				if committer != nil && committer != c.people.Author(id) {
					add(int64(id), home.Component.Name, committer.Key)
				}
			}
		}
	})
}
