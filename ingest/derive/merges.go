package derive

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/store"
)

// saveNewMerges stores what each merge brought in. That follows from the commit alone, so it is done once for each.
// It leaves out an upstream's merges, which can be tens of thousands and stand for no change.
func (g *graph) saveNewMerges(w *writer) error {
	stored, err := store.Column[history.ID](g.tx, `SELECT DISTINCT merge_id FROM fact_merges`)
	if err != nil {
		return err
	}
	isStored := make([]bool, len(g.h.Nodes))
	var upstreams []history.ID // they were stored before the upstream was read
	for _, id := range stored {
		if isStored[id] = true; g.h.Nodes[id].Upstream {
			upstreams = append(upstreams, id)
		}
	}
	newMerges := func(add func(...any)) {
		for id, merge := range g.h.Nodes {
			if !merge.IsMerge() || merge.Upstream || isStored[id] {
				continue
			}
			for _, run := range runsOf(g.h.Only(merge.ID, merge.Parents[0])) {
				add(int64(id), int64(run.first), int64(run.last))
			}
		}
	}
	w.replaceWhere("fact_merges", "merge_id, first_id, last_id", "merge_id IN", store.JSONList(upstreams), newMerges)
	return nil
}

// run is commits with consecutive ids. A branch's commits are numbered together, so a merge needs few.
type run struct{ first, last history.ID }

func runsOf(sorted []history.ID) (runs []run) {
	for _, id := range sorted {
		if n := len(runs); n > 0 && runs[n-1].last+1 == id {
			runs[n-1].last = id
		} else {
			runs = append(runs, run{id, id})
		}
	}
	return runs
}
