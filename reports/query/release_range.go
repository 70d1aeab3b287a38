package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/store"
	"rocaudit/store/model"
)

// ReleaseRange is two versions, resolved for each component.
type ReleaseRange struct {
	From    string // empty where each component starts from its release before
	To      string // empty for the mainline
	IsDraft bool   // it ends at a release branch
	Spans   []Span // one for each component of the scope
	Moves   []PinMove

	from, to *Version // nil where From or To is empty
	before   *Version // where pins start from: from, or else the release before to; may be nil
	related  bool     // both ends speak for some component, though it may have no span
}

// Span is the two ends of a range in one component.
type Span struct {
	Component     string
	From          *TrackedRef // nil if it had no release by then
	To            *TrackedRef // nil if it lacks the tag; for an open range, its newest mainline
	Tagged        bool        // it has some release, or the range needs none
	FirstPosition int         // of the tracked refs that count as the end: an open range takes every mainline
}

// CutRange splits "A..B" into its ends, and takes GitHub's three dots too. The ".." of a manifest's path is no range.
func CutRange(text string) (first, last string, isRange bool) {
	for at := range len(text) {
		first, rest := text[:at], text[at:]
		isParentFolder := strings.HasPrefix(rest, "../") && (first == "" || strings.HasSuffix(first, "/"))
		if last, isRange = strings.CutPrefix(rest, ".."); !isRange || isParentFolder {
			continue
		}
		if !strings.HasPrefix(last, "./") && !strings.HasPrefix(last, "../") {
			last = strings.TrimPrefix(last, ".")
		}
		return first, last, true
	}
	return text, "", false
}

// resolveRange sets the scope's range, and keeps the components that the range speaks for.
func (s *Scope) resolveRange(tx *store.Tx) error {
	c, err := loadCatalog(tx)
	if err != nil {
		return err
	}
	var chosen []string
	if len(s.Filter.Components) > 0 {
		chosen = ComponentNames(s.Components)
	}
	r, err := c.findEnds(s.Release, chosen)
	if err != nil {
		return err
	}
	if build := cmp.Or(r.to, r.from).Build; chosen == nil && build != nil && build.IsOfROCm {
		s.Components = lists.Where(c.components, func(each Component) bool { // with a monorepo's other projects
			isItsPin := func(pin Pin) bool { return slices.Contains(pin.components, each.Name) }
			return slices.Contains(s.Components, each) || slices.ContainsFunc(build.Pins, isItsPin)
		})
	}
	if r.to != nil && r.before != nil {
		r.Moves = lists.Where(movesBetween(r.before, r.to), func(m PinMove) bool {
			isChosen := func(name string) bool { return name == m.Of || slices.Contains(m.components, name) }
			return chosen == nil || slices.ContainsFunc(chosen, isChosen)
		})
	}
	for _, component := range s.Components {
		span := r.SpanOf(c.refs, component.Name)
		if r.related = r.related || span.From != nil && span.To != nil; r.keeps(span) {
			r.Spans = append(r.Spans, span)
		} else if span.From != nil || span.To != nil {
			r.addUnreadEnd(component.Name)
		}
	}
	s.Releases, s.Components = r, lists.Where(s.Components, func(component Component) bool {
		return slices.ContainsFunc(r.Spans, func(span Span) bool { return span.Component == component.Name })
	})
	if len(r.Spans) == 0 && len(r.Moves) > 0 && r.before != nil { // no component says where it starts
		r.From = r.before.Name
	}
	return r.check(c, chosen)
}

func (c *catalog) findEnds(text string, components []string) (r *ReleaseRange, err error) {
	first, last, isRange := CutRange(strings.TrimSpace(text))
	if !isRange {
		first, last = "", first
	}
	if first+last == "" {
		return nil, Usagef("--release %q names no release; write B, A..B or A..", text)
	}
	r = &ReleaseRange{}
	if first != "" {
		if r.from, err = c.find(first, components, false); err != nil {
			return nil, err
		}
	}
	if last != "" {
		if r.to, err = c.find(last, components, false); err != nil {
			return nil, err
		}
		r.To, r.IsDraft = r.to.Name, r.to.IsDraft
	}
	if r.before = r.from; first == "" {
		if r.before, err = r.to.previous(); r.before != nil && r.to.Build.Nightly != "" {
			r.from = r.before
		}
	}
	if r.from != nil {
		r.From = r.from.Name
	}
	return r, err
}

