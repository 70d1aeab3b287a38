package people

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

const (
	// profileChanges shows what somebody is working on, and leaves the rest to "report changes --author".
	profileChanges = 10
	// barWidth leaves the table of years room on a terminal of 80 columns.
	barWidth = 20
)

// profile is what the report adds when it is about one person.
type profile struct {
	*query.Person
	Identities   []query.Identity `json:"identities"`
	Years        []activity       `json:"years"`
	Components   []activity       `json:"components"`
	Newest       []*query.Change  `json:"newest_changes"`
	CommittedFor []tally          `json:"committed_for"`
	CommittedBy  []tally          `json:"committed_by"`
}

// activity is what the person did in one year or one component.
type activity struct {
	Name       string         `json:"name"`
	Org        model.Optional `json:"org"`
	Changes    int            `json:"changes"`
	CoAuthored int            `json:"co_authored"`
	Reviewed   int            `json:"reviewed"`
	Added      int64          `json:"added"`
	Deleted    int64          `json:"deleted"`

	sum *contributor
}

// loadProfile takes the person's credits, and everybody's to find what the person committed for others.
func (c *contributors) loadProfile(tx *store.Tx, credits, everybodys []query.Credit) error {
	s := c.scope
	people, err := query.LoadListedPeople(tx)
	if err != nil {
		return err
	}
	who := people[slices.IndexFunc(people, func(p *query.ListedPerson) bool { return p.Key == s.People[0] })]
	byYear, counted := map[string][]query.Credit{}, map[int64]bool{}
	for _, cr := range credits {
		year := "unknown"
		if at := cr.At(); at != 0 {
			year = strconv.Itoa(at.In(s.Period.Zone).Year())
		}
		byYear[year], counted[cr.Change] = append(byYear[year], cr), true
	}
	p := &profile{
		Person: who.Person, Identities: who.Identities, Years: activities(byYear),
		Components: activities(splitByComponent(credits)), Newest: []*query.Change{},
	}
	p.CommittedFor, p.CommittedBy = committedFor(committersOf(everybodys, c.everybody), p.Key)
	slices.SortStableFunc(p.Components, func(a, b activity) int { return b.Changes - a.Changes })
	entries, err := s.List(tx)
	for _, e := range entries {
		if counted[e.ID] && len(p.Newest) < profileChanges {
			p.Newest, counted[e.ID] = append(p.Newest, e), false
		}
	}
	c.Profile = p
	return err
}

func activities(groups map[string][]query.Credit) []activity {
	all := []activity{}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		sum := sumByPerson(groups[name], contributorOrders["changes"])[0]
		all = append(all, activity{
			name, sum.Org, sum.Changes, sum.CoAuthored, sum.Reviewed, sum.Added, sum.Deleted, sum,
		})
	}
	return all
}

func (c *contributors) addProfile(doc *render.Document) {
	rest := *c.scope
	rest.Author = ""
	doc.Title = rest.Title(label(c.Profile.Person).String())
	doc.Add(c.profileFacts())
	if len(c.People) == 0 {
		doc.Add(render.Paragraph(render.Plain("No change matches.")))
	} else {
		doc.Add(render.Section("By component"), activityTable("Component", c.Profile.Components),
			render.Section("By year"), activityTable("Year", c.Profile.Years))
	}
	if len(c.Profile.Newest) > 0 {
		table := render.NewTable(render.Left("Landed"), render.Left("Commit"), render.Left("Component"),
			render.Wide("Title"))
		for _, e := range c.Profile.Newest {
			landed := c.day(e.LandedAt)
			if e.LandedAt == 0 {
				landed = render.Dim("not landed")
			}
			table.Add(landed, query.CommitLink(e.SHA, e.RepoURL), render.Plain(e.Component), render.Plain(e.Title))
		}
		doc.Add(render.Section("Newest changes"), table)
	}
	doc.Add(render.Section("Identities"), identityList(c.Profile.Identities))
}

func (c *contributors) profileFacts() render.Facts {
	var facts render.Facts
	facts.Add("Address", orUnknown(c.Profile.Email))
	facts.Add("Login", orUnknown(c.Profile.Login))
	if len(c.People) > 0 {
		c.addActivity(&facts)
	}
	if len(c.Profile.CommittedFor) > 0 {
		facts.Add("Committed for", fewTallies(c.Profile.CommittedFor))
	}
	if len(c.Profile.CommittedBy) > 0 {
		facts.Add("Committed by", fewTallies(c.Profile.CommittedBy))
	}
	return facts
}

func (c *contributors) addActivity(facts *render.Facts) {
	p := c.People[0]
	facts.Add("Organisation", render.Few(lists.Map(c.Orgs, func(set *contributorSet) string {
		return string(cmp.Or(set.Name, query.UnknownOrg)) + " (" + countChanges(set.Changes) + ")"
	})))
	facts.Add("Changes", render.Count(p.Changes),
		render.Plainf(", and %s co-authored and %s reviewed", render.Number(p.CoAuthored), render.Number(p.Reviewed)))
	facts.Add("Lines", p.atLeast(p.Added), render.Plain(" added, "), p.atLeast(p.Deleted), render.Plain(" deleted"))
	facts.Add("Active", c.day(p.First), render.Plain(" to "), c.day(p.Last))
	if career := c.careers[p.Key]; career != nil && career.LeftOn != 0 {
		facts.Add("Left", render.Plain("no change has landed anywhere since "), c.day(career.Last))
	}
	c.addAgentsTo(facts, c.options.Details)
}

func activityTable(title string, rows []activity) render.Table {
	table := render.NewTable(render.Left(title), render.Right("Changes"), render.Right("Co-authored"),
		render.Right("Added"), render.Right("Deleted"), render.Left(""))
	most := slices.MaxFunc(rows, func(a, b activity) int { return a.Changes - b.Changes }).Changes
	for _, a := range rows {
		table.Add(render.Plain(a.Name), render.Count(a.Changes), countOrBlank(a.CoAuthored),
			a.sum.atLeast(a.Added), a.sum.atLeast(a.Deleted), render.Bar(a.Changes, most, barWidth))
	}
	return table
}
