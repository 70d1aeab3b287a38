package history

import (
	"slices"

	"rocaudit/ingest/parallel"
)

// Source has the stored commits.
type Source interface {
	// Fill sets all but the Message of some commits, which have their Node and are in the order of their ids.
	Fill(commits []*Commit) error
}

// loadedTogether is how many commits one core parses while the source reads the next ones.
const loadedTogether = 1000

// Commit returns a whole commit, and loads it if need be. If the source fails, the commit is blank and Err says why.
func (h *History) Commit(id ID) *Commit {
	if c := h.Nodes[id].whole.Load(); c != nil {
		return c
	}
	h.load([]ID{id})
	return h.Nodes[id].whole.Load()
}

// Load loads commits ahead of their use, which is several times faster than one by one.
func (h *History) Load(ids []ID) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id ID) bool { return h.Nodes[id].whole.Load() != nil })
	slices.Sort(ids)
	parallel.Chunks(slices.Compact(ids), loadedTogether, h.load)
}

func (h *History) load(ids []ID) {
	commits := make([]*Commit, len(ids))
	for i, id := range ids {
		commits[i] = &Commit{Node: h.Nodes[id]}
	}
	if err := h.source.Fill(commits); err != nil {
		h.failure.CompareAndSwap(nil, &err)
	}
	for _, c := range commits {
		if c.IsUpstreamsOwn() {
			c.forgetDiff()
		} else if c.Summary != nil { // else it is parsed for its summary
			c.Message = h.parser.Parse(c.Text)
		}
		c.whole.CompareAndSwap(nil, c) // another goroutine may have loaded it meanwhile
	}
}

// Err returns why some commit could not be loaded, or nil. What was concluded since is then wrong.
func (h *History) Err() error {
	if err := h.failure.Load(); err != nil {
		return *err
	}
	return nil
}
