package person

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
)

// identity is one spelling of a name and an address, with all that is known of it.
type identity struct {
	message.Identity
	perforce  bool
	via       string  // for a Perforce user, the address of the robot that commits for them
	reachable bool    // some reachable commit has it
	uses      []int64 // the author dates of those commits, in rising order
	bumps     int     // how many of them it wrote only to change a version number

	proper    message.Identity // after the mailmap
	named     bool             // the mailmap gave the name
	name      name             // the proper one
	used      address          // as in the commits
	addresses []address        // the proper one, then the one used if that is another and is not shared

	orgs   []Org // the entries for the domain used
	group  *group
	joins  []join
	person *Person
}

func (id *identity) String() string {
	if id.Email == "" {
		return id.Name
	}
	return strings.TrimSpace(id.Name + " <" + id.Email + ">")
}

func (id *identity) address() address { return id.addresses[0] }

func (id *identity) first() int64 {
	if known, _ := slices.BinarySearch(id.uses, 1); known < len(id.uses) {
		return id.uses[known]
	}
	return 1 << 62
}

func (id *identity) last() int64 {
	if len(id.uses) == 0 {
		return 0
	}
	return id.uses[len(id.uses)-1]
}

// authorOf returns who really wrote a commit.
func authorOf(c *history.Commit) message.Identity {
	if user := c.Message.PerforceUser; user != "" {
		return message.Identity{Name: user}
	}
	return c.Author
}

// collect finds every identity, and puts the most used first, in an order that owes nothing to that of the commits.
func (d *Directory) collect() {
	for i := 1; i < len(d.history.Commits); i++ {
		c := &d.history.Commits[i]
		author := d.see(c.Author, c)
		if c.Message.PerforceUser != "" {
			if author = d.see(authorOf(c), c); c.Reachable || !author.reachable {
				author.perforce, author.via = true, max(author.via, c.Author.Email)
			}
		}
		if c.Reachable && isBump(c) {
			author.bumps++
		}
		for _, other := range c.Message.CoAuthors {
			d.see(other, c)
		}
		for _, other := range c.Message.Reviewers {
			d.see(other, c)
		}
	}
	d.identities = slices.SortedFunc(maps.Values(d.bySpelling), func(a, b *identity) int {
		return cmp.Or(len(b.uses)-len(a.uses), strings.Compare(a.Email, b.Email), strings.Compare(a.Name, b.Name))
	})
}

func (d *Directory) see(spelling message.Identity, c *history.Commit) *identity {
	id := d.bySpelling[spelling]
	if id == nil {
		id = &identity{Identity: spelling}
		d.bySpelling[spelling] = id
	}
	if c.Reachable {
		if !id.reachable {
			*id = identity{Identity: spelling, reachable: true} // forgets what unreachable commits said
		}
		id.uses = append(id.uses, c.AuthoredAt)
	}
	return id
}

// read applies the mailmap, and parses each name and address.
func (d *Directory) read(m mailmap) {
	for _, id := range d.identities {
		slices.Sort(id.uses)
		given := m.lookUp(id.Identity)
		id.proper = message.Identity{Name: cmp.Or(given.Name, id.Name), Email: cmp.Or(given.Email, id.Email)}
		id.named, id.name = given.Name != "", parseName(id.proper.Name)
	}
	d.crowded = crowdedDomains(d.identities)
	owner, shared := map[string]string{}, map[string]bool{}
	for _, id := range d.identities {
		id.used = d.parseAddress(cmp.Or(id.Email, id.via), id.name)
		id.addresses = []address{d.parseAddress(id.proper.Email, id.name)}
		if id.reachable {
			owner[id.used.text] = cmp.Or(owner[id.used.text], id.address().text)
			shared[id.used.text] = shared[id.used.text] || owner[id.used.text] != id.address().text
		}
	}
	// A mailmap may share one address out among several people. It then says nothing of any of them.
	for _, id := range d.identities {
		if id.Email != "" && id.used.text != id.address().text && !shared[id.used.text] {
			id.addresses = append(id.addresses, id.used)
		}
	}
}
