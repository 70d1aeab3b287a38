package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
)

// folded is the commits as changes.
type folded struct {
	*graph
	changes  *refold.Result
	refolded []change.ID // the changes of the commits that were folded again, by number
	places   []digest    // by commit: of where it stands
}

// fold folds commits into changes, and finds which changes contain, revert and re-land which.
func (g *graph) fold(w *writer, branches branches, people *person.Directory) (*folded, error) {
	in := g.foldingInput()
	f := &folded{graph: g, places: g.digestPlaces(branches, in.IsDelivered)}
	earlier, states, err := f.findDirty(people)
	if err != nil {
		return nil, err
	}
	if f.changes, err = refold.Run(in, earlier); err != nil {
		return nil, err
	}
	for _, id := range f.changes.Refolded {
		if f.changes.Of[id] == id {
			f.refolded = append(f.refolded, id)
		}
	}
	w.refolded, w.foldsAll = f.changes.Refolded, len(f.changes.Refolded) == len(g.h.Nodes)-1
	f.saveStates(w, people, states.Digests)
	f.saveKeys(w)
	f.saveTickets(w)
	f.saveLinks(w)
	f.saveAbsentOrigins(w)
	f.saveRelands(w)
	f.saveReverts(w)
	f.saveFoldingWarnings(w)
	return f, f.addSquashed(w)
}

func (g *graph) foldingInput() change.Input {
	return change.Input{History: g.h, Contents: g.contents, Overrides: g.Overrides, IsDelivered: g.findDelivered()}
}

// override returns what the configuration says of a change, which is mostly nothing.
func (f *folded) override(id change.ID) change.Override {
	if override := f.changes.Edits[id]; override != nil {
		return *override
	}
	return change.Override{}
}

// saveTickets takes those of every copy: a backport often has a ticket of its own.
func (f *folded) saveTickets(w *writer) {
	w.commits("derived_tickets", "change, ticket", func(add func(...any)) {
		for _, id := range f.refolded {
			var tickets []string
			for _, commit := range f.changes.Copies[id] {
				tickets = append(tickets, f.h.Commit(commit).Message.Tickets...)
			}
			slices.Sort(tickets)
			for _, ticket := range slices.Compact(tickets) {
				add(int64(id), ticket)
			}
		}
	})
}

func (f *folded) saveLinks(w *writer) {
	// Rows go in faster in the order of their keys.
	slices.SortFunc(f.changes.Links, func(a, b change.Link) int { return cmp.Compare(a.Commit, b.Commit) })
	w.commits("derived_links", "commit_id, other_id, rule, detail", func(add func(...any)) {
		for _, link := range f.changes.Links {
			add(int64(link.Commit), int64(link.Other), string(link.Rule), link.Detail)
		}
	})
}

func (f *folded) saveAbsentOrigins(w *writer) {
	w.commits("derived_absent_origins", "commit_id, repo, sha", func(add func(...any)) {
		for _, id := range f.changes.Absent {
			origin := f.h.Nodes[id].Summary.Origin
			add(int64(id), origin.Repo, origin.SHA)
		}
	})
}

// saveFoldingWarnings keeps them for the runs that leave their commits alone. Each run gives the configuration's.
func (f *folded) saveFoldingWarnings(w *writer) {
	commits := append([]history.ID{0}, f.changes.Refolded...)
	writeSome(w, "meta_folding_warnings", "commit_id, warning", commits, func(add func(...any)) {
		for _, warning := range f.changes.Warnings {
			add(int64(warning.Commit), warning.Text)
		}
	})
}
