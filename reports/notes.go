package reports

import (
	"cmp"
	"context"

	"rocaudit/reports/internal/notes"
	"rocaudit/store"
)

// NotesSettings are the [notes] table of the configuration.
type NotesSettings = notes.Settings

// Notes writes up a period or a range of releases. With neither, it takes the last full week before filter.Now.
func Notes(ctx context.Context, db *store.DB, filter Filter, settings NotesSettings) (*Report, error) {
	if filter.Week+filter.Since+filter.Until+filter.Release == "" {
		open, err := filter.parsePeriod()
		if err != nil {
			return nil, err
		}
		filter.Week = weekOf(filter.Now.In(open.zone)).previous().week()
	}
	n := &notes.Notes{Backports: []*notes.Change{}, Relanded: []*notes.Change{}, Lost: []*notes.Change{}, Tags: []notes.Tag{}}
	err := db.Transact(ctx, func(tx *store.Tx) error {
		s, err := filter.resolve(tx)
		if err != nil {
			return err
		}
		n.Title = s.title("Release notes")
		n.Narrowed = s.Author+s.Grep != "" || len(s.Paths) > 0 || s.releases != nil && s.period.bounded()
		reader, read := notesReader{tx, s}, notesReader.readPeriod
		if s.releases != nil {
			read = notesReader.readRange
		}
		if err := read(reader, n); err != nil {
			return err
		}
		n.Edit(settings)
		if s.releases != nil {
			for i, c := range n.Components {
				if err := reader.checkSurface(c, s.releases.spans[i], n.Lost, settings); err != nil {
					return err
				}
			}
		}
		return reader.markFirstTimers(n.Contributors)
	})
	if err != nil {
		return nil, err
	}
	return &Report{document: n.Document()}, nil
}

// notesReader reads what the notes of a scope need.
type notesReader struct {
	tx    *store.Tx
	scope *scope
}

// allTime is the scope without its period and releases, for the changes that notes list beside its own.
func (r notesReader) allTime() *scope {
	s := *r.scope
	s.period, s.releases = period{zone: s.period.zone}, nil
	return &s
}

func (r notesReader) readPeriod(n *notes.Notes) (err error) {
	p := r.scope.period
	n.Components = []*notes.Component{}
	for _, c := range r.scope.components {
		n.Components = append(n.Components, &notes.Component{Name: c.name, State: notes.Changed})
	}
	if n.Changes, err = r.changes(r.scope.with(`SELECT ` + pickedColumns + `, 0, NULL FROM picked cc`)); err != nil {
		return err
	}
	if n.Backports, err = r.changes(r.allTime().with(backportsQuery, p.first(), p.end())); err != nil {
		return err
	}
	if n.Relanded, err = r.changes(r.allTime().with(relandedQuery, p.first(), p.end(), p.first())); err != nil {
		return err
	}
	if !n.Narrowed { // a tag has no author and no path
		if n.Tags, err = r.tags(); err != nil {
			return err
		}
	}
	n.Period, err = r.period(len(n.Changes)+len(n.Relanded) == 0)
	return err
}

// A backport is a commit that a release branch has and no mainline of its repository does.
// Its mirror in a monorepo adds no entry, and gives way to it as the commit to link.
const backportsQuery = `
	, arrivals AS MATERIALIZED (
		SELECT d.change, p.component, p.commit_id, p.repo_id, p.folder, c.committed_at, substr(b.ref, length('refs/heads/') + 1) AS branch,
			row_number() OVER (PARTITION BY d.change, p.component ORDER BY d.is_mirror, c.committed_at, c.sha, repo.position) AS choice
		FROM derived_placements p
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
	CROSS JOIN derived_placements p ON p.commit_id = d.commit_id AND p.component = cc.component AND p.repo_id = revert.repo_id
	WHERE p.landed_at >= ? AND p.landed_at < ? AND revert.landed_at < ? AND revert.landed_at >= cc.landed_at
	GROUP BY cc.change, cc.component`

func (r notesReader) tags() ([]notes.Tag, error) {
	type row struct {
		notes.Tag
		at      moment
		repoURL optional
	}
	rows, err := store.Select(r.tx, func(t *row) []any { return []any{&t.Name, &t.Component, &t.SHA, &t.at, &t.repoURL} }, `
		SELECT t.name, t.component, c.sha, t.dated_at, r.web_url
		FROM derived_targets t
		JOIN json_each(?) wanted ON wanted.value = t.component
		JOIN fact_commits c ON c.id = t.commit_id
		JOIN fact_repos r ON r.id = t.repo_id
		WHERE t.kind = 'release' AND t.dated_at >= ? AND t.dated_at < ?
		ORDER BY t.sort_key, t.name, wanted.key`, jsonList(componentNames(r.scope.components)), r.scope.period.first(), r.scope.period.end())
	tags := make([]notes.Tag, len(rows))
	for i, t := range rows {
		t.At, t.URL = t.at.time(), pageOf(t.repoURL, "tree", t.Name)
		tags[i] = t.Tag
	}
	return tags, err
}

