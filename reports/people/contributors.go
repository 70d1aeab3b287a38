package people

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Settings are the [contributors] table of the configuration.
type Settings struct {
	Home    string   `toml:"home"`    // the organisation that others are outside of
	Exclude []string `toml:"exclude"` // paths, as in Filter.Paths
}

// ContributorsOptions say who is listed, and how. With Filter.Author, the report is that person's profile.
type ContributorsOptions struct {
	query.Filter
	Settings
	Sort    string // changes if empty
	By      string // org or component; empty for one ranking
	Limit   int    // people in each ranking; 0 for all
	Brief   bool   // text and Markdown have only the start of each list
	Details bool   // they also have who works across components, and who committed for whom
	Bots    bool   // count bots too
	Imports bool   // count imports as any other change
}

// contributors is the figures of the report.
type contributors struct {
	Changes    int                  `json:"changes"`
	Authors    int                  `json:"authors"`
	BotChanges int                  `json:"changes_by_bots_left_out"`
	Imports    int                  `json:"imports"`
	Origin     changeOrigin         `json:"origin"`
	People     []*contributor       `json:"contributors"`
	New        []*contributor       `json:"new,omitzero"` // only where the scope has a start
	Left       []*career            `json:"left"`
	AtRisk     []*riskyFolder       `json:"folders_at_risk"`
	Experts    []expert             `json:"experts,omitzero"` // only with a path
	Across     []*contributor       `json:"across_components"`
	Components []*contributorSet    `json:"components"`
	Orgs       []*contributorSet    `json:"organisations"`
	Committers []*committer         `json:"committers"`
	Doubts     []query.DoubtfulPair `json:"doubtful_pairs"`
	Profile    *profile             `json:"profile,omitempty"`
	assistance
	query.Caveats

	everybody query.People
	careers   map[string]*career
	options   ContributorsOptions
	scope     *query.Scope
	listed    int // before the limit
}

// changeOrigin counts changes by their author's organisation at the time.
type changeOrigin struct {
	Home    string `json:"home"`
	Inside  int    `json:"inside"`
	Outside int    `json:"outside"`
	Unknown int    `json:"unknown"`
}

// Contributors ranks people by their changes, and sums up how the work is spread among them.
func Contributors(tx *store.Tx, options ContributorsOptions) (*render.Document, error) {
	if err := options.normalise(); err != nil {
		return nil, err
	}
	c := &contributors{options: options, Left: []*career{}, AtRisk: []*riskyFolder{}}
	if err := c.load(tx); err != nil {
		return nil, err
	}
	doc := c.document()
	if len(c.People) > 0 {
		return &doc, nil
	}
	ends, err := c.scope.DataEndsEarly(tx)
	doc.Add(render.Paragraph(ends))
	return &doc, err
}

func (o *ContributorsOptions) normalise() error {
	o.Sort, o.By = cmp.Or(strings.ToLower(o.Sort), "changes"), strings.ToLower(o.By)
	if o.By == "organisation" || o.By == "organization" {
		o.By = "org"
	}
	switch {
	case contributorOrders[o.Sort] == nil:
		return query.Usagef("--sort %q is unknown; choose %s", o.Sort,
			strings.Join(slices.Sorted(maps.Keys(contributorOrders)), ", "))
	case o.By != "" && o.By != "org" && o.By != "component":
		return query.Usagef("--by %q is unknown; choose org or component", o.By)
	case o.Limit < 0:
		return query.Usagef("--limit %d is negative; give 0 for everybody", o.Limit)
	case slices.ContainsFunc(o.Exclude, func(path string) bool { return strings.TrimSpace(path) == "" }):
		return query.Usagef("an excluded path is empty; name a file, a folder or a pattern")
	}
	return nil
}

