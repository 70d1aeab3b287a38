package show

import (
	"slices"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// releaseStatus is a change's release status in one component.
type releaseStatus struct {
	Component    string          `json:"component"`
	Stage        model.Stage     `json:"stage"`
	Status       model.Status    `json:"status"`
	FirstRelease model.Optional  `json:"first_release"`
	OrEarlier    bool            `json:"or_earlier"`
	Evidence     model.Evidence  `json:"evidence"`
	LandedAt     query.Moment    `json:"landed_at"`
	Undone       bool            `json:"reverted_on_mainline"`
	InEffect     []string        `json:"in_effect_in"`
	Streams      []*streamStatus `json:"streams"` // the one that had it first comes first
	Asked        *inRelease      `json:"release,omitempty"`

	FirstBuilds []query.FirstBuild `json:"first_builds,omitempty"`

	own      componentReleases
	isPicked bool // an upstream's commit that the fork has only as a cherry-pick
	holdings query.Holdings
	gaps     query.Gaps
}

func newReleaseStatus(
	c *query.Change, releases componentReleases, holdings query.Holdings, gaps query.Gaps,
) *releaseStatus {
	st := &releaseStatus{
		Component: c.Component, Status: c.Status, FirstRelease: c.FirstRelease, Evidence: c.Evidence,
		LandedAt: c.LandedAt, Undone: c.Undone, InEffect: []string{}, Streams: []*streamStatus{},
		Stage: c.Stage, OrEarlier: c.OrEarlier, own: releases, holdings: holdings, gaps: gaps,
	}
	for _, release := range releases.all {
		if holdings.InEffectIn(release) {
			st.InEffect = append(st.InEffect, release.Name)
		}
	}
	for _, stream := range releases.streams {
		if s := st.inStream(stream); s.isShipped() && s.FirstRelease == st.FirstRelease {
			st.Streams = slices.Insert(st.Streams, 0, s)
		} else {
			st.Streams = append(st.Streams, s)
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
	holdsUntagged verdict = "untagged" // the component has no such version
	holdsUnknown  verdict = "unknown"
)

// inRelease answers for the one version that was asked about.
type inRelease struct {
	Tag      string         `json:"tag"`
	Holds    verdict        `json:"holds"`
	Evidence model.Evidence `json:"evidence"`

	why string // it is unknown, or does not apply
}

func (st *releaseStatus) hasDrops() bool {
	return slices.ContainsFunc(st.own.all, func(ref query.TrackedRef) bool { return ref.IsDrop })
}

// whyUnknown explains the status "unknown".
func (st *releaseStatus) whyUnknown() string {
	switch {
	case st.own.isPartial:
		return `its clone fetches only some branches or tags; "rocaudit sync" gives the cure`
	case len(st.own.all) == 0:
		return "none of its tags fits releases.tags or releases.own_tags in the configuration"
	case st.hasDrops():
		return "the drops' files cannot tell"
	}
	return "no tag shows its code"
}

func (st *releaseStatus) ask(v *query.Version) {
	own := v.In(st.Component)
	switch {
	case v.UnreadPin(st.Component) != nil:
		st.Asked = &inRelease{Tag: v.Name, Holds: holdsUnknown, why: v.WhyNot(st.Component)}
	case own == nil && v.IsRelease():
		st.Asked = &inRelease{Tag: v.Name, Holds: holdsUntagged, why: "no tag " + v.Name}
	case own == nil:
		st.Asked = &inRelease{Tag: v.Name, Holds: holdsUntagged, why: v.WhyNot(st.Component)}
	default:
		run, _ := st.holdings.At(*own)
		st.Asked = &inRelease{Tag: own.Name, Holds: st.verdictAt(*own), Evidence: run.Evidence}
		if st.Asked.why = "the files of " + own.Name + " cannot tell"; own.OfPredecessor {
			st.Asked.why = own.Name + " is a tag of other parts of the code"
		}
	}
}

func (st *releaseStatus) verdictAt(release query.TrackedRef) verdict {
	switch {
	case st.holdings.InEffectIn(release):
		return holdsYes
	case st.holdings.HeldBy(release):
		return holdsReverted
	case st.gaps.Is(model.Uncertain, release):
		return holdsUnknown
	}
	return holdsNo
}

// mayBeOld reports whether newer data could change the answer.
func (st *releaseStatus) mayBeOld() bool {
	return st.Status == model.Unreleased || st.Asked != nil && st.Asked.Holds == holdsUntagged ||
		st.Status == model.Shipped && st.ofStreams(st.newestIfLacking) != ""
}