func (r notesReader) period(isEmpty bool) (*notes.Period, error) {
	p := r.scope.period
	described := &notes.Period{Timezone: p.zone.String()}
	if !p.from.IsZero() {
		described.Since = p.day(moment(p.first()))
	}
	if !p.to.IsZero() {
		described.Until = p.day(moment(p.end() - 1))
	}
	if weekOf(p.from) == p {
		described.Week = p.week()
	}
	fresh, err := loadFreshness(r.tx)
	if err != nil {
		return nil, err
	}
	described.Unfinished = !p.to.IsZero() && fresh.SyncedAt != 0 && int64(fresh.SyncedAt) < p.end()
	if described.Unfinished || isEmpty {
		described.SyncedAt = fresh.SyncedAt.time()
	}
	if !isEmpty {
		return described, nil
	}
	var newest moment
	query, args := r.allTime().with(`SELECT max(landed_at) FROM picked`)
	if err = r.tx.Get([]any{&newest}, query, args...); newest != 0 {
		described.NewestAt, described.NewestWeek = newest.time(), weekOf(newest.in(p.zone)).week()
		if p.first() > int64(newest) {
			described.DaysBehind = int((p.first() - int64(newest)) / (24 * 60 * 60))
		}
	}
	return described, err
}

func (r notesReader) readRange(n *notes.Notes) (err error) {
	releases := r.scope.releases
	n.Release, n.Components = &notes.Range{From: cmp.Or(releases.from, newestStart(releases.spans)), To: releases.to}, []*notes.Component{}
	for i, s := range releases.spans {
		n.Components = append(n.Components, spanComponent(s))
		if !s.tagged { // its whole history would pass for what the next release brings
			releases.spans[i].to = nil
		}
	}
	if n.Changes, err = r.changes(r.scope.with(`SELECT ` + pickedColumns + `, cc.reverted, NULL FROM picked cc`)); err != nil {
		return err
	}
	if !r.scope.period.bounded() {
		n.Lost, err = r.changes(r.allTime().with(lostQuery, releases.ranks()))
	}
	return err
}

func newestStart(spans []span) string {
	var newest target
	for _, s := range spans {
		if s.from != nil && s.to != nil && s.from.sortKey > newest.sortKey {
			newest = *s.from
		}
	}
	return newest.name
}

func spanComponent(s span) *notes.Component {
	c := &notes.Component{Name: s.component, State: notes.Changed}
	if s.from != nil {
		c.From = s.from.name
	}
	if s.to != nil && s.to.kind == "release" {
		c.To = s.to.name
	}
	switch {
	case !s.tagged:
		c.State = notes.NeverTagged
	case s.to == nil:
		c.State = notes.NotTagged
	case s.from == nil:
		c.State = notes.New
	}
	return c
}

// Lost is what was in effect at the start of a range, and is not even reverted at its end.
// As in the audit, an empty commit is not missed, nor a change whose lines the end has from elsewhere.
// A revert is missed only where what it undid has come into effect since.
const lostQuery = `
	, ranges AS MATERIALIZED (
		SELECT value ->> 'Component' AS component, value ->> 'From' AS start, value ->> 'First' AS first, value ->> 'Last' AS last FROM json_each(?)
	)
	SELECT ` + pickedColumns + `, 0, NULL
	FROM derived_holdings a
	CROSS JOIN ranges r ON r.component = a.component AND r.start BETWEEN a.first_rank AND a.last_rank
	CROSS JOIN picked cc ON cc.change = a.change AND cc.component = a.component
	WHERE NOT a.reverted AND a.last_rank < r.first
	AND NOT EXISTS (SELECT 1 FROM derived_holdings h
		WHERE h.change = a.change AND h.component = a.component AND h.first_rank <= r.last AND h.last_rank >= r.first)
	AND NOT (SELECT is_drop OR files = 0 AND added IS NOT NULL FROM derived_changes ch WHERE ch.change = a.change)
	AND NOT EXISTS (SELECT 1 FROM derived_moot_gaps m WHERE m.component = a.component AND m.change = a.change AND m.rank = r.last)
	AND (NOT EXISTS (SELECT 1 FROM derived_reverts v WHERE v.change = a.change)
		OR EXISTS (SELECT 1 FROM derived_reverts v JOIN derived_holdings h ON h.change = v.reverted AND h.component = a.component
			WHERE v.change = a.change AND h.first_rank <= r.last AND h.last_rank >= r.first AND NOT h.reverted
			AND NOT EXISTS (SELECT 1 FROM derived_holdings was
				WHERE was.change = v.reverted AND was.component = a.component AND r.start BETWEEN was.first_rank AND was.last_rank AND NOT was.reverted)))`

func (r notesReader) markFirstTimers(people []notes.Contributor) error {
	arrivals := map[string]moment{}
	for _, person := range people {
		arrivals[person.Key] = moment(person.Since.Unix())
	}
	isNew, err := r.scope.newcomers(r.tx, arrivals)
	for i := range people {
		people[i].FirstTime = isNew[people[i].Key]
	}
	return err
}
