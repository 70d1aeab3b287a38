package people

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

const (
	day  query.Moment = 24 * 60 * 60
	year              = 365 * day
	// Somebody has left after this long with no landed change, if they had regularChanges in the year up to their last.
	silence        = 180 * day
	regularChanges = 5
	muchOfTheWork  = 4 // one part in so many
)

// career is the end of somebody's work so far, in all components: moving to another is not leaving.
type career struct {
	*query.Person
	Last       query.Moment `json:"last_change"`
	LeftOn     query.Moment `json:"left_on"`    // 0 if they have not
	Changes    int          `json:"changes"`    // in the year up to the last
	Components []string     `json:"components"` // of those, most changes first

	isActive bool
}

// careersOf takes changes by row id. A component whose data ends early cannot show that its people went silent, so
// each person goes by the first to end of those where they did their last change, or much of their work.
func careersOf(changes []*query.Change, people query.People, ends map[string]query.Moment) map[string]*career {
	landed := map[int64]query.Moment{}
	for _, c := range changes {
		landed[c.ID] = query.Earlier(landed[c.ID], c.LandedAt)
	}
	changes = lists.Where(changes, func(c *query.Change) bool {
		return people.IsByHuman(c) && c.LandedAt != 0 && landed[c.ID] <= ends[c.Component]+day // or a clock was wrong
	})
	careers := map[string]*career{}
	for _, own := range lists.GroupBy(changes, func(c *query.Change) string { return c.PersonKey }) {
		p := &career{Person: people[own[0].PersonKey]}
		for _, c := range own {
			p.Last = max(p.Last, landed[c.ID])
		}
		own = lists.Where(own, func(c *query.Change) bool { return landed[c.ID] > p.Last-year })
		inComponent := map[string]int{}
		for _, c := range own {
			inComponent[c.Component]++
		}
		p.Changes = len(lists.GroupBy(own, func(c *query.Change) int64 { return c.ID }))
		p.Components = lists.MostFirst(inComponent)
		end := ends[p.Components[0]]
		for _, c := range own {
			if landed[c.ID] == p.Last || inComponent[c.Component]*muchOfTheWork >= p.Changes {
				end = min(end, ends[c.Component])
			}
		}
		if p.isActive = p.Last+silence > end; !p.isActive && p.Changes >= regularChanges {
			p.LeftOn = p.Last + silence
		}
		careers[p.Key] = p
	}
	return careers
}

func loadCareers(tx *store.Tx, people query.People) (map[string]*career, error) {
	everywhere, err := query.Filter{Components: []string{"all"}}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	freshness, freshnessErr := query.LoadFreshness(tx)
	ends := map[string]query.Moment{}
	for _, end := range freshness.Components {
		ends[end.Component] = end.NewestCommit
	}
	changes, err := query.LoadChanges(tx, everywhere, query.AuthorKey)
	return careersOf(changes, people, ends), cmp.Or(freshnessErr, err)
}

// findLeavers lists who left in the report's time, and had worked in the rest of its scope in their last year.
func (c *contributors) findLeavers(tx *store.Tx, credits []query.Credit) error {
	from, to := query.Moment(c.scope.Period.First()), query.Moment(c.scope.Period.End())
	if c.scope.Releases != nil { // a range lasts as long as its changes were landing
		var first, last query.Moment
		for _, cr := range credits {
			first, last = query.Earlier(first, cr.At()), max(last, cr.At())
		}
		from, to = max(from, first), min(to, last+1)
	}
	changes, err := query.LoadChanges(tx, c.scope.AtAnyTime(), query.AuthorKey)
	listed := map[*career]bool{}
	for _, change := range changes {
		p := c.careers[change.PersonKey]
		leftThen := p != nil && p.LeftOn != 0 && from <= p.LeftOn && p.LeftOn < to
		if leftThen && change.LandedAt > p.Last-year && !listed[p] {
			c.Left, listed[p] = append(c.Left, p), true
		}
	}
	slices.SortFunc(c.Left, func(a, b *career) int {
		if c.hasStart() { // the greatest loss first; in all history, the latest
			return cmp.Or(b.Changes-a.Changes, a.Compare(b.Person))
		}
		return cmp.Or(cmp.Compare(b.Last, a.Last), a.Compare(b.Person))
	})
	return err
}

func (c *contributors) leaverBlocks(limit int) []render.Block {
	if c.hasStart() && len(c.Left) == 0 {
		return []render.Block{render.Section("Left"), render.Paragraph(render.Plain(
			"No regular contributor reached 180 days without a change, as far as the data goes."))}
	}
	table := render.NewTable(render.Left("Person"), render.Left("Organisation"), render.Left("Last change"),
		render.Right("In their last year"), render.Wide("Components"))
	for _, p := range c.Left {
		table.Add(label(p.Person), orUnknown(p.Org), c.day(p.Last), render.Count(p.Changes), render.Few(p.Components))
	}
	return section("Left: "+countPeople(len(c.Left))+", with no change for 180 days", table, limit)
}
