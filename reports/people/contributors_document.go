package people

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// The rows that keep a brief report within two screens.
const (
	briefRanking = 15
	briefList    = 5
	briefGroups  = 7
)

func (c *contributors) document() render.Document {
	doc := render.Document{Title: c.scope.Title("Contributors"), Data: c, Records: c.records()}
	switch {
	case c.Profile != nil:
		c.addProfile(&doc)
		doc.Add(render.Closing(c.Remarks()), c.footnote())
	case len(c.People) == 0:
		doc.Add(render.Paragraph(c.NoMatch()))
		if len(c.Left) > 0 {
			doc.Add(slices.Concat(c.leaverBlocks(c.options.Limit), c.folderBlocks(c.options.Limit))...)
		}
		doc.Add(c.footnote())
	default:
		doc.Blocks, doc.Page = c.blocks(c.options.Brief, c.options.Details), c.blocks(false, true)
	}
	return doc
}

func (c *contributors) blocks(brief, details bool) []render.Block {
	limit := c.options.Limit
	if brief {
		limit = briefList
	}
	blocks := slices.Concat([]render.Block{c.totals(details)}, c.expertBlocks(), c.rankingBlocks(brief))
	if !brief || c.options.By == "" { // several rankings fill the two screens
		blocks = slices.Concat(blocks, c.newBlocks(limit), c.leaverBlocks(limit), c.folderBlocks(limit),
			c.halfBlocks(brief))
	}
	if details {
		blocks = slices.Concat(blocks, c.acrossBlocks(limit), c.committerBlocks(limit))
	}
	blocks = append(blocks, c.footnote())
	if !details {
		const hint = "--details has every row, who works across components and who committed for whom."
		blocks = append(blocks, render.Closing(render.Dim(hint)))
	}
	return blocks
}

// section has the first rows of a table under a title, or nothing if it has none.
func section(title string, table render.Table, limit int) []render.Block {
	if len(table.Rows) == 0 {
		return nil
	}
	table.Rows = lists.Limited(table.Rows, limit)
	return []render.Block{render.Section(title), table}
}

func andMore(rest int) render.Block {
	if rest <= 0 {
		return nil
	}
	return render.Paragraph(render.Dim("And " + render.Number(rest) + " more; --limit 0 lists all."))
}

func (c *contributors) totals(details bool) (facts render.Facts) {
	facts.Add("Changes", render.Strong(render.Number(c.Changes)), render.Plain(" by "+countPeople(c.Authors)))
	c.AddTo(&facts)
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
	c.addAgentsTo(&facts, details)
	return facts
}

func percent(part, whole int) string {
	return strconv.FormatFloat(100*float64(part)/float64(max(whole, 1)), 'f', 1, 64) + "%"
}

func countPeople(n int) string { return render.Plural(n, "person", "people") }

func countChanges(n int) string { return render.Plural(n, "change", "changes") }

func (c *contributors) expertBlocks() []render.Block {
	table := render.NewTable(render.Left("Person"), render.Right("Weight"), render.Right("Changes"),
		render.Left("Last"), render.Wide("Address"))
	for _, e := range c.Experts {
		name := render.Strong(e.Name)
		if p := c.careers[e.Key]; p != nil && p.LeftOn != 0 {
			name = render.Line(name, render.Warn(" (left)"))
		}
		table.Add(name, render.Plainf("%.1f", e.Weight), render.Count(len(e.changedAt)), c.day(slices.Max(e.changedAt)),
			render.Plain(string(e.Email)))
	}
	return section("Who knows "+strings.Join(c.scope.Paths, ", ")+", recent changes weighing most", table, 0)
}

