package derive

import (
	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/person"
	"rocaudit/store/model"
)

// findPeople joins identities into people.
func (g *graph) findPeople(w *writer) (*person.Directory, error) {
	logins := map[string]string{}
	var email, login string
	err := g.tx.Each([]any{&email, &login}, func() { logins[email] = login },
		`SELECT email, login FROM fact_logins WHERE login IS NOT NULL`)
	if err != nil {
		return nil, err
	}
	people := person.Resolve(g.h, g.People, logins)
	savePeople(w, people)
	saveIdentities(w, people)
	savePlaceholders(w, people)
	saveSuggestions(w, people)
	return people, nil
}

func savePeople(w *writer, people *person.Directory) {
	const columns = "person_key, name, email, login, org, kind, is_bot, is_nameless"
	w.whole("derived_people", columns, func(add func(...any)) {
		for _, p := range people.People {
			add(p.Key, p.Name, facts.OrNull(p.Email), facts.OrNull(p.Login), facts.OrNull(p.Org),
				string(p.Kind), p.Kind != model.Human, p.IsNameless)
		}
	})
}

func saveIdentities(w *writer, people *person.Directory) {
	const columns = "name, email, person_key, login, rule, joined_to, evidence, commits"
	w.whole("derived_identities", columns, func(add func(...any)) {
		for _, p := range people.People {
			for _, id := range p.Identities {
				add(id.Name, id.Email, p.Key, facts.OrNull(id.Login), facts.OrNull(string(id.Rule)),
					facts.OrNull(id.JoinedTo), facts.OrNull(id.Evidence), id.Commits)
			}
		}
	})
}

func savePlaceholders(w *writer, people *person.Directory) {
	w.whole("derived_placeholders", "name, email", func(add func(...any)) {
		for _, p := range people.People {
			for _, id := range p.Identities {
				if id.IsPlaceholder {
					add(id.Name, id.Email)
				}
			}
		}
	})
}

func saveSuggestions(w *writer, people *person.Directory) {
	w.whole("derived_suggestions", "person_key, other_key, reason", func(add func(...any)) {
		for _, s := range people.Suggestions() {
			add(s.Person.Key, s.Other.Key, s.Reason)
		}
	})
}

// saveCredits credits people with changes.
func (d *described) saveCredits(w *writer, people *person.Directory) {
	d.saveCommitters(w, people)
	w.commits("derived_credits", "change, role, person_key, org", func(add func(...any)) {
		for _, id := range d.refolded {
			for _, credit := range people.Credits(id, d.changes.Copies[id]) {
				add(int64(id), string(credit.Role), credit.Person.Key, facts.OrNull(credit.Org))
			}
		}
	})
}

// saveCommitters goes by the copy that landed first. Who picked it for a release branch did other work.
func (d *described) saveCommitters(w *writer, people *person.Directory) {
	w.commits("derived_committers", "change, component, person_key", func(add func(...any)) {
		for _, id := range d.refolded {
			for _, home := range d.homes[id] {
				committer := people.Committer(home.Commit)
				if committer != nil && committer != people.Author(id) {
					add(int64(id), home.Component.Name, committer.Key)
				}
			}
		}
	})
}
