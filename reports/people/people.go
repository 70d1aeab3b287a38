// Package people builds "people" and "report contributors".
package people

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// person is a row of the view "people".
type person struct {
	Key   string         `json:"person_key"`
	Name  string         `json:"name"`
	Email query.Optional `json:"email"`
	Login query.Optional `json:"login"`
	Org   query.Optional `json:"org"`
	IsBot bool           `json:"is_bot"`

	sortName string
}

type identity struct {
	Name     string         `json:"name"`
	Email    query.Optional `json:"email"`
	Rule     query.Optional `json:"rule"`
	JoinedTo query.Optional `json:"joined_to"`
	Evidence query.Optional `json:"evidence"`
	Commits  int            `json:"commits"` // that name it, in any role
}

type listedPerson struct {
	*person
	Changes    int        `json:"changes"`
	Identities []identity `json:"identities"`
}

func loadPeople(tx *store.Tx) (map[string]*person, error) {
	rows, err := store.Select(tx, func(p *person) []any {
		return []any{&p.Key, &p.Name, &p.Email, &p.Login, &p.Org, &p.IsBot}
	}, `SELECT person_key, name, email, login, org, is_bot FROM derived_people`)
	people := map[string]*person{}
	for i, p := range rows {
		rows[i].sortName, people[p.Key] = query.FoldAlias(p.Name), &rows[i]
	}
	return people, err
}

func comparePeople(a, b *person) int {
	return cmp.Or(strings.Compare(a.sortName, b.sortName), strings.Compare(a.Key, b.Key))
}

func (p *person) label() render.Text {
	if p.IsBot && !strings.HasSuffix(p.Name, "[bot]") {
		return render.Line(render.Plain(p.Name), render.Dim(" (bot)"))
	}
	return render.Plain(p.Name)
}

// loadListedPeople returns, by name, everybody whom a reachable commit names.
func loadListedPeople(tx *store.Tx) ([]*listedPerson, error) {
	people, err := loadPeople(tx)
	if err != nil {
		return nil, err
	}
	listed := []*listedPerson{}
	var key string
	var id identity
	var changes int
	into := []any{&key, &id.Name, &id.Email, &id.Rule, &id.JoinedTo, &id.Evidence, &id.Commits, &changes}
	err = tx.Each(into, func() {
		if len(listed) == 0 || listed[len(listed)-1].Key != key {
			listed = append(listed, &listedPerson{person: people[key], Changes: changes})
		}
		last := listed[len(listed)-1]
		last.Identities = append(last.Identities, id)
	}, `SELECT person_key, name, email, rule, joined_to, evidence, commits,
			(SELECT count(*) FROM derived_changes c WHERE c.person_key = i.person_key)
		FROM derived_identities i WHERE commits > 0 ORDER BY person_key, rule IS NOT NULL, commits DESC, name, email`)
	slices.SortFunc(listed, func(a, b *listedPerson) int { return comparePeople(a.person, b.person) })
	return listed, err
}

// Options say who is listed.
type Options struct {
	Match   string // a part of a name, an address or a login; empty for everybody
	Suggest bool   // the pairs who may be one person, in place of the people
}

// roster is the people that match, and the doubtful pairs that they are in.
type roster struct {
	people      []*listedPerson
	suggestions []suggestion
}

type suggestion struct {
	Person *listedPerson `json:"person"`
	Other  *listedPerson `json:"other"`
	Reason string        `json:"reason"`
}

func (r *roster) load(tx *store.Tx, match string) error {
	all, err := loadListedPeople(tx)
	if err != nil {
		return err
	}
	aliases, err := query.LoadAliases(tx)
	if err != nil {
		return err
	}
	matches, byKey := map[string]bool{}, map[string]*listedPerson{}
	for _, a := range query.Matching(aliases, query.Mentions(match)) {
		matches[a.Key] = true
	}
	r.people, r.suggestions = []*listedPerson{}, []suggestion{}
	for _, p := range all {
		byKey[p.Key] = p
		if matches[p.Key] {
			r.people = append(r.people, p)
		}
	}
	var key, other, reason string
	err = tx.Each([]any{&key, &other, &reason}, func() {
		if matches[key] || matches[other] {
			r.suggestions = append(r.suggestions, suggestion{byKey[key], byKey[other], reason})
		}
	}, `SELECT person_key, other_key, reason FROM derived_suggestions ORDER BY person_key, other_key`)
	// The pairs that would move the most changes are the most worth a look.
	slices.SortStableFunc(r.suggestions, func(a, b suggestion) int {
		return min(b.Person.Changes, b.Other.Changes) - min(a.Person.Changes, a.Other.Changes)
	})
	return err
}

