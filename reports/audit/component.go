package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// component is one component's tracked refs, and those of its changes that a check has asked for.
// A check selects its few suspects in SQL: to load all of history would take most of an audit's time.
type component struct {
	*reader
	home
	releases, branches, mainlines []query.TrackedRef // each by position
	loaded                        map[int64]*change  // nil for a change that none of its tracked refs holds
}

func (r *reader) componentNamed(name string) *component {
	if r.components[name] == nil {
		r.components[name] = &component{
			reader: r, home: r.homes[query.FoldName(name)], loaded: map[int64]*change{},
			releases:  query.RefsOf(r.refs, name, query.Release),
			branches:  query.RefsOf(r.refs, name, query.ReleaseBranch),
			mainlines: query.RefsOf(r.refs, name, query.Mainline),
		}
	}
	return r.components[name]
}

// changes returns changes by their ids, in the order in which they landed. It leaves out those that no
// tracked ref holds, which stand on working branches or in other components.
func (comp *component) changes(ids []int64) (changes []*change) {
	var unread query.ByID
	for _, id := range ids {
		if _, isRead := comp.loaded[id]; !isRead {
			comp.loaded[id], unread = nil, append(unread, id)
		}
	}
	if len(unread) > 0 && comp.err == nil {
		comp.err = comp.load(unread)
	}
	for _, id := range ids {
		if c := comp.loaded[id]; c != nil {
			changes = append(changes, c)
		}
	}
	slices.SortFunc(changes, func(a, b *change) int {
		return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.Key, b.Key))
	})
	return slices.Compact(changes)
}

func (comp *component) load(ids query.ByID) error {
	changes, err := query.LoadChanges(comp.tx, ids, query.Summary, query.Traits, query.ReleaseStatus)
	holdings, holdingsErr := query.LoadHoldings(comp.tx, ids)
	gaps, gapsErr := query.LoadGaps(comp.tx, ids)
	for _, c := range changes {
		if held := holdings[c.InItsComponent()]; held != nil && c.Component == comp.name {
			comp.loaded[c.ID] = &change{Change: c, Holdings: held, gaps: gaps[c.InItsComponent()]}
		}
	}
	return cmp.Or(err, holdingsErr, gapsErr)
}

// change returns one change, or nil.
func (comp *component) change(id int64) *change {
	comp.changes([]int64{id})
	return comp.loaded[id]
}

// changesFrom returns the changes whose ids a statement selects.
func (comp *component) changesFrom(statement string, args ...any) []*change {
	return comp.changes(selectRows(comp.reader, func(id *int64) []any { return []any{id} }, statement, args...))
}

// heldAfter returns the changes that a ref with a higher position holds, and this one does not.
func (comp *component) heldAfter(ref query.TrackedRef) []*change {
	return comp.changesFrom(`SELECT change FROM derived_holdings WHERE component = ?1
		GROUP BY change HAVING max(first_position) > ?2 AND NOT max(?2 BETWEEN first_position AND last_position)`,
		comp.name, ref.Position)
}

// between returns the changes that query.NewBetween or query.LostBetween selects.
func (comp *component) between(
	selects func(*store.Tx, query.TrackedRef, query.TrackedRef) ([]int64, error), from, to query.TrackedRef,
) []*change {
	var ids []int64
	if comp.err == nil {
		ids, comp.err = selects(comp.tx, from, to)
	}
	return comp.changes(ids)
}

// undoneBy returns what a change reverts.
func (comp *component) undoneBy(c *change) []*change {
	return comp.changesFrom(`SELECT reverted FROM derived_reverts WHERE change = ?`, c.ID)
}

// revertsOf returns the changes that revert one.
func (comp *component) revertsOf(c *change) []*change {
	return comp.changesFrom(`SELECT change FROM derived_reverts WHERE reverted = ?`, c.ID)
}

// label names a change in a line of evidence.
func (comp *component) label(c *change) string {
	return query.ShortSHA(comp.landedCopy(c).sha) + " " + c.Title
}

// previous returns the release before.
func (comp *component) previous(ref query.TrackedRef) (query.TrackedRef, bool) {
	if before := ref.PreviousIn(comp.releases); before != nil {
		return *before, true
	}
	return query.TrackedRef{}, false
}

// inSeriesOf returns the refs of the same series as one.
func inSeriesOf(all []query.TrackedRef, one query.TrackedRef) []query.TrackedRef {
	return lists.Where(all, func(ref query.TrackedRef) bool { return isSameSeries(ref, one) })
}

func isSameSeries(a, b query.TrackedRef) bool { return a.Stream == b.Stream && a.Series == b.Series }

func last(refs []query.TrackedRef) query.TrackedRef { return refs[len(refs)-1] }
