package notes

import (
	"math"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

const (
	// mostBreaks is how many lines a component's breaks get, and mostBriefBreaks how many in the brief notes.
	mostBreaks      = 15
	mostBriefBreaks = 3
	// manyFunctions is how many a line of the full notes names, since readers search for them.
	manyFunctions = 20
)

// surfaceList leaves out new components: nobody builds on them yet.
func (n *Notes) surfaceList() (list render.List) {
	for _, c := range n.Components {
		if lines := c.Surface.lines(); len(lines) > 0 && c.State != New {
			list = append(list, render.Item{Text: render.Strong(c.Name), Children: bullets(lines)})
		}
	}
	return list
}

// lines puts first what breaks builds.
func (s Surface) lines() []render.Text {
	lines := s.breaks(false)
	add := func(label string, text render.Text) {
		if len(text) > 0 {
			lines = append(lines, render.Line(render.Plain(label), text))
		}
	}
	if count := s.comparison.DoubtCount(); count > 0 {
		doubts := render.Plural(count, "declaration", "declarations")
		add("", s.seeAPI(doubts+" changed in ways that may or may not break"))
	}
	for _, g := range s.comparison.Groups() {
		if g.Kind.ConcernsPackagers() && !g.Breaking() && g.Kind != decl.Licence {
			add("", render.Line(g.Text(), because(g.Changes)))
		}
	}
	add("Added ", codeList(s.callable(decl.Added), manyFunctions))
	for _, v := range s.Versions {
		add("", render.Line(render.Mono(v.Name), render.Plainf(" %s → %s in ", v.From, v.To), render.Mono(v.File)))
	}
	headers := lists.Map(s.Headers, path.Base)
	slices.Sort(headers)
	add("Public headers: ", codeList(slices.Compact(headers), few))
	packaging := lists.Where(s.Flagged, func(c *Change) bool { return c.has(Packaging) })
	add("Packaging: ", render.Abridged(lists.Map(packaging, mention), few))
	return lines
}

// breaks has what the comparison found, a new licence, and the changes that say that they break something else.
func (s Surface) breaks(isBrief bool) (lines []render.Text) {
	room, mostNames, cite := mostBreaks, manyFunctions, because
	if isBrief {
		room, mostNames, cite = mostBriefBreaks, few, lastCommit
	}
	if s.Unknown != "" {
		lines = append(lines, render.Warn("What changed in its interface is unknown: "+s.Unknown+"."))
	}
	more, told := 0, map[string]bool{}
	for _, g := range s.breakingGroups() {
		isRepeat := isBrief // as a Python binding is of its C function
		for _, d := range g.Differences {
			name := d.Name[strings.LastIndex(d.Name, ".")+1:]
			isRepeat, told[name] = isRepeat && told[name], true
		}
		switch {
		case len(lines) >= room || isRepeat:
			more += len(g.Differences)
		case removesCallables(g):
			removed := codeList(lists.Map(g.Differences, func(d *api.Difference) string { return d.Name }), mostNames)
			lines = append(lines, render.Line(render.Strong("Removed "), removed, cite(g.Changes)))
		default:
			lead := render.Strong("Breaks " + g.Breaks.String() + ". ")
			lines = append(lines, render.Line(lead, g.Text(), cite(g.Changes)))
		}
	}
	if more > 0 && isBrief && s.comparison.Command() == "" {
		lines = append(lines, render.Plain("The full notes have "+render.Plural(more, "more break", "more breaks")))
	} else if more > 0 {
		lines = append(lines, s.seeAPI(render.Plural(more, "more break", "more breaks")))
	}
	for _, g := range s.comparison.Groups() {
		if g.Kind == decl.Licence {
			lines = append(lines, render.Line(g.Text(), cite(g.Changes)))
		}
	}
	for _, c := range s.Flagged {
		if c.has(Breaking) && !s.breaking[c.Key] {
			lines = append(lines, render.Line(render.Strong("Breaking: "), mention(c)))
		}
	}
	return lines
}

// breakingGroups puts first what breaks the most users: new sonames, and then the largest groups, where a function
// that is gone counts for ten other names. The export of a removed function needs no line.
func (s Surface) breakingGroups() []api.Group {
	removed := s.callable(decl.Removed)
	groups := lists.Where(s.comparison.Groups(), func(g api.Group) bool {
		return g.Breaking() && !lists.All(g.Differences, func(d *api.Difference) bool {
			return d.Kind == decl.Export && slices.Contains(removed, d.Name)
		})
	})
	weight := func(g api.Group) int {
		switch {
		case g.Kind == decl.Soname:
			return math.MaxInt32
		case removesCallables(g):
			return 10 * len(g.Differences)
		}
		return len(g.Differences)
	}
	slices.SortStableFunc(groups, func(a, b api.Group) int { return weight(b) - weight(a) })
	return groups
}

func isCallable(kind decl.Kind) bool { return kind == decl.Function || kind == decl.Python }

func removesCallables(g api.Group) bool {
	return isCallable(g.Kind) && g.What == decl.Removed && !g.IsRenaming()
}

// callable returns the functions and Python names that were added, or those that were removed. Members and nested
// names come last, since they matter to fewer users.
func (s Surface) callable(what decl.What) (names []string) {
	for _, d := range s.Differences {
		if isCallable(d.Kind) && d.What == what {
			names = append(names, d.Name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return depth(a) - depth(b) })
	return names
}

// depth counts the scopes around a name.
func depth(name string) int { return strings.Count(name, "::") + strings.Count(name, ".") }

// seeAPI adds the command that has the details.
func (s Surface) seeAPI(text string) render.Text {
	if command := s.comparison.Command(); command != "" {
		return render.Line(render.Plain(text+": "), render.Mono(command))
	}
	return render.Plain(text)
}

// lastCommit only links the last of the changes that made a difference.
func lastCommit(causes []api.Cause) render.Text {
	if len(causes) == 0 {
		return nil
	}
	cause := causes[len(causes)-1]
	return render.Line(render.Plain(" "), inParentheses(query.CommitLink(cause.SHA, cause.RepoURL)))
}

// because names the last of the changes that made a difference.
func because(causes []api.Cause) render.Text {
	if len(causes) == 0 {
		return nil
	}
	cause, lead := causes[len(causes)-1], ": "
	if cause.Lost {
		lead = ", for lack of: "
	}
	text := render.Line(render.Plain(lead), title(polish(cause.Title, cause.Component)), lastCommit(causes))
	if len(causes) > 1 {
		return append(text, render.Plain(" and "+render.Plural(len(causes)-1, "earlier change", "earlier changes"))...)
	}
	return text
}

// codeList never says "and 1 more", since the name is as short.
func codeList(names []string, most int) render.Text {
	if len(names) == most+1 {
		most++
	}
	return render.Abridged(lists.Map(names, render.Mono), most)
}