// List lists people with their identities, and the evidence for each.
func List(tx *store.Tx, options Options) (*render.Document, error) {
	var r roster
	if err := r.load(tx, options.Match); err != nil {
		return nil, err
	}
	if options.Suggest {
		return new(r.suggestionsDocument()), nil
	}
	return new(r.document()), nil
}

func (r *roster) document() render.Document {
	doc := render.Document{Title: "People", Data: struct {
		People []*listedPerson `json:"people"`
	}{r.people}}
	doc.Records.Columns = []string{
		"person_key", "person", "login", "org", "is_bot", "name", "email", "rule", "joined_to", "commits", "evidence",
	}
	var list render.List
	for _, p := range r.people {
		list = append(list, render.Item{Text: p.headline(), Children: identityList(p.Identities)})
		for _, id := range p.Identities {
			doc.Records.Add(p.Key, p.Name, string(p.Login), string(p.Org), strconv.FormatBool(p.IsBot),
				id.Name, string(id.Email), string(id.Rule), string(id.JoinedTo), strconv.Itoa(id.Commits),
				string(id.Evidence))
		}
	}
	identities := render.Plural(len(doc.Records.Rows), "identity", "identities")
	total := countPeople(len(r.people)) + " with " + identities + "."
	if len(r.people) == 0 {
		total = "Nobody matches."
	} else if len(r.suggestions) > 0 {
		total += " --suggest lists " + render.Plural(len(r.suggestions), "doubtful pair.", "doubtful pairs.")
	}
	doc.Add(list, render.Paragraph(render.Plain(total)))
	return doc
}

func (p *listedPerson) headline() render.Text {
	var details []string
	if p.IsBot {
		details = append(details, "bot")
	}
	if p.Org != "" {
		details = append(details, string(p.Org))
	}
	if p.Login != "" {
		details = append(details, "login "+string(p.Login))
	}
	details = append(details, countChanges(p.Changes))
	return render.Line(render.Strong(p.Name), render.Plain(": "+strings.Join(details, ", ")))
}

func (id identity) String() string { return strings.TrimSpace(id.Name + " <" + string(id.Email) + ">") }

func identityList(identities []identity) (list render.List) {
	evidence := map[query.Optional]string{
		"mailmap": "mailmap: ", "address": "same address as ", "login": "same login as ", "name": "same name as ",
		"handle": "handle shared with ",
	}
	for _, id := range identities {
		text := render.Plain(strings.TrimSuffix(id.String(), " <>"))
		if id.Rule != "" {
			why := cmp.Or(string(id.Evidence), evidence[id.Rule]+string(id.JoinedTo))
			text = render.Line(text, render.Dim("  ("+why+")"))
		}
		list = append(list, render.Item{Text: text})
	}
	return list
}

func (r *roster) suggestionsDocument() render.Document {
	doc := render.Document{Title: "People who may be one", Data: struct {
		Suggestions []suggestion `json:"suggestions"`
	}{r.suggestions}}
	doc.Records.Columns = []string{
		"person_key", "name", "changes", "other_key", "other_name", "other_changes", "reason",
	}
	table := render.NewTable(render.Left("Person"), render.Right("Changes"), render.Left("May also be"),
		render.Right("Changes"), render.Wide("Reason"))
	for _, s := range r.suggestions {
		table.Add(render.Plain(s.Person.Name), render.Count(s.Person.Changes), s.Other.nameAndAddress(),
			render.Count(s.Other.Changes), render.Plain(s.Reason))
		doc.Records.Add(s.Person.Key, s.Person.Name, strconv.Itoa(s.Person.Changes), s.Other.Key, s.Other.Name,
			strconv.Itoa(s.Other.Changes), s.Reason)
	}
	advice := `To join a pair, take its lines from "rocaudit people --suggest --mailmap" into your mailmap. ` +
		`To dismiss one, add it to people.apart.`
	if len(r.suggestions) == 0 {
		advice = "There is no doubtful pair."
	}
	doc.Add(table, render.Paragraph(render.Plain(advice)))
	return doc
}

func (p *person) nameAndAddress() render.Text {
	where := string(p.Email)
	if strings.HasPrefix(p.Key, "p4:") {
		where = "Perforce"
	} else if strings.Contains(where, "@users.noreply.") {
		where = "GitHub"
	}
	return render.Line(render.Plain(p.Name), render.Dim(" ("+cmp.Or(where, "no address")+")"))
}
