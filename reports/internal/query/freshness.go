package query

import (
	"strings"
	"time"

	"rocaudit/store"
)

// Freshness is how old the data is.
type Freshness struct {
	SyncedAt     Moment   `json:"synced_at"` // of the repository that has waited longest
	NewestCommit Moment   `json:"newest_commit"`
	Failed       []string `json:"failed"`
	NeverSynced  []string `json:"never_synced"`
}

func LoadFreshness(tx *store.Tx) (f Freshness, err error) {
	err = tx.Get([]any{&f.SyncedAt, (*LineList)(&f.Failed), (*LineList)(&f.NeverSynced), &f.NewestCommit}, `
		SELECT min(synced_at),
			group_concat(name, char(10) ORDER BY position) FILTER (WHERE error IS NOT NULL),
			group_concat(name, char(10) ORDER BY position) FILTER (WHERE error IS NULL AND synced_at IS NULL),
			(SELECT max(c.committed_at) FROM derived_refs JOIN fact_refs r USING (repo_id, ref)
				JOIN fact_commits c ON c.id = r.commit_id)
		FROM fact_repos WHERE position IS NOT NULL`)
	return f, err
}

// Describe gives ages only when it is told the time, so that a report can stay the same from day to day.
func (f Freshness) Describe(now time.Time) string {
	text := "Synced " + UTCDay(f.SyncedAt)
	if !now.IsZero() && f.SyncedAt != 0 {
		text += " (" + f.SyncedAt.Age(now) + ")"
	}
	text += "; the newest commit is from " + UTCDay(f.NewestCommit) + "."
	if len(f.Failed) > 0 {
		text += " The last sync of " + strings.Join(f.Failed, ", ") + " failed."
	}
	if len(f.NeverSynced) > 0 {
		text += " Never synced: " + strings.Join(f.NeverSynced, ", ") + "."
	}
	return text
}
