package query

import (
	"time"

	"rocaudit/store"
	"rocaudit/store/model"
)

// allTime is the scope without its period and range, for the changes that notes list beside its own.
func (s *Scope) allTime() *Scope {
	all := *s
	all.Period, all.Releases = Period{Zone: s.Period.Zone}, nil
	return &all
}

// NotedChanges returns the scope's changes. A range has them at every stage, so that JSON can account for a squash.
func (s *Scope) NotedChanges(tx *store.Tx) ([]*NotedChange, error) {
	if s.Releases == nil {
		return s.noted(tx, s, `SELECT `+notedColumns+`, 0, NULL FROM picked cc`)
	}
	return s.noted(tx, s.AtEveryStage(), `SELECT `+notedColumns+`, cc.reverted, NULL FROM picked cc`)
}

// NotedLosses returns what the start of a range had and its end lacks.
func (s *Scope) NotedLosses(tx *store.Tx) ([]*NotedChange, error) {
	if s.Releases == nil || s.Period.Bounded() {
		return nil, nil
	}
	return s.noted(tx, s.allTime(), `SELECT `+notedColumns+`, 0, NULL
		FROM `+LostInRelease+` CROSS JOIN picked cc USING (change, component)`, s.Releases.Positions())
}

// NotedBackports returns a period's commits that a release branch has and no mainline of their repository does.
// The mirror of one in a monorepo adds no entry, and gives way to it as the commit to link.
func (s *Scope) NotedBackports(tx *store.Tx) ([]*NotedChange, error) {
	if s.Releases != nil {
		return nil, nil
	}
	return s.noted(tx, s.allTime(), `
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
		FROM arrivals a CROSS JOIN picked USING (change, component) WHERE choice = 1`,
		s.Period.First(), s.Period.End())
}

// NotedRelands returns the older changes that came back in a period. A re-land that keeps its Change-Id is a copy,
// and so no change of that period.
func (s *Scope) NotedRelands(tx *store.Tx) ([]*NotedChange, error) {
	if s.Releases != nil {
		return nil, nil
	}
	return s.noted(tx, s.allTime(), `
		SELECT cc.change, cc.component, p.commit_id, p.repo_id, p.folder, min(p.landed_at), 0, NULL
		FROM derived_reverts r
		CROSS JOIN picked cc ON cc.change = r.reverted
		CROSS JOIN derived_change_components revert ON revert.change = r.change AND revert.component = cc.component
		CROSS JOIN derived_commits d ON d.change = cc.change AND NOT d.is_mirror
		CROSS JOIN derived_commit_components p ON p.commit_id = d.commit_id AND p.component = cc.component
			AND p.repo_id = revert.repo_id
		WHERE p.landed_at >= ? AND p.landed_at < ? AND revert.landed_at < ? AND revert.landed_at >= cc.landed_at
		GROUP BY cc.change, cc.component`, s.Period.First(), s.Period.End(), s.Period.First())
}

// NewestEver returns when the scope's last change landed, whatever its period.
func (s *Scope) NewestEver(tx *store.Tx) (newest Moment, err error) {
	statement, args := s.allTime().With(`SELECT max(landed_at) FROM picked`)
	err = tx.Get([]any{&newest}, statement, args...)
	return newest, err
}

// NotedTag is a release that was tagged in a period.
type NotedTag struct {
	Name      string    `json:"tag"`
	Component string    `json:"component"`
	SHA       string    `json:"sha"`
	URL       string    `json:"url,omitempty"`
	At        time.Time `json:"released_at"`
	DatedBy   TagDate   `json:"dated_by"`
}

// TagDate says what a tag's time is. Only an annotated tag has one of its own, and is dated by "tag".
type TagDate string

// What dates a lightweight tag.
const (
	DatedBySync   TagDate = "sync"   // that first saw it
	DatedByCommit TagDate = "commit" // it was there at the repository's first sync, so its day is unknown
)

// NotedTags returns the releases of the scope's period. Those of one name stand together.
func (s *Scope) NotedTags(tx *store.Tx) (tags []NotedTag, err error) {
	var tag NotedTag
	var at Moment
	var repoURL model.Optional
	err = tx.Each([]any{&tag.Name, &tag.Component, &tag.SHA, &repoURL, &at, &tag.DatedBy}, func() {
		tag.At, tag.URL = at.Time(), PageOf(repoURL, "tree", tag.Name)
		tags = append(tags, tag)
	}, `
		WITH first_syncs AS (SELECT repo_id, min(seen_at) AS at FROM fact_ref_events GROUP BY repo_id),
		seen AS MATERIALIZED (
			SELECT repo_id, ref, min(seen_at) AS at FROM fact_ref_events JOIN first_syncs USING (repo_id)
			WHERE ref LIKE 'refs/tags/%' GROUP BY repo_id, ref HAVING min(seen_at) > first_syncs.at)
		SELECT t.name, t.component, c.sha, r.web_url, coalesce(f.tagged_at, seen.at, t.dated_at) AS day,
			CASE WHEN f.tagged_at THEN 'tag' WHEN seen.at THEN 'sync' ELSE 'commit' END
		FROM derived_tracked_refs t
		JOIN json_each(?) wanted ON wanted.value = t.component
		JOIN fact_commits c ON c.id = t.commit_id
		JOIN fact_repos r ON r.id = t.repo_id
		JOIN fact_refs f ON f.repo_id = t.repo_id AND f.ref = 'refs/tags/' || t.name
		LEFT JOIN seen ON seen.repo_id = f.repo_id AND seen.ref = f.ref
		WHERE t.kind = 'release' AND day >= ? AND day < ?
		ORDER BY t.sort_key, t.name, wanted.key`,
		store.JSONList(ComponentNames(s.Components)), s.Period.First(), s.Period.End())
	return tags, err
}
