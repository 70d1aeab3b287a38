package notes

import (
	"cmp"

	"golang.org/x/sync/errgroup"

	"rocaudit/reports/api"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Build writes up a period or a range of releases. With neither, it takes the last full week before filter.Now.
func Build(tx *store.Tx, filter query.Filter, settings Settings) (*render.Document, error) {
	n, err := read(tx, filter, settings)
	if err != nil {
		return nil, err
	}
	return new(n.Document()), nil
}

// BuildBrief is Build for a mail or an announcement.
func BuildBrief(tx *store.Tx, filter query.Filter, settings Settings) (*render.Document, error) {
	n, err := read(tx, filter, settings)
	if err != nil {
		return nil, err
	}
	return new(n.briefDocument(settings)), nil
}

func read(tx *store.Tx, filter query.Filter, settings Settings) (*Notes, error) {
	s, err := resolve(tx, filter)
	if err != nil {
		return nil, err
	}
	n := &Notes{
		Components: []*Component{}, Backports: []*Change{}, Relanded: []*Change{}, Lost: []*Change{}, Tags: []Tag{},
	}
	n.Title = s.Title("Release notes")
	n.ofSomeChanges = s.Author+s.Grep != "" || len(s.Paths) > 0 || s.Orgs != nil ||
		s.Releases != nil && s.Period.Bounded()
	n.Narrowed = n.ofSomeChanges || s.Categories != nil
	// Every category is read, since a change of one can revert or supersede a change of another.
	n.categories, s.Categories = s.Categories, nil
	r := reader{tx, s}
	if err := r.read(n); err != nil {
		return nil, err
	}
	n.Edit(settings)
	return n, r.markFirstTimers(n.Contributors)
}

func resolve(tx *store.Tx, filter query.Filter) (*query.Scope, error) {
	if !filter.NamesPeriod() && filter.Release == "" {
		open, err := filter.Period()
		if err != nil {
			return nil, err
		}
		filter.Week = query.WeekOf(filter.Now.In(open.Zone)).Previous().Week()
	}
	s, err := filter.Resolve(tx)
	if err != nil || s.Releases == nil {
		return s, err
	}
	for i, span := range s.Releases.Spans {
		if !span.Tagged { // its whole history would pass for what the next release brings
			s.Releases.Spans[i].To = nil
		}
	}
	return s, nil
}

// reader reads what the notes of a scope need.
type reader struct {
	tx    *store.Tx
	scope *query.Scope
}

// allTime is the scope without its period and releases, for the changes that notes list beside its own.
func (r reader) allTime() *query.Scope {
	s := *r.scope
	s.Period, s.Releases = query.Period{Zone: s.Period.Zone}, nil
	return &s
}

// read compares the interfaces meanwhile, since half of that work needs no database.
func (r reader) read(n *Notes) error {
	var comparisons []*api.Comparison
	var comparing errgroup.Group
	comparing.Go(func() (err error) {
		comparisons, err = api.Compare(r.tx, r.scope)
		return err
	})
	if err := cmp.Or(r.readChanges(n), r.readMerged(n), r.readChangelogs(n), comparing.Wait()); err != nil {
		return err
	}
	for i, comparison := range comparisons {
		n.Components[i].comparison = comparison
	}
	return nil
}

func (r reader) readChanges(n *Notes) error {
	if r.scope.Releases != nil {
		return r.readRange(n)
	}
	return r.readPeriod(n)
}

func (r reader) readPeriod(n *Notes) (err error) {
	p := r.scope.Period
	for _, c := range r.scope.Components {
		n.Components = append(n.Components, &Component{Name: c.Name, State: Changed})
	}
	if n.Changes, err = r.changes(r.scope.With(`SELECT ` + pickedColumns + `, 0, NULL FROM picked cc`)); err != nil {
		return err
	}
	if n.Backports, err = r.changes(r.allTime().With(backportsQuery, p.First(), p.End())); err != nil {
		return err
	}
	if n.Relanded, err = r.changes(r.allTime().With(relandedQuery, p.First(), p.End(), p.First())); err != nil {
		return err
	}
	if !n.Narrowed { // a tag has no author and no path
		if err := r.readTags(n); err != nil {
			return err
		}
	}
	fresh, err := r.scope.Freshness(r.tx)
	if err != nil {
		return err
	}
	r.markDataEnds(n.Components, fresh, query.Moment(p.End()))
	n.Period, err = r.period(fresh, len(n.Changes)+len(n.Relanded) == 0)
	return err
}

// markDataEnds notes the components whose data ends before some time, of which the notes must not say that
// nothing happened. A time of 0 is an open end.
func (r reader) markDataEnds(components []*Component, fresh query.Freshness, until query.Moment) {
	for _, c := range components {
		if end := fresh.EndOf(c.Name); end != 0 && (end < until || until == 0) {
			c.DataEnds = r.scope.Period.Day(end)
		}
	}
}

// A backport is a commit that a release branch has and no mainline of its repository does.
// Its mirror in a monorepo adds no entry, and gives way to it as the commit to link.
const backportsQuery = `
	, arrivals AS MATERIALIZED (
		SELECT d.change, p.component, p.commit_id, p.repo_id, p.folder, c.committed_at, b.short_name AS branch,
			row_number() OVER (PARTITION BY d.change, p.component
				ORDER BY d.is_mirror, c.committed_at, c.sha, repo.position) AS choice
		FROM derived_commit_components p
		CROSS JOIN fact_commits c ON c.id = p.commit_id
		CROSS JOIN derived_repo_commits rc ON rc.commit_id = p.commit_id AND rc.repo_id = p.repo_id
		CROSS JOIN derived_branch_sets b ON b.id = rc.branch_set AND b.kind = 'release-branch'
		JOIN derived_commits d ON d.commit_id = p.commit_id
		JOIN fact_repos repo ON repo.id = p.repo_id
		WHERE p.landed_at IS NULL AND c.committed_at >= ? AND c.committed_at < ?
	)
	SELECT a.change, a.component, a.commit_id, a.repo_id, a.folder, a.committed_at, 0,
		(SELECT group_concat(branch, char(10) ORDER BY branch) FROM (
			SELECT DISTINCT branch FROM arrivals o WHERE o.change = a.change AND o.component = a.component))
	FROM arrivals a CROSS JOIN picked USING (change, component) WHERE choice = 1`

// A re-land that keeps its Change-Id is a copy, and so no change of the period in which it lands.
const relandedQuery = `
	SELECT cc.change, cc.component, p.commit_id, p.repo_id, p.folder, min(p.landed_at), 0, NULL
	FROM derived_reverts r
	CROSS JOIN picked cc ON cc.change = r.reverted
	CROSS JOIN derived_change_components revert ON revert.change = r.change AND revert.component = cc.component
	CROSS JOIN derived_commits d ON d.change = cc.change AND NOT d.is_mirror
	CROSS JOIN derived_commit_components p ON p.commit_id = d.commit_id AND p.component = cc.component
		AND p.repo_id = revert.repo_id
	WHERE p.landed_at >= ? AND p.landed_at < ? AND revert.landed_at < ? AND revert.landed_at >= cc.landed_at
	GROUP BY cc.change, cc.component`

func (r reader) period(fresh query.Freshness, isEmpty bool) (*Period, error) {
	p := r.scope.Period
	described := &Period{Timezone: p.Zone.String()}
	if !p.From.IsZero() {
		described.Since = p.Day(query.Moment(p.First()))
	}
	if !p.To.IsZero() {
		described.Until = p.Day(query.Moment(p.End() - 1))
	}
	if query.WeekOf(p.From) == p {
		described.Week = p.Week()
	}
	described.Unfinished = !p.To.IsZero() && fresh.SyncedAt != 0 && int64(fresh.SyncedAt) < p.End()
	if described.Unfinished || isEmpty {
		described.SyncedAt = fresh.SyncedAt.Time()
	}
	if !isEmpty {
		return described, nil
	}
	var newest query.Moment
	statement, args := r.allTime().With(`SELECT max(landed_at) FROM picked`)
	err := r.tx.Get([]any{&newest}, statement, args...)
	if newest != 0 {
		described.NewestAt, described.NewestWeek = newest.Time(), query.WeekOf(newest.In(p.Zone)).Week()
		if p.First() > int64(newest) {
			described.DaysBehind = int((p.First() - int64(newest)) / (24 * 60 * 60))
		}
	}
	return described, err
}

func (r reader) readRange(n *Notes) (err error) {
	releases := r.scope.Releases
	n.Release = &Range{From: cmp.Or(releases.From, newestStart(releases.Spans)), To: releases.To}
	for _, s := range releases.Spans {
		n.Components = append(n.Components, spanComponent(s))
	}
	if n.Changes, err = r.changes(r.scope.AtEveryStage().With(`
		SELECT ` + pickedColumns + `, cc.reverted, NULL FROM picked cc`)); err != nil {
		return err
	}
	fresh, err := r.scope.Freshness(r.tx)
	if err != nil {
		return err
	}
	r.markDataEnds(n.Components, fresh, releases.EndsAt())
	if !r.scope.Period.Bounded() {
		n.Lost, err = r.changes(r.allTime().With(lostQuery, releases.Positions()))
	}
	return err
}

func newestStart(spans []query.Span) string {
	var newest query.TrackedRef
	for _, s := range spans {
		if s.From != nil && s.To != nil && s.From.SortKey > newest.SortKey {
			newest = *s.From
		}
	}
	return newest.Name
}

func spanComponent(s query.Span) *Component {
	c := &Component{Name: s.Component, State: Changed}
	if s.From != nil {
		c.From = s.From.Name
	}
	if s.To != nil && s.To.Kind == query.Release {
		c.To = s.To.Name
		c.isPatchRelease = s.From != nil && s.From.Series == s.To.Series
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

const lostQuery = `
	SELECT ` + pickedColumns + `, 0, NULL
	FROM ` + query.LostInRelease + ` CROSS JOIN picked cc USING (change, component)`

func (r reader) markFirstTimers(people []Contributor) error {
	arrivals := map[string]query.Moment{}
	for _, person := range people {
		arrivals[person.Key] = query.Moment(person.Since.Unix())
	}
	isNew, err := r.scope.Newcomers(r.tx, arrivals)
	for i := range people {
		people[i].FirstTime = isNew[people[i].Key]
	}
	return err
}
