package query

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
)

// FindRelease takes a tag in any letter case, or its version: 6.2.0 or 6.2 for rocm-6.2.0.
func FindRelease(refs []TrackedRef, name string) (TrackedRef, error) {
	releases := slices.DeleteFunc(slices.Clone(refs), func(ref TrackedRef) bool { return ref.Kind != Release })
	slices.SortStableFunc(releases, func(a, b TrackedRef) int { return cmp.Compare(b.SortKey, a.SortKey) })
	name = strings.TrimSpace(name)
	version := Optional(strings.TrimPrefix(name, "v"))
	for _, matches := range []func(TrackedRef) bool{
		func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) },
		func(ref TrackedRef) bool { return ref.Version != "" && ref.Version == version },
		func(ref TrackedRef) bool {
			return strings.EqualFold(ref.Name, name+".0") || ref.Version == version+".0" || ref.Version+".0" == version
		},
	} {
		if i := slices.IndexFunc(releases, matches); i >= 0 {
			return releases[i], nil
		}
	}
	if i := slices.IndexFunc(refs, func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) }); i >= 0 {
		return TrackedRef{}, Usagef("%s is a branch, and --release takes tags; "+
			"a range with no end, as in --release A.., reaches to the mainline", refs[i].Name)
	}
	var newest []string
	for _, ref := range releases {
		if len(newest) < 6 && !slices.Contains(newest, ref.Name) {
			newest = append(newest, ref.Name)
		}
	}
	if len(newest) == 0 {
		return TrackedRef{}, Usagef(
			"unknown release %q; no tag matches the patterns under [releases] in the configuration", name)
	}
	return TrackedRef{}, Usagef("unknown release %q; the newest are %s", name, strings.Join(newest, ", "))
}

// SameRelease returns a component's tag of a release: of that name, or else of that version.
func SameRelease(own []TrackedRef, release TrackedRef) *TrackedRef {
	i := slices.IndexFunc(own, func(ref TrackedRef) bool { return ref.Name == release.Name })
	if i < 0 {
		i = slices.IndexFunc(own, func(ref TrackedRef) bool {
			return ref.SortKey != "" && ref.SortKey == release.SortKey
		})
	}
	if i < 0 {
		return nil
	}
	return &own[i]
}

// releaseBefore returns a component's newest release of a lower version, or nil.
func releaseBefore(own []TrackedRef, release TrackedRef) *TrackedRef {
	for i, ref := range slices.Backward(own) {
		if ref.SortKey < release.SortKey {
			return &own[i]
		}
	}
	return nil
}

// ReleaseRange is "A..B", resolved for each component.
type ReleaseRange struct {
	From, To string // tags; from is empty where each component starts from its release before, to for the mainline
	Spans    []Span // one for each component of the scope
}

// Span is the two ends of a range in one component.
type Span struct {
	Component     string
	From          *TrackedRef // nil if it had no release by then
	To            *TrackedRef // nil if it lacks the tag; for an open range, its newest mainline
	Tagged        bool        // it has some release
	FirstPosition int         // of the tracked refs that count as the end: an open range takes every mainline
}

func findReleaseRange(tx *store.Tx, text string, components []Component) (*ReleaseRange, error) {
	refs, err := LoadTrackedRefs(tx)
	if err != nil {
		return nil, err
	}
	first, last, isRange := strings.Cut(text, "..")
	if last = strings.TrimPrefix(last, "."); !isRange { // GitHub writes a range with three dots
		first, last = "", first
	}
	if first+last == "" {
		return nil, Usagef("--release %q names no release; write B, A..B or A..", text)
	}
	var from, to TrackedRef
	for _, end := range []struct {
		name string
		into *TrackedRef
	}{{first, &from}, {last, &to}} {
		if end.name != "" {
			if *end.into, err = FindRelease(refs, end.name); err != nil {
				return nil, err
			}
		}
	}
	if first != "" && last != "" && from.SortKey > to.SortKey {
		return nil, Usagef("--release %s runs backwards; write %s..%s", text, to.Name, from.Name)
	}
	r := &ReleaseRange{From: from.Name, To: to.Name}
	for _, c := range components {
		r.Spans = append(r.Spans, newSpan(refs, c.Name, from, to))
	}
	return r, nil
}

