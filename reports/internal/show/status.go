package show

import (
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

// releaseStatus is a change's release status in one component.
type releaseStatus struct {
	Component    string         `json:"component"`
	Status       query.Status   `json:"status"`
	FirstRelease query.Optional `json:"first_release"`
	Evidence     query.Evidence `json:"evidence"`
	LandedAt     query.Moment   `json:"landed_at"`
	Undone       bool           `json:"reverted_on_mainline"`
	InEffect     []string       `json:"in_effect_in"`
	Asked        *inRelease     `json:"release,omitempty"`

	own      []query.TrackedRef // the component's releases
	holdings query.Holdings
}

func newReleaseStatus(c *query.Change, releases []query.TrackedRef, holdings query.Holdings) *releaseStatus {
	st := &releaseStatus{
		Component: c.Component, Status: c.Status, FirstRelease: c.FirstRelease, Evidence: c.Evidence,
		LandedAt: c.LandedAt, Undone: c.Undone, InEffect: []string{}, own: releases, holdings: holdings,
	}
	for _, release := range releases {
		if holdings.InEffectIn(release) {
			st.InEffect = append(st.InEffect, release.Name)
		}
	}
	return st
}

// verdict is whether a release has a change in effect.
type verdict string

const (
	holdsYes      verdict = "yes"
	holdsNo       verdict = "no"
	holdsReverted verdict = "reverted"
	holdsUntagged verdict = "untagged" // the component has no such release
	holdsUnknown  verdict = "unknown"
)

// inRelease answers for the one release that was asked about.
type inRelease struct {
	Tag      string         `json:"tag"`
	Holds    verdict        `json:"holds"`
	Evidence query.Evidence `json:"evidence"`
}

func (st *releaseStatus) ask(release query.TrackedRef) {
	own := query.SameRelease(st.own, release)
	if own == nil {
		st.Asked = &inRelease{Tag: release.Name, Holds: holdsUntagged}
		return
	}
	st.Asked = &inRelease{Tag: own.Name, Holds: holdsNo}
	if run, held := st.holdings.At(*own); held {
		st.Asked.Holds, st.Asked.Evidence = holdsYes, run.Evidence
		if run.Reverted {
			st.Asked.Holds = holdsReverted
		}
	} else if st.Status == query.Unknown && own.IsDrop && st.LandedAt <= own.DatedAt {
		st.Asked.Holds = holdsUnknown
	}
}

// spans names the releases in which the change is in effect, as runs: "rocm-6.0.2, rocm-6.1.0 to rocm-6.2.2".
func (st *releaseStatus) spans() string {
	var spans []string
	has := func(i int) bool { return i < len(st.own) && slices.Contains(st.InEffect, st.own[i].Name) }
	for i := 0; i < len(st.own); i++ {
		if first := i; has(i) {
			for has(i + 1) {
				i++
			}
			spans = append(spans, strings.Join(slices.Compact([]string{st.own[first].Name, st.own[i].Name}), " to "))
		}
	}
	return strings.Join(spans, ", ")
}

// isGone reports whether it shipped, and the newest release does not have it in effect.
func (st *releaseStatus) isGone() bool {
	return len(st.InEffect) > 0 && !slices.Contains(st.InEffect, st.own[len(st.own)-1].Name)
}

// lastGap names the last releases that lack it between two that have it, or is "".
func (st *releaseStatus) lastGap() string {
	has := func(ref query.TrackedRef) bool { return slices.Contains(st.InEffect, ref.Name) }
	first := slices.IndexFunc(st.own, has)
	for end := len(st.own) - 1; first >= 0 && end > first; end-- {
		if start := end; !has(st.own[end]) {
			for !has(st.own[start-1]) {
				start--
			}
			return strings.Join(slices.Compact([]string{st.own[start].Name, st.own[end].Name}), " to ")
		}
	}
	return ""
}
