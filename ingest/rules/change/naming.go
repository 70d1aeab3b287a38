package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

// moreOriginal puts reachable commits first, then those that are no mirrors, then the earliest.
func (f *finder) moreOriginal(a, b history.ID) int {
	switch x, y := f.h.Nodes[a], f.h.Nodes[b]; {
	case x.Reachable != y.Reachable && x.Reachable, x.Reachable == y.Reachable && !x.IsMirror() && y.IsMirror():
		return -1
	case x.Reachable != y.Reachable, x.IsMirror() != y.IsMirror():
		return 1
	}
	return f.h.Earlier(a, b)
}

// nameChanges makes a change of each group, numbered by its original, and returns those changes.
func (f *finder) nameChanges() (changes []ID) {
	for _, id := range f.Refolded {
		f.Of[id] = 0
	}
	for _, id := range f.commits {
		if f.Of[id] == 0 && f.isReachable(id) {
			changes = append(changes, id)
			for _, member := range f.groups.with(id) {
				f.Of[member] = id
			}
		}
	}
	f.listCopies()
	f.nameRules(changes)
	f.attachUnreachable()
	return changes
}

// listCopies lists those of all changes, refolded or not.
func (f *finder) listCopies() {
	f.Copies = make([][]history.ID, len(f.Of))
	for id, change := range f.Of {
		if change != 0 && f.h.Nodes[id].Reachable {
			f.Copies[change] = append(f.Copies[change], history.ID(id))
		}
	}
	for _, copies := range f.Copies {
		slices.SortFunc(copies, f.moreOriginal)
	}
}

// nameRules follows the links outwards from each original, and gives each copy the rule of the link that reaches it.
func (f *finder) nameRules(changes []ID) {
	for queue := slices.Clone(changes); len(queue) > 0; queue = queue[1:] {
		for _, tie := range f.groups.ties[queue[0]] {
			if isOriginal := f.Of[tie.to] == tie.to; !isOriginal && f.JoinedBy[tie.to] == "" {
				f.JoinedBy[tie.to], queue = tie.rule, append(queue, tie.to)
			}
		}
	}
}

// attachUnreachable lets a commit that was force-pushed away be found as a copy. It joins nothing
// else, so the changes are those that a fresh sync would find.
func (f *finder) attachUnreachable() {
	attach := func(lost, kept history.ID, rule Rule) {
		if f.Of[lost] == 0 && f.isReachable(kept) {
			f.Of[lost], f.JoinedBy[lost] = f.Of[kept], rule
		}
	}
	for _, link := range f.Links {
		attach(link.Commit, link.Other, link.Rule)
		attach(link.Other, link.Commit, link.Rule)
	}
	f.Links = slices.DeleteFunc(f.Links, func(l Link) bool {
		return f.Of[l.Commit] == 0 || f.Of[l.Commit] != f.Of[l.Other]
	})
}

// changesOf returns the distinct changes of the reachable commits, earliest first, but for one.
func (f *finder) changesOf(commits []history.ID, except ID) []ID {
	var changes []ID
	for _, id := range commits {
		f.ask(keyOfSHA(f.h.Nodes[id].SHA))
		if change := f.Of[id]; f.isReachable(id) && change != 0 && change != except {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, f.h.Earlier)
	return slices.Compact(changes)
}
