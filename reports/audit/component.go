package audit

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// component is one component's tracked refs, and those of its changes that a check has asked for.
// A check selects its few suspects in SQL: to load all of history would take most of an audit's time.
type component struct {
	*auditor
	name                          string
	repo                          int64                       // its own; 0 for a project that only a monorepo has
	releases, branches, mainlines []query.TrackedRef          // each by position
	loaded                        map[int64]*query.HeldChange // nil for a change that none of them holds
	copies                        map[int64][]query.PlacedCopy
}

func (a *auditor) newComponent(name string, repo int64) *component {
	return &component{
		auditor: a, name: name, repo: repo,
		releases:  query.RefsOf(a.refs, name, model.Release),
		branches:  query.RefsOf(a.refs, name, model.ReleaseBranch),
		mainlines: query.RefsOf(a.refs, name, model.Mainline),
		loaded:    map[int64]*query.HeldChange{}, copies: map[int64][]query.PlacedCopy{},
	}
}

// changes takes the result of a query for ids, and returns those changes in the order in which they landed.
func (comp *component) changes(ids []int64, err error) (changes []*query.HeldChange) {
	comp.fail(err)
	var unread query.ByID
	for _, id := range ids {
		if _, isRead := comp.loaded[id]; !isRead {
			comp.loaded[id], unread = nil, append(unread, id)
		}
	}
	if len(unread) > 0 {
		held, err := query.LoadHeldChanges(comp.tx, comp.name, unread)
		comp.fail(err)
		for _, c := range held {
			comp.loaded[c.ID] = c
		}
	}
	for _, id := range ids {
		if c := comp.loaded[id]; c != nil {
			changes = append(changes, c)
		}
	}
	slices.SortFunc(changes, func(a, b *query.HeldChange) int {
		return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.Key, b.Key))
	})
	return slices.Compact(changes)
}

// change returns one change, or nil.
func (comp *component) change(id int64) *query.HeldChange {
	comp.changes([]int64{id}, nil)
	return comp.loaded[id]
}

// undoneBy returns what a change reverts.
func (comp *component) undoneBy(c *query.HeldChange) []*query.HeldChange {
	return comp.changes(query.UndoneBy(comp.tx, c.ID))
}

// isRevert is true also where what it undoes is not known.
func (comp *component) isRevert(c *query.HeldChange) bool {
	return strings.HasPrefix(c.Title, "Revert ") || len(comp.undoneBy(c)) > 0
}

// label names a change in a line of evidence.
func (comp *component) label(c *query.HeldChange) string {
	return query.ShortSHA(comp.landedCopy(c).SHA) + " " + c.Title
}

// previous returns the release before.
func (comp *component) previous(ref query.TrackedRef) (query.TrackedRef, bool) {
	if before := ref.PreviousIn(comp.releases); before != nil {
		return *before, true
	}
	return query.TrackedRef{}, false
}

// isNarrow reports whether a clone of the component fetches only some branches or tags.
func (comp *component) isNarrow() bool {
	return slices.ContainsFunc(comp.mainlines, func(ref query.TrackedRef) bool { return ref.IsOfNarrowClone })
}

// newestDate returns the date of the newest of some refs, or 0.
func newestDate(refs []query.TrackedRef) (newest query.Moment) {
	for _, ref := range refs {
		newest = max(newest, ref.DatedAt)
	}
	return newest
}

// inSeriesOf returns the refs of the same series as one.
func inSeriesOf(all []query.TrackedRef, one query.TrackedRef) []query.TrackedRef {
	return lists.Where(all, one.IsInSeriesOf)
}

func last(refs []query.TrackedRef) query.TrackedRef { return refs[len(refs)-1] }
