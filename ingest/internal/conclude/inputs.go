package conclude

import (
	"iter"
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
)

// chooseComponents lists the components whose conclusions must be drawn again. The inputs of a component are:
//
//   - the rules and the list of repositories;
//   - the refs of each repository that has commits of it, and all that they reach;
//   - its changes, with their copies, squashes, reverts and re-lands;
//   - the inputs of the components that were forked from it, or it from them.
func (c *drawing) chooseComponents() error {
	c.redo = c.layout.Components
	return nil
}

// homesToRedo yields each change once for each of its components that is in redo, in the order of their numbers.
func (c *drawing) homesToRedo() iter.Seq2[change.ID, component.Home] {
	return func(yield func(change.ID, component.Home) bool) {
		for id, homes := range c.homes {
			for _, home := range homes {
				if slices.Contains(c.redo, home.Component) && !yield(change.ID(id), home) {
					return
				}
			}
		}
	}
}
