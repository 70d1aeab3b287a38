package notes

import (
	"cmp"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Build writes up a period or a range. With neither, it takes the last full week before filter.Now.
func Build(tx *store.Tx, filter query.Filter, settings Settings, isBrief bool) (*render.Document, error) {
	if !filter.NamesPeriod() && filter.Release == "" {
		filter.Week = "last"
	}
	s, err := filter.Resolve(tx)
	if err != nil {
		return nil, err
	}
	n := newNotes(s)
	s.Categories = nil // a change of one can revert or supersede a change of another
	if err := n.read(tx, s); err != nil {
		return nil, err
	}
	n.edit(settings)
	if err := n.markFirstTimers(tx, s); err != nil {
		return nil, err
	}
	if isBrief {
		return new(n.briefDocument(settings)), nil
	}
	return new(n.document()), nil
}

func newNotes(s *query.Scope) *Notes {
	n := &Notes{Title: s.Title("Release notes"), Components: []*Component{}, Tags: []query.NotedTag{}}
	n.categories = s.Categories
	n.ofSomeChanges = s.Author+s.Grep != "" || len(s.Paths) > 0 || s.Orgs != nil ||
		s.Releases != nil && s.Period.Bounded()
	n.Narrowed = n.ofSomeChanges || s.Categories != nil
	if s.Releases == nil {
		n.Period = newPeriod(s.Period)
		for _, c := range s.Components {
			n.Components = append(n.Components, &Component{Name: c.Name, State: Changed})
		}
		return n
	}
	var newestStart query.TrackedRef
	for i, span := range s.Releases.Spans {
		n.Components = append(n.Components, spanComponent(span, s.Releases.To == ""))
		if !span.Tagged { // its whole history would pass for what the next release brings
			s.Releases.Spans[i].To = nil
		} else if span.From != nil && span.To != nil && span.From.SortKey >= newestStart.SortKey {
			newestStart = *span.From
		}
	}
	n.Release = &Range{From: cmp.Or(s.Releases.From, newestStart.Name), To: s.Releases.To}
	if n.MovedPins, n.Release.IsDraft = s.Releases.Moves, s.Releases.IsDraft; n.Release.IsDraft {
		n.Title += " (draft)"
	}
	return n
}

func newPeriod(p query.Period) *Period {
	const month = 31 * 25 * time.Hour // clocks change
	described := &Period{Timezone: p.Zone.String()}
	described.isShort = !p.From.IsZero() && !p.To.IsZero() && p.To.Sub(p.From) <= month
	if !p.From.IsZero() {
		described.Since = p.Day(query.Moment(p.First()))
	}
	if !p.To.IsZero() {
		described.Until = p.Day(query.Moment(p.End() - 1))
	}
	if query.WeekOf(p.From) == p {
		described.Week = p.Week()
	}
	return described
}

func spanComponent(s query.Span, isOpen bool) *Component {
	c := &Component{Name: s.Component, State: Changed}
	if s.From != nil {
		c.From = s.From.Name
	}
	if s.Tagged && s.To != nil && !isOpen {
		c.To = s.To.Name
		c.isPatchRelease = s.From != nil && s.To.Series != "" && s.From.Series == s.To.Series
	}
	switch {
	case !s.Tagged:
		c.State = NeverTagged
	case s.To == nil:
		c.State = NotTagged
	case s.From == nil:
		c.State = New
	}
	return c
}

// read compares the interfaces meanwhile, since half of that work needs no database.
func (n *Notes) read(tx *store.Tx, s *query.Scope) error {
	var comparisons []*api.Comparison
	var comparing errgroup.Group
	comparing.Go(func() (err error) {
		comparisons, err = api.Compare(tx, s)
		return err
	})
	err := cmp.Or(n.readChanges(tx, s), n.readChangelogs(tx, s), n.readTags(tx, s), n.readForks(tx, s),
		n.readFreshness(tx, s), comparing.Wait())
	for i, comparison := range comparisons {
		n.Components[i].comparison = comparison
	}
	return err
}

func (n *Notes) readChanges(tx *store.Tx, s *query.Scope) error {
	loaders := []func(*store.Tx) ([]*query.NotedChange, error){
		s.NotedChanges, s.NotedBackports, s.NotedRelands, s.NotedLosses,
	}
	for i, list := range n.lists() {
		loaded, err := loaders[i](tx)
		if err != nil {
			return err
		}
		*list = lists.Map(loaded, func(c *query.NotedChange) *Change { return &Change{NotedChange: *c} })
	}
	return nil
}

// readChangelogs takes a range's entries from the changelogs at its two ends. Editing finds those of a period.
func (n *Notes) readChangelogs(tx *store.Tx, s *query.Scope) error {
	unread, err := query.UnreadChangelogs(tx)
	for i, c := range n.Components {
		c.ChangelogUnknown = slices.Contains(unread, c.Name)
		if err == nil && s.Releases != nil {
			var gained []query.ChangelogEntry
			gained, err = query.GainedEntries(tx, s.Releases.Spans[i])
			c.Changelog = lists.Map(gained, newEntry)
		}
	}
	return err
}

// readTags keeps apart the tags that may have been made long after the period in which their commits were.
func (n *Notes) readTags(tx *store.Tx, s *query.Scope) error {
	if n.Period == nil || n.Narrowed { // a tag has no author and no path
		return nil
	}
	tags, err := s.NotedTags(tx)
	isUndated := func(tag query.NotedTag) bool { return tag.DatedBy == query.DatedByCommit }
	n.Tags, n.UndatedTags = append(n.Tags, lists.Without(tags, isUndated)...), lists.Where(tags, isUndated)
	return err
}

// readForks counts what each fork took from its upstream. That is not ROCm's work, so none of it is listed.
func (n *Notes) readForks(tx *store.Tx, s *query.Scope) (err error) {
	if n.UnreadUpstreams, err = query.LoadUnreadUpstreams(tx, s.Components); err != nil || n.Narrowed {
		return err // an upstream's commit has no person, path or category
	}
	counts, err := s.MergedFromUpstream(tx)
	for _, c := range n.Components {
		c.FromUpstream = counts[c.Name]
	}
	return err
}

// readFreshness notes where the data ends before the notes do, so that they do not say that nothing happened.
func (n *Notes) readFreshness(tx *store.Tx, s *query.Scope) error {
	fresh, err := s.Freshness(tx)
	if err != nil {
		return err
	}
	until := query.Moment(s.Period.End())
	if s.Releases != nil {
		until = cmp.Or(s.Releases.EndsAt(), math.MaxInt64)
	}
	for _, c := range n.Components {
		if end := fresh.EndOf(c.Name); end != 0 && end < until {
			c.DataEnds = s.Period.Day(end)
		}
	}
	p, isEmpty := n.Period, len(n.Changes)+len(n.Relanded) == 0
	if p == nil {
		return nil
	}
	if p.Unfinished = p.Until != "" && fresh.SyncedAt != 0 && fresh.SyncedAt < until; p.Unfinished || isEmpty {
		p.SyncedAt = fresh.SyncedAt.Time()
	}
	if !isEmpty {
		return nil
	}
	newest, err := s.NewestEver(tx)
	if newest != 0 {
		p.NewestAt, p.NewestWeek = newest.Time(), query.WeekOf(newest.In(s.Period.Zone)).Week()
	}
	return err
}

func (n *Notes) markFirstTimers(tx *store.Tx, s *query.Scope) error {
	arrivals := map[string]query.Moment{}
	for _, person := range n.Contributors {
		arrivals[person.Key] = person.since
	}
	isNew, err := s.Newcomers(tx, arrivals)
	for i, person := range n.Contributors {
		n.Contributors[i].FirstTime = isNew[person.Key]
	}
	return err
}
