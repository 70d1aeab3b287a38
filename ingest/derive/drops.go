package derive

import (
	"slices"

	"rocaudit/ingest/rules/change"
)

// gatherDrops returns the squashed drops of all components, whether this run or an earlier one found them.
// flipped are the changes that were not refolded, and have become a drop or ceased to be one.
func (r *followed) gatherDrops(w *writer) (drops map[change.ID]bool, flipped []change.ID, err error) {
	before, drops := map[change.ID]bool{}, map[change.ID]bool{}
	var id change.ID
	var name string
	err = r.tx.Each([]any{&id, &name}, func() {
		before[id], drops[id] = true, drops[id] || slices.Contains(w.kept, name)
	}, `SELECT change, component FROM derived_drops`)
	for _, each := range r.releases.Components {
		for _, id := range each.Drops {
			drops[id] = true
		}
	}
	for _, id := range r.working {
		if _, isRefolded := slices.BinarySearch(r.refolded, id); before[id] != drops[id] && !isRefolded {
			flipped = append(flipped, id)
		}
	}
	w.components("derived_drops", "change, component", func(add func(...any)) {
		for _, each := range r.releases.Components {
			for _, id := range each.Drops {
				add(int64(id), each.Name)
			}
		}
	})
	return drops, flipped, err
}
