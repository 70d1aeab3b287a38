package component

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
)

// projectTip is a monorepo's mainline, by its last commit, and one of its projects.
type projectTip struct {
	repo      int
	tip       history.ID
	component *Component
}

// TipFor returns the commit at which to read a mainline for one component. In a monorepo that is the last one that
// changed its project, so that a commit to one project leaves the others as they were.
func (l *Layout) TipFor(c *Component, repo int, tip history.ID) history.ID {
	if !l.ofRepo[repo].IsMonorepo || c == l.ofRepo[repo] {
		return tip
	}
	return cmp.Or(l.tips[projectTip{repo, tip, c}], l.tips[projectTip{repo, tip, nil}])
}

// findTips goes back along each mainline's first parents. A merge, which is not diffed, or an upstream's commit may
// change any project, so it ends the search, and is noted for no component.
func (l *Layout) findTips(repo int) {
	for _, mainline := range l.Mainlines[repo] {
		onLine, next := mainline.Commit, mainline.Commit
		note := func(c *Component) {
			key := projectTip{repo, mainline.Commit, c}
			l.tips[key] = cmp.Or(l.tips[key], onLine)
		}
		for _, arrival := range slices.Backward(l.Arrivals(mainline.Commit)) {
			c := l.h.Nodes[arrival.Commit]
			if c.ID == next {
				if onLine = c.ID; len(c.Parents) > 0 {
					next = c.Parents[0]
				}
			}
			if c.IsMerge() || c.Upstream {
				note(nil)
				break
			}
			for _, in := range l.OfCommit[c.ID] {
				if in.Repo == repo {
					note(in.Component)
				}
			}
		}
	}
}
