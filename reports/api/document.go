package api

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

func (r *report) document(title string, abridged bool) *render.Document {
	doc := &render.Document{Title: title, Data: r, Records: r.records()}
	doc.Add(r.summary())
	compared := lists.Where(r.Components, (*Comparison).hasFindings)
	slices.SortStableFunc(compared, func(a, b *Comparison) int {
		return min(b.BreakCount(), 1) - min(a.BreakCount(), 1)
	})
	hasMore := false
	for _, c := range compared {
		doc.Add(render.Section(c.Component + ": " + string(c.From) + " to " + string(c.To)))
		doc.Add(c.blocks(abridged)...)
		hasMore = hasMore || slices.ContainsFunc(c.Groups(), Group.isAbridged) || len(c.RemovedHeaders) > maxNamed
	}
	doc.Add(r.Blocks()...)
	if abridged && hasMore {
		doc.Add(render.Closing(render.Dim("--details lists every name, with signatures and layouts before and after.")))
	}
	return doc
}

func (c *Comparison) hasFindings() bool {
	return len(c.Differences)+len(c.RemovedHeaders)+len(c.UnknownHeaders)+len(c.UnknownModules) > 0
}

func (r *report) summary() render.Table {
	table := render.NewTable(render.Left("Component"), render.Left("From"), render.Left("To"),
		render.Right("Breaks"), render.Right("Not understood"), render.Right("Others"), render.Wide("In short"))
	for _, c := range r.Components {
		breaks, doubts := render.Count(c.BreakCount()), render.Count(c.DoubtCount())
		others := render.Count(len(c.Differences) - c.BreakCount() - c.DoubtCount())
		if c.Skipped+c.Unknown != "" {
			breaks, doubts, others = nil, nil, nil
		}
		table.Add(render.Plain(c.Component), render.Plain(string(c.From)), render.Plain(string(c.To)),
			breaks, doubts, others, c.verdict())
	}
	return table
}

// breaks returns all that the differences break.
func (c *Comparison) breaks() (sum decl.Breaks) {
	if len(c.RemovedHeaders) > 0 {
		sum = decl.BreaksSource
	}
	for _, d := range c.Differences {
		sum |= d.Breaks
	}
	return sum
}

func (c *Comparison) verdict() render.Text {
	switch broken := c.breaks(); {
	case c.Skipped != "":
		return render.Dim(string(c.Skipped))
	case c.Unknown != "":
		return render.Warn("unknown: " + string(c.Unknown))
	case len(c.Unannounced().Sonames) > 0:
		return render.Bad("breaks " + broken.String() + "; same soname")
	case broken.Any():
		return render.Bad("breaks " + broken.String())
	case broken != 0:
		return render.Warn("changed, and not understood")
	case c.unread > 0:
		return render.Warn("unknown for " + render.Plural(c.unread, "file", "files"))
	case c.isEmpty():
		return render.Dim("no public headers or packages")
	}
	return render.Good("compatible")
}

func (c *Comparison) blocks(abridged bool) (blocks []render.Block) {
	var titles []string
	sections := map[string][]Group{}
	for _, g := range c.Groups() {
		title := "Breaks " + g.Breaks.String()
		switch {
		case g.Breaking():
		case g.Breaks != 0:
			title = "Changed, and not understood"
		case g.Kind.ConcernsPackagers():
			title = "For packagers"
		default:
			title = "Compatible"
		}
		if sections[title] == nil {
			titles = append(titles, title)
		}
		sections[title] = append(sections[title], g)
	}
	for _, title := range titles {
		blocks = append(blocks, render.Subsection(title), groupList(sections[title]))
		if !abridged {
			blocks = append(blocks, detailFolds(sections[title])...)
		}
	}
	return append(blocks, c.fileBlocks(abridged)...)
}

