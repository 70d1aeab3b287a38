package notes

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// The headings of ROCm's own changelogs, and then those that are folded away.
var headings = []Section{
	{Category: model.Added, Heading: "Added"},
	{Category: model.Changed, Heading: "Changed"},
	{Category: model.Removed, Heading: "Removed"},
	{Category: model.Optimized, Heading: "Optimized"},
	{Category: model.Fixed, Heading: "Resolved issues"},
	{Category: model.Other, Heading: "Other"},
	{Category: model.Docs, Heading: "Documentation", Folded: true},
	{Category: model.Build, Heading: "Build", Folded: true},
	{Category: model.CI, Heading: "CI", Folded: true},
	{Category: model.Tests, Heading: "Tests", Folded: true},
	{Category: model.Cleanup, Heading: "Cleanups", Folded: true},
}

// headingIndex puts version bumps, which have no heading, after all others.
func headingIndex(category model.Category) int {
	if i := slices.IndexFunc(headings, func(s Section) bool { return s.Category == category }); i >= 0 {
		return i
	}
	return len(headings)
}

// edit decides where each change goes, and fills in the components and the contributors.
func (n *Notes) edit(settings Settings) {
	all := n.lists()
	for _, changes := range all {
		n.sort(*changes)
		for _, c := range *changes {
			c.Text, c.Tickets, c.Listing = polish(c.Title, c.Component), settings.tickets(c.Tickets), listingOf(c)
		}
	}
	for _, component := range n.Components {
		n.editComponent(component, settings)
	}
	for _, changes := range all {
		*changes = append([]*Change{}, lists.Where(*changes, n.takes)...) // an array in JSON, even if empty
	}
	for _, component := range n.Components {
		changes := slices.Concat(counted(of(component.Name, n.Changes)), shown(of(component.Name, n.Relanded)))
		if component.State == Changed && len(changes)+len(component.Changelog) == 0 {
			component.State = Unchanged
		}
	}
	n.Contributors = contributors(n.Changes)
}

// editComponent first finds what holds at the end, among all changes, and only then narrows to some categories.
func (n *Notes) editComponent(c *Component, settings Settings) {
	changes := of(c.Name, n.Changes)
	cancel(changes)
	c.Surface = c.surfaceOf(shown(changes), n.ofSomeChanges, settings)
	c.supersede(changes)
	c.netDefaults(changes)
	if n.Period != nil {
		c.Changelog = entriesWritten(counted(changes))
	}
	if !slices.ContainsFunc(n.MovedPins, func(m query.PinMove) bool { return m.Of == c.Name }) {
		c.Pins = netPins(counted(lists.Where(changes, n.takes)))
	}
	if n.categories != nil {
		changes = lists.Where(changes, n.takes)
		c.Surface = c.surfaceOf(shown(changes), true, settings)
		c.Defaults = slices.DeleteFunc(c.Defaults, func(d *Default) bool { return !n.takes(d.Change) })
		c.Changelog = slices.DeleteFunc(c.Changelog, func(e *ChangelogEntry) bool {
			return !slices.Contains(n.categories, e.Category)
		})
	}
	c.linkChangelog(changes, n.Period != nil && n.Period.isShort)
	if n.ofSomeChanges {
		c.Changelog = slices.DeleteFunc(c.Changelog, func(e *ChangelogEntry) bool { return len(e.Changes) == 0 })
	}
	c.sortIntoSections(changes, settings)
}

// takes reports whether a change is of the categories that were asked for.
func (n *Notes) takes(c *Change) bool {
	return n.categories == nil || slices.Contains(n.categories, c.Category)
}

// sort orders changes by component, and then as they landed.
func (n *Notes) sort(changes []*Change) {
	order := map[string]int{}
	for i, component := range n.Components {
		order[component.Name] = i
	}
	slices.SortFunc(changes, func(a, b *Change) int {
		return cmp.Or(order[a.Component]-order[b.Component], cmp.Compare(a.at(), b.at()),
			cmp.Compare(a.CopyCommittedAt, b.CopyCommittedAt), strings.Compare(a.Key, b.Key))
	})
}

func listingOf(c *Change) Listing {
	switch {
	case c.Hidden:
		return Hidden
	case c.IsSquashed:
		return Squashed
	case c.Reverted:
		return Cancelled
	case c.IsByScript && c.credited() == c.Author, c.Category == model.Version, c.isPinBump():
		return Routine
	}
	return Listed
}

func (c *Component) sortIntoSections(changes []*Change, settings Settings) {
	for _, change := range listedAs(Routine, changes) {
		if c.changesAPI(change) {
			change.Listing = Listed
		}
	}
	c.Routine, c.Superseded = listedAs(Routine, changes), listedAs(Superseded, changes)
	// A revert needs no line where that of the change that it undid says "reverted by".
	cancelled := listedAs(Cancelled, changes)
	c.Cancelled = lists.Where(cancelled, func(change *Change) bool {
		return change.Reverted || !slices.ContainsFunc(cancelled, func(undone *Change) bool {
			return slices.Contains(undone.RevertedBy, change)
		})
	})
	byCategory := map[model.Category][]*Change{}
	for _, change := range listedAs(Listed, changes) {
		category := c.headingFor(change)
		byCategory[category] = append(byCategory[category], change)
	}
	for _, section := range headings {
		byTicket := slices.Concat(groupBy(byCategory[section.Category], settings.groupingTickets)...)
		if section.Entries = entries(byTicket); len(section.Entries) > 0 {
			c.Sections = append(c.Sections, section)
		}
	}
}

// headingFor never folds away a change to the public interface, whatever its title made of it.
func (c *Component) headingFor(change *Change) model.Category {
	switch {
	case change.Category.IsForUsers(), !c.changesAPI(change):
		return change.Category
	case change.has(Breaking):
		return model.Changed
	}
	return model.Added
}

// groupBy puts each change into the first group with which it shares a key.
func groupBy(changes []*Change, groupKeys func(*Change) []string) (groups [][]*Change) {
	groupOf := map[string]int{}
	for _, c := range changes {
		keys, group := groupKeys(c), len(groups)
		for _, key := range keys {
			if earlier, known := groupOf[key]; known {
				group = min(group, earlier)
			}
		}
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
		for _, key := range keys {
			if _, known := groupOf[key]; !known {
				groupOf[key] = group
			}
		}
	}
	return groups
}

// entries gives one line to the changes that would read the same.
func entries(changes []*Change) []Entry {
	alike := lists.GroupBy(changes, func(c *Change) string { return strings.ToLower(c.Text) })
	return lists.Map(alike, func(group []*Change) Entry { return Entry{group[0], group[1:]} })
}

func of(component string, changes []*Change) []*Change {
	return lists.Where(changes, func(c *Change) bool { return c.Component == component })
}

func listedAs(listing Listing, changes []*Change) []*Change {
	return lists.Where(changes, func(c *Change) bool { return c.Listing == listing })
}

// shown returns the changes that the notes report as being in effect.
func shown(changes []*Change) []*Change {
	return lists.Where(changes, func(c *Change) bool { return c.Listing == Listed || c.Listing == Routine })
}

// counted returns the changes that the notes mention at all.
func counted(changes []*Change) []*Change {
	return lists.Where(changes, func(c *Change) bool { return c.Listing != Hidden && c.Listing != Squashed })
}
