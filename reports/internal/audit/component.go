package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/internal/query"
	"rocaudit/store"
)

// component is one component's changes, and what holds each.
type component struct {
	*reader
	home
	releases, branches, mainlines []query.TrackedRef // each by position
	changes                       []*change
	byID                          map[int64]*change
}

func (f *reader) componentNamed(name string) *component {
	if f.components[name] != nil {
		return f.components[name]
	}
	comp := &component{reader: f, home: f.homes[query.FoldName(name)], byID: map[int64]*change{}}
	f.components[name] = comp
	kinds := map[query.RefKind]*[]query.TrackedRef{
		query.Release: &comp.releases, query.ReleaseBranch: &comp.branches, query.Mainline: &comp.mainlines,
	}
	for _, ref := range f.refs {
		if ref.Component == name {
			*kinds[ref.Kind] = append(*kinds[ref.Kind], ref)
		}
	}
	comp.loadChanges()
	comp.loadRelation("derived_reverts", "reverted", func(c, other *change) {
		c.reverts, other.revertedBy = append(c.reverts, other), append(other.revertedBy, c)
	})
	return comp
}

// loadChanges leaves out the changes that no tracked ref holds, which stand on working branches.
func (comp *component) loadChanges() {
	var changes []*query.Change
	var holdings map[query.ComponentChange]query.Holdings
	var gaps map[query.ComponentChange]query.Gaps
	selection := query.InComponent(comp.name)
	if comp.err == nil {
		changes, comp.err = query.LoadChanges(comp.tx, selection, query.Summary, query.Traits, query.ReleaseStatus)
	}
	if comp.err == nil {
		holdings, comp.err = query.LoadHoldings(comp.tx, selection)
	}
	if comp.err == nil {
		gaps, comp.err = query.LoadGaps(comp.tx, selection)
	}
	for _, loaded := range changes {
		if held := holdings[loaded.InItsComponent()]; held != nil {
			c := &change{Change: loaded, Holdings: held, gaps: gaps[loaded.InItsComponent()]}
			comp.byID[c.ID], comp.changes = c, append(comp.changes, c)
		}
	}
	slices.SortFunc(comp.changes, landedEarlier)
}

func landedEarlier(a, b *change) int {
	return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.Key, b.Key))
}

// between returns the changes that query.NewBetween or query.LostBetween selects, as they landed.
func (comp *component) between(
	selects func(*store.Tx, query.TrackedRef, query.TrackedRef) ([]int64, error), from, to query.TrackedRef,
) (changes []*change) {
	var ids []int64
	if comp.err == nil {
		ids, comp.err = selects(comp.tx, from, to)
	}
	for _, id := range ids {
		changes = append(changes, comp.byID[id])
	}
	slices.SortFunc(changes, landedEarlier)
	return changes
}

func (comp *component) loadRelation(table, column string, link func(c, other *change)) {
	var from, to int64
	comp.each([]any{&from, &to}, func() {
		if comp.byID[from] != nil && comp.byID[to] != nil {
			link(comp.byID[from], comp.byID[to])
		}
	}, `SELECT r.change, r.`+column+` FROM `+table+` r JOIN derived_changes a USING (change) JOIN derived_changes b `+
		`ON b.change = r.`+column+` ORDER BY a.key, b.key`)
}

// label names a change in a line of evidence.
func (comp *component) label(c *change) string {
	return query.ShortSHA(comp.landedCopy(c).sha) + " " + c.Title
}

func refsWhere(all []query.TrackedRef, keep func(query.TrackedRef) bool) []query.TrackedRef {
	return slices.DeleteFunc(slices.Clone(all), func(ref query.TrackedRef) bool { return !keep(ref) })
}

func refNames(all []query.TrackedRef) (names []string) {
	for _, ref := range all {
		names = append(names, ref.Name)
	}
	return names
}

// previous returns the release before.
func (comp *component) previous(ref query.TrackedRef) (query.TrackedRef, bool) {
	if before := ref.PreviousIn(comp.releases); before != nil {
		return *before, true
	}
	return query.TrackedRef{}, false
}