func (c *contributors) load(tx *store.Tx) (err error) {
	if c.scope, err = c.options.Resolve(tx); err != nil {
		return err
	}
	if c.Caveats, err = c.scope.Caveats(tx); err != nil {
		return err
	}
	if c.everybody, err = query.LoadPeople(tx); err != nil {
		return err
	}
	if c.careers, err = loadCareers(tx, c.everybody); err != nil {
		return err
	}
	everybodys, err := c.scope.ByAnybody().Credits(tx, c.everybody, c.options.Exclude)
	if err != nil {
		return err
	}
	for i := range everybodys {
		everybodys[i].IsImport = everybodys[i].IsImport && !c.options.Imports
	}
	credits := lists.Without(everybodys, c.isOfAnother)
	c.assistance = assistanceOf(credits, everybodys, c.scope.Period.Zone)
	credits = c.leaveOut(credits)
	c.sum(credits)
	changes := map[string]int{}
	for _, cr := range everybodys {
		if cr.Role != model.Reviewer {
			changes[cr.Person.Key]++
		}
	}
	if c.Doubts, err = query.LoadDoubtsAmong(tx, changes); err != nil {
		return err
	}
	if c.scope.People != nil {
		return c.loadProfile(tx, credits, everybodys)
	}
	err = cmp.Or(c.findNew(tx), c.findLeavers(tx, everybodys), c.findFoldersAtRisk(tx))
	c.People = lists.Limited(c.People, c.options.Limit)
	return err
}

func (c *contributors) hasStart() bool {
	return !c.scope.Period.From.IsZero() || c.scope.Releases != nil
}

// isOfAnother reports whether --author or --org rules out a credit, in any role. The other reports apply those flags
// to the change's author alone.
func (c *contributors) isOfAnother(cr query.Credit) bool {
	return c.scope.People != nil && !slices.Contains(c.scope.People, cr.Person.Key) ||
		c.scope.Orgs != nil && !slices.Contains(c.scope.Orgs, string(cr.Org))
}

// leaveOut drops the credits of bots, and with a path those for imports: whoever imports a tree need not know it.
func (c *contributors) leaveOut(credits []query.Credit) []query.Credit {
	return slices.DeleteFunc(credits, func(cr query.Credit) bool {
		isBot := cr.Person.IsBot && !c.options.Bots && c.scope.People == nil
		if cr.IsAuthors() && isBot {
			c.BotChanges++
		} else if cr.IsAuthors() && cr.IsImport {
			c.Imports++
		}
		return isBot || cr.IsImport && len(c.scope.Paths) > 0
	})
}

func (c *contributors) sum(credits []query.Credit) {
	c.People = sumByPerson(credits, contributorOrders[c.options.Sort])
	c.listed, c.Origin.Home = len(c.People), c.options.Home
	for _, cr := range credits {
		if cr.IsAuthors() {
			c.Changes++
			c.Origin.count(cr.Org)
		}
	}
	c.Authors = countAuthors(c.People)
	c.Across = lists.Where(c.People, func(p *contributor) bool { return p.spansComponents })
	slices.SortStableFunc(c.Across, contributorOrders["components"])
	c.Components, c.Orgs, c.Committers = c.byComponent(credits), c.byOrg(credits), committersOf(credits, c.everybody)
	if len(c.scope.Paths) > 0 {
		c.Experts = experts(c.People)
	}
}

func (o *changeOrigin) count(org model.Optional) {
	switch {
	case org == "":
		o.Unknown++
	case strings.EqualFold(string(org), o.Home):
		o.Inside++
	default:
		o.Outside++
	}
}

func (c *contributors) findNew(tx *store.Tx) error {
	if !c.hasStart() {
		return nil
	}
	arrivals := map[string]query.Moment{}
	for _, p := range c.People {
		if p.Changes+p.CoAuthored > 0 {
			arrivals[p.Key] = p.firstChange
		}
	}
	isNew, err := c.scope.Newcomers(tx, arrivals)
	c.New = lists.Where(c.People, func(p *contributor) bool { return isNew[p.Key] })
	slices.SortStableFunc(c.New, contributorOrders["changes"])
	return err
}
