package notes

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// The headings of ROCm's own changelogs, and then those that are folded away.
var headings = []Section{
	{Category: "added", Heading: "Added"},
	{Category: "changed", Heading: "Changed"},
	{Category: "removed", Heading: "Removed"},
	{Category: "optimized", Heading: "Optimized"},
	{Category: "fixed", Heading: "Resolved issues"},
	{Category: "other", Heading: "Other"},
	{Category: "docs", Heading: "Documentation", Folded: true},
	{Category: "build", Heading: "Build", Folded: true},
	{Category: "ci", Heading: "CI", Folded: true},
	{Category: "tests", Heading: "Tests", Folded: true},
	{Category: "cleanup", Heading: "Cleanups", Folded: true},
}

const versionBump = "version"

func isForUsers(category string) bool {
	return slices.ContainsFunc(headings, func(s Section) bool { return s.Category == category && !s.Folded })
}

// Edit decides where each change goes, and fills in the components and the contributors.
func (n *Notes) Edit(settings Settings) {
	for _, changes := range [][]*Change{n.Changes, n.Backports, n.Relanded, n.Lost} {
		n.sort(changes)
		for _, c := range changes {
			c.Text, c.Tickets, c.Listing = polish(c.Title, c.Component), settings.tickets(c.Tickets), listingOf(c)
		}
	}
	for _, component := range n.Components {
		component.edit(of(component.Name, n.Changes), settings)
		if component.State == Changed && !component.hasNews() && len(shown(of(component.Name, n.Relanded))) == 0 {
			component.State = Unchanged
		}
	}
	n.Contributors = contributors(n.Changes)
}

// sort orders changes by component, and then as they landed.
func (n *Notes) sort(changes []*Change) {
	position := map[string]int{}
	for i, component := range n.Components {
		position[component.Name] = i
	}
	slices.SortFunc(changes, func(a, b *Change) int {
		return cmp.Or(position[a.Component]-position[b.Component], a.at().Compare(b.at()),
			a.CommittedAt.Compare(b.CommittedAt), strings.Compare(a.Key, b.Key))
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
	case c.credited().IsBot, c.Category == versionBump:
		return Routine
	}
	return Listed
}

func (c *Component) edit(changes []*Change, settings Settings) {
	cancel(changes)
	c.Surface = surfaceOf(shown(changes), settings)
	c.Routine = listedAs(Routine, changes)
	for _, change := range listedAs(Cancelled, changes) {
		// A pair is noted once, by the change that was reverted.
		if change.Reverted || !slices.ContainsFunc(changes, func(other *Change) bool {
			return slices.Contains(other.RevertedBy, change)
		}) {
			c.Cancelled = append(c.Cancelled, change)
		}
	}
	listed := listedAs(Listed, changes)
	for _, section := range headings {
		within := where(listed, func(change *Change) bool { return change.Category == section.Category })
		if section.Entries = entries(byTicket(within, settings)); len(section.Entries) > 0 {
			c.Sections = append(c.Sections, section)
		}
	}
}

func (c *Component) hasNews() bool { return len(c.Sections)+len(c.Routine)+len(c.Cancelled) > 0 }

// byTicket moves each change up to the first one with which it shares a ticket. A catch-all ticket
// says nothing of what belongs together, so it moves none.
func byTicket(changes []*Change, settings Settings) []*Change {
	var groups [][]*Change
	groupOf := map[string]int{}
	for _, c := range changes {
		tickets := slices.DeleteFunc(slices.Clone(c.Tickets), settings.isCatchAll)
		group := len(groups)
		for _, ticket := range tickets {
			if earlier, known := groupOf[ticket.ID]; known {
				group = min(group, earlier)
			}
		}
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
		for _, ticket := range tickets {
			if _, known := groupOf[ticket.ID]; !known {
				groupOf[ticket.ID] = group
			}
		}
	}
	return slices.Concat(groups...)
}

// entries gives one line to the changes that would read the same.
func entries(changes []*Change) []Entry {
	var list []Entry
	position := map[string]int{}
	for _, c := range changes {
		reading := strings.ToLower(c.Text)
		if i, repeated := position[reading]; repeated {
			list[i].Repeats = append(list[i].Repeats, c)
			continue
		}
		position[reading] = len(list)
		list = append(list, Entry{Change: c})
	}
	return list
}

// contributors credits a change once, however many components it is in.
func contributors(changes []*Change) []Contributor {
	people := []Contributor{}
	position, credited := map[string]int{}, map[[2]string]bool{}
	for _, c := range counted(changes) {
		for _, person := range append([]Person{c.Author}, c.CoAuthors...) {
			if person.IsBot {
				continue
			}
			i, known := position[person.Key]
			if !known {
				i, position[person.Key] = len(people), len(people)
				people = append(people, Contributor{Person: person, Since: c.at()})
			}
			if credit := [2]string{c.Key, person.Key}; !credited[credit] {
				credited[credit] = true
				people[i].Changes++
			}
		}
	}
	for _, c := range changes { // to hide somebody's first change does not make them an old hand
		for _, person := range append([]Person{c.Author}, c.CoAuthors...) {
			if i, known := position[person.Key]; known && c.at().Before(people[i].Since) {
				people[i].Since = c.at()
			}
		}
	}
	alphabet := collate.New(language.Und)
	slices.SortFunc(people, func(a, b Contributor) int {
		return cmp.Or(alphabet.CompareString(a.Name, b.Name), strings.Compare(a.Key, b.Key))
	})
	return people
}

func where(changes []*Change, keep func(*Change) bool) []*Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !keep(c) })
}

func of(component string, changes []*Change) []*Change {
	return where(changes, func(c *Change) bool { return c.Component == component })
}

func listedAs(listing Listing, changes []*Change) []*Change {
	return where(changes, func(c *Change) bool { return c.Listing == listing })
}

// shown returns the changes that the notes report as being in effect.
func shown(changes []*Change) []*Change {
	return where(changes, func(c *Change) bool { return c.Listing == Listed || c.Listing == Routine })
}

// counted returns the changes that the notes mention at all.
func counted(changes []*Change) []*Change {
	return where(changes, func(c *Change) bool { return c.Listing != Hidden && c.Listing != Squashed })
}
