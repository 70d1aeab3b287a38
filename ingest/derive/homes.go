package derive

import (
	"iter"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
)

// homesStage lists the changes that the later stages work on, and finds the copy that stands for each in each of its
// components.
var homesStage = stage{draw: (*drawing).findHomes}

func (c *drawing) findHomes() error {
	c.changesOf, c.working = map[*component.Component][]change.ID{}, slices.Clone(c.refolded)
	for _, each := range c.redo {
		changes := make([]change.ID, len(each.Commits))
		for i, commit := range each.Commits {
			changes[i] = c.changes.Of[commit]
		}
		c.h.SortEarliestFirst(changes)
		c.changesOf[each] = slices.Compact(changes)
		c.working = append(c.working, c.changesOf[each]...)
	}
	slices.Sort(c.working)
	c.working = slices.Compact(c.working)
	c.homes = make([][]component.Home, len(c.h.Nodes))
	for _, id := range c.working {
		c.homes[id] = c.layout.Homes(c.changes.Copies[id])
	}
	c.h.Load(c.commitsToRead())
	return nil
}

// commitsToRead leaves out the mirrors that stand for no change, which can be half of all commits.
func (c *drawing) commitsToRead() (commits []history.ID) {
	for _, id := range c.working {
		for _, commit := range c.changes.Copies[id] {
			isHome := slices.ContainsFunc(c.homes[id], func(home component.Home) bool { return home.Commit == commit })
			if commit == id || isHome || !c.h.Nodes[commit].IsMirror() {
				commits = append(commits, commit)
			}
		}
	}
	return commits
}

// homesToRedo yields each change once for each of its components that is in redo, in the order of their numbers.
func (c *drawing) homesToRedo() iter.Seq2[change.ID, component.Home] {
	return func(yield func(change.ID, component.Home) bool) {
		for _, id := range c.working {
			for _, home := range c.homes[id] {
				if c.changesOf[home.Component] != nil && !yield(id, home) {
					return
				}
			}
		}
	}
}
