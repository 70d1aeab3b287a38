// Package refold folds again only the commits on which a sync can bear, and keeps the rest from the last sync.
// The result is that of folding all.
package refold

import (
	"cmp"
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
)

// Earlier is what the last sync found, and what has happened since.
type Earlier struct {
	change.Relations
	Of    []change.ID
	Keys  StoredKeys
	Dirty []history.ID // the commits that are new, or stand otherwise than they did
}

// StoredKeys has the keys that earlier syncs gave. It may have outdated ones too.
type StoredKeys interface {
	// CommitsWith returns the commits that have any of some keys.
	CommitsWith(keys ...change.Key) ([]history.ID, error)
}

// CommitKey is a key under which a commit is to be found.
type CommitKey struct {
	Key    change.Key
	Commit history.ID
}

// Result is all changes, and the evidence for those that were folded again.
type Result struct {
	*change.Changes
	change.Folding
	Refolded []history.ID // parents first
	Keys     []CommitKey  // to be stored
}

// Run builds on an earlier sync, or with nil on nothing.
func Run(in change.Input, earlier *Earlier) (*Result, error) {
	if earlier == nil {
		earlier = &Earlier{Dirty: in.History.IDs()}
	}
	s := newScope(in, earlier)
	r := &Result{Folding: change.Fold(in, s.commits), Refolded: s.commits}
	of := make([]change.ID, len(in.History.Nodes))
	copy(of, earlier.Of)
	for _, id := range s.commits {
		of[id] = r.ChangeOf[id]
	}
	r.Changes, s.of = change.NewChanges(in.History, of), of
	relater := change.NewRelater(in, r.Changes, s)
	r.Contains, r.Reverts = s.relate(relater, r.Found, earlier.Relations)
	r.Relands = s.findRelands(relater, r.Reverts, earlier.Relations)
	r.Keys = s.keys
	return r, s.err
}

// relate finds the squashes and the reverts among some changes, and keeps those of the others.
func (s *scope) relate(
	relater *change.Relater, changes []change.ID, earlier change.Relations,
) (contains map[change.ID][]change.ID, reverts []change.Revert) {
	contains = map[change.ID][]change.ID{}
	maps.Copy(contains, earlier.Contains)
	maps.DeleteFunc(contains, func(squash change.ID, _ []change.ID) bool { return s.has[squash] })
	reverts = slices.DeleteFunc(slices.Clone(earlier.Reverts), func(r change.Revert) bool { return s.has[r.Change] })
	for _, id := range changes {
		s.asker = id
		if contained := relater.Contained(id); len(contained) > 0 {
			contains[id] = contained
		}
		reverts = append(reverts, relater.Reverts(id)...)
	}
	slices.SortFunc(reverts, func(a, b change.Revert) int {
		return cmp.Or(s.h.Earlier(a.Change, b.Change), s.h.Earlier(a.Reverted, b.Reverted))
	})
	return contains, reverts
}

// findRelands looks again at the reverted changes whose re-lands may differ from the last sync's.
func (s *scope) findRelands(
	relater *change.Relater, reverts []change.Revert, earlier change.Relations,
) map[change.ID][]change.ID {
	isRedone := s.originalsToRedo(slices.Concat(earlier.Reverts, reverts))
	relands := map[change.ID][]change.ID{}
	add := func(reland, original change.ID) {
		if reland != original && !slices.Contains(relands[reland], original) {
			relands[reland] = append(relands[reland], original)
		}
	}
	for reland, originals := range earlier.Relands {
		for _, original := range originals {
			if !isRedone[original] {
				add(reland, original)
			}
		}
	}
	revertedBy := map[change.ID][]change.ID{}
	for _, r := range reverts {
		revertedBy[r.Reverted] = append(revertedBy[r.Reverted], r.Change)
	}
	for _, r := range reverts {
		if s.asker = r.Reverted; isRedone[r.Reverted] {
			for _, reland := range slices.Concat(revertedBy[r.Change], relater.RedoneAfter(r)) {
				add(reland, r.Reverted)
			}
		}
	}
	for _, originals := range relands {
		slices.SortFunc(originals, s.h.Earlier)
	}
	return relands
}

// originalsToRedo returns the reverted changes that were folded again, or whose revert was, or the revert of that.
func (s *scope) originalsToRedo(reverts []change.Revert) map[change.ID]bool {
	hasRefoldedRevert, isRedone := map[change.ID]bool{}, map[change.ID]bool{}
	for _, r := range reverts {
		hasRefoldedRevert[r.Reverted] = hasRefoldedRevert[r.Reverted] || s.has[r.Change]
	}
	for _, r := range reverts {
		if s.has[r.Reverted] || s.has[r.Change] || hasRefoldedRevert[r.Change] {
			isRedone[r.Reverted] = true
		}
	}
	return isRedone
}
