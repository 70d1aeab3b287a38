package people

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// mostExperts is as many people as one would ask.
const mostExperts = 5

// contributor is what one person did in the scope, or in a part of it.
type contributor struct {
	query.Person
	Changes    int          `json:"changes"`
	Imports    int          `json:"imports"` // among those; their lines are not counted
	CoAuthored int          `json:"co_authored"`
	Reviewed   int          `json:"reviewed"`
	Added      int64        `json:"added"`
	Deleted    int64        `json:"deleted"`
	Uncounted  int          `json:"changes_with_unknown_lines"`
	Components []string     `json:"components"` // most changes first
	First      query.Moment `json:"first_activity"`
	Last       query.Moment `json:"last_activity"`

	firstChange     query.Moment   // as author or co-author
	changedAt       []query.Moment // the changes that show knowledge
	inComponent     map[string]int
	orgAt           query.Moment
	spansComponents bool // by separate changes; a single change to shared code does not count
}

// written is the changes that are no imports.
func (p *contributor) written() int { return p.Changes - p.Imports }

func byWritten(a, b *contributor) int { return b.written() - a.written() }

var contributorOrders = map[string]func(a, b *contributor) int{
	"changes":     func(a, b *contributor) int { return b.Changes - a.Changes },
	"co-authored": func(a, b *contributor) int { return b.CoAuthored - a.CoAuthored },
	"reviewed":    func(a, b *contributor) int { return b.Reviewed - a.Reviewed },
	"lines":       func(a, b *contributor) int { return cmp.Compare(b.Added+b.Deleted, a.Added+a.Deleted) },
	"components":  func(a, b *contributor) int { return len(b.Components) - len(a.Components) },
	"first":       func(a, b *contributor) int { return cmp.Compare(a.First, b.First) },
	"last":        func(a, b *contributor) int { return cmp.Compare(b.Last, a.Last) },
	"name":        func(a, b *contributor) int { return a.Compare(&b.Person) },
}

// sumByPerson sums credits by person. Where order sees no difference, more changes come first.
func sumByPerson(credits []query.Credit, order func(a, b *contributor) int) []*contributor {
	people, byPerson := []*contributor{}, map[*query.Person]*contributor{}
	for _, cr := range credits {
		if byPerson[cr.Person] == nil {
			p := &contributor{Person: *cr.Person, inComponent: map[string]int{}}
			p.Org = "" // the credits in the scope give it
			byPerson[cr.Person], people = p, append(people, p)
		}
		byPerson[cr.Person].add(cr)
	}
	for _, p := range people {
		p.Components = lists.MostFirst(p.inComponent)
		p.spansComponents = len(p.Components) > 1 && p.inComponent[p.Components[0]] < p.Changes+p.CoAuthored
	}
	slices.SortFunc(people, func(a, b *contributor) int {
		return cmp.Or(order(a, b), byWritten(a, b), b.CoAuthored-a.CoAuthored, a.Compare(&b.Person))
	})
	return people
}

func (p *contributor) add(cr query.Credit) {
	at := cr.At()
	p.First, p.Last = query.Earlier(p.First, at), max(p.Last, at)
	if cr.Org != "" && (at > p.orgAt || at == p.orgAt && cr.Org > p.Org) {
		p.Org, p.orgAt = cr.Org, at
	}
	switch cr.Role {
	case model.Author:
		p.addChange(cr, at)
	case model.CoAuthor:
		p.CoAuthored++
	case model.Reviewer:
		p.Reviewed++
		return
	}
	p.firstChange = query.Earlier(p.firstChange, at)
	for _, piece := range cr.Pieces {
		p.inComponent[piece.Component]++
	}
}

func (p *contributor) addChange(cr query.Credit, at query.Moment) {
	p.Changes++
	if cr.IsImport {
		p.Imports++
		return
	}
	added, deleted, known := cr.Lines()
	p.Added, p.Deleted = p.Added+added, p.Deleted+deleted
	if !cr.Pieces[0].IsIgnored {
		p.changedAt = append(p.changedAt, at)
	}
	if !known {
		p.Uncounted++
	}
}

func countAuthors(people []*contributor) int {
	return len(lists.Where(people, func(p *contributor) bool { return p.Changes > 0 }))
}

// contributorSet is the people of one component or one organisation.
type contributorSet struct {
	Name    model.Optional `json:"name"`
	Changes int            `json:"changes"`
	Authors int            `json:"authors"`
	Half    []string       `json:"wrote_half"`            // the fewest people who did, imports aside
	People  []*contributor `json:"contributors,omitzero"` // only if the report is grouped this way
}

func (c *contributors) newSet(name model.Optional, credits []query.Credit, listed bool) *contributorSet {
	people, written := sumByPerson(credits, byWritten), 0
	set := &contributorSet{Name: name, Authors: countAuthors(people), Half: []string{}}
	for _, p := range people {
		set.Changes += p.Changes
		written += p.written()
	}
	for i, sum := 0, 0; 2*sum < written; i++ {
		set.Half = append(set.Half, people[i].Name)
		sum += people[i].written()
	}
	if listed {
		slices.SortStableFunc(people, contributorOrders[c.options.Sort])
		set.People = lists.Limited(people, c.options.Limit)
	}
	return set
}

func (c *contributors) byComponent(credits []query.Credit) []*contributorSet {
	sets, groups := []*contributorSet{}, splitByComponent(credits)
	for _, component := range c.scope.Components {
		if group := groups[component.Name]; group != nil {
			sets = append(sets, c.newSet(model.Optional(component.Name), group, c.options.By == "component"))
		}
	}
	return sets
}

func splitByComponent(credits []query.Credit) map[string][]query.Credit {
	groups := map[string][]query.Credit{}
	for _, whole := range credits {
		for i, piece := range whole.Pieces {
			cr := whole
			cr.Pieces = whole.Pieces[i : i+1]
			groups[piece.Component] = append(groups[piece.Component], cr)
		}
	}
	return groups
}

func (c *contributors) byOrg(credits []query.Credit) []*contributorSet {
	sets := []*contributorSet{}
	for _, group := range lists.GroupBy(credits, func(cr query.Credit) model.Optional { return cr.Org }) {
		sets = append(sets, c.newSet(group[0].Org, group, c.options.By == "org"))
	}
	slices.SortFunc(sets, func(a, b *contributorSet) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name))
	})
	return sets
}

// expert is somebody to ask about a path.
type expert struct {
	*contributor
	Weight float64 `json:"weight"` // their changes there, each counting half for every year before the newest
}

// experts returns those with the greatest weight.
func experts(people []*contributor) []expert {
	people = lists.Where(people, func(p *contributor) bool { return len(p.changedAt) > 0 })
	var newest query.Moment
	for _, p := range people {
		newest = max(newest, slices.Max(p.changedAt))
	}
	all := []expert{}
	for _, p := range people {
		weight := 0.0
		for _, at := range slices.Sorted(slices.Values(p.changedAt)) { // a sum of floats depends on their order
			weight += knowledge(at, newest)
		}
		all = append(all, expert{p, weight})
	}
	slices.SortFunc(all, func(a, b expert) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.Compare(&b.Person))
	})
	return lists.Limited(all, mostExperts)
}
