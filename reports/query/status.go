package query

import (
	"rocaudit/store"
	"rocaudit/store/model"
)

// StoredRepo is a repository as the last sync left it.
type StoredRepo struct {
	Name          string         `json:"name"`
	URL           string         `json:"url"`
	Source        model.Optional `json:"source"`
	SyncedAt      Moment         `json:"synced_at"`
	NewestCommit  Moment         `json:"newest_commit_at"`
	Commits       int            `json:"commits"`
	Branches      int            `json:"branches"`
	Releases      int            `json:"releases"`
	Mainlines     model.Optional `json:"mainlines"`
	Error         model.Optional `json:"error"`
	PinsOnly      bool           `json:"pins_only"`
	MixesUpstream bool           `json:"includes_upstream"` // it is a fork whose upstream has never been read
	IsCounted     bool           `json:"-"`                 // in the last sync's conclusions
}

// LoadWarnings returns those of the last sync.
func LoadWarnings(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, `SELECT warning FROM derived_warnings ORDER BY warning`)
}

// DatabaseSize is in bytes.
func DatabaseSize(tx *store.Tx) (size int64, err error) {
	err = tx.Get([]any{&size}, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
	return size, err
}

// LoadStoredRepos includes those that are no longer configured.
func LoadStoredRepos(tx *store.Tx) ([]StoredRepo, error) {
	return store.Select(tx, func(r *StoredRepo) []any {
		return []any{
			&r.Name, &r.URL, &r.Source, &r.Error, &r.IsCounted, &r.SyncedAt, &r.NewestCommit, &r.Commits,
			&r.Branches, &r.Releases, &r.Mainlines, &r.PinsOnly, &r.MixesUpstream,
		}
	}, `WITH held AS MATERIALIZED (SELECT repo_id AS id, count(*) AS commits FROM derived_repo_commits GROUP BY repo_id)
		SELECT name, url, source, error, position IS NOT NULL, synced_at,
			(SELECT max(c.committed_at) FROM fact_refs f JOIN fact_commits c ON c.id = f.commit_id
				WHERE f.repo_id = r.id),
			ifnull(commits, 0),
			(SELECT count(*) FROM derived_refs WHERE repo_id = r.id AND kind NOT IN ('release', 'tag')),
			(SELECT count(*) FROM derived_refs WHERE repo_id = r.id AND kind = 'release'),
			(SELECT group_concat(short_name, ' ' ORDER BY ref)
				FROM derived_refs WHERE repo_id = r.id AND kind = 'mainline'),
			pins_only, upstream <> '' AND upstream_synced_at IS NULL
		FROM fact_repos r LEFT JOIN held USING (id) ORDER BY name`)
}
