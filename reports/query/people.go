package query

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Person is a row of the view "people".
type Person struct {
	Key   string           `json:"person_key"`
	Name  string           `json:"name"`
	Email model.Optional   `json:"email"`
	Login model.Optional   `json:"login"`
	Org   model.Optional   `json:"org"`
	IsBot bool             `json:"is_bot"` // an agent too
	Kind  model.PersonKind `json:"kind"`

	OtherNames string `json:"-"` // and the login, with no address among them
	UniqueName string `json:"-"` // numbered among namesakes
	sortName   string
}

// Compare orders people by name.
func (p *Person) Compare(other *Person) int {
	return cmp.Or(strings.Compare(p.sortName, other.sortName), strings.Compare(p.Key, other.Key))
}

// People is everybody, by key.
type People map[string]*Person

// LoadPeople costs less than the detail Author where changes are many.
func LoadPeople(tx *store.Tx) (People, error) {
	people := People{}
	var p Person
	into := []any{&p.Key, &p.Name, &p.Email, &p.Login, &p.Org, &p.IsBot, &p.Kind, &p.OtherNames, &p.UniqueName}
	return people, tx.Each(into, func() {
		p.sortName = FoldAlias(p.Name)
		people[p.Key] = new(p)
	}, `SELECT person_key, p.name, p.email, p.login, org, is_bot, kind,
			concat_ws(' ', p.login, group_concat(DISTINCT i.name ORDER BY i.name)
				FILTER (WHERE i.name <> p.name AND NOT instr(i.name, '@'))),
			iif(count(*) OVER namesakes = 1, p.name,
				format('%s (%d)', p.name, row_number() OVER (namesakes ORDER BY person_key)))
		FROM derived_people p LEFT JOIN (SELECT * FROM derived_identities WHERE commits > 0) i USING (person_key)
		GROUP BY person_key WINDOW namesakes AS (PARTITION BY lower(p.name))`)
}

// IsByHuman is false for the change of a bot or an agent. The change needs its AuthorKey.
func (people People) IsByHuman(change *Change) bool { return !people[change.PersonKey].IsBot }

// Identity is a name and an address, with the evidence that they are a person's.
type Identity struct {
	Name     string         `json:"name"`
	Email    model.Optional `json:"email"`
	Rule     model.Optional `json:"rule"`
	JoinedTo model.Optional `json:"joined_to"`
	Evidence model.Optional `json:"evidence"`
	Commits  int            `json:"commits"` // that name it, in any role
}

func (id Identity) String() string { return strings.TrimSpace(id.Name + " <" + string(id.Email) + ">") }

// ListedPerson is somebody whom a reachable commit names.
type ListedPerson struct {
	*Person
	Changes    int        `json:"changes"`
	Identities []Identity `json:"identities"`
}

// LoadListedPeople returns them by name.
func LoadListedPeople(tx *store.Tx) ([]*ListedPerson, error) {
	people, err := LoadPeople(tx)
	if err != nil {
		return nil, err
	}
	listed := []*ListedPerson{}
	var key string
	var id Identity
	var changes int
	into := []any{&key, &id.Name, &id.Email, &id.Rule, &id.JoinedTo, &id.Evidence, &id.Commits, &changes}
	err = tx.Each(into, func() {
		if len(listed) == 0 || listed[len(listed)-1].Key != key {
			listed = append(listed, &ListedPerson{Person: people[key], Changes: changes})
		}
		last := listed[len(listed)-1]
		last.Identities = append(last.Identities, id)
	}, `SELECT person_key, name, email, rule, joined_to, evidence, commits,
			(SELECT count(*) FROM derived_changes c WHERE c.person_key = i.person_key)
		FROM derived_identities i WHERE commits > 0 ORDER BY person_key, rule IS NOT NULL, commits DESC, name, email`)
	slices.SortFunc(listed, func(a, b *ListedPerson) int { return a.Compare(b.Person) })
	return listed, err
}
