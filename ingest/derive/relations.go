package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/rules/change"
	"rocaudit/store"
)

// Squashes, reverts and re-lands are few, so each run loads and writes them all.

func (c *drawing) loadRelations() (r change.Relations, err error) {
	var errs [3]error
	r.Contains, errs[0] = c.loadPairs(`SELECT change, contained FROM derived_squashes WHERE is_named`)
	r.Relands, errs[1] = c.loadPairs(`SELECT change, original FROM derived_relands`)
	r.Reverts, errs[2] = store.Select(c.tx,
		func(r *change.Revert) []any { return []any{&r.Change, &r.Reverted, &r.Rule} },
		`SELECT change, reverted, rule FROM derived_reverts`)
	return r, cmp.Or(errs[:]...)
}

func (c *drawing) loadPairs(query string) (map[change.ID][]change.ID, error) {
	related := map[change.ID][]change.ID{}
	var id, other change.ID
	err := c.tx.Each([]any{&id, &other}, func() { related[id] = append(related[id], other) }, query)
	for _, others := range related {
		slices.SortFunc(others, c.h.Earlier)
	}
	return related, err
}

func (c *drawing) saveSquashes() error {
	return c.write("derived_squashes", "change, contained, is_named", func(add func(...any)) {
		for id, others := range c.changes.Contains {
			for _, other := range others {
				add(int64(id), int64(other), !c.unnamed[[2]change.ID{id, other}])
			}
		}
	})
}

func (c *drawing) saveRelands() error {
	return c.write("derived_relands", "change, original", func(add func(...any)) {
		for id, originals := range c.changes.Relands {
			for _, original := range originals {
				add(int64(id), int64(original))
			}
		}
	})
}

func (c *drawing) saveReverts() error {
	return c.write("derived_reverts", "change, reverted, rule", func(add func(...any)) {
		for _, r := range c.changes.Reverts {
			add(int64(r.Change), int64(r.Reverted), r.Rule)
		}
	})
}
