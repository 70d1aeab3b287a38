package reports

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
)

// target is a release, a release branch or a mainline of one component.
type target struct {
	component, kind, name string
	rank                  int
	version, sortKey      optional
	sha                   string
	datedAt               moment
	isDrop                bool
	repo, commit          int64 // row ids
}

// loadTargets returns the targets of every component, each component's by rank.
func loadTargets(tx *store.Tx) ([]target, error) {
	return store.Select(tx, func(t *target) []any {
		return []any{&t.component, &t.kind, &t.name, &t.rank, &t.version, &t.sortKey, &t.sha, &t.datedAt, &t.isDrop, &t.repo, &t.commit}
	}, `SELECT t.component, t.kind, t.name, t.rank, t.version, t.sort_key, c.sha, t.dated_at, t.base_id IS NOT NULL, t.repo_id, t.commit_id
		FROM derived_targets t JOIN fact_commits c ON c.id = t.commit_id ORDER BY t.component, t.rank`)
}

func targetsOf(targets []target, component, kind string) []target {
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.component != component || t.kind != kind })
}

// findRelease takes a tag in any letter case, or its version: 6.2.0 or 6.2 for rocm-6.2.0.
func findRelease(targets []target, name string) (target, error) {
	releases := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.kind != "release" })
	slices.SortStableFunc(releases, func(a, b target) int { return cmp.Compare(b.sortKey, a.sortKey) })
	name = strings.TrimSpace(name)
	version := optional(strings.TrimPrefix(name, "v"))
	for _, matches := range []func(target) bool{
		func(t target) bool { return strings.EqualFold(t.name, name) },
		func(t target) bool { return t.version != "" && t.version == version },
		func(t target) bool {
			return strings.EqualFold(t.name, name+".0") || t.version == version+".0" || t.version+".0" == version
		},
	} {
		if i := slices.IndexFunc(releases, matches); i >= 0 {
			return releases[i], nil
		}
	}
	if i := slices.IndexFunc(targets, func(t target) bool { return strings.EqualFold(t.name, name) }); i >= 0 {
		return target{}, usagef("%s is a branch, and --release takes tags; a range with no end, as in --release A.., reaches to the mainline", targets[i].name)
	}
	var newest []string
	for _, t := range releases {
		if len(newest) < 6 && !slices.Contains(newest, t.name) {
			newest = append(newest, t.name)
		}
	}
	if len(newest) == 0 {
		return target{}, usagef("unknown release %q; no tag matches the patterns under [releases] in the configuration", name)
	}
	return target{}, usagef("unknown release %q; the newest are %s", name, strings.Join(newest, ", "))
}

// sameRelease returns a component's tag of a release: of that name, or else of that version.
func sameRelease(own []target, release target) *target {
	i := slices.IndexFunc(own, func(t target) bool { return t.name == release.name })
	if i < 0 {
		i = slices.IndexFunc(own, func(t target) bool { return t.sortKey != "" && t.sortKey == release.sortKey })
	}
	if i < 0 {
		return nil
	}
	return &own[i]
}

// releaseBefore returns a component's newest release of a lower version, or nil.
func releaseBefore(own []target, release target) *target {
	for i, t := range slices.Backward(own) {
		if t.sortKey < release.sortKey {
			return &own[i]
		}
	}
	return nil
}

// releaseRange is "A..B", resolved for each component.
type releaseRange struct {
	from, to string // tags; from is empty where each component starts from its release before, to for the mainline
	spans    []span // one for each component of the scope
}

// span is the two ends of a range in one component.
type span struct {
	component string
	from      *target // nil if it had no release by then
	to        *target // nil if it lacks the tag; for an open range, its newest mainline
	tagged    bool    // it has some release
	firstRank int     // of the targets that count as the end: an open range takes every mainline
}

