package show

import (
	"fmt"
	"strings"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// PageStatuses answers for many changes and releases at once. Most changes share their answers with others, so each
// distinct status is worked out once.
type PageStatuses struct {
	All []page.Status

	asked, refs []query.TrackedRef
	holdings    map[query.ComponentChange]query.Holdings
	gaps        map[query.ComponentChange]query.Gaps
	indexes     map[string]int // in All
	components  map[string]componentReleases
}

// componentReleases are a component's releases, and which of them stands for each asked release, or nil.
type componentReleases struct {
	all   []query.TrackedRef
	asked []*query.TrackedRef
}

// LoadPageStatuses prepares to answer, for some changes, whether each of the asked releases has them.
func LoadPageStatuses(tx *store.Tx, ids query.ByID, asked []query.TrackedRef) (p *PageStatuses, err error) {
	p = &PageStatuses{asked: asked, indexes: map[string]int{}, components: map[string]componentReleases{}}
	if p.refs, err = query.LoadTrackedRefs(tx); err != nil {
		return nil, err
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
	key := statusKey(c, holdings, gaps)
	if _, known := p.indexes[key]; !known {
		releases := p.releasesOf(c.Component)
		status := newReleaseStatus(c, releases.all, holdings, gaps)
		p.indexes[key], p.All = len(p.All), append(p.All, status.forPage(releases.asked))
	}
	return p.indexes[key]
}

func (p *PageStatuses) releasesOf(component string) componentReleases {
	releases, known := p.components[component]
	if !known {
		releases.all = query.RefsOf(p.refs, component, query.Release)
		for _, release := range p.asked {
			releases.asked = append(releases.asked, query.SameRelease(releases.all, release))
		}
		p.components[component] = releases
	}
	return releases
}

// statusKey is equal for changes of which show says the same.
func statusKey(c *query.Change, holdings query.Holdings, gaps query.Gaps) string {
	key := fmt.Appendln(nil, c.Component, c.Stage, c.Status, c.FirstRelease, c.OrEarlier, c.Evidence, c.Undone)
	for _, run := range holdings {
		key = fmt.Appendln(key, run.First, run.Last, run.Evidence, run.Reverted, run.IsFirst)
	}
	for _, gap := range gaps {
		if gap.Kind == query.Uncertain { // the others are the audit's
			key = fmt.Appendln(key, gap.First, gap.Last)
		}
	}
	if c.Status == query.Unreleased { // its sentence gives the day
		key = append(key, query.UTCDay(c.LandedAt)...)
	}
	return string(key)
}

var pageAnswers = map[verdict]page.Answer{
	holdsYes: page.Yes, holdsNo: page.No, holdsReverted: page.Reverted, holdsUnknown: page.Unknown,
}

func (st *releaseStatus) forPage(asked []*query.TrackedRef) page.Status {
	var answers []page.Answer
	for _, release := range asked {
		if release == nil {
			answers = append(answers, page.Untagged)
		} else {
			answers = append(answers, pageAnswers[st.verdictAt(*release)])
		}
	}
	var inEffect []string
	for _, stream := range st.Streams {
		inEffect = append(inEffect, stream.inEffect()...)
	}
	return page.Status{
		Component: render.Clean(st.Component), Summary: statusSentence(st).String(), Answers: string(answers),
		First: render.Clean(string(st.FirstRelease)), Evidence: st.Evidence,
		Stage: st.Stage, InEffect: render.Clean(strings.Join(inEffect, ", ")),
	}
}
