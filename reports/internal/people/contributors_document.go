package people

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
)

func (c *contributors) document() render.Document {
	doc := render.Document{Title: c.scope.Title("Contributors"), Data: c, Records: c.records()}
	switch {
	case c.Profile != nil:
		c.addProfile(&doc)
	case len(c.People) == 0:
		doc.Add(render.Paragraph(render.Plain("No change matches.")))
	default:
		doc.Add(c.totals())
		c.addRankings(&doc)
		c.addFindings(&doc)
	}
	doc.Add(render.Closing(render.Dim(c.footnote())))
	return doc
}

func (c *contributors) totals() render.Facts {
	var facts render.Facts
	facts.Add("Changes", render.Strong(humanize.Comma(int64(c.Changes))),
		render.Plain(" by "+render.Plural(c.Authors, "person", "people")))
	if others := c.listed - c.Authors; others > 0 {
		facts.Add("", render.Dim(render.Plural(others, "other is",
			"others are")+" credited only as co-author or reviewer"))
	}
	if o := c.Origin; o.Home != "" && c.Changes > 0 {
		share := func(n int) string { return humanize.Comma(int64(n)) + " (" + percent(n, c.Changes) + ")" }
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

func (c *contributors) addRankings(doc *render.Document) {
	if len(c.Experts) > 0 {
		table := render.NewTable(render.Left("Person"), render.Right("Changes"), render.Left("Last"),
			render.Wide("Address"))
		for _, p := range c.Experts {
			table.Add(render.Strong(p.Name), render.Count(p.Changes), c.day(p.Last), render.Plain(string(p.Email)))
		}
		doc.Add(render.Section("Who knows "+strings.Join(c.scope.Paths, ", ")+", recent changes weighing most"), table)
	}
	if c.options.By == "" {
		doc.Add(render.Section("Ranking by "+c.options.Sort), c.ranking(c.People))
		if rest := c.listed - len(c.People); rest > 0 {
			doc.Add(render.Paragraph(render.Dim(fmt.Sprintf("And %s more; --limit 0 lists all.",
				humanize.Comma(int64(rest))))))
		}
	}
	for _, set := range c.groups() {
		doc.Add(render.Section(fmt.Sprintf("%s: %s (%s) by %s", cmp.Or(set.Name, "Unknown organisation"),
			render.Plural(set.Changes, "change", "changes"), percent(set.Changes, c.Changes),
			render.Plural(set.Authors, "person", "people"))),
			c.ranking(set.People))
	}
}

func (c *contributors) groups() []*contributorSet {
	return map[string][]*contributorSet{"org": c.Orgs, "component": c.Components}[c.options.By]
}

// rankingColumn is shown only if it has something to say.
type rankingColumn struct {
	render.Column
	shown bool
	cell  func(*contributor) render.Text
}

func (c *contributors) ranking(people []*contributor) render.Table {
	counts := func(title string, of func(*contributor) int) rankingColumn {
		return rankingColumn{render.Right(title),
			slices.ContainsFunc(people, func(p *contributor) bool { return of(p) > 0 }),
			func(p *contributor) render.Text { return countOrBlank(of(p)) }}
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
		{render.Right("Added"), true, func(p *contributor) render.Text { return p.atLeast(p.Added) }},
		{render.Right("Deleted"), true, func(p *contributor) render.Text { return p.atLeast(p.Deleted) }},
		{render.Left("First"), true, func(p *contributor) render.Text { return c.day(p.First) }},
		{render.Left("Last"), true, func(p *contributor) render.Text { return c.day(p.Last) }},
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
	if p.Uncounted > 0 {
		return render.Line(render.Dim("≥"), render.Count(lines))
	}
	return render.Count(lines)
}

func (c *contributors) addFindings(doc *render.Document) {
	if len(c.New) > 0 {
		table := render.NewTable(render.Left("Person"), render.Left("Organisation"), render.Left("First"),
			render.Right("Changes"), render.Wide("Components"))
		for _, p := range c.limited(c.New) {
			table.Add(p.label(), orUnknown(p.Org), c.day(p.firstChange), p.changeCount(),
				render.Few(p.Components))
		}
		doc.Add(render.Section("New: "+render.Plural(len(c.New), "person", "people")), table)
	} else if c.New != nil {
		doc.Add(render.Section("New"), render.Paragraph(render.Plain("Nobody made their first change here.")))
	}
	if len(c.Across) > 0 {
		table := render.NewTable(render.Left("Person"), render.Wide("Changes in each"))
		for _, p := range c.limited(c.Across) {
			table.Add(p.label(), p.spread())
		}
		doc.Add(render.Section("Across components: "+render.Plural(len(c.Across), "person", "people")), table)
	}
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
		parts = append(parts, name+" "+render.Count(p.inComponent[name]).String())
	}
	return render.Few(parts)
}

func (c *contributors) footnote() string {
	var notes []string
	if c.BotChanges > 0 {
		notes = append(notes, "Left out: "+render.Plural(c.BotChanges, "change", "changes")+" by bots (--bots).")
	}
	if imports := render.Plural(c.Imports, "import of a whole tree", "imports of whole trees"); c.Imports > 0 &&
		len(c.scope.Paths) > 0 {
		notes = append(notes, "Left out: "+imports+" (--imports).")
	} else if c.Imports > 0 {
		notes = append(notes, "Lines and ranks ignore "+imports+" (--imports).")
	}
	if len(c.options.Exclude) > 0 {
		notes = append(notes, "Excluded: "+strings.Join(c.options.Exclude, ", ")+".")
	}
	return strings.Join(notes, " ")
}

func (c *contributors) records() render.Records {
	records := render.Records{Columns: []string{"person_key", "name", "email", "login", "org", "is_bot", "changes",
		"imports", "co_authored",
		"reviewed", "added", "deleted", "changes_with_unknown_lines", "components", "first_activity", "last_activity"}}
	sets := []*contributorSet{{People: c.People}}
	if c.options.By != "" { // a row is then a person in one organisation or one component
		sets = c.groups()
	}
	for _, set := range sets {
		for _, p := range set.People {
			records.Add(p.Key, p.Name, string(p.Email), string(p.Login), string(p.Org), strconv.FormatBool(p.IsBot),
				strconv.Itoa(p.Changes),
				strconv.Itoa(p.Imports), strconv.Itoa(p.CoAuthored), strconv.Itoa(p.Reviewed),
				strconv.FormatInt(p.Added, 10),
				strconv.FormatInt(p.Deleted, 10), strconv.Itoa(p.Uncounted), strings.Join(p.Components, ", "),
				p.First.String(), p.Last.String())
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
