package api

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Options say what to compare, in the words of the command line.
type Options struct {
	Release    string // "B", "A..B", "A.." or "A..BRANCH"; empty for each component's newest release
	Branch     string // ends the range in place of the mainline
	Components []string
	Abridged   bool // leaves out the detail behind each line
}

// report is what JSON shows.
type report struct {
	Differences []*Difference `json:"differences"` // breaks first
	Breaks      int           `json:"breaks"`
	Components  []*Comparison `json:"components"`
}

// Build compares two releases in each component. It also returns how many differences break something.
func Build(tx *store.Tx, options Options) (doc *render.Document, breaks int, err error) {
	spans, title, err := findSpans(tx, options)
	if err != nil {
		return nil, 0, err
	}
	r := &report{Differences: []*Difference{}}
	if r.Components, err = compareSpans(tx, spans); err != nil {
		return nil, 0, err
	}
	for _, c := range r.Components {
		r.Differences = append(r.Differences, c.Differences...)
		r.Breaks += c.BreakCount()
	}
	slices.SortStableFunc(r.Differences, func(a, b *Difference) int {
		return cmp.Compare(min(b.Breaks, 1), min(a.Breaks, 1))
	})
	return r.document("Interface changes: "+title, options.Abridged), r.Breaks, nil
}

func findSpans(tx *store.Tx, options Options) (spans []query.Span, title string, err error) {
	refs, err := query.LoadTrackedRefs(tx)
	if err != nil {
		return nil, "", err
	}
	if options, err = options.withBranchApart(refs); err != nil {
		return nil, "", err
	}
	scope, err := query.Filter{Release: options.Release, Components: options.Components}.Resolve(tx)
	if err != nil {
		return nil, "", err
	}
	for i, component := range scope.Components {
		releases := query.RefsOf(refs, component.Name, query.Release)
		span := query.Span{Component: component.Name, Tagged: len(releases) > 0}
		if scope.Releases != nil {
			span = scope.Releases.Spans[i]
		}
		if scope.Releases == nil || options.Branch != "" {
			span.To = branchOf(refs, component.Name, options.Branch)
		}
		if scope.Releases == nil && span.To != nil {
			span.From = newestBefore(releases, *span.To)
		}
		spans = append(spans, span)
	}
	title = "since the newest release"
	if scope.Releases != nil {
		title = scope.Releases.String()
	}
	if options.Branch != "" {
		title += ", on " + options.Branch
	}
	return spans, title, nil
}

// withBranchApart turns "A..BRANCH" into "A.." and a branch.
func (o Options) withBranchApart(refs []query.TrackedRef) (Options, error) {
	isBranch := func(name string) bool { return len(branchesNamed(refs, name)) > 0 }
	first, last, isRange := query.CutRange(o.Release)
	if _, err := query.FindRelease(refs, last); err != nil && first != "" && o.Branch == "" && isBranch(last) {
		o.Release, o.Branch, last = first+"..", last, ""
	}
	switch {
	case o.Branch == "":
	case o.Release != "" && (!isRange || last != ""):
		return o, query.Usagef("--branch ends the range, so give --release only its start, as in --release %s..",
			first)
	case !isBranch(o.Branch):
		return o, query.Usagef("no component has a release branch or a mainline %q", o.Branch)
	}
	return o, nil
}

// branchesNamed takes a mainline's name too.
func branchesNamed(refs []query.TrackedRef, name string) []query.TrackedRef {
	mainlines := lists.Where(refs, func(ref query.TrackedRef) bool {
		return ref.Kind == query.Mainline && strings.EqualFold(ref.Name, name)
	})
	return append(query.BranchesNamed(refs, name), mainlines...)
}

// branchOf returns a component's newest branch of that name or, with no name, its newest mainline. It may be nil.
func branchOf(refs []query.TrackedRef, component, name string) *query.TrackedRef {
	found := query.RefsOf(refs, component, query.Mainline)
	if name != "" {
		found = branchesNamed(append(query.RefsOf(refs, component, query.ReleaseBranch), found...), name)
	}
	if i := slices.IndexFunc(found, func(ref query.TrackedRef) bool { return ref.Name == name }); i >= 0 {
		return &found[i]
	}
	if len(found) == 0 {
		return nil
	}
	return &found[len(found)-1]
}

// newestBefore returns the release that a branch goes on from, or nil.
func newestBefore(releases []query.TrackedRef, branch query.TrackedRef) *query.TrackedRef {
	for i, release := range slices.Backward(releases) {
		if branch.Kind == query.Mainline || release.Series == branch.Series {
			return &releases[i]
		}
	}
	return branch.PreviousIn(releases)
}
