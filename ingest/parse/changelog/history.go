package changelog

import (
	"rocaudit/ingest/disjoint"
	"rocaudit/store/model"
)

// History is what became of the entries of one changelog. Its changes are told apart by a number.
type History struct {
	Entries map[Hash]Listed
	Edits   map[EditBy]Edit
	Runs    []*Run
	// IsPartial says that some version was not to be had, or some edit too large to follow.
	IsPartial bool

	topics disjoint.Sets[Hash]
	open   map[Hash]*Run
}

// EditBy is a change and an entry that it edited.
type EditBy struct {
	Change int64
	Entry  Hash
}

// Run is consecutive refs that have an entry.
type Run struct {
	Entry       Hash
	First, Last int
	Sequence    int // from the top of its heading, at the last of those refs
}

// NewHistory returns one with no edit and no ref.
func NewHistory() *History {
	return &History{Entries: map[Hash]Listed{}, Edits: map[EditBy]Edit{}, open: map[Hash]*Run{}}
}

// AddChange records how a change led from one version to another.
func (h *History) AddChange(change int64, before, after []Listed) {
	edits, known := compare(before, after)
	h.IsPartial = h.IsPartial || !known
	for _, edit := range edits {
		h.Entries[edit.ID], h.Edits[EditBy{change, edit.ID}] = edit.Listed, edit
		if edit.Action == model.EntryReworded {
			h.topics.Join(edit.Was, edit.Wording)
		}
	}
}

// AddRef extends the runs that are open at the ref before, and starts the others.
func (h *History) AddRef(position int, entries []Listed) {
	sequence := 0
	for i, entry := range entries {
		if sequence++; i > 0 && (entries[i-1].Heading != entry.Heading || entries[i-1].Release != entry.Release) {
			sequence = 1
		}
		run := h.open[entry.ID]
		if run == nil || run.Last < position-1 {
			run = &Run{Entry: entry.ID, First: position}
			h.Entries[entry.ID], h.open[entry.ID], h.Runs = entry, run, append(h.Runs, run)
		}
		run.Last, run.Sequence = position, sequence
	}
}

// Topic is shared by the entries of which one rewords another, whatever the order of their changes.
func (h *History) Topic(entry Listed) Hash { return h.topics.Lowest(entry.Wording) }
