package query

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
)

// ReleaseRange is "A..B", resolved for each component.
type ReleaseRange struct {
	From  string // a tag; empty where each component starts from its release before
	To    string // a tag; empty for the mainline
	Spans []Span // one for each component of the scope

	from, to TrackedRef // of any component that has them
}

// Span is the two ends of a range in one component.
type Span struct {
	Component     string
	From          *TrackedRef // nil if it had no release by then
	To            *TrackedRef // nil if it lacks the tag; for an open range, its newest mainline
	Tagged        bool        // it has some release
	FirstPosition int         // of the tracked refs that count as the end: an open range takes every mainline
}

// CutRange splits "A..B" into its ends, and takes GitHub's three dots too.
func CutRange(text string) (first, last string, isRange bool) {
	first, last, isRange = strings.Cut(text, "..")
	return first, strings.TrimPrefix(last, "."), isRange
}

func findReleaseRange(tx *store.Tx, text string, components []Component) (*ReleaseRange, error) {
	refs, err := LoadTrackedRefs(tx)
	if err != nil {
		return nil, err
	}
	first, last, isRange := CutRange(text)
	if !isRange {
		first, last = "", first
	}
	if first+last == "" {
		return nil, Usagef("--release %q names no release; write B, A..B or A..", text)
	}
	r := &ReleaseRange{}
	if first != "" {
		if r.from, err = FindRelease(refs, first); err != nil {
			return nil, err
		}
	}
	if last != "" {
		if r.to, err = FindRelease(refs, last); err != nil {
			return nil, err
		}
	}
	r.From, r.To = r.from.Name, r.to.Name
	// Across streams there is no backwards: either can have what the other lacks.
	if first != "" && last != "" && r.from.Stream == r.to.Stream && r.from.SortKey > r.to.SortKey {
		return nil, Usagef("--release %s runs backwards; write %s..%s", text, r.To, r.From)
	}
	for _, c := range components {
		r.Spans = append(r.Spans, r.SpanOf(refs, c.Name))
	}
	return r, nil
}

// SpanOf returns the range in any component, be it outside the scope.
func (r *ReleaseRange) SpanOf(refs []TrackedRef, component string) Span {
	own, mainlines := RefsOf(refs, component, Release), RefsOf(refs, component, Mainline)
	s := Span{Component: component, Tagged: len(own) > 0}
	if r.To == "" && len(mainlines) > 0 {
		s.To, s.FirstPosition = &mainlines[len(mainlines)-1], mainlines[0].Position
	} else if s.To = SameRelease(own, r.to); s.To != nil {
		s.FirstPosition = s.To.Position
	}
	switch {
	case r.From != "":
		s.From = cmp.Or(SameRelease(own, r.from), lastTagBy(own, r.from))
	case s.To != nil:
		s.From = s.To.PreviousIn(own)
	default:
		s.From = lastTagBy(own, r.to)
	}
	return s
}

// lastTagBy returns where a component stood at a release that it has no tag of, or nil.
func lastTagBy(own []TrackedRef, release TrackedRef) *TrackedRef {
	var inOtherStream *TrackedRef
	for i, ref := range slices.Backward(own) {
		switch {
		case ref.IsAfter(release):
		case ref.Stream == release.Stream:
			return &own[i]
		case inOtherStream == nil:
			inOtherStream = &own[i]
		}
	}
	return inOtherStream
}

// Covers reports whether a release of any component lies after the start of the range, and not after its end.
func (r *ReleaseRange) Covers(release TrackedRef) bool {
	switch {
	case r.To == "":
		return release.IsAfter(r.from)
	case release.SortKey == r.to.SortKey:
		return r.From != r.To
	}
	return r.From != "" && release.Stream == r.to.Stream && release.IsAfter(r.from) && !release.IsAfter(r.to)
}

// EndsAt is the date of the release that ends the range, or 0 for an open range.
func (r *ReleaseRange) EndsAt() Moment { return r.to.DatedAt }

func (r *ReleaseRange) String() string {
	switch {
	case r.From == "":
		return r.To
	case r.To == "":
		return "since " + r.From
	}
	return r.From + " to " + r.To
}

// Positions is the argument of newInRelease and LostInRelease.
func (r *ReleaseRange) Positions() string {
	type ends struct {
		Component string
		Start     *int // nil for the beginning
		Finish    int
	}
	var all []ends
	for _, s := range r.Spans {
		if s.To == nil || s.From != nil && s.From.Position == s.To.Position {
			continue
		}
		for finish := s.FirstPosition; finish <= s.To.Position; finish++ {
			each := ends{Component: s.Component, Finish: finish}
			if s.From != nil {
				each.Start = &s.From.Position
			}
			all = append(all, each)
		}
	}
	return store.JSONList(all)
}

// The LIMIT keeps SQLite from parsing the JSON again for each row that it joins.
const (
	wantedRanges = `(SELECT value ->> 'Component' AS component, value ->> 'Start' AS start,
		value ->> 'Finish' AS finish FROM json_each(?) LIMIT -1) wanted`
	isWanted = `d.component = wanted.component AND d.finish = wanted.finish AND d.start IS wanted.start`
)

// newInRelease is the changes that a range brings. Of an open range's mainlines, the newest that has a change says
// whether it is reverted.
const newInRelease = `(
	SELECT d.change, d.component, d.reverted, max(d.finish)
	FROM ` + wantedRanges + ` CROSS JOIN derived_new d ON ` + isWanted + ` GROUP BY d.change, d.component)`

// LostInRelease is a table of the changes that a range loses, with the columns change and component.
const LostInRelease = `(
	SELECT DISTINCT d.change, d.component FROM ` + wantedRanges + ` CROSS JOIN derived_lost d ON ` + isWanted + `)`

// NewBetween returns the row ids of the changes that are new from one ref of a component to another, and in effect.
func NewBetween(tx *store.Tx, from, to TrackedRef) ([]int64, error) {
	return store.Column[int64](tx, `SELECT change FROM derived_new WHERE `+isBetween+` AND NOT reverted`,
		to.Component, from.Position, to.Position)
}

// LostBetween returns the row ids of the changes that are lost from one ref of a component to another.
func LostBetween(tx *store.Tx, from, to TrackedRef) ([]int64, error) {
	return store.Column[int64](tx, `SELECT change FROM derived_lost WHERE `+isBetween,
		to.Component, from.Position, to.Position)
}

const isBetween = `component = ? AND start = ? AND finish = ?`
