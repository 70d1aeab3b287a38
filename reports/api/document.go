package api

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func (r *report) document(title string, abridged bool) *render.Document {
	doc := &render.Document{Title: title, Data: r, Records: r.records()}
	doc.Add(r.summary())
	compared := lists.Where(r.Components, (*Comparison).hasNews)
	slices.SortStableFunc(compared, func(a, b *Comparison) int {
		return min(b.BreakCount(), 1) - min(a.BreakCount(), 1)
	})
	hasMore := false
	for _, c := range compared {
		doc.Add(render.Section(c.Component + ": " + string(c.From) + " to " + string(c.To)))
		doc.Add(c.blocks(abridged)...)
		hasMore = hasMore || slices.ContainsFunc(c.Groups(), Group.isAbridged) || len(c.NamesOnly) > maxNamed
	}
	if abridged && hasMore {
		doc.Add(render.Closing(render.Dim("--details lists every name, with signatures and layouts before and after.")))
	}
	return doc
}

func (c *Comparison) hasNews() bool {
	return len(c.Differences)+len(c.RemovedHeaders)+len(c.UnknownHeaders)+len(c.NamesOnly) > 0
}

func (r *report) summary() render.Table {
	table := render.NewTable(render.Left("Component"), render.Left("From"), render.Left("To"),
		render.Right("Breaks"), render.Right("Others"), render.Wide("In short"))
	for _, c := range r.Components {
		breaks, others := render.Count(c.BreakCount()), render.Count(len(c.Differences)-c.BreakCount())
		if c.Skipped+c.Unknown != "" {
			breaks, others = nil, nil
		}
		table.Add(render.Plain(c.Component), render.Plain(string(c.From)), render.Plain(string(c.To)),
			breaks, others, c.verdict())
	}
	return table
}

// breaks returns all that the differences break.
func (c *Comparison) breaks() (sum Breaks) {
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
	case broken != 0:
		return render.Bad("breaks " + broken.String())
	case len(c.UnknownHeaders) > 0:
		return render.Warn("unknown for " + render.Plural(len(c.UnknownHeaders), "header", "headers"))
	case c.Headers+len(c.libraries) == 0:
		return render.Dim("no public headers")
	case len(c.NamesOnly) == c.Headers && c.Headers > 0:
		return render.Good("no name removed")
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
	return append(blocks, c.headerBlocks(abridged)...)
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
		if len(g.Differences) == 1 && g.Kind == Function && g.What == Changed {
			item.Children = g.Differences[0].beforeAndAfter()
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
			summary = "All " + g.Kind.Count(len(g.Differences)) + " " + verb + ", from " + g.Differences[0].Name + " on"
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

func (c *Comparison) headerBlocks(abridged bool) []render.Block {
	var list render.List
	if len(c.RemovedHeaders) > 0 {
		list = append(list, render.Item{
			Text: render.Line(render.Plain("No longer installed: "), few(c.RemovedHeaders)),
		})
	}
	for _, header := range c.UnknownHeaders {
		list = append(list, render.Item{Text: render.Line(
			render.Warn("Unknown"), render.Plain(" beyond its names: "), render.Mono(header.File),
			render.Plainf(" (%s)", header.Reason))})
	}
	var files []string
	for _, header := range c.NamesOnly {
		files = append(files, header.File)
	}
	if len(files) > 0 {
		list = append(list, render.Item{Text: render.Line(
			render.Plain("C++, and so compared by names only: "), few(byFolder(files)))})
	}
	if len(list) == 0 {
		return nil
	}
	blocks := []render.Block{render.Subsection("Headers"), list}
	if !abridged {
		blocks = append(blocks, allOf("headers no longer installed", c.RemovedHeaders), allOf("C++ headers", files))
	}
	return blocks
}

// byFolder shortens a long list of files to their folders, the fullest first.
func byFolder(files []string) []string {
	if len(files) <= maxNamed {
		return files
	}
	counts := map[string]int{}
	for _, file := range files {
		counts[path.Dir(file)]++
	}
	folders := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	for i, folder := range folders {
		folders[i] = folder + "/ (" + strconv.Itoa(counts[folder]) + ")"
	}
	return folders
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
		"before", "after", "detail", "renamed_to", "by_name", "change_keys",
	}}
	for _, d := range r.Differences {
		records.Add(d.Component, d.File, string(d.Kind), d.Name, string(d.What), strconv.FormatBool(d.Breaking),
			strconv.FormatBool(d.BreaksSource), strconv.FormatBool(d.BreaksBinaries), string(d.Before), string(d.After),
			string(d.Detail), string(d.RenamedTo), strconv.FormatBool(d.ByName), strings.Join(d.ChangeKeys, " "))
	}
	return records
}
