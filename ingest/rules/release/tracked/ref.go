package tracked

import (
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// None stands in place of an index where there is no such ref.
const None = -1

// Ref is a tracked ref: a release, a release branch or a mainline of one component.
type Ref struct {
	Kind    model.RefKind
	Name    string // short, such as rocm-6.2.0
	Version Version
	SortKey string // of Version
	Stream  string // "" for a mainline
	Repo    int
	Commit  history.ID

	CommittedAt int64
	DatedAt     int64 // of an annotated tag, else CommittedAt
	IsAnnotated bool
	Previous    int  // the index of the release before, or None
	IsUpcoming  bool // a release branch whose series has no release yet in its stream

	IsOfNarrowClone bool // a mainline whose repository fetches only some branches or tags
	HasUnfitTags    bool // a mainline whose repository has tags with version numbers, and none that is a release

	isSide         bool
	hasPatchSeries bool // its stream's series go down to the patch level

	// For a squashed drop: the mainline commit nearest to it, and that mainline's repository.
	Base     history.ID
	BaseRepo int
}

// IsDrop reports whether the ref is a squashed drop that could be compared with a mainline.
func (r Ref) IsDrop() bool { return r.Base != 0 }

// IsOwn reports whether a ref is of the repository's own stream.
func (r Ref) IsOwn() bool { return r.Stream == model.OwnStream }

// IsSide reports whether a release branch stands beside the one that releases come from.
func (r Ref) IsSide() bool { return r.isSide }

// Series is the part of the version that a release branch stands for, in a form that sorts: 6.2.1 and the branch
// 6.2.x are one series.
func (r Ref) Series() string {
	numbers, _, _ := strings.Cut(r.SortKey, "-")
	length := fullVersion - 1
	if r.hasPatchSeries {
		length = fullVersion
	}
	return strings.Join(strings.Split(numbers, ".")[:length], ".")
}

// Refs are a component's tracked refs: its releases, then its release branches, then its mainlines with the newest
// last. The first two go by version, with those of the own stream before all others. A ref is known by its index,
// so a history.Set is a set of refs.
type Refs []Ref

// OfKind returns the indexes of the refs of one kind.
func (refs Refs) OfKind(kind model.RefKind) history.Set {
	return refs.Where(func(ref Ref) bool { return ref.Kind == kind })
}

// Where returns the indexes of the refs that meet a condition.
func (refs Refs) Where(meets func(Ref) bool) (indexes history.Set) {
	for index, ref := range refs {
		if meets(ref) {
			indexes = indexes.With(index)
		}
	}
	return indexes
}
