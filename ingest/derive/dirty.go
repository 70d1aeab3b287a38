package derive

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
	"rocaudit/store"
)

// A commit is dirty if it is new, or if the earlier steps say something else of it than they did in the last run.
// So a force-push, a merge, a new branch and a new login need no rule of their own here.

// commitStates is what a run remembers of each commit, for the next to compare with.
type commitStates struct {
	Digests    []digest // of what the steps before folding said
	Changes    []change.ID
	IsUpstream []bool
}

// digestCommit goes by the date of a change's original for the organisations, as its credits do.
func (f *folded) digestCommit(h *hasher, people *person.Directory, id history.ID, original change.ID) digest {
	h.number(int64(f.places[id]))
	if !f.h.Nodes[id].Upstream {
		for person, org := range people.Named(id, f.h.Nodes[original].AuthoredAt) {
			h.text(person.Key)
			h.text(org)
		}
		if committer := people.Committer(id); committer != nil {
			h.text(committer.Key)
		}
	}
	return h.sum()
}

// loadEarlier returns what the last run found.
func (g *graph) loadEarlier() (earlier *refold.Earlier, states commitStates, err error) {
	var data []byte
	if err := g.tx.Get([]any{&data}, `SELECT states FROM meta_commit_states`); err != nil || data == nil {
		return nil, states, err
	}
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&states) != nil || len(states.Changes) > len(g.h.Nodes) {
		return nil, states, errors.New("rows of fact_commits are missing; " + store.StartAfresh)
	}
	earlier = &refold.Earlier{Of: states.Changes, Keys: storedKeys{g.tx}}
	earlier.Relations, err = g.loadRelations()
	return earlier, states, err
}

// findDirty adds the dirty commits to what the last run found. It returns nil if all must be folded again.
func (f *folded) findDirty(people *person.Directory) (*refold.Earlier, commitStates, error) {
	earlier, states, err := f.loadEarlier()
	if earlier == nil || err != nil {
		return nil, states, err
	}
	for id, wasUpstream := range states.IsUpstream {
		// An upstream's commit has no keys, so what it was or would be joined to cannot be found.
		if wasUpstream != f.h.Nodes[id].Upstream {
			return nil, states, nil
		}
	}
	var h hasher
	earlier.Dirty = f.h.Where(func(n *history.Node) bool {
		isNew := int(n.ID) >= len(earlier.Of)
		return isNew || f.digestCommit(&h, people, n.ID, earlier.Of[n.ID]) != states.Digests[n.ID]
	})
	return earlier, states, nil
}

// saveStates keeps the digests of the commits that were not refolded.
func (f *folded) saveStates(w *writer, people *person.Directory, kept []digest) {
	states := commitStates{make([]digest, len(f.h.Nodes)), f.changes.Of, make([]bool, len(f.h.Nodes))}
	copy(states.Digests, kept)
	var h hasher
	for _, id := range f.changes.Refolded {
		states.Digests[id] = f.digestCommit(&h, people, id, f.changes.Of[id])
	}
	for id, n := range f.h.Nodes {
		states.IsUpstream[id] = n.Upstream
	}
	w.do(func() error {
		var data bytes.Buffer
		return cmp.Or(gob.NewEncoder(&data).Encode(states),
			f.tx.Replace("meta_commit_states", "states", func(add func(...any)) { add(data.Bytes()) }))
	})
}
