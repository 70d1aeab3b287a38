package people

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func (c *contributors) document() render.Document {
	doc := render.Document{Title: c.scope.Title("Contributors"), Data: c, Records: c.records()}
	switch {
	case c.Profile != nil:
		c.addProfile(&doc)
		doc.Add(render.Paragraph(c.Uncounted.Sentence()))
	case len(c.People) == 0:
		doc.Add(render.Paragraph(c.Uncounted.NoMatch()))
	default:
		doc.Add(c.totals())
		c.addExperts(&doc)
		c.addRankings(&doc)
		c.addNew(&doc)
		c.addAcross(&doc)
		c.addCommitters(&doc)
		c.addHalves(&doc)
	}
	doc.Add(render.Closing(render.Dim(c.footnote())))
	return doc
}

func (c *contributors) totals() render.Facts {
	var facts render.Facts
	facts.Add("Changes", render.Strong(render.Number(c.Changes)),
		render.Plain(" by "+countPeople(c.Authors)))
	c.Uncounted.AddTo(&facts)
	if others := c.listed - c.Authors; others > 0 {
		who := render.Plural(others, "other is", "others are")
		facts.Add("", render.Dim(who+" credited only as co-author or reviewer"))
	}
	if o := c.Origin; o.Home != "" && c.Changes > 0 {
		share := func(n int) string { return render.Number(n) + " (" + percent(n, c.Changes) + ")" }
		outside := share(o.Outside)
		if o.Unknown > 0 {
			outside += "; the organisation is unknown for another " + share(o.Unknown)
		}
		facts.Add("Outside "+o.Home, render.Plain(outside))
	}
	return facts
}

func percent(part, whole int) string {
	return strconv.FormatFloat(100*float64(part)/float64(max(whole, 1)), 'f', 1, 64) + "%"
}

func countPeople(n int) string { return render.Plural(n, "person", "people") }

func countChanges(n int) string { return render.Plural(n, "change", "changes") }

func (c *contributors) addExperts(doc *render.Document) {
	if len(c.Experts) == 0 {
		return
	}
	table := render.NewTable(render.Left("Person"), render.Right("Weight"), render.Right("Changes"),
		render.Left("Last"), render.Wide("Address"))
	for _, e := range c.Experts {
		table.Add(render.Strong(e.Name), render.Plainf("%.1f", e.Weight), render.Count(e.Changes), c.day(e.Last),
			render.Plain(string(e.Email)))
	}
	doc.Add(render.Section("Who knows "+strings.Join(c.scope.Paths, ", ")+", recent changes weighing most"), table)
}

func (c *contributors) addRankings(doc *render.Document) {
	if c.options.By == "" {
		doc.Add(render.Section("Ranking by "+c.options.Sort), c.ranking(c.People))
		if rest := c.listed - len(c.People); rest > 0 {
			doc.Add(render.Paragraph(render.Dim("And " + render.Number(rest) + " more; --limit 0 lists all.")))
		}
		return
	}
	for _, set := range c.rankings() {
		title := fmt.Sprintf("%s: %s (%s) by %s", cmp.Or(set.Name, "Unknown organisation"),
			countChanges(set.Changes), percent(set.Changes, c.Changes), countPeople(set.Authors))
		doc.Add(render.Section(title), c.ranking(set.People))
	}
}

// rankings returns one for each organisation or component, or one of everybody.
func (c *contributors) rankings() []*contributorSet {
	switch c.options.By {
	case "org":
		return c.Orgs
	case "component":
		return c.Components
	}
	return []*contributorSet{{People: c.People}}
}

// rankingColumn is shown only if it has something to say.
type rankingColumn struct {
	render.Column
	shown bool
	cell  func(*contributor) render.Text
}

func (c *contributors) ranking(people []*contributor) render.Table {
	counts := func(title string, of func(*contributor) int) rankingColumn {
		anyHas := slices.ContainsFunc(people, func(p *contributor) bool { return of(p) > 0 })
		cell := func(p *contributor) render.Text { return countOrBlank(of(p)) }
		return rankingColumn{render.Right(title), anyHas, cell}
	}
	columns := slices.DeleteFunc([]rankingColumn{
		{render.Left("Person"), true, func(p *contributor) render.Text { return p.label() }},
		{render.Left("Organisation"), c.options.By != "org", func(p *contributor) render.Text {
			return orUnknown(p.Org)
		}},
		{render.Right("Changes"), true, func(p *contributor) render.Text { return render.Count(p.Changes) }},
		counts("Imports", func(p *contributor) int { return p.Imports }),
		counts("Co-authored", func(p *contributor) int { return p.CoAuthored }),
		counts("Reviewed", func(p *contributor) int { return p.Reviewed }),
		{render.Right("Lines"), c.options.Sort == "lines", func(p *contributor) render.Text {
			return p.atLeast(p.Added + p.Deleted)
		}},
		{render.Right("Added"), true, func(p *contributor) render.Text { return p.atLeast(p.Added) }},
		{render.Right("Deleted"), true, func(p *contributor) render.Text { return p.atLeast(p.Deleted) }},
		{render.Left("First"), true, func(p *contributor) render.Text { return c.day(p.First) }},
		{render.Left("Last"), true, func(p *contributor) render.Text { return c.day(p.Last) }},
		{render.Right("In"), c.options.Sort == "components", func(p *contributor) render.Text {
			return render.Count(len(p.Components))
		}},
		{render.Wide("Components"), c.options.By != "component", func(p *contributor) render.Text {
			return render.Few(p.Components)
		}},
	}, func(column rankingColumn) bool { return !column.shown })
	table := render.Table{Rows: make([][]render.Text, len(people))}
	for _, column := range columns {
		table.Columns = append(table.Columns, column.Column)
		for i, p := range people {
			table.Rows[i] = append(table.Rows[i], column.cell(p))
		}
	}
	return table
}

