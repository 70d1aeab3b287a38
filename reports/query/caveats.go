package query

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Caveats are what the counts of a scope leave out, and what they take in that is not the components' own work.
type Caveats struct {
	Uncounted Uncounted       `json:"not_counted"`
	Forks     UnreadUpstreams `json:"unread_upstreams"`
	RangeFacts
}

// Caveats go with every report that counts or lists the scope's changes.
func (s *Scope) Caveats(tx *store.Tx) (Caveats, error) {
	uncounted, uncountedErr := s.Uncounted(tx)
	forks, forksErr := s.unreadUpstreams(tx)
	facts, err := RangeNotes(tx, s)
	return Caveats{uncounted, forks, facts}, cmp.Or(uncountedErr, forksErr, err)
}

// unreadUpstreams leaves out the forks of which the scope has nothing.
func (s *Scope) unreadUpstreams(tx *store.Tx) (UnreadUpstreams, error) {
	forks, err := LoadUnreadUpstreams(tx, s.Components)
	if err != nil || len(forks) == 0 {
		return forks, err
	}
	statement, args := s.ByAnybody().With(`SELECT DISTINCT component FROM picked`)
	counted, err := store.Column[string](tx, statement, args...)
	return lists.Where(forks, func(fork string) bool { return slices.Contains(counted, fork) }), err
}

// Warning is what makes the counts wrong, or nil.
func (c Caveats) Warning() render.Text {
	if !c.HasUnread() {
		return c.Forks.Sentence()
	}
	return render.Join(" ", c.Forks.Sentence(),
		render.Warn("Some pins moved to commits that are not synced, and what they brought is unknown."))
}

// Remarks stand under a list, or in its place.
func (c Caveats) Remarks() render.Text { return render.Join(" ", c.Uncounted.Sentence(), c.Warning()) }

// NoMatch is all that a report says if it counts nothing.
func (c Caveats) NoMatch() render.Text {
	if c.HasUnread() {
		return render.Join(" ", render.Plain("No synced change matches."), c.Remarks())
	}
	return render.Join(" ", render.Plain("No change matches."), c.Remarks())
}

// AddTo puts them under a report's total.
func (c Caveats) AddTo(facts *render.Facts) {
	if warning := c.Warning(); warning != nil {
		facts.Add("", warning)
	}
	c.Uncounted.AddTo(facts)
}