func (c *contributors) rankingBlocks(brief bool) (blocks []render.Block) {
	if c.options.By == "" {
		people := c.People
		if brief {
			people = lists.Limited(people, briefRanking)
		}
		return append(section("Ranking by "+c.options.Sort, c.ranking(people), 0), andMore(c.listed-len(people)))
	}
	sets, rows := c.rankings(), 0
	if brief {
		sets, rows = largest(sets, briefGroups), briefList
	}
	for _, set := range sets {
		title := fmt.Sprintf("%s: %s (%s) by %s", cmp.Or(set.Name, "Unknown organisation"),
			countChanges(set.Changes), percent(set.Changes, c.Changes), countPeople(set.Authors))
		blocks = append(blocks, section(title, c.ranking(lists.Limited(set.People, rows)), 0)...)
	}
	return append(blocks, andMore(len(c.rankings())-len(sets)))
}

// largest keeps the order of a list that is short enough.
func largest(sets []*contributorSet, n int) []*contributorSet {
	if len(sets) <= n {
		return sets
	}
	mostFirst := func(a, b *contributorSet) int { return b.Changes - a.Changes }
	return slices.SortedStableFunc(slices.Values(sets), mostFirst)[:n]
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

func (c *contributors) day(at query.Moment) render.Text { return render.Plain(c.scope.Period.Day(at)) }

func orUnknown(text model.Optional) render.Text {
	if text == "" {
		return render.Dim("unknown")
	}
	return render.Plain(string(text))
}

// atLeast marks a number of lines that lacks those of some changes.
func (p *contributor) atLeast(lines int64) render.Text {
	return render.LowerBound(lines, p.Uncounted > 0)
}

func (c *contributors) newBlocks(limit int) []render.Block {
	if c.hasStart() && len(c.New) == 0 {
		return []render.Block{render.Section("New"), render.Paragraph(render.Plain("Nobody made a first change."))}
	}
	table := render.NewTable(render.Left("Person"), render.Left("Organisation"), render.Left("First"),
		render.Right("Changes"), render.Right("Co-authored"), render.Wide("Components"))
	for _, p := range c.New {
		table.Add(label(&p.Person), orUnknown(p.Org), c.day(p.firstChange), render.Count(p.Changes),
			countOrBlank(p.CoAuthored), render.Few(p.Components))
	}
	return section("New: "+countPeople(len(c.New)), table, limit)
}

func (c *contributors) acrossBlocks(limit int) []render.Block {
	table := render.NewTable(render.Left("Person"), render.Right("Components"), render.Wide("Changes in each"))
	for _, p := range c.Across {
		spread := lists.Map(p.Components, func(in string) string { return in + " " + render.Number(p.inComponent[in]) })
		table.Add(label(&p.Person), render.Count(len(p.Components)), render.Few(spread))
	}
	return section("Across components: "+countPeople(len(c.Across)), table, limit)
}

func (c *contributors) halfBlocks(brief bool) []render.Block {
	table := render.NewTable(render.Left("Component"), render.Right("Changes"), render.Right("People"),
		render.Right("Wrote half"), render.Wide("Who"))
	sets := c.Components
	if brief {
		sets = largest(sets, briefGroups)
	}
	const agentColumn = 2
	if c.Assisted > 0 {
		table.Columns = slices.Insert(table.Columns, agentColumn, render.Right("With an agent"))
	}
	for _, set := range sets {
		row := []render.Text{
			render.Strong(string(set.Name)), render.Count(set.Changes), render.Count(set.Authors),
			render.Count(len(set.Half)), render.Few(set.Half),
		}
		if c.Assisted > 0 {
			row = slices.Insert(row, agentColumn, c.in(string(set.Name)))
		}
		table.Add(row...)
	}
	return append(section("By component", table, 0), andMore(len(c.Components)-len(sets)))
}

func (c *contributors) footnote() render.Block {
	var notes []string
	if c.BotChanges > 0 {
		notes = append(notes, "Left out: "+countChanges(c.BotChanges)+" by bots and agents (--bots).")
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
	return render.Closing(render.Dim(strings.Join(notes, " ")))
}
