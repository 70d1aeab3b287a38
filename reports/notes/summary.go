package notes

import (
	"slices"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// summary says what the notes cover, and accounts for the components that get no section.
func (n *Notes) summary() []render.Block {
	keys, components := map[string]bool{}, map[string]bool{}
	for _, c := range counted(slices.Concat(n.Changes, n.Relanded)) {
		keys[c.Key], components[c.Component] = true, true
	}
	var merged []render.Text
	for _, c := range n.Components {
		if c.FromUpstream > 0 {
			commits := render.Plural(c.FromUpstream, "commit", "commits")
			merged = append(merged, render.Plainf("%s merged %s from upstream.", c.Name, commits))
		}
	}
	if len(keys)+len(merged) == 0 && n.Period != nil {
		return []render.Block{render.Paragraph(n.emptiness())}
	}
	count := render.Plain("No changes")
	hasUnreadPins := query.RangeFacts{Pins: n.MovedPins}.HasUnread()
	if n.Narrowed {
		count = render.Plain("No such changes")
	} else if hasUnreadPins {
		count = render.Plain("No known changes")
	}
	if len(keys) > 0 {
		count = render.Plainf("%s in %s", render.Plural(len(keys), "change", "changes"),
			render.Plural(len(components), "component", "components"))
	}
	if n.Release != nil && n.Release.From != "" {
		count = render.Line(count, render.Plain(" since "+n.Release.From))
	}
	if len(n.Contributors) > 0 {
		count = render.Line(count, render.Plainf(", by %s", render.Plural(len(n.Contributors), "person", "people")))
	}
	sentences := append([]render.Text{render.Line(count, render.Plain("."))}, merged...)
	forks := lists.Where(n.UnreadUpstreams, func(name string) bool { return components[name] })
	sentences = append(sentences, query.UnreadUpstreams(forks).Sentence())
	if hasUnreadPins {
		sentences = append(sentences,
			render.Warn("Some pins moved to commits that are not synced; what they bring is unknown."))
	}
	if n.Period == nil {
		if n.Release.IsDraft {
			sentences = append(sentences,
				render.Warn("This is a draft: it ends at the branch "+n.Release.To+", and not at a tag."))
		}
		return []render.Block{render.Paragraph(render.Join(" ", sentences...)), n.absences()}
	}
	if !n.Narrowed {
		sentences = append(sentences, n.quiet(), n.dataEnds())
	}
	if n.Period.Unfinished {
		sentences = append(sentences, render.Warn("The data ends early, at the sync of "+minute(n.Period.SyncedAt)+"."))
	}
	return []render.Block{render.Paragraph(render.Join(" ", sentences...))}
}

// emptiness says why a period has nothing to list.
func (n *Notes) emptiness() render.Text {
	if len(n.Changes) > 0 { // all are hidden
		return render.Plain("No changes to list.")
	}
	changes, ends := "changes", n.dataEnds()
	if n.Narrowed {
		changes = "such changes"
	}
	text := render.Plainf("No %s landed in this period.", changes)
	if ends != nil {
		text = render.Join(" ", render.Plainf("No %s are known in this period.", changes), ends)
	}
	if n.Period.NewestWeek != "" {
		text = render.Join(" ", text, render.Plainf("The newest week with %s is %s.", changes, n.Period.NewestWeek))
	}
	return render.Join(" ", text, render.Plain("The data was synced on "+minute(n.Period.SyncedAt)+"."))
}

func minute(t time.Time) string { return t.UTC().Format("2006-01-02 at 15:04 UTC") }

// quiet is a sentence on the components that had no changes, and whose data goes on past the period.
func (n *Notes) quiet() render.Text {
	quiet := lists.Where(n.Components, func(c *Component) bool {
		return c.State == Unchanged && c.DataEnds == "" && c.FromUpstream == 0
	})
	return sentence("Nothing landed in ", lists.Map(quiet, func(c *Component) string { return c.Name }))
}

// dataEnds is a sentence on those that may have had changes after their newest commit.
func (n *Notes) dataEnds() render.Text {
	ended := lists.Where(n.Components, func(c *Component) bool { return c.State == Unchanged && c.DataEnds != "" })
	return sentence("The data ends with the newest commit of ",
		lists.Map(ended, func(c *Component) string { return c.Name + " (" + c.DataEnds + ")" }))
}

// absences gives a line to each component of a range that has no section.
func (n *Notes) absences() render.List {
	var list render.List
	for _, c := range n.Components {
		var why string
		switch {
		case c.State == Unchanged && !n.Narrowed && c.FromUpstream == 0:
			why = " has nothing new since " + c.From + "."
		case c.State == NotTagged:
			why = " has no tag " + n.Release.To + "."
			if n.Release.IsDraft {
				why = " has no branch " + n.Release.To + "."
			}
		case c.State == NeverTagged:
			why = " has never been tagged for a release."
		default:
			continue
		}
		if c.DataEnds != "" && (c.State == NotTagged || c.State == Unchanged && n.Release.To == "") {
			why += " Its data ends on " + c.DataEnds + "."
		}
		list = append(list, render.Item{Text: render.Line(render.Strong(c.Name), render.Plain(why))})
	}
	return list
}

func sentence(start string, parts []string) render.Text {
	if len(parts) == 0 {
		return nil
	}
	return render.Plain(start + render.InWords(parts) + ".")
}
