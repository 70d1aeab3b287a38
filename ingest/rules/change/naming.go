package change

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// moreOriginal puts reachable commits first, then those that are no mirrors, then the earliest.
func moreOriginal(h *history.History) func(a, b history.ID) int {
	return func(a, b history.ID) int {
		switch x, y := h.Nodes[a], h.Nodes[b]; {
		case x.Reachable != y.Reachable && x.Reachable, x.Reachable == y.Reachable && !x.IsMirror() && y.IsMirror():
			return -1
		case x.Reachable != y.Reachable, x.IsMirror() != y.IsMirror():
			return 1
		}
		return h.Earlier(a, b)
	}
}

// nameChanges makes a change of each group, numbered by its original.
func (f *folder) nameChanges() {
	for _, id := range f.commits {
		if f.ChangeOf[id] == 0 && f.isReachable(id) {
			f.Found = append(f.Found, id)
			for _, member := range f.groups.Members(id) {
				f.ChangeOf[member] = id
			}
		}
	}
	f.nameRules()
	f.attachUnreachable()
}

// nameRules follows the links outwards from each original, and gives each copy the rule of the link that reaches it.
func (f *folder) nameRules() {
	for queue := slices.Clone(f.Found); len(queue) > 0; queue = queue[1:] {
		for _, tie := range f.groups.ties[queue[0]] {
			if isOriginal := f.ChangeOf[tie.to] == tie.to; !isOriginal && f.JoinedBy[tie.to] == "" {
				f.JoinedBy[tie.to], queue = tie.rule, append(queue, tie.to)
			}
		}
	}
}

// attachUnreachable lets a commit that was force-pushed away be found as a copy. It joins nothing
// else, so the changes are those that a fresh sync would find.
func (f *folder) attachUnreachable() {
	attach := func(lost, kept history.ID, rule model.CopyRule) {
		if f.ChangeOf[lost] == 0 && f.isReachable(kept) {
			f.ChangeOf[lost], f.JoinedBy[lost] = f.ChangeOf[kept], rule
		}
	}
	for _, link := range f.Links {
		attach(link.Commit, link.Other, link.Rule)
		attach(link.Other, link.Commit, link.Rule)
	}
	f.Links = slices.DeleteFunc(f.Links, func(l Link) bool {
		return f.ChangeOf[l.Commit] == 0 || f.ChangeOf[l.Commit] != f.ChangeOf[l.Other]
	})
}
