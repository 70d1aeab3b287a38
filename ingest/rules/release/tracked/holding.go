package tracked

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// kinds are those of evidence, strongest first.
var kinds = [...]model.Evidence{model.ByAncestor, model.ByCopy, model.BySquash, model.ByContent}

// Holding is the refs that hold a change. A ref that also holds a revert of it still holds it, but not in effect.
type Holding struct {
	by [len(kinds)]history.Set

	ByHistory history.Set // on any evidence but that of files
	InEffect  history.Set
	Unsure    history.Set // only files could tell, and they did not
}

func (h *Holding) on(kind model.Evidence) *history.Set { return &h.by[slices.Index(kinds[:], kind)] }

// Add records evidence that some refs hold the change.
func (h *Holding) Add(kind model.Evidence, refs history.Set) {
	*h.on(kind) = h.By(kind).Union(refs)
	if kind != model.ByContent {
		h.ByHistory = h.ByHistory.Union(refs)
	}
}

// Refute takes back what files seemed to show.
func (h *Holding) Refute(refs history.Set) { *h.on(model.ByContent) = h.ByContent().Without(refs) }

// By returns the refs for which there is one kind of evidence.
func (h *Holding) By(kind model.Evidence) history.Set { return *h.on(kind) }

// ByContent returns the refs whose files show the change.
func (h *Holding) ByContent() history.Set { return h.By(model.ByContent) }

// Held returns the refs that hold the change on any evidence.
func (h *Holding) Held() history.Set { return h.ByHistory.Union(h.ByContent()) }

// Evidence returns the strongest evidence that a ref holds the change, or "".
func (h *Holding) Evidence(index int) model.Evidence {
	for i, refs := range h.by {
		if refs.Has(index) {
			return kinds[i]
		}
	}
	return ""
}

// Sets lists what is known of a change as sets of refs, but for Unsure, which takes more than a union to combine.
func (c *Change) Sets() []*history.Set {
	sets := []*history.Set{
		&c.ByHistory, &c.InEffect, &c.Listed, &c.Provisional, &c.Lost, &c.Rewritten, &c.Covered, &c.Unneeded,
	}
	for i := range c.by {
		sets = append(sets, &c.by[i])
	}
	return sets
}
