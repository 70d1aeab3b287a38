package person

import (
	"cmp"
	"slices"
	"strings"
)

const (
	day = 24 * 60 * 60
	// nearby is how long before and after its use a company address tells where somebody worked. Few change jobs
	// twice within a year.
	nearby = 180 * day
	// longestGap is how far apart two uses may be and still tell of the time between. After that they may have left
	// and come back.
	longestGap = 2 * 365 * day
)

// knownOrgs gives names to some domains. Any other company goes by its domain.
var knownOrgs = []Org{
	{Name: "AMD", Domains: []string{"amd.com"}},
	{Name: "Amazon", Domains: []string{"amazon.com"}},
	{Name: "Debian", Domains: []string{"debian.org"}},
	{Name: "Gentoo", Domains: []string{"gentoo.org"}},
	{Name: "Google", Domains: []string{"google.com"}},
	{Name: "Intel", Domains: []string{"intel.com"}},
	{Name: "Kitware", Domains: []string{"kitware.com"}},
	{Name: "Meta", Domains: []string{"meta.com", "fb.com"}},
	{Name: "Microsoft", Domains: []string{"microsoft.com"}},
	{Name: "NVIDIA", Domains: []string{"nvidia.com"}},
	{Name: "Red Hat", Domains: []string{"redhat.com"}},
	{Name: "Stream HPC", Domains: []string{"streamhpc.com", "streamcomputing.eu"}},
	{Name: "SUSE", Domains: []string{"suse.com", "suse.de"}},
}

// sighting is a moment at which somebody used an organisation's address.
type sighting struct {
	at  int64
	org string
}

func (d *Directory) isOrgDomain(domain string) bool {
	return slices.ContainsFunc(d.orgs, func(org Org) bool { return within(domain, org.Domains) })
}

// employerAt returns the organisation that a company address is of, at any time.
func (d *Directory) employerAt(a address) string {
	if a.kind != company {
		return ""
	}
	for _, org := range d.orgs {
		if within(a.domain, org.Domains) {
			return org.Name
		}
	}
	return cmp.Or(a.site, a.domain)
}

func (d *Directory) assignOrgs() {
	for _, org := range d.settings.Orgs {
		for _, who := range org.People {
			for _, id := range d.selected("[[people.org]] "+org.Name, who) {
				if id.speaksForPerson() {
					id.person.configured = append(id.person.configured, org)
				}
			}
		}
	}
	for _, id := range d.identities {
		for _, org := range d.orgs {
			if id.used.kind != private && within(id.used.domain, org.Domains) {
				id.orgs = append(id.orgs, org)
			}
		}
	}
	for _, p := range d.People {
		p.findSightings()
		latest := slices.MaxFunc(p.members, func(a, b *identity) int { return cmp.Compare(a.last(), b.last()) })
		p.Org = latest.orgAt(latest.last())
	}
}

func (p *Person) findSightings() {
	for _, id := range p.members {
		for _, at := range id.uses {
			if org := id.orgOfAddress(at); org != "" && at != 0 {
				p.sightings = append(p.sightings, sighting{at, org})
			}
		}
	}
	slices.SortFunc(p.sightings, func(a, b sighting) int {
		return cmp.Or(cmp.Compare(a.at, b.at), strings.Compare(a.org, b.org))
	})
}

// orgAt returns the organisation for a use of the identity, or "" if nothing tells.
func (id *identity) orgAt(at int64) string {
	if id.agent != "" {
		return ""
	}
	if org := cmp.Or(covering(id.person.configured, at), id.orgOfAddress(at)); org != "" {
		return org
	}
	return id.person.orgAround(at)
}

func (id *identity) orgOfAddress(at int64) string {
	if org := covering(id.orgs, at); org != "" || id.used.kind != company {
		return org
	}
	return cmp.Or(id.used.site, id.used.domain)
}

func covering(orgs []Org, at int64) string {
	for _, org := range orgs {
		if org.covers(at) {
			return strings.TrimSpace(org.Name)
		}
	}
	return ""
}

// orgAround asks the person's other addresses of that time. In a move between two, it is unknown.
func (p *Person) orgAround(at int64) string {
	next, _ := slices.BinarySearchFunc(p.sightings, at, func(s sighting, at int64) int { return cmp.Compare(s.at, at) })
	around := p.sightings[max(next-1, 0):min(next+1, len(p.sightings))]
	if len(around) == 2 && around[0].org == around[1].org && around[1].at-around[0].at <= longestGap {
		return around[0].org
	}
	org := ""
	for _, s := range around {
		if max(s.at-at, at-s.at) > nearby {
			continue
		}
		if org != "" && org != s.org {
			return ""
		}
		org = s.org
	}
	return org
}
