package reports

import (
	"strings"
	"time"

	"rocaudit/store"
)

// freshness is how old the data is.
type freshness struct {
	SyncedAt     moment   `json:"synced_at"` // of the repository that has waited longest
	NewestCommit moment   `json:"newest_commit"`
	Failed       []string `json:"failed"`
	NeverSynced  []string `json:"never_synced"`
}

func loadFreshness(tx *store.Tx) (f freshness, err error) {
	err = tx.Get([]any{&f.SyncedAt, (*lineList)(&f.Failed), (*lineList)(&f.NeverSynced), &f.NewestCommit}, `
		SELECT min(synced_at),
			group_concat(name, char(10) ORDER BY position) FILTER (WHERE error IS NOT NULL),
			group_concat(name, char(10) ORDER BY position) FILTER (WHERE error IS NULL AND synced_at IS NULL),
			(SELECT max(c.committed_at) FROM derived_refs JOIN fact_refs r USING (repo_id, ref) JOIN fact_commits c ON c.id = r.commit_id)
		FROM fact_repos WHERE position IS NOT NULL`)
	return f, err
}

// describe gives ages only when it is told the time, so that a report can stay the same from day to day.
func (f freshness) describe(now time.Time) string {
	text := "Synced " + utcDay(f.SyncedAt)
	if !now.IsZero() && f.SyncedAt != 0 {
		text += " (" + f.SyncedAt.age(now) + ")"
	}
	text += "; the newest commit is from " + utcDay(f.NewestCommit) + "."
	if len(f.Failed) > 0 {
		text += " The last sync of " + strings.Join(f.Failed, ", ") + " failed."
	}
	if len(f.NeverSynced) > 0 {
		text += " Never synced: " + strings.Join(f.NeverSynced, ", ") + "."
	}
	return text
}
