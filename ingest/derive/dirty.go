package derive

import (
	"encoding/binary"
	"errors"
	"slices"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
	"rocaudit/store"
)

// A commit is dirty if it is new, or if the earlier steps say something else of it than they did in the last run.
// So a force-push, a merge, a new branch and a new login need no rule of their own here.

// commitState is what a run remembers of each commit, for the next to compare with.
type commitState struct {
	digest     digest // of what the steps before folding said
	change     change.ID
	isUpstream bool
}

// commitStates tells the dirty commits.
type commitStates struct {
	*graph
	people *person.Directory
	places []digest      // by commit
	states []commitState // by commit, as the last run left them
}

const (
	// statesPerBlock is how many are stored in one row, and stateSize the bytes of each.
	statesPerBlock = 1024
	stateSize      = 8 + 4 + 1
)

// stateOf goes by the date of a change's original for the organisations, as its credits do.
func (s *commitStates) stateOf(h *hasher, id history.ID, original change.ID) commitState {
	node := s.h.Nodes[id]
	h.number(int64(s.places[id]))
	if !node.Upstream {
		for person, org := range s.people.Named(id, s.h.Nodes[original].AuthoredAt) {
			h.text(person.Key)
			h.text(org)
		}
		if committer := s.people.Committer(id); committer != nil {
			h.text(committer.Key)
		}
	}
	return commitState{h.sum(), original, node.Upstream}
}

// findEarlier returns what the last run found, and the dirty commits. It returns nil if all must be folded again.
func (s *commitStates) findEarlier(afresh bool) (earlier *refold.Earlier, err error) {
	if afresh {
		return nil, nil
	}
	if s.states, err = s.loadStates(); err != nil {
		return nil, err
	}
	earlier = &refold.Earlier{Of: make([]change.ID, len(s.states)), Keys: storedKeys{s.tx}}
	for id, state := range s.states {
		// An upstream's commit has no keys, so what it was or would be joined to cannot be found.
		if state.isUpstream != s.h.Nodes[id].Upstream {
			return nil, nil
		}
		earlier.Of[id] = state.change
	}
	isClean := make([]bool, len(s.h.Nodes))
	parallel.Chunks(s.h.Nodes[1:max(1, len(s.states))], statesPerBlock, func(nodes []*history.Node) {
		var h hasher
		for _, n := range nodes {
			isClean[n.ID] = s.stateOf(&h, n.ID, earlier.Of[n.ID]) == s.states[n.ID]
		}
	})
	earlier.Dirty = s.h.Where(func(n *history.Node) bool { return !isClean[n.ID] })
	earlier.Relations, err = s.loadRelations()
	return earlier, err
}

// loadStates returns them by commit.
func (s *commitStates) loadStates() (states []commitState, err error) {
	states = make([]commitState, 0, len(s.h.Nodes))
	var block []byte
	err = s.tx.Each([]any{&block}, func() {
		for data := range slices.Chunk(block[:len(block)-len(block)%stateSize], stateSize) {
			sum, original := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint32(data[8:])
			states = append(states, commitState{digest(sum), change.ID(original), data[12] != 0})
		}
	}, `SELECT states FROM meta_commit_states ORDER BY block`)
	if len(states) > len(s.h.Nodes) {
		return nil, errors.New("rows of fact_commits are missing; " + store.StartAfresh)
	}
	return states, err
}

// save writes the blocks that have a refolded commit.
func (s *commitStates) save(w *writer, changes *refold.Result) {
	states := make([]commitState, len(s.h.Nodes))
	copy(states, s.states)
	var blocks []int32
	var h hasher
	for _, id := range changes.Refolded {
		states[id], blocks = s.stateOf(&h, id, changes.Of[id]), append(blocks, int32(id/statesPerBlock))
	}
	blocks = slices.Compact(blocks)
	writeSome(w, "meta_commit_states", "block, states", blocks, func(add func(...any)) {
		for _, block := range blocks {
			first := int(block) * statesPerBlock
			add(block, packStates(states[first:min(first+statesPerBlock, len(states))]))
		}
	})
}

func packStates(states []commitState) (data []byte) {
	for _, state := range states {
		data = binary.LittleEndian.AppendUint64(data, uint64(state.digest))
		data = binary.LittleEndian.AppendUint32(data, uint32(state.change))
		data, _ = binary.Append(data, binary.LittleEndian, state.isUpstream) // a bool cannot fail
	}
	return data
}