func newSpan(refs []TrackedRef, component string, from, to TrackedRef) Span {
	own := RefsOf(refs, component, Release)
	s := Span{Component: component, Tagged: len(own) > 0}
	if from.Name == "" {
		s.From = releaseBefore(own, to)
	} else {
		s.From = cmp.Or(SameRelease(own, from), releaseBefore(own, from))
	}
	if mainlines := RefsOf(refs, component, Mainline); to.Name == "" && len(mainlines) > 0 {
		s.To, s.FirstPosition = &mainlines[len(mainlines)-1], mainlines[0].Position
	} else if s.To = SameRelease(own, to); s.To != nil {
		s.FirstPosition = s.To.Position
	}
	return s
}

func (r *ReleaseRange) String() string {
	switch {
	case r.From == "":
		return r.To
	case r.To == "":
		return "since " + r.From
	}
	return r.From + " to " + r.To
}

// Positions is the argument of newInRelease.
func (r *ReleaseRange) Positions() string {
	type positions struct {
		Component         string
		From, First, Last int
		Open              bool
	}
	var all []positions
	for _, s := range r.Spans {
		if s.To != nil {
			all = append(all, positions{
				s.Component, cmp.Or(s.From, &TrackedRef{Position: -1}).Position, s.FirstPosition,
				s.To.Position, r.To == "",
			})
		}
	}
	return JSONList(all)
}

// newInRelease is the changes that the end of a range holds and its start did not, with these exceptions:
//   - One that the start held reverted is new again if a copy of it brought it back.
//   - One that the start held only as its backported re-land comes as reverted, and cancels out with its revert.
//   - A drop gives way to the changes that it holds, a release branch's change to the one that redid it,
//     and an original to its backported re-land.
//   - One whose releases are unknown is not said to wait for one.
const newInRelease = `(
	SELECT h.change, h.component, h.reverted OR a.change IS NOT NULL AND NOT a.reverted AS reverted,
		max(h.last_position)
	FROM (SELECT value ->> 'Component' AS component, value ->> 'From' AS start, value ->> 'First' AS first,
		value ->> 'Last' AS last, value ->> 'Open' AS open FROM json_each(?) LIMIT -1) r
	JOIN derived_holdings h ON h.component = r.component AND h.first_position <= r.last AND h.last_position >= r.first
	JOIN derived_change_components u ON u.change = h.change AND u.component = h.component
	LEFT JOIN derived_holdings a ON a.change = h.change AND a.component = h.component
		AND r.start BETWEEN a.first_position AND a.last_position
	WHERE h.first_position > r.start
	AND (a.change IS NULL OR iif(a.change IN (SELECT original FROM derived_relands),
		a.evidence = 'content' AND h.evidence <> 'content' AND NOT a.reverted AND NOT EXISTS (
			SELECT 1 FROM derived_reverts v JOIN derived_holdings b ON b.change = v.change AND b.component = h.component
			WHERE v.reverted = h.change AND r.start BETWEEN b.first_position AND b.last_position),
		a.reverted AND NOT h.reverted))
	AND NOT (SELECT is_drop FROM derived_changes ch WHERE ch.change = h.change)
	AND NOT (h.evidence = 'content' AND (u.landed_at IS NULL OR EXISTS (
		SELECT 1 FROM derived_relands l JOIN derived_holdings b ON b.change = l.change AND b.component = h.component
		WHERE l.original = h.change AND b.evidence <> 'content'
			AND r.last BETWEEN b.first_position AND b.last_position)))
	AND NOT (r.open AND u.status = 'unknown')
	GROUP BY h.change, h.component)`
