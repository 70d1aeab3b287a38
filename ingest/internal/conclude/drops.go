package conclude

import (
	"rocaudit/ingest/internal/change"
)

// dropsStage gathers the squashed drops of all components, whether this run or an earlier one found them.
var dropsStage = stage{saves: []step{(*drawing).saveDrops, (*drawing).loadDrops}}

func (c *drawing) loadDrops() error {
	c.drops = map[change.ID]bool{}
	var id change.ID
	return c.tx.Each([]any{&id}, func() { c.drops[id] = true }, `SELECT change FROM derived_drops`)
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
