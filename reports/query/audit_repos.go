package query

import (
	"rocaudit/store"
	"rocaudit/store/model"
)

// Repository is a synced repository.
type Repository struct {
	ID   int64
	Name string
	URL  model.Optional // where it can be browsed
}

// LoadRepositories returns them by row id.
func LoadRepositories(tx *store.Tx) (map[int64]Repository, error) {
	repos := map[int64]Repository{}
	var r Repository
	return repos, tx.Each([]any{&r.ID, &r.Name, &r.URL}, func() { repos[r.ID] = r },
		`SELECT id, name, web_url FROM fact_repos`)
}

// LoadOwnRepos returns the row id of each component's own repository, or 0 for a project that only a monorepo has.
func LoadOwnRepos(tx *store.Tx) (map[string]int64, error) {
	repos := map[string]int64{}
	var component string
	var repo int64
	return repos, tx.Each([]any{&component, &repo}, func() { repos[component] = repo },
		`SELECT name, ifnull(repo_id, 0) FROM derived_components`)
}

// LoadLandingsByRepo says, by repository and change, when each change of a component first landed there.
func LoadLandingsByRepo(tx *store.Tx, component string) (map[int64]map[int64]Moment, error) {
	landings := map[int64]map[int64]Moment{}
	var repo, change int64
	var at Moment
	return landings, tx.Each([]any{&repo, &change, &at}, func() {
		if landings[repo] == nil {
			landings[repo] = map[int64]Moment{}
		}
		landings[repo][change] = Earlier(landings[repo][change], at)
	}, `SELECT p.repo_id, d.change, p.landed_at
		FROM derived_commit_components p CROSS JOIN derived_commits d USING (commit_id)
		WHERE p.component = ? AND p.landed_at IS NOT NULL`, component)
}

// AbsentOrigin is a mirror marker that names a commit which no repository has.
type AbsentOrigin struct {
	Change, Commit int64
	Repo, SHA      string // as the marker gives them
}

// LoadAbsentOrigins returns those of one component.
func LoadAbsentOrigins(tx *store.Tx, component string) ([]AbsentOrigin, error) {
	return store.Select(tx, func(m *AbsentOrigin) []any { return []any{&m.Change, &m.Commit, &m.Repo, &m.SHA} }, `
		SELECT d.change, a.commit_id, a.repo, a.sha FROM derived_absent_origins a
		CROSS JOIN derived_commits d USING (commit_id)
		CROSS JOIN derived_change_components cc ON cc.change = d.change AND cc.component = ?
		CROSS JOIN fact_commits c ON c.id = a.commit_id ORDER BY c.sha`, component)
}

// Rewrite is a release tag that moved or vanished, or a force-push.
type Rewrite struct {
	Name           string
	IsTag          bool
	OldSHA, NowSHA model.Optional // now is where the ref stands today, if anywhere
	SeenAt         Moment

	event int64
}

// LoadRewrites returns those of a repository that still stand, each with the time when it was last seen. A tag has
// one at most, from where it first stood.
func LoadRewrites(tx *store.Tx, repo int64) ([]Rewrite, error) {
	return store.Select(tx, func(r *Rewrite) []any {
		return []any{&r.event, &r.Name, &r.IsTag, &r.OldSHA, &r.NowSHA, &r.SeenAt}
	}, `
		SELECT event, name, is_tag, old_sha, now_sha, last_seen FROM (
			SELECT e.id AS event, w.short_name AS name, w.is_tag, e.old_sha, now.sha AS now_sha,
				min(e.id) OVER repeats AS first_event, max(e.seen_at) OVER repeats AS last_seen
			FROM derived_rewrites w CROSS JOIN fact_ref_events e ON e.id = w.event
			LEFT JOIN fact_commits now ON now.id = w.now_id WHERE e.repo_id = ?
			WINDOW repeats AS (PARTITION BY e.ref, iif(w.is_tag, NULL, e.old_sha)))
		WHERE event = first_event AND now_sha IS NOT old_sha ORDER BY event`, repo)
}

// LostCommit is one that a ref had before a rewrite, and lacks.
type LostCommit struct {
	SHA, Subject     string
	IsMerge, HasCopy bool
}

// LoadLost puts the newest first.
func (r Rewrite) LoadLost(tx *store.Tx) ([]LostCommit, error) {
	return store.Select(tx, func(c *LostCommit) []any { return []any{&c.SHA, &c.Subject, &c.IsMerge, &c.HasCopy} }, `
		SELECT c.sha, c.subject, c.is_merge, l.has_copy
		FROM derived_lost_commits l CROSS JOIN fact_commits c ON c.id = l.commit_id
		WHERE l.event = ? ORDER BY c.committed_at DESC, c.sha`, r.event)
}
