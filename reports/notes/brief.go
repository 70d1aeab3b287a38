package notes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

const (
	// allLines is about as many lines as a reader takes for all components together, and mostLines for one.
	allLines  = 160
	mostLines = 30
	// mostHighlights is how many of those may come from commits, besides the essential ones.
	mostHighlights = 12
	// leastLines is what a component gets even if nothing in it stands out.
	leastLines = 3
	// busy is how many changes make a component worth its lines, though all were to its build or tests.
	busy = 10
)

// briefDocument lays out what goes into a mail: breaks, what a user would notice, and counts for the rest.
func (n *Notes) briefDocument(settings Settings) render.Document {
	doc := render.Document{Title: n.Title, Data: n, Records: n.records()}
	doc.Add(n.summary()[0])
	doc.Add(section("Breaks and changed defaults", append(n.briefBreaks(), n.defaultsList()...))...)
	room := min(mostLines, max(2*leastLines, allLines/max(1, len(n.changed()))))
	var quiet, backports []string
	for _, c := range n.changed() {
		changes := of(c.Name, n.Changes)
		if lines := c.briefLines(shown(changes), room, settings); len(lines) > 0 {
			doc.Add(render.Section(c.Name), render.Paragraph(n.origin(c, "")), bullets(lines))
		} else if count := len(counted(changes)); count > 0 {
			quiet = append(quiet, fmt.Sprintf("%d in %s", count, c.Name))
		}
	}
	for _, group := range lists.GroupBy(shown(n.Backports), func(c *Change) string { return c.Component }) {
		backports = append(backports, fmt.Sprintf("%d in %s", len(group), group[0].Component))
	}
	tags := slices.Compact(lists.Map(n.Tags, func(tag query.NotedTag) string { return tag.Name }))
	doc.Add(render.Closing(render.Join(" ", sentence("Smaller changes: ", quiet), n.briefPins(),
		sentence("New tags: ", tags), sentence("Backports: ", backports))))
	return doc
}

// briefBreaks is what stops working on an upgrade, by the interface, by the changelog, or because a change is lost.
func (n *Notes) briefBreaks() (list render.List) {
	for _, c := range lists.Without(n.Components, func(c *Component) bool { return c.State == New }) {
		lines := c.Surface.breaks(true)
		for _, entry := range lists.Where(c.newEntries(), (*ChangelogEntry).isBreak) {
			lines = append(lines, entry.briefText())
		}
		for _, lost := range entries(listedAs(Listed, of(c.Name, n.Lost))) {
			if (lost.Category.IsForUsers() || lost.Category == model.Build) && !forDevelopers.MatchString(lost.Text) {
				lines = append(lines, render.Line(render.Plainf("Lacks what %s had: ", c.From), mention(lost.Change)))
			}
		}
		for _, line := range lines {
			list = append(list, render.Item{Text: render.Join(" ", render.Strong(c.Name+":"), line)})
		}
	}
	return list
}

// briefLines gives the changelog its lines before any commit. It keeps the chosen highlights, for JSON and templates.
func (c *Component) briefLines(changes []*Change, room int, settings Settings) (lines []render.Text) {
	gained := lists.Where(slices.Concat(byHeading(c.newEntries())...), func(e *ChangelogEntry) bool {
		return e.Category == model.Added || c.State != New && e.Category.IsForUsers()
	})
	gained = lists.Without(gained, (*ChangelogEntry).isBreak) // those stand at the top
	if c.State == New {
		room = min(room, mostHighlights)
	}
	var told []*Change
	for _, entry := range lists.First(gained, room) {
		lines, told = append(lines, entry.briefText()), append(told, entry.Changes...)
	}
	if more := len(gained) - room; more > 0 {
		lines = append(lines, render.Dim(fmt.Sprintf("And %d more in its changelog.", more)))
	}
	// Where the maintainers have made their own choice, commits get less room.
	most := min(mostHighlights-min(len(gained), few), room-len(gained))
	isBusy := len(changes) >= busy
	for i, h := range c.highlights(listedAs(Listed, changes), settings) {
		if isEssential(h.weight) || i < most && h.weight >= noticeable ||
			i < leastLines-len(gained) && (h.weight > 0 || isBusy && i+len(gained) == 0) {
			c.Highlights, told = append(c.Highlights, h), append(told, h.Changes...)
		}
	}
	slices.SortStableFunc(c.Highlights, func(a, b *Highlight) int { return a.place() - b.place() })
	lines = append(lines, lists.Map(c.Highlights, (*Highlight).text)...)
	said := render.Line(lines...).String()
	unnamed := lists.Without(c.Surface.callable(decl.Added), func(name string) bool {
		return depth(name) > 0 || strings.HasPrefix(name, "_") || strings.Contains(said, name)
	})
	if c.State == Changed && len(unnamed) > 0 {
		lines = append(lines, render.Line(render.Plain("New functions: "), codeList(unnamed, few)))
	}
	rest := lists.Without(changes, func(c *Change) bool { return slices.Contains(told, c) || c.isPinBump() })
	if len(rest) > 0 && (len(lines) > 0 || isBusy) {
		lines = append(lines, render.Dim(counts(rest)))
	}
	return lines
}

