package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options say what to compare, in the words of the command line.
type Options struct {
	Release    string // "B", "A..B" or "A.."; empty for each component's newest release
	Branch     string // ends the range in place of the mainline
	Components []string
	Abridged   bool // leaves out the detail behind each line
}

// report is what JSON shows.
type report struct {
	Differences   []*Difference `json:"differences"` // breaks first
	Breaks        int           `json:"breaks"`
	NotUnderstood int           `json:"not_understood"`
	Components    []*Comparison `json:"components"`
	query.RangeFacts
}

// Build compares two versions in each component. It also says what keeps them from being
// compatible, or "" if they are.
func Build(tx *store.Tx, options Options) (doc *render.Document, objection string, err error) {
	first, last, isRange := query.CutRange(options.Release)
	if options.Branch != "" && (last != "" || !isRange && first != "") {
		return nil, "", query.Usagef("--branch ends the range, so give only its start, as in %s..", first)
	}
	scope, err := query.Filter{Release: options.Release, Components: options.Components}.Resolve(tx)
	if err != nil {
		return nil, "", err
	}
	spans, title, err := findSpans(tx, scope, options.Branch)
	if err != nil {
		return nil, "", err
	}
	r := &report{Differences: []*Difference{}}
	if r.Components, err = compareSpans(tx, spans); err != nil {
		return nil, "", err
	}
	r.RangeFacts, err = query.RangeNotes(tx, scope)
	for i, c := range r.Components {
		r.Differences = append(r.Differences, c.Differences...)
		r.Breaks, r.NotUnderstood = r.Breaks+c.BreakCount(), r.NotUnderstood+c.DoubtCount()
		if len(c.Differences) > 0 {
			err = cmp.Or(err, c.findTakers(tx, *spans[i].To))
		}
	}
	slices.SortStableFunc(r.Differences, func(a, b *Difference) int {
		return min(b.Breaks.Weight(), 2) - min(a.Breaks.Weight(), 2)
	})
	return r.document("Interface changes: "+title, options.Abridged), r.objection(), err
}

func (r *report) objection() string {
	var all []string
	add := func(what string, count int) {
		if count > 0 {
			all = append(all, fmt.Sprintf("%s: %d", what, count))
		}
	}
	add("differences that break source or binaries", r.Breaks)
	add("changed and not understood", r.NotUnderstood)
	for _, c := range r.Components {
		add("headers that "+c.Component+" no longer installs", len(c.RemovedHeaders))
		add("files of "+c.Component+" that could not be read in full", c.unread)
		if c.Unknown != "" {
			all = append(all, c.Component+" is unknown: "+string(c.Unknown))
		}
	}
	if r.HasUnread() {
		all = append(all, "some pins moved to commits that are not synced")
	}
	if len(all) == 0 && lists.All(r.Components, (*Comparison).isEmpty) {
		return "nothing was compared: no component has public headers, packages or libraries in two versions"
	}
	return strings.Join(all, "; ")
}

// findSpans takes, with no range, each component's newest release before the branch or the mainline.
func findSpans(tx *store.Tx, scope *query.Scope, branchName string) (spans []query.Span, title string, err error) {
	refs, err := query.LoadTrackedRefs(tx)
	var branch *query.Version
	if title = "since the newest release"; scope.Releases != nil {
		title = scope.Releases.String()
	}
	if components := query.ComponentNames(scope.Components); err == nil && branchName != "" {
		if branch, err = query.FindBranch(tx, branchName, scope.Filter.Components...); err == nil {
			title, err = title+", on "+branchName, branch.Require(components)
		}
	}
	if err != nil {
		return nil, "", err
	}
	for i, component := range scope.Components {
		releases := query.RefsOf(refs, component.Name, model.Release)
		span := query.Span{Component: component.Name, Tagged: len(releases) > 0, To: mainlineOf(refs, component.Name)}
		if scope.Releases != nil {
			span = scope.Releases.Spans[i]
		}
		if branch != nil {
			span.To = branch.In(component.Name)
		}
		if scope.Releases == nil && span.To != nil {
			span.From = newestBefore(releases, *span.To)
		}
		spans = append(spans, span)
	}
	return spans, title, nil
}

// mainlineOf returns a component's newest, or nil.
func mainlineOf(refs []query.TrackedRef, component string) *query.TrackedRef {
	if all := query.RefsOf(refs, component, model.Mainline); len(all) > 0 {
		return &all[len(all)-1]
	}
	return nil
}

// newestBefore returns the release that a branch goes on from, or nil. Of several streams, a mainline goes on from
// the one that had a release last.
func newestBefore(releases []query.TrackedRef, branch query.TrackedRef) (newest *query.TrackedRef) {
	for i, release := range releases {
		if (branch.Kind != model.ReleaseBranch || release.IsInSeriesOf(branch)) &&
			(newest == nil || !newest.IsAfter(release)) {
			newest = &releases[i]
		}
	}
	return cmp.Or(newest, branch.PreviousIn(releases))
}