func findReleaseRange(tx *store.Tx, text string, components []component) (*releaseRange, error) {
	targets, err := loadTargets(tx)
	if err != nil {
		return nil, err
	}
	first, last, isRange := strings.Cut(text, "..")
	if last = strings.TrimPrefix(last, "."); !isRange { // GitHub writes a range with three dots
		first, last = "", first
	}
	if first+last == "" {
		return nil, usagef("--release %q names no release; write B, A..B or A..", text)
	}
	var from, to target
	for _, end := range []struct {
		name string
		into *target
	}{{first, &from}, {last, &to}} {
		if end.name != "" {
			if *end.into, err = findRelease(targets, end.name); err != nil {
				return nil, err
			}
		}
	}
	if first != "" && last != "" && from.sortKey > to.sortKey {
		return nil, usagef("--release %s runs backwards; write %s..%s", text, to.name, from.name)
	}
	r := &releaseRange{from: from.name, to: to.name}
	for _, c := range components {
		r.spans = append(r.spans, newSpan(targets, c.name, from, to))
	}
	return r, nil
}

func newSpan(targets []target, component string, from, to target) span {
	own := targetsOf(targets, component, "release")
	s := span{component: component, tagged: len(own) > 0}
	if from.name == "" {
		s.from = releaseBefore(own, to)
	} else {
		s.from = cmp.Or(sameRelease(own, from), releaseBefore(own, from))
	}
	if mainlines := targetsOf(targets, component, "mainline"); to.name == "" && len(mainlines) > 0 {
		s.to, s.firstRank = &mainlines[len(mainlines)-1], mainlines[0].rank
	} else if s.to = sameRelease(own, to); s.to != nil {
		s.firstRank = s.to.rank
	}
	return s
}

func (r *releaseRange) String() string {
	switch {
	case r.from == "":
		return r.to
	case r.to == "":
		return "since " + r.from
	}
	return r.from + " to " + r.to
}

// ranks is the argument of newInRelease.
func (r *releaseRange) ranks() string {
	type ranks struct {
		Component         string
		From, First, Last int
		Open              bool
	}
	var all []ranks
	for _, s := range r.spans {
		if s.to != nil {
			all = append(all, ranks{s.component, cmp.Or(s.from, &target{rank: -1}).rank, s.firstRank, s.to.rank, r.to == ""})
		}
	}
	return jsonList(all)
}

// newInRelease is the changes that the end of a range holds and its start did not, with these exceptions:
//   - One that the start held reverted is new again if a copy of it brought it back.
//   - One that the start held only as its backported re-land comes as reverted, and cancels out with its revert.
//   - A drop gives way to the changes that it holds, a release branch's change to the one that redid it,
//     and an original to its backported re-land.
//   - One whose releases are unknown is not said to wait for one.
const newInRelease = `(
	SELECT h.change, h.component, h.reverted OR a.change IS NOT NULL AND NOT a.reverted AS reverted, max(h.last_rank)
	FROM (SELECT value ->> 'Component' AS component, value ->> 'From' AS start, value ->> 'First' AS first,
		value ->> 'Last' AS last, value ->> 'Open' AS open FROM json_each(?) LIMIT -1) r
	JOIN derived_holdings h ON h.component = r.component AND h.first_rank <= r.last AND h.last_rank >= r.first
	JOIN derived_change_components u ON u.change = h.change AND u.component = h.component
	LEFT JOIN derived_holdings a ON a.change = h.change AND a.component = h.component AND r.start BETWEEN a.first_rank AND a.last_rank
	WHERE h.first_rank > r.start
	AND (a.change IS NULL OR iif(a.change IN (SELECT original FROM derived_relands),
		a.evidence = 'content' AND h.evidence <> 'content' AND NOT a.reverted AND NOT EXISTS (
			SELECT 1 FROM derived_reverts v JOIN derived_holdings b ON b.change = v.change AND b.component = h.component
			WHERE v.reverted = h.change AND r.start BETWEEN b.first_rank AND b.last_rank),
		a.reverted AND NOT h.reverted))
	AND NOT (SELECT is_drop FROM derived_changes ch WHERE ch.change = h.change)
	AND NOT (h.evidence = 'content' AND (u.landed_at IS NULL OR EXISTS (
		SELECT 1 FROM derived_relands l JOIN derived_holdings b ON b.change = l.change AND b.component = h.component
		WHERE l.original = h.change AND b.evidence <> 'content' AND r.last BETWEEN b.first_rank AND b.last_rank)))
	AND NOT (r.open AND u.status = 'unknown')
	GROUP BY h.change, h.component)`
