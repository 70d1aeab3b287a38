package notes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// document lays out notes that have been edited.
func (n *Notes) document() render.Document {
	doc := render.Document{Title: n.Title, Data: n, Records: n.records()}
	doc.Add(n.summary()...)
	doc.Add(section("Interfaces and packaging", n.surfaceList())...)
	doc.Add(section("Changed defaults", n.defaultsList())...)
	for _, component := range n.changed() {
		doc.Add(n.component(component)...)
	}
	doc.Add(n.pinSections()...)
	if n.Release != nil {
		end := cmp.Or(n.Release.To, "the mainline")
		doc.Add(section("In "+n.Release.From+" but not in "+end, n.byComponent(shown(n.Lost)))...)
	}
	doc.Add(section("Backports", n.byComponent(shown(n.Backports)))...)
	doc.Add(section("New tags", tagList(n.Tags))...)
	doc.Add(section("Tags of an unknown day, on commits of this period", tagList(n.UndatedTags))...)
	doc.Add(n.thanks()...)
	return doc
}

// changed returns the components that get a section.
func (n *Notes) changed() []*Component {
	return lists.Where(n.Components, func(c *Component) bool { return c.State == Changed || c.State == New })
}

// section gives a list its heading, unless it is empty.
func section(title string, list render.List) []render.Block {
	if len(list) == 0 {
		return nil
	}
	return []render.Block{render.Section(title), list}
}

func (n *Notes) component(c *Component) []render.Block {
	blocks := []render.Block{render.Section(c.Name), render.Paragraph(n.origin(c, ", so all of its history is listed"))}
	blocks = append(blocks, c.changelogBlocks()...)
	var folded render.List
	var kinds []string
	for _, s := range c.Sections {
		switch list := entryList(lists.Without(s.Entries, Entry.isInChangelog)); {
		case len(list) == 0:
		case s.Folded:
			folded = append(folded, render.Item{Text: render.Strong(s.Heading), Children: list})
			kinds = append(kinds, s.Heading+" ("+strconv.Itoa(len(list))+")")
		default:
			blocks = append(blocks, render.Subsection(s.Heading), list)
		}
	}
	if len(c.Pins) > 0 {
		blocks = append(blocks, render.Subsection("Pins"), bullets(lists.Map(c.Pins, (*Pin).text)))
	}
	if again := shown(of(c.Name, n.Relanded)); len(again) > 0 {
		blocks = append(blocks, render.Subsection("Landed again"), entryList(entries(again)))
	}
	if len(folded) == 1 {
		folded = folded[0].Children
	}
	return append(blocks, render.SubsectionEnd{},
		render.Folded{Summary: strings.Join(kinds, ", "), Blocks: []render.Block{folded}},
		render.Paragraph(routine(lists.Without(c.Routine, (*Change).isPinBump))),
		c.earlierEntries(),
		fold("Superseded by later changes", bullets(lists.Map(c.Superseded, (*Change).outcome))),
		fold("Cancelled out by reverts", bullets(lists.Map(c.Cancelled, (*Change).outcome))))
}

// origin says where a component's changes start, if that is not where the range does.
func (n *Notes) origin(c *Component, consequence string) render.Text {
	switch {
	case c.State == New && c.To == "":
		return render.Plainf("New since %s%s.", n.Release.From, consequence)
	case c.State == New:
		return render.Plainf("New here: %s is its oldest tag%s.", c.To, consequence)
	case n.Release != nil && c.From != n.Release.From && c.From != "":
		return render.Plainf("Since %s, as it has no %s.", c.From, n.Release.From)
	}
	return nil
}

