package people

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/render"
)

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
		{render.Left("Person"), true, func(p *contributor) render.Text { return label(&p.Person) }},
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

// records has a row for each person, and with --by for each organisation or component of theirs.
func (c *contributors) records() render.Records {
	records := render.Records{Columns: []string{
		"person_key", "name", "email", "login", "org", "is_bot",
		"changes", "imports", "co_authored", "reviewed",
		"added", "deleted", "changes_with_unknown_lines",
		"components", "first_activity", "last_activity", "kind", "includes_upstream",
	}}
	for _, set := range c.rankings() {
		for _, p := range set.People {
			records.Add(p.Key, p.Name, string(p.Email), string(p.Login), string(p.Org), strconv.FormatBool(p.IsBot),
				strconv.Itoa(p.Changes), strconv.Itoa(p.Imports), strconv.Itoa(p.CoAuthored), strconv.Itoa(p.Reviewed),
				strconv.FormatInt(p.Added, 10), strconv.FormatInt(p.Deleted, 10), strconv.Itoa(p.Uncounted),
				strings.Join(p.Components, ", "), p.First.String(), p.Last.String(), string(p.Kind),
				strconv.FormatBool(slices.ContainsFunc(p.Components, c.Forks.Has)))
		}
	}
	return records
}

func countOrBlank(n int) render.Text {
	if n == 0 {
		return nil
	}
	return render.Count(n)
}
