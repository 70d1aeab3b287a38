package person

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// identity is one spelling of a name and an address, with all that is known of it.
type identity struct {
	message.Identity
	perforce  bool
	via       string  // for a Perforce user, the address of the robot that commits for them
	reachable bool    // some reachable commit has it
	uses      []int64 // the author dates of those commits, in rising order
	bumps     int     // how many of them it wrote only to change a version number
	committed int     // how many reachable commits of others it is the committer of

	proper    message.Identity // after the mailmap
	named     bool             // the mailmap gave the name
	name      name             // the proper one
	used      address          // as in the commits
	addresses []address        // the proper one, then the one used if that is another and is not shared

	agent    string // the product
	isBot    bool   // by its looks alone
	spelt    name   // as a company address of the form first.last@ gives it
	employer string // whose address was used, whenever that was; empty for a private one
	accounts []account

	orgs   []Org // the entries for the domain used
	groups *groups
	index  int // in groups
	sides  []side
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

// first returns the earliest date that is known. An identity with none sorts last.
func (id *identity) first() int64 {
	if known, _ := slices.BinarySearch(id.uses, 1); known < len(id.uses) {
		return id.uses[known]
	}
	return math.MaxInt64
}

func (id *identity) last() int64 {
	if len(id.uses) == 0 {
		return 0
	}
	return id.uses[len(id.uses)-1]
}

// authorOf returns who really wrote a commit.
func authorOf(c *history.Node) message.Identity {
	if user := c.Summary.PerforceUser; user != "" {
		return message.Identity{Name: user}
	}
	return c.Summary.Author
}

// collect finds every identity, and puts the most used first, in an order that owes nothing to that of the commits.
func (d *Directory) collect() {
	for i := 1; i < len(d.history.Nodes); i++ {
		c := d.history.Nodes[i]
		if c.Upstream {
			continue
		}
		author := d.see(c.Summary.Author, c)
		if c.Summary.PerforceUser != "" {
			if author = d.see(authorOf(c), c); c.Reachable || !author.reachable {
				author.perforce, author.via = true, max(author.via, c.Summary.Author.Email)
			}
		}
		if c.Reachable && c.Summary.NamesVersion {
			author.bumps++
		}
		for _, other := range c.Summary.CoAuthors {
			d.see(other, c)
		}
		for _, other := range c.Summary.Reviewers {
			d.see(other, c)
		}
		if hasOwnCommitter(c) {
			if committer := d.know(c.Summary.Committer, c); c.Reachable {
				committer.committed++
			}
		}
	}
	d.identities = slices.SortedFunc(maps.Values(d.bySpelling), func(a, b *identity) int {
		return cmp.Or(len(b.uses)-len(a.uses), strings.Compare(a.Email, b.Email), strings.Compare(a.Name, b.Name))
	})
}

// see counts a commit that credits an identity.
func (d *Directory) see(spelling message.Identity, c *history.Node) *identity {
	id := d.know(spelling, c)
	if c.Reachable {
		id.uses = append(id.uses, c.AuthoredAt)
	}
	return id
}

// know returns the identity of a spelling, and adds it if it is new.
func (d *Directory) know(spelling message.Identity, c *history.Node) *identity {
	id := d.bySpelling[spelling]
	if id == nil {
		id = &identity{Identity: spelling}
		d.bySpelling[spelling] = id
	}
	if c.Reachable && !id.reachable {
		*id = identity{Identity: spelling, reachable: true} // forgets what unreachable commits said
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
		id.agent = id.proper.Agent()
		id.used = d.parseAddress(cmp.Or(id.Email, id.via), id.name)
		if id.used.kind == placeholder && IsPersonal(id.Name) { // as in "ada@corp.example <root@host>"
			id.used = d.parseAddress(id.Name, id.name)
		}
		id.addresses = []address{id.used}
		if id.proper.Email != id.Email || id.Email == "" {
			id.addresses = []address{d.parseAddress(id.proper.Email, id.name)}
		}
	}
	shared := sharedAddresses(d.identities)
	for _, id := range d.identities {
		if id.Email != "" && id.used.text != id.address().text && !shared[id.used.text] {
			id.addresses = append(id.addresses, id.used)
		}
		id.isBot, id.employer = id.looksLikeBot(), d.employerAt(id.used)
		if !shared[id.used.text] {
			id.spelt, id.accounts = id.nameInAddress(), d.accountsOf(id)
		}
	}
}

// sharedAddresses returns those that a mailmap shares out among several people. They say nothing of any of them.
func sharedAddresses(ids []*identity) map[string]bool {
	owner, shared := map[string]string{}, map[string]bool{}
	for _, id := range ids {
		if id.reachable && id.Email != "" {
			owner[id.used.text] = cmp.Or(owner[id.used.text], id.address().text)
			shared[id.used.text] = shared[id.used.text] || owner[id.used.text] != id.address().text
		}
	}
	return shared
}

// nameInAddress reads Ada.Lovelace2@ at a company as "Ada Lovelace".
func (id *identity) nameInAddress() name {
	if id.isBot || id.perforce || !strings.Contains(id.mailbox(), ".") {
		return name{}
	}
	asWritten, _, _ := strings.Cut(id.Email, "@")
	asWritten, _, _ = strings.Cut(asWritten, "+")
	if n := parseName(strings.TrimRight(asWritten, digits)); n.isFull() {
		return n
	}
	return name{}
}
