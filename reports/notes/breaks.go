package notes

import (
	"slices"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

// changesAPI reports whether a change adds or breaks public API.
func (c *Component) changesAPI(change *Change) bool {
	return c.breaksAPI(change) || c.Surface.adding[change.Key]
}

func (c *Component) breaksAPI(change *Change) bool { return change.has(Breaking) }

// maxBriefBreaks is how many of a component's breaks the brief notes spell out.
const maxBriefBreaks = 3

// breaks returns the lines that the brief notes open with.
func (s Surface) breaks() (lines []render.Text) {
	if s.Unknown != "" {
		lines = append(lines, s.unknownText())
	}
	if removed := slices.Concat(s.removals()...); len(removed) > 0 {
		lines = append(lines, render.Line(render.Plain("Removed "), functions(removed, few)))
	}
	others := s.otherBreaks()
	// The groups with the most names come first, since they break the most users.
	slices.SortStableFunc(others, func(a, b api.Group) int { return len(b.Differences) - len(a.Differences) })
	for _, g := range lists.First(others, maxBriefBreaks) {
		lines = append(lines, g.Text())
	}
	if len(others) > maxBriefBreaks {
		lines = append(lines, s.moreBreaks(others[maxBriefBreaks:]))
	}
	lines = append(lines, s.doubts()...)
	for _, g := range s.groupsWhere(func(g api.Group) bool { return g.Kind == decl.Licence }) {
		lines = append(lines, g.Text())
	}
	for _, c := range s.breakingByTitle() {
		lines = append(lines, mention(c))
	}
	return lines
}
