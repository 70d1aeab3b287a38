// Package releases lists the versions that commands can be given by name.
package releases

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options say what to list.
type Options struct {
	Components []string
	Limit      int // of each stream's releases, and of its branches; 0 for all
}

// result is what JSON shows.
type result struct {
	Releases        []version             `json:"releases"`
	Branches        []version             `json:"branches"`
	UnreadUpstreams query.UnreadUpstreams `json:"unread_upstreams"`
	Freshness       query.Freshness       `json:"freshness"`

	components []string
	leftOut    int
}

// version is a release, a release branch or a mainline of one component.
type version struct {
	Component string         `json:"component"`
	Name      string         `json:"name"`
	Kind      model.RefKind  `json:"kind"`
	Stream    model.Optional `json:"stream"`
	SHA       string         `json:"sha"`
	Date      query.Moment   `json:"date"`
	Since     model.Optional `json:"since"` // the release from which Changes counts
	Changes   int            `json:"changes"`
}

// Build lists each component's releases and branches, the newest first.
func Build(tx *store.Tx, options Options) (*render.Document, error) {
	if options.Limit < 0 {
		return nil, query.Usagef("--limit %d is below zero; 0 lists all", options.Limit)
	}
	scope, err := query.Filter{Components: options.Components}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	r := &result{Releases: []version{}, Branches: []version{}, components: query.ComponentNames(scope.Components)}
	refs, err := query.LoadTrackedRefs(tx)
	if err != nil {
		return nil, err
	}
	for _, component := range r.components {
		own := lists.Where(refs, func(ref query.TrackedRef) bool { return ref.Component == component })
		if err := r.add(tx, own, options.Limit); err != nil {
			return nil, err
		}
	}
	if r.UnreadUpstreams, err = query.LoadUnreadUpstreams(tx, scope.Components); err != nil {
		return nil, err
	}
	if r.Freshness, err = scope.Freshness(tx); err != nil {
		return nil, err
	}
	return r.document(scope.Title("Releases")), nil
}

// add takes the refs of one component.
func (r *result) add(tx *store.Tx, refs []query.TrackedRef, limit int) error {
	releases := lists.Where(refs, func(ref query.TrackedRef) bool { return ref.Kind == model.Release })
	for _, group := range newestFirst(refs) {
		shown := lists.First(group, cmp.Or(limit, len(group)))
		r.leftOut += len(group) - len(shown)
		for _, ref := range shown {
			v := version{
				Component: ref.Component, Name: ref.Name, Kind: ref.Kind, Stream: model.Optional(ref.Stream),
				SHA: ref.SHA, Date: ref.DatedAt,
			}
			start, err := startOf(ref, releases), error(nil)
			if start != nil {
				v.Since = model.Optional(start.Name)
			}
			if v.Changes, err = query.CountNew(tx, start, ref); err != nil {
				return err
			}
			if ref.Kind == model.Release {
				r.Releases = append(r.Releases, v)
			} else {
				r.Branches = append(r.Branches, v)
			}
		}
	}
	return nil
}

// newestFirst groups refs by kind and stream. The group that moved last comes first, and in it the highest version.
func newestFirst(refs []query.TrackedRef) [][]query.TrackedRef {
	refs = slices.Clone(refs)
	slices.Reverse(refs)
	groups := lists.GroupBy(refs, func(ref query.TrackedRef) string { return string(ref.Kind) + " " + ref.Stream })
	slices.SortStableFunc(groups, func(a, b []query.TrackedRef) int {
		if a[0].Kind != b[0].Kind {
			return cmp.Compare(b[0].Position, a[0].Position)
		}
		return cmp.Compare(b[0].DatedAt, a[0].DatedAt)
	})
	return groups
}

// startOf returns the release from which a ref's size is counted, or nil. For a branch, that leaves what is waiting.
func startOf(ref query.TrackedRef, releases []query.TrackedRef) *query.TrackedRef {
	var start *query.TrackedRef
	for i, release := range releases {
		switch {
		case ref.Kind == model.ReleaseBranch && ref.IsInSeriesOf(release):
			start = &releases[i]
		case ref.Kind == model.Mainline && (start == nil || release.IsAfter(*start)):
			start = &releases[i]
		}
	}
	return cmp.Or(start, ref.PreviousIn(releases))
}
