package api

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Compare returns a comparison for each component of a scope: of the two ends of its range, or else over its period.
func Compare(tx *store.Tx, scope *query.Scope) ([]*Comparison, error) {
	if scope.Releases == nil {
		return comparePeriod(tx, scope)
	}
	return compareSpans(tx, scope.Releases.Spans)
}

func compareSpans(tx *store.Tx, spans []query.Span) (all []*Comparison, err error) {
	for _, span := range spans {
		c := newComparison(span.Component)
		switch {
		case !span.Tagged:
			c.Skipped = "it has no release"
		case span.To == nil:
			c.Skipped = "it lacks that tag or branch"
		case span.From == nil:
			c.To, c.Skipped = model.Optional(span.To.Name), "it has no earlier release"
			c.files, err = query.InterfaceFiles(tx, c.Component)
		default:
			c, err = Between(tx, *span.From, *span.To)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// Between compares two refs of one component.
func Between(tx *store.Tx, from, to query.TrackedRef) (*Comparison, error) {
	c, err := loadDifferences(tx, from, to)
	if err != nil {
		return nil, err
	}
	if c.files, err = query.InterfaceFiles(tx, c.Component); err != nil || c.Unknown != "" {
		return c, err
	}
	c.Differences = withoutRepeats(c.Differences)
	c.describeEnds(from, to)
	return c, c.findCauses(tx, from, to)
}

func loadDifferences(tx *store.Tx, from, to query.TrackedRef) (*Comparison, error) {
	c := newComparison(to.Component)
	c.From, c.To = model.Optional(from.Name), model.Optional(to.Name)
	problems, err := query.InterfaceProblems(tx, c.Component)
	for _, end := range []query.TrackedRef{from, to} {
		if problem, isRead := problems[end.Position]; !isRead || problem != "" {
			c.Unknown = model.Optional("at " + end.Name + ", " +
				cmp.Or(problem, "its interface has not been read; run sync"))
			return c, err
		}
	}
	found, err := query.InterfaceDifferences(tx, from, to)
	for _, d := range found {
		c.Differences = append(c.Differences, newDifference(c.Component, d.Before, d.After, d.Verdict))
	}
	slices.SortFunc(c.Differences, compareDifferences)
	return c, err
}

// withoutRepeats leaves out the members that came or went with their class, and the longer of the names under which
// Python offers one thing.
func withoutRepeats(all []*Difference) []*Difference {
	type fate struct {
		name string
		what decl.What
	}
	definition := func(d *Difference) fate { return fate{cmp.Or(strings.Join(d.spelled, " "), d.Name), d.What} }
	depth := func(d *Difference) int { return strings.Count(d.Name, ".") }
	fates, shortest := map[fate]bool{}, map[fate]*Difference{}
	for _, d := range all {
		fates[fate{d.Name, d.What}] = d.What != decl.Changed && (d.Kind == decl.Type || d.Kind == decl.Python)
		if other := shortest[definition(d)]; d.Kind == decl.Python && (other == nil || depth(d) < depth(other)) {
			shortest[definition(d)] = d
		}
	}
	return lists.Where(all, func(d *Difference) bool {
		other := shortest[definition(d)]
		isLonger := d.Kind == decl.Python && depth(d) > depth(other) && d.key().Last() == other.key().Last()
		return !isLonger && !fates[fate{strings.TrimRight(d.key().Scope(), ":."), d.What}]
	})
}

// describeEnds says how far the files were read, which headers are gone, and what the libraries are called.
func (c *Comparison) describeEnds(from, to query.TrackedRef) {
	stays, gone := map[string]bool{}, map[string]bool{}
	for _, r := range c.files {
		switch {
		case !r.Covers(to):
		case r.Kind == decl.Header:
			c.Headers, stays[path.Base(r.Name)] = c.Headers+1, true
		case r.Kind == decl.Module:
			c.Modules++
		default:
			c.libraries = append(c.libraries, r.Declaration)
			c.Sonames = append(c.Sonames, strings.Fields(strings.ReplaceAll(r.Text, ",", ""))...)
		}
	}
	for _, r := range c.files {
		if r.Kind == decl.Soname || !r.Covers(from) && !r.Covers(to) {
			continue
		}
		c.noteFile(r.Declaration, r.Covers(from) != r.Covers(to))
		if r.Kind == decl.Header && !stays[path.Base(r.Name)] {
			c.RemovedHeaders, gone[r.File] = append(c.RemovedHeaders, r.Name), true
		}
	}
	for _, d := range c.Differences {
		if d.What == decl.Removed && gone[d.File] {
			d.Detail = cmp.Or(d.Detail, "with a header that is no longer installed")
		}
	}
}

func (c *Comparison) noteFile(f decl.Declaration, differs bool) {
	list := &c.UnknownHeaders
	switch {
	case f.Standing == decl.Exact:
		return
	case f.Kind == decl.Module:
		list = &c.UnknownModules
	case f.Text == decl.CPlusPlus:
		list = &c.AsWritten
	}
	// What is the same in both can hide no difference. Of a header that is missing, not even that is known.
	mayDiffer := f.Text != decl.CPlusPlus && (differs || f.Kind == decl.Header && f.Standing == decl.Unknown)
	if len(*list) == 0 || (*list)[len(*list)-1].File != f.File {
		*list = append(*list, File{f.File, f.Text})
		if mayDiffer {
			c.unread++
		}
	}
}

// findTakers names the functions that take or return each changed type.
func (c *Comparison) findTakers(tx *store.Tx, to query.TrackedRef) error {
	types := map[string]*Difference{}
	for _, d := range c.Differences {
		if d.Kind == decl.Type && d.What == decl.Changed && d.Breaks != 0 {
			types[d.key().Last()] = d
		}
	}
	if len(types) == 0 {
		return nil
	}
	functions, err := query.FunctionsAt(tx, to)
	for _, f := range functions {
		for _, word := range wordPattern.FindAllString(f.Text, -1) {
			if d := types[word]; d != nil && word != f.Key.Last() && strings.HasPrefix(f.Name, d.key().Scope()) &&
				!slices.Contains(d.TakenBy, f.Name) {
				d.TakenBy = append(d.TakenBy, f.Name)
			}
		}
	}
	return err
}

// comparePeriod has no refs to compare. For each declaration, it compares the text before the period's first edit
// with the text after its last.
func comparePeriod(tx *store.Tx, scope *query.Scope) (all []*Comparison, err error) {
	edits, err := query.InterfaceEditsIn(tx, scope)
	if err != nil {
		return nil, err
	}
	for _, component := range scope.Components {
		c := newComparison(component.Name)
		own := lists.Where(edits, func(e edit) bool { return e.Component == c.Component })
		byKey := editsByKey(own)
		for _, history := range byKey {
			if d := netDifference(c.Component, history); d != nil {
				c.Differences = append(c.Differences, d)
			}
		}
		slices.SortFunc(c.Differences, compareDifferences)
		c.Differences = withoutRepeats(c.Differences)
		problems, problemsErr := query.InterfaceProblems(tx, c.Component)
		isUnread := len(problems) > 0 && !slices.Contains(slices.Collect(maps.Values(problems)), "")
		if isUnread || slices.ContainsFunc(own, func(e edit) bool { return e.Incomplete }) {
			c.Unknown = "some of its files could not be read; run sync"
		}
		c.files, err = query.InterfaceFiles(tx, c.Component)
		if err = errors.Join(err, problemsErr, c.assignCauses(tx, byKey)); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// netDifference returns nil if a name's edits leave it as it was, or if only a compiler could tell.
func netDifference(component string, history []edit) *Difference {
	before, after := history[0].Before, history[len(history)-1].After
	breaks := map[decl.What]decl.Breaks{}
	for _, e := range history {
		breaks[e.What] |= e.Breaks
	}
	what := decl.Changed
	switch was, is := before.Standing.IsDeclared(), after.Standing.IsDeclared(); {
	case !was && is:
		what = decl.Added
	case was && !is:
		what = decl.Removed
	case !was || before.Text == after.Text:
		return nil
	default:
		if _, cameBack := breaks[decl.Removed]; cameBack {
			breaks[what] |= decl.NotUnderstood
		}
	}
	if sum, did := breaks[what]; did {
		return newDifference(component, before, after, decl.Verdict{What: what, Breaks: sum.Settled()})
	}
	return nil
}
