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
	Builds          []builder             `json:"builds"`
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

// builder is a repository whose commits pin the components, with the names by which its builds go.
type builder struct {
	query.Builder
	Builds []build `json:"refs"`
}

// build is a release, a release branch or a mainline of a builder.
type build struct {
	Name string        `json:"name"`
	Kind model.RefKind `json:"kind"`
	SHA  string        `json:"sha"`
	Date query.Moment  `json:"date"`
}

// Build lists each component's releases and branches, the newest first.
func Build(tx *store.Tx, options Options) (*render.Document, error) {
	if options.Limit < 0 {
		return nil, query.Usagef("--limit %d is below zero; 0 lists all", options.Limit)
	}
	scope, builders, err := choose(tx, options.Components)
	if err != nil {
		return nil, err
	}
	r := &result{Releases: []version{}, Branches: []version{}, Builds: []builder{}}
	r.components = query.ComponentNames(scope.Components)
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
	for _, b := range builders {
		refs := lists.Map(r.newest(b.Refs, options.Limit), func(ref query.TrackedRef) build {
			return build{ref.Name, ref.Kind, ref.SHA, ref.DatedAt}
		})
		r.Builds = append(r.Builds, builder{b, refs})
	}
	if r.UnreadUpstreams, err = query.LoadUnreadUpstreams(tx, scope.Components); err != nil {
		return nil, err
	}
	if r.Freshness, err = scope.Freshness(tx); err != nil {
		return nil, err
	}
	return r.document(scope.Title("Releases")), nil
}

// choose takes the names of components, and of builders that are none. No names means all that are configured.
func choose(tx *store.Tx, names []string) (*query.Scope, []query.Builder, error) {
	builders, err := query.LoadBuilders(tx)
	if err != nil {
		return nil, nil, err
	}
	builders = lists.Where(builders, func(b query.Builder) bool {
		isIt := func(name string) bool { return model.SameName(name, b.Repo) || name == "all" }
		return len(b.Refs) > 0 && (len(names) == 0 || slices.ContainsFunc(names, isIt))
	})
	components := lists.Without(names, func(name string) bool {
		_, unknown := query.FindComponents(tx, []string{name})
		isIt := func(b query.Builder) bool { return model.SameName(name, b.Repo) }
		return unknown != nil && slices.ContainsFunc(builders, isIt)
	})
	scope, err := query.Filter{Components: components}.Resolve(tx)
	if err == nil && len(components) == 0 && len(names) > 0 {
		scope.Components = nil
	}
	return scope, builders, err
}

// add takes the refs of one component.
func (r *result) add(tx *store.Tx, refs []query.TrackedRef, limit int) error {
	releases := lists.Where(refs, func(ref query.TrackedRef) bool { return ref.Kind == model.Release })
	for _, ref := range r.newest(refs, limit) {
		start := ref.StartIn(releases) // which leaves of a branch what is waiting
		if ref.Kind == model.Release {
			start = ref.PreviousIn(releases)
		}
		changes, err := query.CountNew(tx, start, ref)
		if err != nil {
			return err
		}
		v := version{
			Component: ref.Component, Name: ref.Name, Kind: ref.Kind, Stream: model.Optional(ref.Stream),
			SHA: ref.SHA, Date: ref.DatedAt, Changes: changes,
		}
		if start != nil {
			v.Since = model.Optional(start.Name)
		}
		if ref.Kind == model.Release {
			r.Releases = append(r.Releases, v)
		} else {
			r.Branches = append(r.Branches, v)
		}
	}
	return nil
}

var kindOrder = []model.RefKind{model.Release, model.Mainline, model.ReleaseBranch}

// newest takes refs in the order of their versions, and keeps the highest of each kind and stream. The stream that
// moved last comes first.
func (r *result) newest(refs []query.TrackedRef, limit int) (kept []query.TrackedRef) {
	refs = slices.Clone(refs)
	slices.Reverse(refs)
	groups := lists.GroupBy(refs, func(ref query.TrackedRef) string { return string(ref.Kind) + " " + ref.Stream })
	slices.SortStableFunc(groups, func(a, b []query.TrackedRef) int {
		return cmp.Or(cmp.Compare(slices.Index(kindOrder, a[0].Kind), slices.Index(kindOrder, b[0].Kind)),
			cmp.Compare(b[0].DatedAt, a[0].DatedAt))
	})
	for _, group := range groups {
		kept = append(kept, lists.First(group, cmp.Or(limit, len(group)))...)
	}
	r.leftOut += len(refs) - len(kept)
	return kept
}
