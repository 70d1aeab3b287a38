package people

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

const (
	mostExperts = 5
	// What somebody knows of a folder counts half after this many seconds.
	knowledgeHalfLife = 365 * 24 * 60 * 60
)

// contributor is what one person did in the scope, or in a part of it.
type contributor struct {
	person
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

	firstChange     query.Moment // as author or co-author
	changedAt       []query.Moment
	inComponent     map[string]int
	orgAt           query.Moment
	spansComponents bool // by separate changes: one to shared code is in two components at once
}

func (p *contributor) ranked() int { return p.Changes - p.Imports }

var contributorOrders = map[string]func(a, b *contributor) int{
	"changes":     func(a, b *contributor) int { return b.ranked() - a.ranked() },
	"co-authored": func(a, b *contributor) int { return b.CoAuthored - a.CoAuthored },
	"reviewed":    func(a, b *contributor) int { return b.Reviewed - a.Reviewed },
	"lines":       func(a, b *contributor) int { return cmp.Compare(b.Added+b.Deleted, a.Added+a.Deleted) },
	"components":  func(a, b *contributor) int { return len(b.Components) - len(a.Components) },
	"first":       func(a, b *contributor) int { return cmp.Compare(a.First, b.First) },
	"last":        func(a, b *contributor) int { return cmp.Compare(b.Last, a.Last) },
	"name":        func(a, b *contributor) int { return comparePeople(&a.person, &b.person) },
}

func (c *contributors) ranked(credits []credit) []*contributor {
	return sumByPerson(credits, contributorOrders[c.options.Sort])
}

// sumByPerson sums credits by person. Where order sees no difference, more changes come first.
func sumByPerson(credits []credit, order func(a, b *contributor) int) []*contributor {
	people, byPerson := []*contributor{}, map[*person]*contributor{}
	for _, cr := range credits {
		if byPerson[cr.person] == nil {
			p := &contributor{person: *cr.person, inComponent: map[string]int{}}
			p.Org, byPerson[cr.person], people = "", p, append(people, p)
		}
		byPerson[cr.person].add(cr)
	}
	for _, p := range people {
		p.Components = append([]string{}, slices.SortedFunc(maps.Keys(p.inComponent), func(a, b string) int {
			return cmp.Or(p.inComponent[b]-p.inComponent[a], strings.Compare(a, b))
		})...)
		p.spansComponents = len(p.Components) > 1 && p.inComponent[p.Components[0]] < p.Changes+p.CoAuthored
	}
	slices.SortFunc(people, func(a, b *contributor) int {
		if c := cmp.Or(order(a, b), b.ranked()-a.ranked(), b.CoAuthored-a.CoAuthored); c != 0 {
			return c
		}
		return comparePeople(&a.person, &b.person)
	})
	return people
}

func (p *contributor) add(cr credit) {
	at := cr.at()
	p.First, p.Last = query.Earlier(p.First, at), max(p.Last, at)
	if cr.org != "" && (at > p.orgAt || at == p.orgAt && cr.org > p.Org) {
		p.Org, p.orgAt = cr.org, at
	}
	switch cr.role {
	case authorRole:
		p.addChange(cr, at)
	case coAuthorRole:
		p.CoAuthored++
	default:
		p.Reviewed++
		return
	}
	p.firstChange = query.Earlier(p.firstChange, at)
	for _, piece := range cr.pieces {
		p.inComponent[piece.component]++
	}
}

func (p *contributor) addChange(cr credit, at query.Moment) {
	p.Changes++
	if cr.isImport {
		p.Imports++
		return
	}
	added, deleted, known := cr.lines()
	p.Added, p.Deleted, p.changedAt = p.Added+added, p.Deleted+deleted, append(p.changedAt, at)
	if !known {
		p.Uncounted++
	}
}

// contributorSet is the people of one component or one organisation.
type contributorSet struct {
	Name    query.Optional `json:"name"`
	Changes int            `json:"changes"`
	Authors int            `json:"authors"`
	Half    []string       `json:"wrote_half"`            // the fewest people who did, imports aside
	People  []*contributor `json:"contributors,omitzero"` // only if the report is grouped this way
}

func (c *contributors) newSet(name query.Optional, credits []credit, listed bool) *contributorSet {
	set := &contributorSet{Name: name, Half: []string{}}
	people, ranked := sumByPerson(credits, contributorOrders["changes"]), 0
	for _, p := range people {
		set.Changes, set.Authors, ranked = set.Changes+p.Changes, set.Authors+min(p.Changes, 1), ranked+p.ranked()
	}
	for i, sum := 0, 0; 2*sum < ranked; i++ {
		set.Half, sum = append(set.Half, people[i].Name), sum+people[i].ranked()
	}
	if listed {
		slices.SortStableFunc(people, contributorOrders[c.options.Sort])
		set.People = c.limited(people)
	}
	return set
}

func (c *contributors) byComponent(credits []credit) []*contributorSet {
	sets, groups := []*contributorSet{}, splitByComponent(credits)
	for _, component := range c.scope.Components {
		if group := groups[component.Name]; group != nil {
			sets = append(sets, c.newSet(query.Optional(component.Name), group, c.options.By == "component"))
		}
	}
	return sets
}

func splitByComponent(credits []credit) map[string][]credit {
	groups := map[string][]credit{}
	for _, whole := range credits {
		for i, piece := range whole.pieces {
			cr := whole
			cr.pieces = whole.pieces[i : i+1]
			groups[piece.component] = append(groups[piece.component], cr)
		}
	}
	return groups
}

func (c *contributors) byOrg(credits []credit) []*contributorSet {
	sets, groups := []*contributorSet{}, map[query.Optional][]credit{}
	for _, cr := range credits {
		groups[cr.org] = append(groups[cr.org], cr)
	}
	for org, group := range groups {
		sets = append(sets, c.newSet(org, group, c.options.By == "org"))
	}
	slices.SortFunc(sets, func(a, b *contributorSet) int {
		return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name))
	})
	return sets
}

// experts returns who to ask: those with the most changes, where recent ones weigh more.
func experts(people []*contributor) []*contributor {
	var newest query.Moment
	for _, p := range people {
		newest = max(newest, p.Last)
	}
	weight := map[*contributor]float64{}
	for _, p := range people {
		for _, at := range slices.Sorted(slices.Values(p.changedAt)) { // a sum of floats depends on their order
			weight[p] += math.Exp2(float64(at-newest) / knowledgeHalfLife)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(weight), func(a, b *contributor) int {
		return cmp.Or(cmp.Compare(weight[b], weight[a]), comparePeople(&a.person, &b.person))
	})
	return append([]*contributor{}, ranked[:min(len(ranked), mostExperts)]...)
}
