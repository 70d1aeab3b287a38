// Package suspects ranks the changes between a version that works and one that fails.
package suspects

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options say what failed.
type Options struct {
	Filter  query.Filter // its Release is GOOD..BAD
	HasText bool
	Clues   []model.Clue // from that text
	Search  model.CodeSearcher
	Ties    query.TieRule
}

// suspect is a change that one end of the range has. Reverted says that this is the good end.
type suspect struct {
	*query.Change
	reach   query.Reach
	matches []model.CodeMatch
	later   []query.LaterChange // its reverts, and the fixes that name it
	score   float64
}

// report is all that the document shows.
type report struct {
	Options
	scope      *query.Scope
	suspects   []*suspect
	searched   int // changes
	unreadable int // files
	bisection  *query.Bisection
}

// Build ranks the range's changes by the clues, or with no text by their risk.
func Build(tx *store.Tx, options Options) (*render.Document, error) {
	scope, err := options.Filter.Resolve(tx)
	if err != nil {
		return nil, err
	}
	differing, err := scope.AtEveryStage().Differing(tx)
	if err != nil {
		return nil, err
	}
	r := &report{Options: options, scope: scope, searched: len(differing)}
	if err := r.load(tx, differing); err != nil {
		return nil, err
	}
	if r.HasText {
		rankByClues(r.suspects, r.Clues)
	} else {
		rankByRisk(r.suspects)
	}
	if err := r.findBisection(tx, differing); err != nil {
		return nil, err
	}
	return r.document(), nil
}

func (r *report) load(tx *store.Tx, differing query.Differing) error {
	changes, err := query.LoadChanges(tx, differing, query.Summary, query.Copy, query.ReleaseStatus)
	if err != nil {
		return err
	}
	reach, err := query.LoadReach(tx, differing)
	if err != nil {
		return err
	}
	var matches map[query.ComponentChange][]model.CodeMatch
	if len(r.Clues) > 0 {
		if matches, r.unreadable, err = query.SearchCode(tx, differing, r.Clues, r.Search); err != nil {
			return err
		}
	}
	for _, c := range changes {
		s := &suspect{Change: c, reach: reach[c.InItsComponent()], matches: matches[c.InItsComponent()]}
		if len(s.matches) == 0 && (r.HasText || s.reach.IsEmpty()) {
			continue
		}
		later, err := r.Ties.Later(tx, c.InItsComponent(), nil)
		if err != nil {
			return err
		}
		s.later = lists.Without(later, func(l query.LaterChange) bool { return l.IsInferred })
		r.suspects = append(r.suspects, s)
	}
	return nil
}

// findBisection goes by the first suspect, or with none by the one component that moved.
func (r *report) findBisection(tx *store.Tx, differing query.Differing) (err error) {
	var first query.ComponentChange
	if len(r.suspects) > 0 {
		first = r.suspects[0].InItsComponent()
	} else if len(differing) > 0 {
		first = differing[0].ComponentChange
		for _, other := range differing {
			if other.Component != first.Component {
				return nil
			}
		}
	}
	spans := r.scope.Releases.Spans
	if at := slices.IndexFunc(spans, func(s query.Span) bool { return s.Component == first.Component }); at >= 0 {
		r.bisection, err = query.FindBisection(tx, spans[at], differing, first.ID)
	}
	return err
}