// routine is the one line that bots and version bumps get.
func routine(changes []*Change) render.Text {
	var parts []render.Text
	for _, group := range lists.GroupBy(changes, (*Change).script) {
		count := render.Plural(len(group), "version bump", "version bumps")
		if script := group[0].script(); script != "" {
			count = render.Plural(len(group), "automated change", "automated changes") + " by " + script
		}
		parts = append(parts, render.Join(" ", render.Plain(count), inParentheses(commits(group))))
	}
	if len(parts) == 0 {
		return nil
	}
	return render.Line(render.Plain("Routine: "), render.Join("; ", parts...), render.Plain("."))
}

// script returns the author's name if that is a bot, and no coding agent.
func (c *Change) script() string {
	if c.IsByScript {
		return c.Author.Name
	}
	return ""
}

// outcome is the line of a change that did not last.
func (c *Change) outcome() render.Text {
	outcome := render.Dim(", but the change landed again")
	switch {
	case c.replacement != nil:
		outcome = render.Line(render.Dim(", replaced by "), c.replacement.link())
	case len(c.RevertedBy) > 0:
		outcome = render.Line(render.Dim(", reverted by "), commits(c.RevertedBy))
	case c.Reverted:
		outcome = render.Dim(", reverted")
	}
	return render.Line(mention(c), outcome)
}

func fold(summary string, list render.List) render.Folded {
	return render.Folded{Summary: summary + " (" + strconv.Itoa(len(list)) + ")", Blocks: []render.Block{list}}
}

func (n *Notes) byComponent(changes []*Change) render.List {
	var list render.List
	for _, component := range n.Components {
		own := of(component.Name, changes)
		items := entryList(entries(listedAs(Listed, own)))
		if line := routine(listedAs(Routine, own)); line != nil {
			items = append(items, render.Item{Text: line})
		}
		if len(items) > 0 {
			list = append(list, render.Item{Text: render.Strong(component.Name), Children: items})
		}
	}
	return list
}

func tagList(tags []query.NotedTag) (list render.List) {
	for _, same := range lists.GroupBy(tags, func(tag query.NotedTag) string { return tag.Name }) {
		components := lists.Map(same, func(tag query.NotedTag) render.Text {
			component := render.Link(render.Plain(tag.Component), tag.URL)
			if tag.DatedBy == query.DatedBySync {
				return render.Join(" ", component, aside("first seen on "+tag.At.Format(time.DateOnly)))
			}
			return component
		})
		text := render.Join(": ", render.Mono(same[0].Name), render.Join(", ", components...))
		list = append(list, render.Item{Text: text})
	}
	return list
}

func (n *Notes) thanks() []render.Block {
	if len(n.Contributors) == 0 {
		return nil
	}
	var names []render.Text
	for _, person := range n.Contributors {
		if person.FirstTime {
			names = append(names, render.Line(render.Strong(person.Name), render.Plain(" (first change)")))
		} else {
			names = append(names, render.Plain(person.Name))
		}
	}
	// A name can be "Last, First".
	separator := ", "
	if slices.ContainsFunc(n.Contributors, func(p Contributor) bool { return strings.Contains(p.Name, ",") }) {
		separator = "; "
	}
	return []render.Block{render.Section("Contributors"), render.Paragraph(render.Join(separator, names...))}
}

func (n *Notes) records() render.Records {
	records := render.Records{Columns: []string{
		"list", "component", "category", "title", "author", "tickets", "landed_at", "listing", "reverted",
		"change_key", "sha", "url",
	}}
	add := func(list string, changes []*Change) {
		for _, c := range changes {
			tickets := lists.Map(c.Tickets, func(ticket query.NotedTicket) string { return ticket.ID })
			landed := ""
			if !c.LandedAt.IsZero() {
				landed = c.LandedAt.Format(time.RFC3339)
			}
			records.Add(list, c.Component, string(c.Category), c.Title, c.Author.Name, strings.Join(tickets, " "),
				landed, string(c.Listing), strconv.FormatBool(c.Reverted), c.Key, c.SHA, c.URL)
		}
	}
	add("changes", n.Changes)
	add("backports", n.Backports)
	add("relanded", n.Relanded)
	add("lost", n.Lost)
	return records
}
