package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

// scope is the commits that are folded again. No rule joins one of them to a commit outside, so folding them alone
// gives what folding all would.
type scope struct {
	*finder
	looked map[Key]bool // the keys whose commits are all in it
}

// findScope starts from the dirty commits, and those that the configuration names. It adds whatever shares a key with
// them, and then the changes that have asked about any of those.
func (f *finder) findScope(dirty []history.ID, overrides []Override) {
	s := scope{f, map[Key]bool{}}
	if f.stored == nil {
		s.add(dirty)
		return
	}
	s.grow(slices.Concat(dirty, f.mayBeConfigured(overrides)))
	var asked []Key
	for _, id := range f.Refolded {
		for _, key := range append(f.ownKeys(id), keyOfSHA(f.h.Nodes[id].SHA)) {
			asked = append(asked, key.asked())
		}
	}
	s.grow(f.stored.CommitsWith(asked...))
	slices.Sort(f.Refolded)
}

// grow adds some commits, and all that any chain of keys leads to from them.
func (s scope) grow(commits []history.ID) {
	for len(commits) > 0 {
		var keys []Key
		var named []history.ID
		for _, id := range s.add(commits) {
			keys = append(keys, keyOfSHA(s.h.Nodes[id].SHA))
			if !s.takesPart(id) {
				continue
			}
			keys = append(keys, s.joinKeys(s.commit(id))...)
			for _, sha := range s.namedSHAs(s.commit(id)) {
				named = append(named, s.h.WithPrefix(sha)...)
			}
		}
		commits = slices.Concat(named, s.stored.CommitsWith(s.notYetLooked(keys)...))
	}
}

// add loads and returns the commits that were not in the scope.
func (s scope) add(commits []history.ID) (added []history.ID) {
	for _, id := range commits {
		if !s.isRefolded[id] {
			s.isRefolded[id], added = true, append(added, id)
		}
	}
	s.Refolded = append(s.Refolded, added...)
	s.h.Load(slices.DeleteFunc(slices.Clone(added), func(id history.ID) bool { return s.h.Nodes[id].IsUpstreamsOwn() }))
	return added
}

func (s scope) notYetLooked(keys []Key) (fresh []Key) {
	for _, key := range keys {
		if !s.looked[key] {
			s.looked[key], fresh = true, append(fresh, key)
		}
	}
	return fresh
}

// takesPart is false for a merge and for an upstream's commit, which are in no change.
func (f *finder) takesPart(id history.ID) bool {
	return !f.h.Nodes[id].IsMerge() && !f.h.Nodes[id].Upstream
}

// withOthers adds to the scope's commits that have a key those outside it, and asks about them all.
func (f *finder) withOthers(inScope []history.ID, key Key) []history.ID {
	f.ask(key)
	if f.stored == nil {
		return inScope
	}
	others := slices.DeleteFunc(f.stored.CommitsWith(key), func(id history.ID) bool { return f.isRefolded[id] })
	return slices.SortedFunc(slices.Values(append(others, inScope...)), f.moreOriginal)
}
