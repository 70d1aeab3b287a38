// Package person joins identities into people, and credits changes to them.
// A wrong join is worse than a missed one, so doubtful pairs are only suggested.
package person

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// Directory is everybody whom a commit names.
type Directory struct {
	People   []*Person // by key
	Warnings []string  // about mailmap lines that cannot be read, and settings that name nobody

	history    *history.History
	settings   Settings
	orgs       []Org
	logins     map[string]string
	identities []*identity
	bySpelling map[message.Identity]*identity
}

// Person is one human, bot or agent. What is unknown is empty.
type Person struct {
	Key        string
	Name       string
	Email      string
	Login      string
	Org        string // when last seen
	Kind       model.PersonKind
	IsNameless bool       // an account such as root@host, which is no person, and no script either
	Identities []Identity // each after the one that it is joined to

	members    []*identity // the reachable ones if there are any, by first use
	configured []Org       // the entries of the configuration that name the person
	sightings  []sighting
}

// Identity is a name and an address, with the evidence that they are a person's.
type Identity struct {
	message.Identity
	Login    string
	Rule     Rule   // empty for the first identity of a person, unless a mailmap changed it
	JoinedTo string // the identity that the rule matched it with
	Evidence string // why, where the rule does not tell all
	Commits  int    // reachable ones that name it

	IsPlaceholder bool // its name or its address stands for nobody
}

// Resolve finds the people of a history whose commits have their summaries and whose reach is
// marked. logins holds what GitHub said of addresses, which are in lower case.
func Resolve(h *history.History, settings Settings, logins map[string]string) *Directory {
	d := &Directory{
		history: h, settings: settings, logins: logins,
		orgs:       slices.Concat(settings.Orgs, knownOrgs),
		bySpelling: map[message.Identity]*identity{},
	}
	d.collect()
	mailmap, warnings := readMailmaps(h.Repos, settings.MailmapText)
	d.Warnings = warnings
	d.read(mailmap)
	d.joinAll()
	for _, id := range d.identities {
		if id.person == nil {
			d.People = append(d.People, newPerson(id.fellows()))
		}
	}
	d.assignKeys()
	d.assignKinds()
	d.assignOrgs()
	return d
}

// Author returns the person who really wrote a commit.
func (d *Directory) Author(commit history.ID) *Person {
	return d.bySpelling[authorOf(d.history.Nodes[commit])].person
}

func newPerson(ids []*identity) *Person {
	p := &Person{}
	for _, id := range ids {
		id.person = p
		if id.speaksForPerson() {
			p.members = append(p.members, id)
		}
	}
	slices.SortFunc(p.members, func(a, b *identity) int {
		return cmp.Or(cmp.Compare(a.first(), b.first()), strings.Compare(a.String(), b.String()))
	})
	p.Name, p.Email, p.Login = displayName(p.members), bestAddress(p.members), latestLogin(p.members)
	p.listIdentities(p.primary(), join{})
	return p
}

// speaksForPerson is false for an unreachable identity of somebody who has reachable ones.
func (id *identity) speaksForPerson() bool { return id.reachable || !id.hasReachableFellow() }

// primary returns the identity that the others are explained from: one that no mailmap changed, and the most used.
func (p *Person) primary() *identity {
	return slices.MaxFunc(p.members, func(a, b *identity) int {
		return cmp.Or(prefer(a.proper == a.Identity, b.proper == b.Identity), prefer(a.Email != "", b.Email != ""),
			cmp.Compare(len(a.uses), len(b.uses)))
	})
}

func (p *Person) listIdentities(id *identity, from join) {
	entry := Identity{
		Identity: id.Identity, Login: latestLogin([]*identity{id}),
		Rule: from.rule, Evidence: from.evidence, Commits: len(id.uses) + id.committed,
	}
	entry.IsPlaceholder = !id.perforce && (id.address().kind == placeholder || isPlaceholderName(fold(id.proper.Name)))
	if from.to != nil {
		entry.JoinedTo = from.to.String()
	} else if id.proper != id.Identity {
		entry.Rule, entry.JoinedTo = ByMailmap, (&identity{Identity: id.proper}).String()
	}
	p.Identities = append(p.Identities, entry)
	for _, next := range id.joins {
		if next.to != from.to {
			p.listIdentities(next.to, join{id, next.rule, next.evidence})
		}
	}
}

// bestAddress returns the latest address that mail can reach, if there is one.
func bestAddress(ids []*identity) string {
	// A private address is as good as a company's.
	quality := func(id *identity) addressKind { return min(id.address().kind, private) }
	best := slices.MaxFunc(ids, func(a, b *identity) int {
		return cmp.Or(prefer(a.proper.Email != a.Email, b.proper.Email != b.Email),
			cmp.Compare(quality(a), quality(b)), cmp.Compare(a.last(), b.last()))
	})
	if best.proper.Email != best.Email {
		return best.proper.Email
	}
	return best.address().text
}

func latestLogin(ids []*identity) (login string) {
	latest := int64(-1)
	for _, id := range ids {
		for _, a := range id.addresses {
			if a.login != "" && id.last() > latest {
				login, latest = a.login, id.last()
			}
		}
	}
	return login
}

// assignKeys gives each person the first address that they used, which later commits do not change.
// Where that is not theirs alone, the whole identity serves.
func (d *Directory) assignKeys() {
	taken := map[string]bool{}
	for _, reachable := range []bool{true, false} {
		people := slices.DeleteFunc(slices.Clone(d.People), func(p *Person) bool {
			return p.members[0].reachable != reachable
		})
		claims := map[string]int{}
		for _, p := range people {
			claims[p.firstAddress()]++
		}
		for _, p := range people {
			if p.Key = p.firstAddress(); p.Key == "" || claims[p.Key] > 1 || taken[p.Key] {
				p.Key = p.members[0].Name + " <" + p.members[0].Email + ">"
			}
			taken[p.Key] = true
		}
	}
	slices.SortFunc(d.People, func(a, b *Person) int { return strings.Compare(a.Key, b.Key) })
}

func (p *Person) firstAddress() string {
	for _, id := range p.members {
		if id.address().kind != placeholder {
			return id.address().text
		}
	}
	if first := p.members[0]; first.perforce {
		return "p4:" + strings.ToLower(first.Name)
	}
	return ""
}

// prefer orders true above false.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
