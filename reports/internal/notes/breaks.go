package notes

import (
	"slices"

	"rocaudit/reports/internal/render"
)

// changesAPI reports whether a change adds or breaks public API.
func (c *Component) changesAPI(change *Change) bool {
	return c.breaksAPI(change) ||
		slices.ContainsFunc(c.Surface.Added, func(f Function) bool { return f.Change == change })
}

func (c *Component) breaksAPI(change *Change) bool {
	return change.has(Breaking) ||
		slices.ContainsFunc(c.Surface.Removed, func(f Function) bool { return f.Change == change })
}

// breaks returns the lines that the brief notes open with.
func (s Surface) breaks() (lines []render.Text) {
	if len(s.Removed) > 0 {
		lines = append(lines, render.Line(render.Plain("removed "), functions(s.Removed, few)))
	}
	for _, c := range s.Flagged {
		if c.has(Breaking) {
			lines = append(lines, mention(c))
		}
	}
	return lines
}