func (c *contributors) day(at query.Moment) render.Text { return render.Plain(c.scope.Period.Day(at)) }

func countOrBlank(n int) render.Text {
	if n == 0 {
		return nil
	}
	return render.Count(n)
}

func orUnknown(text query.Optional) render.Text {
	if text == "" {
		return render.Dim("unknown")
	}
	return render.Plain(string(text))
}

// atLeast marks a number of lines that lacks those of some changes.
func (p *contributor) atLeast(lines int64) render.Text {
	return render.LowerBound(lines, p.Uncounted > 0)
}

func (c *contributors) addNew(doc *render.Document) {
	if c.New == nil {
		return
	}
	if len(c.New) == 0 {
		doc.Add(render.Section("New"), render.Paragraph(render.Plain("Nobody made their first change here.")))
		return
	}
	table := render.NewTable(render.Left("Person"), render.Left("Organisation"), render.Left("First"),
		render.Right("Changes"), render.Wide("Components"))
	for _, p := range limited(c.New, c.options.Limit) {
		table.Add(p.label(), orUnknown(p.Org), c.day(p.firstChange), p.changeCount(), render.Few(p.Components))
	}
	doc.Add(render.Section("New: "+countPeople(len(c.New))), table)
}

func (c *contributors) addAcross(doc *render.Document) {
	if len(c.Across) == 0 {
		return
	}
	table := render.NewTable(render.Left("Person"), render.Right("Components"), render.Wide("Changes in each"))
	for _, p := range limited(c.Across, c.options.Limit) {
		table.Add(p.label(), render.Count(len(p.Components)), p.spread())
	}
	doc.Add(render.Section("Across components: "+countPeople(len(c.Across))), table)
}

func (c *contributors) addHalves(doc *render.Document) {
	table := render.NewTable(render.Left("Component"), render.Right("Changes"), render.Right("People"),
		render.Right("Wrote half"), render.Wide("Who"))
	for _, set := range c.Components {
		table.Add(render.Strong(string(set.Name)), render.Count(set.Changes), render.Count(set.Authors),
			render.Count(len(set.Half)), render.Few(set.Half))
	}
	doc.Add(render.Section("How few people wrote half of the changes"), table)
}

func (p *contributor) spread() render.Text {
	var parts []string
	for _, name := range p.Components {
		parts = append(parts, name+" "+render.Number(p.inComponent[name]))
	}
	return render.Few(parts)
}

func (c *contributors) footnote() string {
	var notes []string
	if c.BotChanges > 0 {
		notes = append(notes, "Left out: "+countChanges(c.BotChanges)+" by bots (--bots).")
	}
	imports := render.Plural(c.Imports, "import of a whole tree", "imports of whole trees")
	if c.Imports > 0 && len(c.scope.Paths) > 0 {
		notes = append(notes, "Left out: "+imports+" (--imports).")
	} else if c.Imports > 0 {
		notes = append(notes, "Lines ignore "+imports+" (--imports).")
	}
	if len(c.options.Exclude) > 0 {
		notes = append(notes, "Excluded: "+strings.Join(c.options.Exclude, ", ")+".")
	}
	if len(c.Doubts) > 0 {
		notes = append(notes, c.Doubts.Describe())
	}
	return strings.Join(notes, " ")
}

// records has a row for each person, and with --by for each organisation or component of theirs.
func (c *contributors) records() render.Records {
	records := render.Records{Columns: []string{
		"person_key", "name", "email", "login", "org", "is_bot",
		"changes", "imports", "co_authored", "reviewed",
		"added", "deleted", "changes_with_unknown_lines",
		"components", "first_activity", "last_activity",
	}}
	for _, set := range c.rankings() {
		for _, p := range set.People {
			records.Add(p.Key, p.Name, string(p.Email), string(p.Login), string(p.Org), strconv.FormatBool(p.IsBot),
				strconv.Itoa(p.Changes), strconv.Itoa(p.Imports), strconv.Itoa(p.CoAuthored), strconv.Itoa(p.Reviewed),
				strconv.FormatInt(p.Added, 10), strconv.FormatInt(p.Deleted, 10), strconv.Itoa(p.Uncounted),
				strings.Join(p.Components, ", "), p.First.String(), p.Last.String())
		}
	}
	return records
}

// changeCount explains why somebody with no change of their own is listed.
func (p *contributor) changeCount() render.Text {
	if p.Changes == 0 {
		return render.Dim("co-author")
	}
	return render.Count(p.Changes)
}
