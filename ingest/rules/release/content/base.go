package content

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/store/model"
)

// findBases gives each drop its base, and returns by commit the drops whose base has it in its history.
func (f *Files) findBases(drops history.Set) map[history.ID]history.Set {
	bases := make([]history.ID, len(f.Refs))
	timelines := map[int]*timeline{} // by the drop's repository
	for index := range drops.All() {
		drop := &f.Refs[index]
		if timelines[drop.Repo] == nil {
			timelines[drop.Repo] = f.timeline(f.NewestMainline(drop.Repo))
		}
		mainline := timelines[drop.Repo]
		drop.Base, drop.BaseRepo = mainline.nearest(f.snapshot(drop.Commit, drop.Repo)), mainline.repo
		bases[index] = drop.Base
	}
	return f.History.Ancestry(bases)
}

// timeline says when a mainline had which blobs.
type timeline struct {
	repo     int
	arrivals []component.Arrival
	events   map[model.OID][]blobEvent
}

// blobEvent is a commit giving a blob to one more file, or to one fewer.
type blobEvent struct {
	arrival int // an index of timeline.arrivals
	files   int // +1 or -1
}

func (f *Files) timeline(mainline int) *timeline {
	ref := f.Refs[mainline]
	t := &timeline{repo: ref.Repo, arrivals: f.layout.Arrivals(ref.Commit), events: map[model.OID][]blobEvent{}}
	// A monorepo has other projects too.
	t.arrivals = slices.DeleteFunc(t.arrivals, func(a component.Arrival) bool { return !f.Has(a.Commit) })
	commits := make([]history.ID, len(t.arrivals))
	for i, arrival := range t.arrivals {
		commits[i] = arrival.Commit
	}
	f.History.Load(commits)
	for index, arrival := range t.arrivals {
		for _, changed := range f.History.Commit(arrival.Commit).Files {
			if d := changed.Diff; d.Old != d.New {
				t.events[d.Old] = append(t.events[d.Old], blobEvent{index, -1})
				t.events[d.New] = append(t.events[d.New], blobEvent{index, +1})
			}
		}
	}
	return t
}

// nearest returns the first commit at which the mainline had most of a snapshot's blobs, or 0 if it never had any.
func (t *timeline) nearest(files snapshot) history.ID {
	distinct := map[model.OID]bool{}
	for _, blob := range files {
		distinct[blob] = true
	}
	var events []blobEvent
	for blob := range distinct {
		events = append(events, t.events[blob]...)
	}
	slices.SortFunc(events, func(a, b blobEvent) int { return cmp.Compare(a.arrival, b.arrival) })
	var best history.ID
	shared, most := 0, 0
	for i, event := range events {
		shared += event.files
		// The commits that one merge brought arrive together, and the mainline was never in between them.
		via := t.arrivals[event.arrival].Via
		isLastOfCommit := i+1 == len(events) || t.arrivals[events[i+1].arrival].Via != via
		if isLastOfCommit && (best == 0 || shared > most) {
			best, most = via, shared
		}
	}
	return best
}
