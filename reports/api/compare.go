package api

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/store"
)

// Compare returns a comparison for each component of a scope: of the two ends of its range of releases,
// or else over its period.
func Compare(tx *store.Tx, scope *query.Scope) (all []*Comparison, err error) {
	if scope.Releases == nil {
		all, err = comparePeriod(tx, scope)
	} else {
		all, err = compareSpans(tx, scope.Releases.Spans)
	}
	for _, c := range all {
		var file string
		c.publicHeaders = map[string]bool{}
		err = cmp.Or(err, tx.Each([]any{&file}, func() { c.publicHeaders[file] = true }, `
			SELECT d.file FROM derived_api_forms f CROSS JOIN fact_declarations d ON d.id = f.form
			WHERE f.component = ? AND f.is_file = 1 AND d.kind = 'header'`, c.Component))
	}
	return all, err
}

func compareSpans(tx *store.Tx, spans []query.Span) (all []*Comparison, err error) {
	for _, span := range spans {
		c, err := compareSpan(tx, span)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

func compareSpan(tx *store.Tx, span query.Span) (*Comparison, error) {
	c := newComparison(span.Component)
	switch {
	case !span.Tagged:
		c.Skipped = "it has no release"
	case span.To == nil:
		c.Skipped = "it lacks that tag or branch"
	case span.From == nil:
		c.To, c.Skipped = query.Optional(span.To.Name), "it has no earlier release"
	default:
		return Between(tx, *span.From, *span.To)
	}
	return c, nil
}

// Between compares two tracked refs of one component.
func Between(tx *store.Tx, from, to query.TrackedRef) (*Comparison, error) {
	c, err := loadDifferences(tx, from, to)
	if err != nil {
		return nil, err
	}
	return c, errors.Join(c.describeEnds(tx, from, to), c.findCauses(tx, from, to))
}

// MayBreakBinaries is false if two refs are known to differ in nothing that breaks binaries. It costs far less
// than Between, since it reads no declaration and stops at the first break.
func MayBreakBinaries(tx *store.Tx, from, to query.TrackedRef) (may bool, err error) {
	err = tx.Get([]any{&may}, `
		SELECT (SELECT count(*) FROM derived_api_refs
			WHERE component = ?1 AND position IN (?2, ?3) AND problem IS NULL) < 2
		OR EXISTS (SELECT 1 FROM derived_api_differences
			WHERE component = ?1 AND start = ?2 AND finish = ?3 AND breaks & ?4)`,
		to.Component, from.Position, to.Position, int64(BreaksBinaries))
	return may, err
}

const runSync = "its interface has not been read; run sync"

func loadDifferences(tx *store.Tx, from, to query.TrackedRef) (c *Comparison, err error) {
	c = newComparison(to.Component)
	c.From, c.To = query.Optional(from.Name), query.Optional(to.Name)
	for _, end := range []query.TrackedRef{from, to} {
		problem := query.Optional(runSync)
		err := tx.Get([]any{&problem}, `SELECT problem FROM derived_api_refs WHERE component = ? AND position = ?`,
			end.Component, end.Position)
		if err != nil || problem != "" {
			c.Unknown = query.Optional("at "+end.Name+", ") + problem
			return c, err
		}
	}
	var before, after form
	var what What
	var breaks Breaks
	var detail query.Optional
	err = tx.Each(slices.Concat(before.fields(), after.fields(), []any{&what, &breaks, &detail}), func() {
		d := newDifference(c.Component, before, after, what, breaks)
		d.Detail = detail
		c.Differences = append(c.Differences, d)
	}, `SELECT `+formColumns("old")+`, `+formColumns("new")+`, d.what, d.breaks, d.detail
		FROM derived_api_differences d
		LEFT JOIN fact_declarations old ON old.id = d.before
		LEFT JOIN fact_declarations new ON new.id = d.after
		WHERE d.component = ? AND d.start = ? AND d.finish = ?`, to.Component, from.Position, to.Position)
	slices.SortFunc(c.Differences, compareDifferences)
	return c, err
}

// describeEnds says how far the headers were read, which of them are gone, and what the libraries are called.
func (c *Comparison) describeEnds(tx *store.Tx, from, to query.TrackedRef) error {
	if c.Unknown != "" {
		return nil
	}
	type row struct {
		form
		atStart, atEnd bool
	}
	rows, err := store.Select(tx, func(r *row) []any { return append(r.fields(), &r.atStart, &r.atEnd) }, `
		SELECT `+formColumns("d")+`, ?2 BETWEEN first_position AND last_position AS at_start,
			?3 BETWEEN first_position AND last_position AS at_end
		FROM derived_api_forms f CROSS JOIN fact_declarations d ON d.id = f.form
		WHERE f.component = ?1 AND (at_start OR at_end)
		AND f.is_file = 1 ORDER BY d.file, d.name, at_end DESC`,
		c.Component, from.Position, to.Position)
	stays, gone := map[string]bool{}, map[string]bool{}
	for _, r := range rows {
		if r.kind != Soname && r.atEnd {
			c.Headers++
			stays[path.Base(string(r.name))] = true
		}
	}
	for _, r := range rows {
		switch {
		case r.kind != Soname:
			c.noteHeader(r.form)
			if !stays[path.Base(string(r.name))] {
				c.RemovedHeaders, gone[string(r.file)] = append(c.RemovedHeaders, string(r.name)), true
			}
		case r.atEnd:
			c.libraries = append(c.libraries, library{string(r.name), string(r.file), string(r.text)})
			c.Sonames = append(c.Sonames, strings.Fields(strings.ReplaceAll(string(r.text), ",", ""))...)
		}
	}
	for _, d := range c.Differences {
		if d.What == Removed && gone[d.File] {
			d.Detail = cmp.Or(d.Detail, "with a header that is no longer installed")
		}
	}
	return err
}

// reasonCPlusPlus is stored for a header that was read by names only because it is C++, and not for any fault.
const reasonCPlusPlus = "C++"

func (c *Comparison) noteHeader(f form) {
	list := &c.UnknownHeaders
	if f.text == reasonCPlusPlus {
		list = &c.NamesOnly
	}
	header := Header{string(f.file), string(f.text)}
	if !f.isKnownInFull() && (len(*list) == 0 || (*list)[len(*list)-1].File != header.File) {
		*list = append(*list, header)
	}
}

// comparePeriod has no refs to compare. For each declaration, it compares the text before the period's first edit
// with the text after its last.
func comparePeriod(tx *store.Tx, scope *query.Scope) (all []*Comparison, err error) {
	statement, args := scope.With(`SELECT change, component, false AS only_in_old, false AS reverted FROM picked`)
	edits, err := loadEdits(tx, statement, args...)
	if err != nil {
		return nil, err
	}
	for _, component := range scope.Components {
		c := newComparison(component.Name)
		for _, history := range edits.of(c.Component).byKey {
			if d := netDifference(c.Component, history); d != nil {
				c.Differences = append(c.Differences, d)
			}
		}
		slices.SortFunc(c.Differences, compareDifferences)
		unread := true
		err = tx.Get([]any{&unread}, `SELECT count(problem) = count(*) AND count(*) > 0 FROM derived_api_refs
			WHERE component = ?`, c.Component)
		if unread || edits.of(c.Component).incomplete {
			c.Unknown = "some of its files could not be read; run sync"
		}
		if err = errors.Join(err, c.assignCauses(tx, edits.of(c.Component))); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// netDifference returns nil if a name's edits leave it as it was, or if only a compiler could tell.
func netDifference(component string, history []edit) *Difference {
	before, after := history[0].before, history[len(history)-1].after
	breaks := func(what What) (sum Breaks) {
		for _, e := range history {
			if e.what == what {
				sum |= e.breaks
			}
		}
		return sum
	}
	did := func(what What) bool {
		return slices.ContainsFunc(history, func(e edit) bool { return e.what == what })
	}
	switch {
	case !before.isDeclared() && after.isDeclared() && did(Added):
		return newDifference(component, before, after, Added, 0)
	case before.isDeclared() && !after.isDeclared() && did(Removed):
		return newDifference(component, before, after, Removed, breaks(Removed))
	case before.isKnownInFull() && after.isKnownInFull() && before.text != after.text:
		return newDifference(component, before, after, Changed, cmp.Or(breaks(Changed), breaks(Removed)))
	}
	return nil
}

func words(texts ...query.Optional) (all []string) {
	for _, text := range texts {
		all = append(all, strings.Fields(string(text))...)
	}
	return all
}