// counts sums up changes by what they are.
func counts(changes []*Change) string {
	var parts []string
	count := func(one, many string, counts func(model.Category) bool) {
		rest := lists.Without(changes, func(c *Change) bool { return counts(c.Category) })
		if len(rest) < len(changes) {
			parts, changes = append(parts, render.Plural(len(changes)-len(rest), one, many)), rest
		}
	}
	count("addition", "additions", func(c model.Category) bool { return c == model.Added })
	count("fix", "fixes", func(c model.Category) bool { return c == model.Fixed })
	count("other change", "other changes", model.Category.IsForUsers)
	count("cleanup", "cleanups", func(c model.Category) bool { return c == model.Cleanup })
	count("change to the build, tests or documentation", "changes to the build, tests or documentation",
		func(model.Category) bool { return true })
	return sentence("Also ", parts).String()
}

var (
	breakWords    = regexp.MustCompile(`\bABI\b|(?i:\bbreaking\b|\bincompatib)`)
	saysWhatIsNew = regexp.MustCompile(`(?i)^new | now | no longer |deprecated|\bfix|\bshould`)
	leadingName   = regexp.MustCompile("^`[^`]+`(?: to `[^`]+`)?")
)

// isBreak goes by the maintainers' own heading or words.
func (e *ChangelogEntry) isBreak() bool {
	if e.Category == model.Removed && !strings.HasPrefix(strings.ToLower(e.Heading), "deprecat") {
		return !forDevelopers.MatchString(e.Text)
	}
	return e.Category != model.Other && e.Category != model.Fixed && breakWords.MatchString(e.Heading+" "+e.Text)
}

// briefText is the headline, with the names in its list, or with that list if the headline only introduces it.
func (e *ChangelogEntry) briefText() render.Text {
	const mostWords = 2 // of such a headline: "New functions"
	heading := map[model.Category]string{
		model.Added: "Added", model.Fixed: "Fixed", model.Removed: e.Heading, model.Other: e.Heading,
	}[e.Category]
	text := withHeading(capitalize(strings.TrimRight(e.Text, ".:")), e.Category, heading)
	if names := lists.Map(e.Items, leadingName.FindString); !slices.Contains(names, "") {
		return render.Join(": ", text, render.Abridged(lists.Map(slices.Compact(names), title), 2*few))
	}
	if strings.HasSuffix(e.Text, ":") || len(keyWords(e.Text)) <= mostWords {
		items := lists.Map(e.Items, func(item string) render.Text { return title(strings.TrimRight(item, ".:")) })
		return render.Join(": ", text, render.Abridged(items, leastLines))
	}
	return text
}

// withHeading says what was done where a text would mislead without its heading: "Fixed: A hang on resume".
func withHeading(text string, category model.Category, heading string) render.Text {
	areas, deed := cutTags(text, "")
	switch {
	case heading == "", category != model.Other && (opensWithVerb(deed) || saysWhatIsNew.MatchString(text)):
		return title(text)
	case len(areas) > 0 && category == model.Fixed:
		return title(heading + " in " + text)
	}
	return title(heading + ": " + text)
}
