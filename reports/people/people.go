// Package people builds "people" and "report contributors".
package people

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// label has the person's other names too, for a page's filter.
func label(p *query.Person) render.Text {
	text := render.Plain(p.Name)
	if p.IsBot && !strings.HasSuffix(p.Name, "[bot]") {
		text = render.Line(text, render.Dim(" ("+string(p.Kind)+")"))
	}
	return render.Line(text, render.Hiding(nil, p.OtherNames))
}

// Options say who is listed.
type Options struct {
	Match   string // a part of a name, an address or a login; empty for everybody
	Suggest bool   // the pairs who may be one person, in place of the people
}

// roster is the people that match, and the doubtful pairs that they are in.
type roster struct {
	people      []*query.ListedPerson
	suggestions []suggestion
}

type suggestion struct {
	Person *query.ListedPerson `json:"person"`
	Other  *query.ListedPerson `json:"other"`
	Reason string              `json:"reason"`
}

func (r *roster) load(tx *store.Tx, match string) error {
	all, err := query.LoadListedPeople(tx)
	if err != nil {
		return err
	}
	aliases, err := query.LoadAliases(tx)
	if err != nil {
		return err
	}
	matches, byKey := map[string]bool{}, map[string]*query.ListedPerson{}
	for _, a := range query.Matching(aliases, query.Mentions(match)) {
		matches[a.Key] = true
	}
	r.people, r.suggestions = []*query.ListedPerson{}, []suggestion{}
	for _, p := range all {
		byKey[p.Key] = p
		if matches[p.Key] {
			r.people = append(r.people, p)
		}
	}
	pairs, err := query.LoadDoubtfulPairs(tx)
	for _, pair := range pairs {
		if matches[pair.Key] || matches[pair.OtherKey] {
			r.suggestions = append(r.suggestions, suggestion{byKey[pair.Key], byKey[pair.OtherKey], pair.Reason})
		}
	}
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
	components, err := query.FindComponents(tx, nil)
	if err != nil {
		return nil, err
	}
	doc := r.document()
	forks, err := query.LoadUnreadUpstreams(tx, components)
	doc.Add(render.Paragraph(forks.Sentence()))
	return &doc, err
}

func (r *roster) document() render.Document {
	doc := render.Document{Title: "People", Data: struct {
		People []*query.ListedPerson `json:"people"`
	}{r.people}}
	doc.Records.Columns = []string{
		"person_key", "person", "login", "org", "is_bot", "name", "email", "rule", "joined_to", "commits", "evidence",
		"kind",
	}
	var list render.List
	for _, p := range r.people {
		list = append(list, render.Item{Text: headline(p), Children: identityList(p.Identities)})
		for _, id := range p.Identities {
			doc.Records.Add(p.Key, p.Name, string(p.Login), string(p.Org), strconv.FormatBool(p.IsBot),
				id.Name, string(id.Email), string(id.Rule), string(id.JoinedTo), strconv.Itoa(id.Commits),
				string(id.Evidence), string(p.Kind))
		}
	}
	identities := render.Plural(len(doc.Records.Rows), "identity", "identities")
	bots := len(lists.Where(r.people, func(p *query.ListedPerson) bool { return p.IsBot }))
	total := countPeople(len(r.people) - bots)
	if bots > 0 {
		total += " and " + render.Plural(bots, "bot or agent", "bots or agents")
	}
	total += " with " + identities + "."
	if len(r.people) == 0 {
		total = "Nobody matches."
	} else if len(r.suggestions) > 0 {
		total += " --suggest lists " + render.Plural(len(r.suggestions), "doubtful pair.", "doubtful pairs.")
	}
	doc.Add(list, render.Paragraph(render.Plain(total)))
	return doc
}

func headline(p *query.ListedPerson) render.Text {
	var details []string
	if p.IsBot {
		details = append(details, string(p.Kind))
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

func identityList(identities []query.Identity) (list render.List) {
	evidence := map[model.Optional]string{
		"mailmap": "mailmap: ", "address": "same address as ", "login": "same login as ", "name": "same name as ",
		"handle": "handle shared with ", "product": "same product as ",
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
		table.Add(render.Plain(s.Person.Name), render.Count(s.Person.Changes), nameAndAddress(s.Other.Person),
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

func nameAndAddress(p *query.Person) render.Text {
	where := string(p.Email)
	if strings.HasPrefix(p.Key, "p4:") {
		where = "Perforce"
	} else if strings.Contains(where, "@users.noreply.") {
		where = "GitHub"
	}
	return render.Line(render.Plain(p.Name), render.Dim(" ("+cmp.Or(where, "no address")+")"))
}
