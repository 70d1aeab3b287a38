package show

import (
	"fmt"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// PageStatus is what show says of a change in one component. Many changes share one.
type PageStatus struct {
	Component string         `json:"component"`
	Stage     model.Stage    `json:"stage"`
	Summary   string         `json:"summary"`
	Evidence  model.Evidence `json:"evidence,omitempty"`
	InEffect  string         `json:"inEffect,omitempty"`
	First     string         `json:"first,omitempty"` // its first release
	Answers   string         `json:"answers"`         // one of pageAnswers for each release that was asked about
}

// PageStatuses answers for many changes and releases at once. Most changes share their answers with others, so each
// distinct status is worked out once.
type PageStatuses struct {
	All []PageStatus

	releases map[string]componentReleases
	asked    []query.TrackedRef
	own      map[string][]*query.TrackedRef // what askedIn returned
	holdings map[query.ComponentChange]query.Holdings
	gaps     map[query.ComponentChange]query.Gaps
	indexes  map[string]int // in All
}

// LoadPageStatuses prepares to answer, for some changes, whether each of the asked releases has them.
func LoadPageStatuses(tx *store.Tx, ids query.ByID, asked []query.TrackedRef) (*PageStatuses, error) {
	refs, err := query.LoadTrackedRefs(tx)
	if err != nil {
		return nil, err
	}
	p := &PageStatuses{
		releases: releasesByComponent(refs), asked: asked, own: map[string][]*query.TrackedRef{},
		indexes: map[string]int{},
	}
	if p.holdings, err = query.LoadHoldings(tx, ids); err != nil {
		return nil, err
	}
	p.gaps, err = query.LoadGaps(tx, ids)
	return p, err
}

// IndexOf returns where in All a change's status is. The change needs its ReleaseStatus.
func (p *PageStatuses) IndexOf(c *query.Change) int {
	holdings, gaps := p.holdings[c.InItsComponent()], p.gaps[c.InItsComponent()]
	key := statusKeyOf(c, holdings, gaps)
	index, known := p.indexes[key]
	if !known {
		status := newReleaseStatus(c, p.releases[c.Component], holdings, gaps)
		index = len(p.All)
		p.indexes[key], p.All = index, append(p.All, status.forPage(p.askedIn(c.Component)))
	}
	return index
}

// askedIn returns a component's own release for each that is asked about, or nil.
func (p *PageStatuses) askedIn(component string) []*query.TrackedRef {
	if p.own[component] == nil {
		for _, release := range p.asked {
			p.own[component] = append(p.own[component], query.SameRelease(p.releases[component].all, release))
		}
	}
	return p.own[component]
}

// statusKeyOf is equal for changes of which show says the same.
func statusKeyOf(c *query.Change, holdings query.Holdings, gaps query.Gaps) string {
	key := fmt.Appendln(nil, c.Component, c.Stage, c.Status, c.FirstRelease, c.Evidence, c.OrEarlier, c.Undone,
		holdings)
	for _, gap := range gaps {
		if gap.Kind == model.Uncertain { // the others are the audit's
			key = fmt.Appendln(key, gap.First, gap.Last)
		}
	}
	if c.Status == model.Unreleased { // its sentence gives the day
		key = append(key, query.UTCDay(c.LandedAt)...)
	}
	return string(key)
}

// pageAnswers are the letters that the page's script reads.
var pageAnswers = map[verdict]byte{
	holdsYes: 'y', holdsNo: 'n', holdsReverted: 'r', holdsUnknown: 'u', holdsUntagged: '-',
}

func (st *releaseStatus) forPage(asked []*query.TrackedRef) PageStatus {
	var answers []byte
	for _, release := range asked {
		if release == nil {
			answers = append(answers, pageAnswers[holdsUntagged])
		} else {
			answers = append(answers, pageAnswers[st.verdictAt(*release)])
		}
	}
	var inEffect []string
	for _, stream := range st.Streams {
		inEffect = append(inEffect, stream.inEffect()...)
	}
	return PageStatus{
		Component: render.Clean(st.Component), Summary: statusSentence(st).String(), Answers: string(answers),
		First: render.Clean(string(st.FirstRelease)), Evidence: st.Evidence,
		Stage: st.Stage, InEffect: render.Clean(strings.Join(inEffect, ", ")),
	}
}