// groupList gives a line for each group, under the changes that made it.
func groupList(groups []Group) (list render.List) {
	indexes := map[string]int{} // of the items, by their changes
	for _, g := range groups {
		causes := causesText(g.Changes)
		i, isListed := indexes[causes.String()]
		if !isListed {
			i, indexes[causes.String()], list = len(list), len(list), append(list, render.Item{Text: causes})
		}
		item := render.Item{Text: g.Text()}
		if g.showsTexts() {
			item.Children = g.Differences[0].beforeAndAfter()
		}
		if len(g.Differences) == 1 {
			item.Children = append(item.Children, g.Differences[0].takers(maxNamed)...)
		}
		list[i].Children = append(list[i].Children, item)
	}
	return list
}

// detailFolds folds away, for each group, what its line leaves out.
func detailFolds(groups []Group) (blocks []render.Block) {
	for _, g := range groups {
		if !g.isAbridged() {
			continue
		}
		summary := g.Differences[0].Name + ", before and after"
		if len(g.Differences) > 1 {
			verb := strings.ToLower(g.verb())
			summary = "All " + Count(g.Kind, len(g.Differences)) + " " + verb + ", from " + g.Differences[0].Name +
				" on"
		}
		blocks = append(blocks, render.Folded{Summary: summary, Blocks: []render.Block{g.details()}})
	}
	return blocks
}

// maxCauses is how many changes a line names by their titles.
const maxCauses = 2

// causesText names the changes that made a difference: the first few in full, and the others by their SHAs.
func causesText(causes []Cause) render.Text {
	if len(causes) == 0 {
		return render.Dim("By no change that could be traced")
	}
	var titled, others []render.Text
	for i, cause := range causes {
		sha := query.CommitLink(cause.SHA, cause.RepoURL)
		switch {
		case i >= maxCauses:
			others = append(others, sha)
		case cause.Lost:
			titled = append(titled, render.Line(render.Plain("For lack of "), sha, render.Plain(" "+cause.Title)))
		default:
			titled = append(titled, render.Line(sha, render.Plain(" "+cause.Title)))
		}
	}
	if len(others) > 0 {
		titled = append(titled, render.Line(render.Plain("and "), render.Join(", ", others...)))
	}
	return render.Join("; ", titled...)
}

func (c *Comparison) fileBlocks(abridged bool) []render.Block {
	var list render.List
	add := func(parts ...render.Text) { list = append(list, render.Item{Text: render.Line(parts...)}) }
	if len(c.RemovedHeaders) > 0 {
		add(render.Plain("No longer installed, which breaks source: "), few(c.RemovedHeaders))
	}
	for _, header := range c.UnknownHeaders {
		add(render.Warn("Not compiled"), render.Plain(", and known only as written: "), render.Mono(header.File),
			render.Plainf(" (%s)", header.Reason))
	}
	for _, module := range c.UnknownModules {
		add(render.Warn("Unknown"), render.Plain(": "), render.Mono(module.File), render.Plainf(" (%s)", module.Reason))
	}
	if len(list) == 0 {
		return nil
	}
	blocks := []render.Block{render.Subsection("Files"), list}
	if !abridged {
		blocks = append(blocks, allOf("headers no longer installed", c.RemovedHeaders))
	}
	return blocks
}

func few(names []string) render.Text { return render.Abridged(lists.Map(names, render.Mono), maxNamed) }

func allOf(what string, names []string) render.Block {
	if len(names) <= maxNamed {
		return nil
	}
	return render.Folded{
		Summary: "All " + strconv.Itoa(len(names)) + " " + what,
		Blocks:  []render.Block{render.Code(strings.Join(names, "\n"))},
	}
}

func (r *report) records() render.Records {
	records := render.Records{Columns: []string{
		"component", "file", "kind", "name", "what", "breaking", "breaks_source", "breaks_binaries",
		"before", "after", "detail", "renamed_to", "by_name", "change_keys", "understood",
	}}
	for _, d := range r.Differences {
		records.Add(d.Component, d.File, string(d.Kind), d.Name, string(d.What), strconv.FormatBool(d.Breaking),
			strconv.FormatBool(d.BreaksSource), strconv.FormatBool(d.BreaksBinaries), string(d.Before), string(d.After),
			string(d.Detail), string(d.RenamedTo), strconv.FormatBool(d.ByName), strings.Join(d.ChangeKeys, " "),
			strconv.FormatBool(d.Understood))
	}
	return records
}
