package derive

import (
	"slices"

	"rocaudit/ingest/rules/change"
)

// dropsStage gathers the squashed drops of all components, whether this run or an earlier one found them.
var dropsStage = stage{saves: []step{(*drawing).gatherDrops}}

func (c *drawing) gatherDrops() error {
	before, err := c.loadDrops()
	if err != nil {
		return err
	}
	if err := c.saveDrops(); err != nil {
		return err
	}
	c.drops, err = c.loadDrops()
	for _, id := range c.working {
		if _, isRefolded := slices.BinarySearch(c.refolded, id); before[id] != c.drops[id] && !isRefolded {
			c.flippedDrops = append(c.flippedDrops, id)
		}
	}
	return err
}

func (c *drawing) loadDrops() (map[change.ID]bool, error) {
	drops := map[change.ID]bool{}
	var id change.ID
	return drops, c.tx.Each([]any{&id}, func() { drops[id] = true }, `SELECT change FROM derived_drops`)
}

func (c *drawing) saveDrops() error {
	return c.writeComponents("derived_drops", "change, component", func(add func(...any)) {
		for _, each := range c.releases.Components {
			for _, id := range each.Drops {
				add(int64(id), each.Name)
			}
		}
	})
}
