package notes

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

const (
	// briefShare is how many times shorter than the full notes the brief ones are, in lines of Markdown.
	briefShare = 3
	// leastRoom keeps the notes of a quiet week from being cut to their title.
	leastRoom = 12
	// mostEntries and mostHighlights are as many lines as a reader takes for one component, from its changelog and
	// from its commits. Where the maintainers have made their own choice, fewer commits are added to it.
	mostEntries         = 25
	mostHighlights      = 12
	mostBesideChangelog = 8
)

// briefLine is a line that a component can have in the brief notes.
type briefLine struct {
	component *Component
	entry     *ChangelogEntry // nil for a highlight
	highlight *Highlight
	turn      int // its rank within its component; when room is short, the highest ranks are dropped
}

// briefDocument lays out what goes into a mail: breaks, what a user would notice, and counts for the rest.
func (n *Notes) briefDocument(settings Settings) render.Document {
	room := max(leastRoom, countLines(n.Document())/briefShare)
	lines := n.briefLines(settings)
	doc := n.layOutBrief(lines, settings)
	for over := countLines(doc) - room; over > 0 && len(lines) > 0; over = countLines(doc) - room {
		// Dropping a component's last line drops its heading too, so drop half of the excess and measure again.
		lines = lines[:max(0, len(lines)-(over+1)/2)]
		doc = n.layOutBrief(lines, settings)
	}
	return doc
}

func countLines(doc render.Document) int {
	var text bytes.Buffer
	_ = render.WriteMarkdown(&text, &doc) // a buffer takes everything
	return bytes.Count(text.Bytes(), []byte("\n"))
}

// briefLines puts all changelog entries before any commit, and lets the components take turns.
func (n *Notes) briefLines(settings Settings) []briefLine {
	var entries, highlights []briefLine
	for _, c := range n.Components {
		if c.State != Changed {
			continue
		}
		all, most := c.briefEntries(), mostHighlights
		for turn, entry := range lists.First(usersFirst(all), mostEntries) {
			entries = append(entries, briefLine{component: c, entry: entry, turn: turn})
		}
		if len(all) > few {
			most = mostBesideChangelog
		}
		own := c.highlights(settings)
		for turn, highlight := range lists.First(own, most) {
			highlights = append(highlights, briefLine{component: c, highlight: highlight, turn: turn})
		}
	}
	slices.SortStableFunc(entries, func(a, b briefLine) int { return a.turn - b.turn })
	slices.SortStableFunc(highlights, func(a, b briefLine) int {
		return cmp.Or(b.highlight.weight-a.highlight.weight, a.turn-b.turn)
	})
	return append(entries, highlights...)
}

func (c *Component) briefEntries() []*ChangelogEntry {
	return slices.DeleteFunc(slices.Concat(byHeading(c.changelogNews())...), func(e *ChangelogEntry) bool {
		return !isForUsers(e.Category) || e.isBreak() && c.State != New
	})
}

// usersFirst moves the entries about tests and other inner work to the end, where they are the first to go.
func usersFirst(entries []*ChangelogEntry) []*ChangelogEntry {
	isInner := func(e *ChangelogEntry) bool { return forDevelopers.MatchString(e.Text) }
	return append(lists.Without(entries, isInner), lists.Where(entries, isInner)...)
}

func (n *Notes) layOutBrief(lines []briefLine, settings Settings) render.Document {
	doc := render.Document{Title: n.Title, Data: n, Records: n.records()}
	doc.Add(n.summary()[0])
	doc.Add(section("Breaks and changed defaults", append(n.breaks(), n.defaultsList()...))...)
	var quiet []string
	for _, c := range n.Components {
		own := lists.Where(lines, func(line briefLine) bool { return line.component == c })
		switch list := c.briefList(own); {
		case c.State == New:
			doc.Add(render.Section(c.Name), render.Paragraph(n.introduction(c, settings)))
		case len(list) > 0:
			rest := render.Item{Text: render.Dim(counts(untold(shown(of(c.Name, n.Changes)), own)))}
			if len(rest.Text) > 0 {
				list = append(list, rest)
			}
			doc.Add(render.Section(c.Name), list)
		case c.State == Changed:
			quiet = append(quiet, fmt.Sprintf("%d in %s", len(counted(of(c.Name, n.Changes))), c.Name))
		}
	}
	doc.Add(render.Closing(render.Join(" ", sentence("Smaller changes: ", quiet), n.briefReleases())))
	return doc
}

func sentence(start string, parts []string) render.Text {
	if len(parts) == 0 {
		return nil
	}
	return render.Plain(start + render.InWords(parts) + ".")
}

// briefReleases names a period's tags, and counts its backports.
func (n *Notes) briefReleases() render.Text {
	var tags, backports []string
	for _, tag := range n.Tags {
		tags = append(tags, tag.Name)
	}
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
		for _, entry := range c.changelogNews() {
			if entry.isBreak() {
				add(entry.briefText())
			}
		}
		for _, lost := range listedAs(Listed, of(c.Name, n.Lost)) {
			if isForUsers(lost.Category) || lost.Category == model.Build {
				add(render.Line(render.Plain("lacks what "+c.From+" had: "), mention(lost)))
			}
		}
	}
	return list
}

// briefList also keeps the chosen highlights, for JSON and templates.
func (c *Component) briefList(lines []briefLine) (list render.List) {
	c.Highlights = nil
	chosen := map[*ChangelogEntry]bool{}
	for _, line := range lines {
		if line.entry != nil {
			chosen[line.entry] = true
		} else {
			c.Highlights = append(c.Highlights, line.highlight)
		}
	}
	entries := c.briefEntries()
	for _, entry := range entries {
		if chosen[entry] {
			list = append(list, render.Item{Text: entry.briefText()})
		}
	}
	if more := len(entries) - len(list); more > 0 && len(list) > 0 {
		list = append(list, render.Item{Text: render.Dim(fmt.Sprintf("And %d more in its changelog.", more))})
	}
	slices.SortStableFunc(c.Highlights, func(a, b *Highlight) int {
		return headingIndex(a.Changes[0].Category) - headingIndex(b.Changes[0].Category)
	})
	for _, highlight := range c.Highlights {
		list = append(list, render.Item{Text: highlight.text()})
	}
	if names := c.unnamedAdditions(list); c.State == Changed && len(names) > 0 {
		list = append(list, render.Item{Text: render.Line(render.Plain("New functions: "), codeList(names, few))})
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

// untold returns the changes that none of the lines covers.
func untold(changes []*Change, lines []briefLine) []*Change {
	told := map[*Change]bool{}
	for _, line := range lines {
		if line.entry != nil {
			markAll(told, line.entry.Changes)
		} else {
			markAll(told, line.highlight.Changes)
		}
	}
	return lists.Where(changes, func(c *Change) bool { return !told[c] })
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
	count("addition", "additions", func(c *Change) bool { return c.Category == query.Added })
	count("fix", "fixes", func(c *Change) bool { return c.Category == query.Fixed })
	count("other change", "other changes", func(c *Change) bool { return isForUsers(c.Category) })
	count("change to the build, tests or documentation", "changes to the build, tests or documentation",
		func(c *Change) bool { return c.Category != query.Cleanup })
	count("cleanup", "cleanups", func(*Change) bool { return true })
	return sentence("Also ", parts).String()
}
