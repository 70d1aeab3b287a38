package query

import (
	"cmp"
	"slices"
	"strconv"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// TrackedRef is a release, a release branch or a mainline of one component, or a commit that a command asked for.
type TrackedRef struct {
	Component    string
	Kind         model.RefKind
	Name         string // short: rocm-6.2.0
	Position     int    // in its component: releases by version, then release branches, then mainlines
	Version      model.Optional
	SortKey      model.Optional // the version in a form that sorts as text, across components
	Series       string         // SortKey without the patch level: 6.2.1 and the branch 6.2.x are one series
	Stream       string         // empty for a mainline
	IsUpcoming   bool           // a release branch whose series has no release yet
	IsSide       bool           // a release branch for one build of a release, such as 6.3.0.1
	IsAnnotated  bool           // DatedAt is the tag's own date
	SHA          string
	DatedAt      Moment
	IsDrop       bool
	Repo, Commit int64 // row ids
	// OfPredecessor marks a release that only retired repositories have. Its commit has a part of the code at most.
	OfPredecessor bool
	// IsOfNarrowClone marks a ref of a clone that may lack release branches or tags.
	IsOfNarrowClone bool

	previous int // the position of the release before; -1 if there is none
}

// LoadTrackedRefs returns the tracked refs of every component, each component's by position.
func LoadTrackedRefs(tx *store.Tx) ([]TrackedRef, error) {
	return store.Select(tx, func(ref *TrackedRef) []any {
		return []any{
			&ref.Component, &ref.Kind, &ref.Name, &ref.Position, &ref.Version, &ref.SortKey, &ref.SHA, &ref.DatedAt,
			&ref.IsDrop, &ref.Repo, &ref.Commit, &ref.Series, &ref.Stream, &ref.IsUpcoming, &ref.previous,
			&ref.OfPredecessor, &ref.IsSide, &ref.IsAnnotated, &ref.IsOfNarrowClone,
		}
	}, `SELECT t.component, t.kind, t.name, t.position, t.version, t.sort_key, c.sha, t.dated_at, t.base_id IS NOT NULL,
			t.repo_id, t.commit_id, ifnull(t.series, ''), ifnull(t.stream, ''), t.upcoming, ifnull(t.previous, -1),
			r.part_of IS NOT NULL, t.is_side, t.annotated, ifnull(r.partial, '') <> ''
		FROM derived_tracked_refs t CROSS JOIN fact_commits c ON c.id = t.commit_id
		CROSS JOIN fact_repos r ON r.id = t.repo_id ORDER BY t.component, t.position`)
}

// RefsOf returns one component's tracked refs of one kind.
func RefsOf(refs []TrackedRef, component string, kind model.RefKind) []TrackedRef {
	return lists.Where(refs, func(ref TrackedRef) bool { return ref.Kind == kind && ref.Component == component })
}

// Follows reports whether another ref of the same component is the release before.
func (ref TrackedRef) Follows(other TrackedRef) bool { return other.Position == ref.previous }

// PreviousIn returns the release before a release or a release branch, from its component's releases, or nil.
func (ref TrackedRef) PreviousIn(releases []TrackedRef) *TrackedRef {
	if i := slices.IndexFunc(releases, ref.Follows); i >= 0 {
		return &releases[i]
	}
	return nil
}

// StartIn returns the one of some releases, which are in order, that a ref goes on from, or nil: the highest of its
// stream that it has come to, or else the last of another stream before it.
func (ref TrackedRef) StartIn(releases []TrackedRef) *TrackedRef {
	var inStream, inOther *TrackedRef
	for i, release := range releases {
		switch {
		case release.Stream == ref.Stream:
			if release.SortKey < ref.SortKey || ref.Kind == model.ReleaseBranch && release.Series == ref.Series {
				inStream = &releases[i]
			}
		case release.DatedAt > ref.DatedAt && ref.Kind != model.Mainline:
		case inOther == nil || !inOther.IsAfter(release):
			inOther = &releases[i]
		}
	}
	return cmp.Or(inStream, inOther)
}

// IsOwn reports whether a ref is of a repository's own stream, which other components have no share in.
func (ref TrackedRef) IsOwn() bool { return ref.Stream == model.OwnStream }

// IsInSeriesOf reports whether two refs of a component are of one stream and series, as 6.2.1 and rocm-6.2.x are.
func (ref TrackedRef) IsInSeriesOf(other TrackedRef) bool {
	return ref.Stream == other.Stream && ref.Series == other.Series
}

func (ref TrackedRef) isOfBuilder() bool { return ref.Component == "" }

// owner is the same for the refs of one component, and for those of one builder.
func (ref TrackedRef) owner() string {
	if ref.isOfBuilder() {
		return strconv.FormatInt(ref.Repo, 10) + "/"
	}
	return ref.Component
}

// rank sorts by version, with a library's own below all of ROCm's.
func (ref TrackedRef) rank() string {
	if ref.IsOwn() {
		return " " + string(ref.SortKey)
	}
	return string(ref.SortKey)
}

// IsAfter compares the releases of any components: by version within a stream, and by date across streams.
func (ref TrackedRef) IsAfter(other TrackedRef) bool { return ref.order().Compare(other.order()) > 0 }

func (ref TrackedRef) order() model.ReleaseOrder {
	return model.ReleaseOrder{Stream: ref.Stream, SortKey: string(ref.SortKey), DatedAt: int64(ref.DatedAt)}
}

// ByStream groups refs by their streams, and keeps their order.
func ByStream(refs []TrackedRef) [][]TrackedRef {
	return lists.GroupBy(refs, func(ref TrackedRef) string { return ref.Stream })
}

// RefNames keeps the order.
func RefNames(refs []TrackedRef) []string {
	return lists.Map(refs, func(ref TrackedRef) string { return ref.Name })
}

// Stretches names each run of releases whose indexes pass a test, as in "rocm-6.1.0 to rocm-6.2.2".
func Stretches(releases []TrackedRef, passes func(index int) bool) (stretches []string) {
	for i := 0; i < len(releases); i++ {
		if !passes(i) {
			continue
		}
		first := releases[i].Name
		for i+1 < len(releases) && passes(i+1) {
			i++
		}
		stretches = append(stretches, render.FromTo(first, releases[i].Name))
	}
	return stretches
}

// ReleaseText shows a first release.
func ReleaseText(tag model.Optional, orEarlier bool) render.Text {
	if orEarlier {
		return render.Line(render.Good(string(tag)), render.Plain(" or earlier"))
	}
	return render.Good(string(tag))
}

// LoadReleases returns every component's releases, ROCm's before their own, the highest version first.
func LoadReleases(tx *store.Tx) ([]TrackedRef, error) {
	refs, err := LoadTrackedRefs(tx)
	releases := slices.DeleteFunc(refs, func(ref TrackedRef) bool { return ref.Kind != model.Release })
	slices.SortStableFunc(releases, func(a, b TrackedRef) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), cmp.Compare(b.Name, a.Name))
	})
	return releases, err
}
