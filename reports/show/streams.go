package show

import (
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// componentReleases are the releases of one component.
type componentReleases struct {
	all       []query.TrackedRef
	streams   []stream
	isPartial bool // a clone may lack some of them
}

// stream is a component's releases of one stream.
type stream struct {
	releases []query.TrackedRef // by version
	previous []int              // for each of them: the index of the release before, or -1
}

func (s stream) name() string { return s.releases[0].Stream }

func releasesByComponent(refs []query.TrackedRef) map[string]componentReleases {
	byComponent := map[string]componentReleases{}
	for _, own := range lists.GroupBy(refs, func(ref query.TrackedRef) string { return ref.Component }) {
		releases := query.RefsOf(own, own[0].Component, model.Release)
		isPartial := slices.ContainsFunc(own, func(ref query.TrackedRef) bool { return ref.IsOfNarrowClone })
		byComponent[own[0].Component] = componentReleases{releases, streamsOf(releases), isPartial}
	}
	return byComponent
}

func streamsOf(all []query.TrackedRef) (streams []stream) {
	for _, releases := range query.ByStream(all) {
		s := stream{releases: releases}
		for _, release := range releases {
			s.previous = append(s.previous, slices.IndexFunc(releases, release.Follows))
		}
		streams = append(streams, s)
	}
	return streams
}

// streamStatus is what became of a change in one stream of a component's releases.
type streamStatus struct {
	Stream       string         `json:"stream"`
	FirstRelease model.Optional `json:"first_release"`
	Evidence     model.Evidence `json:"evidence"`

	stream
	verdicts  []verdict // for each of its releases
	first     int       // an index of releases, or -1
	orEarlier bool
}

func (st *releaseStatus) inStream(stream stream) *streamStatus {
	s := &streamStatus{Stream: stream.name(), stream: stream, first: -1}
	s.verdicts = make([]verdict, len(stream.releases))
	for i, release := range stream.releases {
		s.verdicts[i] = st.verdictAt(release)
		if run, held := st.holdings.At(release); held && run.IsFirst && run.First == release.Position {
			s.first, s.FirstRelease, s.Evidence = i, model.Optional(release.Name), run.Evidence
			s.orEarlier = st.OrEarlier && s.FirstRelease == st.FirstRelease
		}
	}
	return s
}

func (s *streamStatus) isShipped() bool { return s.first >= 0 }

func (s *streamStatus) firstText() render.Text { return query.ReleaseText(s.FirstRelease, s.orEarlier) }

// inEffect names the releases that have the change.
func (s *streamStatus) inEffect() []string {
	return query.Stretches(s.releases, func(i int) bool { return s.verdicts[i] == holdsYes })
}

// followsOneWithIt reports whether a release comes, in any number of steps, after one that has the change.
// A release does not come after a late patch release of a lower version.
func (s *streamStatus) followsOneWithIt(i int) bool {
	return s.previous[i] >= 0 && (s.verdicts[s.previous[i]] == holdsYes || s.followsOneWithIt(s.previous[i]))
}

// hasLost reports whether a release lacks the change, though one that leads to it has it.
func (s *streamStatus) hasLost(i int) bool {
	return (s.verdicts[i] == holdsNo || s.verdicts[i] == holdsReverted) && s.followsOneWithIt(i)
}

// goneFrom names the stream's newest release if that has lost the change.
func (s *streamStatus) goneFrom() []string {
	return query.Stretches(s.releases, func(i int) bool { return i == len(s.releases)-1 && s.hasLost(i) })
}

// lastGap names the last releases that have lost the change.
func (s *streamStatus) lastGap() []string {
	gaps := query.Stretches(s.releases, s.hasLost)
	return gaps[max(0, len(gaps)-1):]
}

// shippedText names the first release. Where that is a late patch release, the higher versions did not get the change
// from it, so it also says where they have it.
func (s *streamStatus) shippedText() render.Text {
	for i := s.first + 1; i < len(s.releases); i++ {
		isHigher := s.releases[i].Series > s.releases[s.first].Series
		if isHigher && s.verdicts[i] == holdsYes && !s.followsOneWithIt(i) {
			return render.Line(s.firstText(), render.Plain(", and from "), render.Good(s.releases[i].Name),
				render.Plain(" on"))
		}
	}
	if newest := len(s.releases) - 1; s.verdicts[newest] == holdsNo && !s.followsOneWithIt(newest) {
		return render.Line(s.firstText(), render.Plain(", and not yet in "+s.releases[newest].Name))
	}
	return s.firstText()
}

// ofStreams gathers the names that each stream gives.
func (st *releaseStatus) ofStreams(names func(*streamStatus) []string) string {
	var all []string
	for _, s := range st.Streams {
		all = append(all, names(s)...)
	}
	return strings.Join(all, " or ")
}

// shippedSentence names the first release of each stream, and then the worst that has happened since.
func (st *releaseStatus) shippedSentence() render.Text {
	var firsts []render.Text
	for _, s := range st.Streams {
		if s.isShipped() {
			firsts = append(firsts, s.shippedText())
		}
	}
	text := render.Line(render.Plain("shipped in "), render.Join(" and in ", firsts...))
	if lacking := st.ofStreams(st.newestIfLacking); lacking != "" {
		text = render.Line(text, render.Plain(", and not in "+lacking))
	}
	but := render.Plain(", but ")
	switch gone, gap := st.ofStreams((*streamStatus).goneFrom), st.ofStreams((*streamStatus).lastGap); {
	case gone != "":
		return render.Line(text, but, render.Bad("not in effect in "+gone))
	case st.Undone:
		return render.Line(text, but, render.Bad("since reverted on the mainline"))
	case gap != "":
		return render.Line(text, but, render.Warn("not in effect in "+gap))
	}
	return text
}

// newestIfLacking names a stream's newest release if it is certain that none has the change. A stream that has had no
// release since the change landed is not worth a word: it may have ended.
func (st *releaseStatus) newestIfLacking(s *streamStatus) []string {
	since := st.LandedAt
	if first := st.Streams[0]; since == 0 && first.isShipped() { // it was made on a release branch
		since = first.releases[first.first].DatedAt
	}
	isSince := func(release query.TrackedRef) bool { return release.DatedAt >= since }
	if s.isShipped() || slices.Contains(s.verdicts, holdsUnknown) || !slices.ContainsFunc(s.releases, isSince) {
		return nil
	}
	return []string{s.releases[len(s.releases)-1].Name}
}

// shippedBy says for each stream from which release on a component has those of some changes that shipped there.
func shippedBy(statuses []*releaseStatus, some func(count int) string) (parts []render.Text) {
	for _, stream := range statuses[0].own.streams {
		count, newest := 0, 0
		for _, st := range statuses {
			for _, s := range st.Streams {
				if s.Stream == stream.name() && s.isShipped() {
					count, newest = count+1, max(newest, s.first)
				}
			}
		}
		if count > 0 {
			lead := render.Plain(some(count) + " shipped by ")
			parts = append(parts, render.Line(lead, render.Good(stream.releases[newest].Name)))
		}
	}
	return parts
}
