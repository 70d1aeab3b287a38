package notes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

// surfaceList leaves out new components: nobody builds on them yet.
func (n *Notes) surfaceList() render.List {
	var list render.List
	for _, c := range n.Components {
		if items := c.Surface.items(); len(items) > 0 && c.State != New {
			list = append(list, render.Item{Text: render.Strong(c.Name), Children: items})
		}
	}
	return list
}

// maxBreakLines is how many lines a component's removed functions get, and how many its other breaks.
const maxBreakLines = 10

// items puts first what breaks builds.
func (s Surface) items() (list render.List) {
	add := func(parts ...render.Text) { list = append(list, render.Item{Text: render.Line(parts...)}) }
	if s.Unknown != "" {
		add(s.unknownText())
	}
	removals := s.removals()
	for _, removed := range lists.First(removals, maxBreakLines) {
		add(render.Strong("Removed "), functions(removed, manyFunctions), s.because(removed[0].causes))
	}
	if len(removals) > maxBreakLines {
		add(render.Strong("Removed "), functions(slices.Concat(removals[maxBreakLines:]...), few),
			render.Plain(", by other changes"))
	}
	others := s.otherBreaks()
	for _, g := range lists.First(others, maxBreakLines) {
		add(render.Strong("Breaks "+g.Breaks.String()+". "), g.Text(), s.because(g.Changes))
	}
	if len(others) > maxBreakLines {
		add(s.moreBreaks(others[maxBreakLines:]))
	}
	for _, line := range s.doubts() {
		add(line)
	}
	for _, c := range s.breakingByTitle() {
		add(render.Strong("Breaking: "), mention(c))
	}
	for _, g := range s.groupsWhere(func(g api.Group) bool { return g.Kind.ConcernsPackagers() && !g.Breaking() }) {
		add(g.Text(), s.because(g.Changes))
	}
	if added := s.additions(); len(added) > 0 {
		add(render.Plain("Added "), added)
	}
	for _, v := range s.Versions {
		add(v.text())
	}
	list = append(list, s.flagged(Header, render.Line(render.Plain("Public headers: "), s.headerNames()))...)
	return append(list, s.flagged(Packaging, render.Plain("Packaging"))...)
}

// doubts counts the differences that are neither breaks nor compatible.
func (s Surface) doubts() []render.Text {
	if s.comparison == nil || s.comparison.DoubtCount() == 0 {
		return nil
	}
	text := render.Plain(render.Plural(s.comparison.DoubtCount(), "declaration", "declarations") +
		" changed in ways that may or may not break")
	if command := s.comparison.Command(); command != "" {
		text = render.Line(text, render.Plain(": "), render.Mono(command))
	}
	return []render.Text{text}
}

func (s Surface) unknownText() render.Text {
	return render.Warn("What changed in its interface is unknown: " + s.Unknown + ".")
}

func (s Surface) groupsWhere(passes func(api.Group) bool) []api.Group {
	if s.comparison == nil {
		return nil
	}
	return lists.Where(s.comparison.Groups(), passes)
}

// removals returns the removed functions that were not just renamed, in a list for each change.
func (s Surface) removals() [][]Function {
	gone := lists.Where(s.Removed, func(f Function) bool { return !f.isRenamed })
	byChange := lists.GroupBy(gone, func(f Function) string { return f.Key })
	slices.SortStableFunc(byChange, func(a, b []Function) int { return len(b) - len(a) })
	return byChange
}

// otherBreaks leaves out the removed functions, and their exports.
func (s Surface) otherBreaks() []api.Group {
	isRemovedFunction := func(d *api.Difference) bool {
		return slices.ContainsFunc(s.Removed, func(f Function) bool { return f.Name == d.Name })
	}
	return s.groupsWhere(func(g api.Group) bool {
		isTold := g.Kind == decl.Function && g.What == decl.Removed && !g.IsRenaming() ||
			g.Kind == decl.Export && lists.All(g.Differences, isRemovedFunction)
		return g.Breaking() && !isTold
	})
}

func (s Surface) moreBreaks(groups []api.Group) render.Text {
	count := 0
	for _, g := range groups {
		count += len(g.Differences)
	}
	text := render.Plain(render.Plural(count, "more break", "more breaks"))
	if command := s.comparison.Command(); command != "" {
		return render.Line(text, render.Plain(": "), render.Mono(command))
	}
	return text
}

