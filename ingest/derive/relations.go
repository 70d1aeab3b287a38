package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/rules/change"
	"rocaudit/store"
)

// Squashes, reverts and re-lands are few, so each run loads and writes them all.

func (g *graph) loadRelations() (r change.Relations, err error) {
	var errs [3]error
	r.Contains, errs[0] = g.loadPairs(`SELECT change, contained FROM derived_squashes WHERE is_named`)
	r.Relands, errs[1] = g.loadPairs(`SELECT change, original FROM derived_relands`)
	r.Reverts, errs[2] = store.Select(g.tx,
		func(r *change.Revert) []any { return []any{&r.Change, &r.Reverted, &r.Rule} },
		`SELECT change, reverted, rule FROM derived_reverts`)
	return r, cmp.Or(errs[:]...)
}

func (g *graph) loadPairs(query string) (map[change.ID][]change.ID, error) {
	related := map[change.ID][]change.ID{}
	var id, other change.ID
	err := g.tx.Each([]any{&id, &other}, func() { related[id] = append(related[id], other) }, query)
	for _, others := range related {
		slices.SortFunc(others, g.h.Earlier)
	}
	return related, err
}

func (f *folded) saveSquashes(w *writer, unnamed map[[2]change.ID]bool) {
	w.whole("derived_squashes", "change, contained, is_named", func(add func(...any)) {
		for id, others := range f.changes.Contains {
			for _, other := range others {
				add(int64(id), int64(other), !unnamed[[2]change.ID{id, other}])
			}
		}
	})
}

func (f *folded) saveRelands(w *writer) {
	w.whole("derived_relands", "change, original", func(add func(...any)) {
		for id, originals := range f.changes.Relands {
			for _, original := range originals {
				add(int64(id), int64(original))
			}
		}
	})
}

func (f *folded) saveReverts(w *writer) {
	w.whole("derived_reverts", "change, reverted, rule", func(add func(...any)) {
		for _, r := range f.changes.Reverts {
			add(int64(r.Change), int64(r.Reverted), r.Rule)
		}
	})
}