// previous returns what a version that pins starts from: the nightly or the builder's release before it, or nil.
func (v *Version) previous() (*Version, error) {
	if v.Build == nil {
		return nil, nil
	}
	l := &lookup{catalog: v.catalog}
	if day, err := time.Parse(time.DateOnly, string(v.Build.Nightly)); err == nil {
		l.in = new(v.catalog.repoWithID(v.Build.repo))
		return l.nightly(day.AddDate(0, 0, -1), "")
	}
	before := v.catalog.newVersion("", TrackedRef{Kind: model.Commit})
	for _, build := range v.builds {
		releases := lists.Where(l.builderRefs, func(ref TrackedRef) bool {
			return ref.Repo == build.repo && ref.Kind == model.Release && ref.SHA != string(build.SHA)
		})
		if release := v.ref.StartIn(releases); release != nil {
			before.Name = cmp.Or(before.Name, release.Name)
			if err := l.addBuilds(before, []TrackedRef{*release}); err != nil {
				return nil, err
			}
		}
	}
	return before, nil
}

// isOfReleases is true where the ends that were named are releases that every component is expected to have.
func (r *ReleaseRange) isOfReleases() bool {
	return (r.from == nil || r.from.isOfAll()) && (r.to == nil || r.to.isOfAll())
}

// SpanOf returns the range in any component, be it outside the scope.
func (r *ReleaseRange) SpanOf(refs []TrackedRef, component string) Span {
	own, mainlines := RefsOf(refs, component, model.Release), RefsOf(refs, component, model.Mainline)
	s := Span{Component: component, Tagged: len(own) > 0 || !r.isOfReleases()}
	if r.to != nil {
		if s.To = r.to.In(component); s.To != nil {
			s.FirstPosition = s.To.Position
		}
	} else if len(mainlines) > 0 {
		s.To, s.FirstPosition = &mainlines[len(mainlines)-1], mainlines[0].Position
	}
	switch {
	case r.from != nil:
		if s.From = r.from.In(component); s.From == nil && r.from.isOfAll() && r.from.UnreadPin(component) == nil {
			s.From = r.from.ref.StartIn(own)
		}
	case s.To == nil:
		s.From = r.to.ref.StartIn(own)
	case s.To.Kind == model.Release:
		s.From = s.To.PreviousIn(own)
	case s.To.Kind == model.Commit && r.before != nil && r.before.In(component) != nil:
		s.From = r.before.In(component)
	default:
		s.From = s.To.StartIn(own)
	}
	return s
}

// keeps is true of every span between releases, since a report says that a component lacks one. Of other versions,
// it is true where both ends speak for the component, and are not the same pin.
func (r *ReleaseRange) keeps(s Span) bool {
	switch {
	case r.from != nil && r.from.UnreadPin(s.Component) != nil, r.to != nil && r.to.UnreadPin(s.Component) != nil:
		return false
	case r.isOfReleases():
		return true
	case s.To == nil:
		return false
	case s.From == nil:
		return r.from == nil || r.from.isOfAll()
	}
	return s.From.Commit != s.To.Commit || r.to == nil || r.to.Build == nil || !r.to.Build.IsOfROCm
}

// Covers reports whether a release of any component lies after the start of the range, and not after its end.
func (r *ReleaseRange) Covers(release TrackedRef) bool {
	switch {
	case r.to == nil:
		return release.IsAfter(r.from.ref)
	case r.to.IsRelease() && release.SortKey == r.to.ref.SortKey && release.IsOwn() == r.to.ref.IsOwn():
		return r.From != r.To
	}
	return r.from != nil && release.IsAfter(r.from.ref) && !release.IsAfter(r.to.ref) &&
		(release.Stream == r.to.ref.Stream || r.to.ref.Stream == "")
}

// EndsAt is the date of the version that ends the range, or 0 where that is a branch or open.
func (r *ReleaseRange) EndsAt() Moment {
	if r.to == nil || r.to.ref.Kind == model.Mainline || r.IsDraft {
		return 0
	}
	return r.to.ref.DatedAt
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
	WITH wanted AS MATERIALIZED (SELECT * FROM ` + wantedRanges + `)
	SELECT d.change, d.component FROM wanted CROSS JOIN derived_lost d ON ` + isWanted + `
	UNION SELECT d.change, d.component FROM wanted CROSS JOIN derived_rolled_back d ON ` + isWanted + `)`

// between is the range from one ref of a component, or from its beginning, to another.
func between(from *TrackedRef, to TrackedRef) *ReleaseRange {
	return &ReleaseRange{Spans: []Span{{Component: to.Component, From: from, To: &to, FirstPosition: to.Position}}}
}

// LostBetween returns the row ids of the changes that are lost from one ref of a component to another.
func LostBetween(tx *store.Tx, from, to TrackedRef) ([]int64, error) {
	return store.Column[int64](tx, `SELECT change FROM `+LostInRelease, between(&from, to).Positions())
}

// CountNew returns how many changes a report counts from one ref of a component, or from its beginning, to another.
func CountNew(tx *store.Tx, from *TrackedRef, to TrackedRef) (count int, err error) {
	s := Scope{Releases: between(from, to), Components: []Component{{Name: to.Component}}, Stages: countedStages}
	statement, args := s.With(`SELECT count(*) FROM picked`)
	err = tx.Get([]any{&count}, statement, args...)
	return count, err
}
