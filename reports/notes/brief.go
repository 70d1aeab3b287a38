package notes

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

const (
	// allLines is about as many lines as a reader takes for all components together, and mostLines for one.
	allLines  = 160
	mostLines = 30
	// mostHighlights is how many of those may come from commits, besides the essential ones. Where the maintainers
	// have made their own choice in the changelog, it is less.
	mostHighlights      = 12
	mostBesideChangelog = 8
	// leastLines is what a component gets even if nothing in it stands out.
	leastLines = 3
	// busy is how many changes make a component worth its lines, though all were to its build or tests.
	busy = 10
)

// briefDocument lays out what goes into a mail: breaks, what a user would notice, and counts for the rest.
func (n *Notes) briefDocument(settings Settings) render.Document {
	doc := render.Document{Title: n.Title, Data: n, Records: n.records()}
	doc.Add(n.summary()[0])
	doc.Add(section("Breaks and changed defaults", append(n.breaks(), n.defaultsList()...))...)
	changed := lists.Where(n.Components, func(c *Component) bool { return c.State == Changed || c.State == New })
	var quiet []string
	for _, c := range changed {
		changes := of(c.Name, n.Changes)
		room := min(mostLines, max(2*leastLines, allLines/len(changed)))
		if c.State == New {
			room = min(room, mostHighlights)
		}
		if list := n.briefList(c, shown(changes), room, settings); len(list) > 0 {
			doc.Add(render.Section(c.Name), render.Paragraph(n.origin(c, "")), list)
		} else if count := len(counted(changes)); count > 0 {
			quiet = append(quiet, fmt.Sprintf("%d in %s", count, c.Name))
		}
	}
	doc.Add(render.Closing(render.Join(" ", sentence("Smaller changes: ", quiet), n.briefPins(), n.briefReleases())))
	return doc
}

// briefList gives the changelog its lines before any commit. It keeps the chosen highlights, for JSON and templates.
func (n *Notes) briefList(c *Component, changes []*Change, room int, settings Settings) (list render.List) {
	add := func(text render.Text) { list = append(list, render.Item{Text: text}) }
	told := map[*Change]bool{}
	entries := c.briefEntries()
	isInner := func(e *ChangelogEntry) bool { return forDevelopers.MatchString(e.Text) } // these are the first to go
	chosen := lists.First(append(lists.Without(entries, isInner), lists.Where(entries, isInner)...), room)
	for _, entry := range entries {
		if slices.Contains(chosen, entry) {
			add(entry.briefText())
			markAll(told, entry.Changes)
		}
	}
	if more := len(entries) - room; more > 0 {
		add(render.Dim(fmt.Sprintf("And %d more in its changelog.", more)))
	}
	most := min(mostHighlights, room-len(entries))
	if len(entries) > few {
		most = min(most, mostBesideChangelog)
	}
	least, isBusy := leastLines-len(entries), len(changes) >= busy
	for i, h := range c.highlights(listedAs(Listed, changes), settings, n.Release != nil) {
		if h.isEssential() || i < most && h.weight >= noticeable || i < least && (h.weight >= 0 || isBusy) {
			c.Highlights = append(c.Highlights, h)
			markAll(told, h.Changes)
		}
	}
	slices.SortStableFunc(c.Highlights, func(a, b *Highlight) int { return a.place() - b.place() })
	for _, h := range c.Highlights {
		add(h.text(c.Name))
	}
	if names := c.unnamedAdditions(list); c.State == Changed && len(names) > 0 {
		add(render.Line(render.Plain("New functions: "), codeList(names, few)))
	}
	if moved := lists.Map(c.Pins, func(pin *Pin) string { return pin.Path }); moved != nil {
		add(render.Line(render.Plain("Updated submodules: "), codeList(moved, 2*few)))
	}
	rest := counts(lists.Without(changes, func(c *Change) bool { return told[c] || c.isPinBump() }))
	if rest != "" && (len(list) > 0 || isBusy) {
		add(render.Dim(rest))
	}
	return list
}

// place puts new and dropped support first, and the rest in the order of the headings.
func (h *Highlight) place() int {
	if supportOf(h.Changes[0]) != "" {
		return -1
	}
	return headingIndex(h.Changes[0].Category)
}

// briefEntries leaves out the breaks, which stand at the top.
func (c *Component) briefEntries() []*ChangelogEntry {
	return lists.Where(slices.Concat(byHeading(c.newEntries())...), func(e *ChangelogEntry) bool {
		if c.State == New {
			return e.Category == model.Added
		}
		return e.Category.IsForUsers() && !e.isBreak()
	})
}

func sentence(start string, parts []string) render.Text {
	if len(parts) == 0 {
		return nil
	}
	return render.Plain(start + render.InWords(parts) + ".")
}

// briefReleases names a period's tags, and counts its backports.
func (n *Notes) briefReleases() render.Text {
	var backports []string
	tags := lists.Map(n.Tags, func(tag query.NotedTag) string { return tag.Name })
	for _, c := range n.Components {
		if count := len(shown(of(c.Name, n.Backports))); count > 0 {
			backports = append(backports, fmt.Sprintf("%d in %s", count, c.Name))
		}
	}
	return render.Join(" ", sentence("New tags: ", slices.Compact(tags)), sentence("Backports: ", backports))
}

// breaks is what stops working on an upgrade, by the interface, by the changelog, or because a change is lost.
func (n *Notes) breaks() (list render.List) {
	for _, c := range n.Components {
		if c.State == New {
			continue
		}
		add := func(text render.Text) {
			list = append(list, render.Item{Text: render.Join(" ", render.Strong(c.Name+":"), text)})
		}
		for _, text := range c.Surface.breaks() {
			add(text)
		}
		for _, entry := range c.newEntries() {
			if entry.isBreak() {
				add(entry.briefText())
			}
		}
		for _, lost := range listedAs(Listed, of(c.Name, n.Lost)) {
			if lost.Category.IsForUsers() || lost.Category == model.Build {
				add(render.Line(render.Plain("lacks what "+c.From+" had: "), mention(lost)))
			}
		}
	}
	return list
}

// unnamedAdditions returns the new public functions that no line names. Those of C++ classes are too many.
func (c *Component) unnamedAdditions(list render.List) (names []string) {
	var said strings.Builder
	for _, item := range list {
		said.WriteString(item.Text.String())
	}
	for _, f := range c.Surface.Added {
		if obscurity(f.Name) == 0 && !strings.Contains(said.String(), f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func markAll(set map[*Change]bool, changes []*Change) {
	for _, c := range changes {
		set[c] = true
	}
}

// counts sums up changes by what they are.
func counts(changes []*Change) string {
	var parts []string
	count := func(one, many string, counts func(*Change) bool) {
		if n := len(lists.Where(changes, counts)); n > 0 {
			parts = append(parts, render.Plural(n, one, many))
			changes = lists.Where(changes, func(c *Change) bool { return !counts(c) })
		}
	}
	count("addition", "additions", func(c *Change) bool { return c.Category == model.Added })
	count("fix", "fixes", func(c *Change) bool { return c.Category == model.Fixed })
	count("other change", "other changes", func(c *Change) bool { return c.Category.IsForUsers() })
	count("change to the build, tests or documentation", "changes to the build, tests or documentation",
		func(c *Change) bool { return c.Category != model.Cleanup })
	count("cleanup", "cleanups", func(*Change) bool { return true })
	return sentence("Also ", parts).String()
}
