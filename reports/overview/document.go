package overview

import (
	"fmt"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func (o *Overview) document() render.Document {
	doc := render.Document{Title: o.scope.Title("Overview"), Data: o, Records: o.records()}
	if o.Changes == 0 {
		doc.Add(render.Paragraph(o.NoMatch()))
	} else {
		doc.Page = o.pageBlocks()
		doc.Add(o.totals())
		doc.Add(o.componentBlocks()...)
	}
	if len(o.Top) > 0 {
		doc.Add(render.Section(o.topTitle()), o.contributorTable(o.Top, nil))
	}
	if o.Shared.Changes+o.Shared.Tickets > 0 {
		doc.Add(render.Section(fmt.Sprintf("Across components: %s and %s, newest first",
			render.Plural(o.Shared.Changes, "change", "changes"),
			render.Plural(o.Shared.Tickets, "ticket", "tickets"))), o.sharedTable())
	}
	doc.Add(o.Blocks()...)
	doc.Add(render.Closing(o.Freshness.Footer(o.scope.Now)))
	return doc
}

func (o *Overview) totals() render.Facts {
	var facts render.Facts
	facts.Add("Changes", render.Strong(render.Number(o.Changes)),
		render.Plainf(" from %s, by %s", render.Plural(o.Commits, "commit", "commits"),
			render.Plural(o.Contributors, "person", "people")))
	o.AddTo(&facts)
	if o.Elsewhere > 0 {
		more := render.Number(o.Elsewhere)
		facts.Add("", render.Dim(more+" more in the monorepo's other projects (--component all)"))
	}
	var rules []render.Text
	for _, rule := range o.Rules {
		rules = append(rules, render.Line(render.Count(rule.Commits), render.Plain(" by "+string(rule.Rule))))
	}
	if len(rules) > 0 {
		facts.Add("Copies", render.Join(", ", rules...))
	}
	if len(o.Weeks) > 1 {
		var counts []string
		for _, week := range o.Weeks {
			counts = append(counts, strconv.Itoa(week.Changes))
		}
		facts.Add("Weekly", render.Plain(strings.Join(counts, " ")),
			render.Dim("  ("+o.Weeks[0].Week+" to "+o.Weeks[len(o.Weeks)-1].Week+")"))
	}
	return facts
}

func (o *Overview) sharedTable() render.Table {
	components := func(names []string) render.Text {
		if len(names) > 2 {
			return render.Abridged(lists.Map(names, render.Plain), 1)
		}
		return render.Plain(strings.Join(names, ", "))
	}
	table := render.NewTable(render.Left("Change or ticket"), render.Left("Components"), render.Wide("Title"))
	for _, c := range o.Shared.NewestChanges {
		sha := query.ShortSHA(c.Key)
		table.Add(render.Searching(render.Mono(sha), sha), components(c.Components), render.Plain(c.Title))
	}
	for _, t := range o.Shared.NewestTickets {
		table.Add(render.Searching(render.Plain(t.Ticket), t.Ticket), components(t.Components),
			render.Line(render.Plain(t.Title), render.Dim(fmt.Sprintf(" and %d more", t.Changes-1))))
	}
	return table
}

func (o *Overview) records() render.Records {
	records := render.Records{Columns: []string{
		"component", "changes", "contributors", "added", "deleted", "changes_with_unknown_lines", "newest_change",
		"includes_upstream",
	}}
	for _, c := range o.Components {
		records.Add(c.Component, strconv.Itoa(c.Changes), strconv.Itoa(c.Contributors), strconv.FormatInt(c.Added, 10),
			strconv.FormatInt(c.Deleted, 10), strconv.Itoa(c.Uncounted), c.Newest.String(),
			strconv.FormatBool(o.Forks.Has(c.Component)))
	}
	return records
}
