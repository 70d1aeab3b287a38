package tracked

import (
	"strings"

	"rocaudit/ingest/facts/history"
)

// Kind is what a ref is to a project.
type Kind string

// The kinds of ref. The first three are tracked.
const (
	Release       Kind = "release"
	ReleaseBranch Kind = "release-branch"
	Mainline      Kind = "mainline"
	Branch        Kind = "branch"
	Tag           Kind = "tag"
)

// Version is a release's numbers, joined by dots.
type Version string

// SortKey orders versions as text: 6.10 after 6.9, and 7.1 with 7.1.0.
func (v Version) SortKey() string {
	const (
		leastNumbers = 3  // major, minor and patch
		width        = 10 // digits enough for a date and an hour
	)
	numbers := strings.Split(string(v), ".")
	for len(numbers) < leastNumbers {
		numbers = append(numbers, "0")
	}
	for i, number := range numbers {
		numbers[i] = strings.Repeat("0", max(0, width-len(number))) + number
	}
	return strings.Join(numbers, ".")
}

// None stands in place of a position where there is no such ref.
const None = -1

// Ref is a tracked ref: a release, a release branch or a mainline of one component.
type Ref struct {
	Kind    Kind
	Name    string // short, such as rocm-6.2.0
	Version Version
	SortKey string // of Version
	Stream  string // "" for a mainline
	Repo    int
	Commit  history.ID

	CommittedAt int64
	DatedAt     int64 // of an annotated tag, else CommittedAt
	IsAnnotated bool
	Previous    int  // the position of the release before, or None
	IsUpcoming  bool // a release branch whose series has no release yet in its stream

	// For a squashed drop: the mainline commit nearest to it, and that mainline's repository.
	Base     history.ID
	BaseRepo int
}

// IsDrop reports whether the ref is a squashed drop that could be compared with a mainline.
func (r Ref) IsDrop() bool { return r.Base != 0 }

// IsSide reports whether a release branch is for one build of a release, as rocm-rel-6.3.0.1 is. Such a branch is
// cut for a trial or a customer, and then left. No release comes from it.
func (r Ref) IsSide() bool {
	const mostNumbers = 3 // major, minor and patch
	return r.Kind == ReleaseBranch && len(strings.Split(string(r.Version), ".")) > mostNumbers
}

// Series is the version without its patch level, in a form that sorts: 6.2.1 and the branch 6.2.x are one series.
func (r Ref) Series() string {
	return strings.Join(strings.Split(r.SortKey, ".")[:2], ".")
}

// Refs are a component's tracked refs: its releases by version, then its release branches by version, then its
// mainlines with the newest last. A ref's index is its position, and a history.Set of positions is a set of refs.
type Refs []Ref

// OfKind returns the positions of the refs of one kind.
func (refs Refs) OfKind(kind Kind) history.Set {
	return refs.Where(func(ref Ref) bool { return ref.Kind == kind })
}

// Where returns the positions of the refs that meet a condition.
func (refs Refs) Where(meets func(Ref) bool) (positions history.Set) {
	for position, ref := range refs {
		if meets(ref) {
			positions = positions.With(position)
		}
	}
	return positions
}
