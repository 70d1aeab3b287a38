package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/internal/query"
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
	comp.loadRelation("derived_squashes", "contained", func(c, other *change) {
		c.contains = append(c.contains, other)
	})
	comp.loadRelation("derived_relands", "original", func(c, other *change) { c.relands = append(c.relands, other) })
	return comp
}

// loadChanges leaves out the changes that no tracked ref holds, which stand on working branches.
func (comp *component) loadChanges() {
	var changes []*query.Change
	var holdings map[query.ComponentChange]query.Holdings
	selection := query.InComponent(comp.name)
	if comp.err == nil {
		changes, comp.err = query.LoadChanges(comp.tx, selection, query.Summary, query.Traits, query.ReleaseStatus)
	}
	if comp.err == nil {
		holdings, comp.err = query.LoadHoldings(comp.tx, selection)
	}
	for _, loaded := range changes {
		if held := holdings[loaded.InItsComponent()]; held != nil {
			c := &change{Change: loaded, Holdings: held}
			comp.byID[c.ID], comp.changes = c, append(comp.changes, c)
		}
	}
	var id int64
	var position int
	comp.each([]any{&id, &position}, func() {
		if c := comp.byID[id]; c != nil {
			c.unneededIn = append(c.unneededIn, position)
		}
	}, `SELECT change, position FROM derived_unneeded_gaps WHERE component = ?`, comp.name)
	slices.SortFunc(comp.changes, func(a, b *change) int {
		return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.Key, b.Key))
	})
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

// previous returns the newest release of a lower version.
func (comp *component) previous(ref query.TrackedRef) (query.TrackedRef, bool) {
	for _, release := range slices.Backward(comp.releases) {
		if release.SortKey < ref.SortKey {
			return release, true
		}
	}
	return query.TrackedRef{}, false
}