// breakingByTitle returns the changes that say that they break something which the comparison does not show.
func (s Surface) breakingByTitle() []*Change {
	return lists.Where(s.Flagged, func(c *Change) bool { return c.has(Breaking) && !s.breaking[c.Key] })
}

// because names the last of the changes that made a difference.
func (s Surface) because(causes []api.Cause) render.Text {
	if len(causes) == 0 {
		return nil
	}
	cause, lead := causes[len(causes)-1], ": "
	if cause.Lost {
		lead = ", for lack of: "
	}
	change := &Change{Text: polish(cause.Title, cause.Component)}
	change.SHA, change.URL = cause.SHA, query.PageOf(cause.RepoURL, "commit", cause.SHA)
	if listed := s.changes[cause.Key]; listed != nil {
		change = listed
	}
	text := render.Line(render.Plain(lead), mention(change))
	if len(causes) > 1 {
		return append(text, render.Plain(" and "+render.Plural(len(causes)-1, "earlier change", "earlier changes"))...)
	}
	return text
}

// additions names the new functions, and counts what else is new.
func (s Surface) additions() render.Text {
	counts := map[decl.Kind]int{}
	for _, g := range s.groupsWhere(func(g api.Group) bool { return g.What == decl.Added }) {
		counts[g.Kind] += len(g.Differences)
	}
	var others []string
	for _, kind := range []decl.Kind{decl.Python, decl.Variable, decl.Type, decl.Enumerator, decl.Macro, decl.Export} {
		if counts[kind] > 0 && (kind != decl.Export || counts[decl.Function] == 0) {
			others = append(others, api.Count(kind, counts[kind]))
		}
	}
	return render.Join("; ", functions(s.Added, manyFunctions), render.Plain(render.InWords(others)))
}

// longRemovals spells out the removals that the list at the top cuts short.
func (n *Notes) longRemovals() (blocks []render.Block) {
	for _, c := range n.Components {
		for _, removed := range c.Surface.removals() {
			if len(removed) <= manyFunctions+1 || c.State == New {
				continue
			}
			summary := fmt.Sprintf("All %d functions removed from %s", len(removed), c.Name)
			if causes := removed[0].causes; len(causes) > 0 {
				summary += " with " + query.ShortSHA(causes[len(causes)-1].SHA)
			}
			names := render.Paragraph(functions(removed, len(removed)))
			blocks = append(blocks, render.Folded{Summary: summary, Blocks: []render.Block{names}})
		}
	}
	return blocks
}

func (v Setting) text() render.Text {
	name := render.Mono(v.Name)
	if v.Name == "VERSION" {
		name = render.Plain("Version")
	}
	return render.Line(name, render.Plainf(" %s → %s in ", v.From, v.To), render.Mono(v.File))
}

func (s Surface) headerNames() render.Text {
	var names []string
	for _, header := range s.Headers {
		names = append(names, path.Base(header))
	}
	slices.Sort(names)
	return codeList(slices.Compact(names), few)
}

// flagged lists a few changes under a label. Many are only counted, since their entries carry the flag.
func (s Surface) flagged(flag Flag, label render.Text) render.List {
	changes := lists.Where(s.Flagged, func(c *Change) bool { return c.has(flag) })
	if len(changes) == 0 {
		return nil
	}
	if len(changes) > few {
		return render.List{
			{Text: render.Line(label, render.Plainf(", in %d changes marked [%s] below", len(changes), flag))},
		}
	}
	item := render.Item{Text: label}
	for _, c := range changes {
		item.Children = append(item.Children, render.Item{Text: mention(c)})
	}
	return render.List{item}
}

// obscurity puts plain functions before members, and those before reserved names.
func obscurity(name string) int {
	switch {
	case strings.HasPrefix(name, "_"):
		return 2
	case strings.Contains(name, "::"):
		return 1
	}
	return 0
}

func functions(list []Function, most int) render.Text {
	var names []string
	for _, function := range list {
		names = append(names, function.Name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return obscurity(a) - obscurity(b) })
	return codeList(names, most)
}

// codeList never says "and 1 more", since the name is as short.
func codeList(names []string, most int) render.Text {
	if len(names) == most+1 {
		most++
	}
	return render.Abridged(lists.Map(names, render.Mono), most)
}
