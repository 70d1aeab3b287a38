package query

import (
	"errors"

	"rocaudit/store"
)

// MergedCommits is a table of (merge_id, commit_id): each merge with the commits, merges aside, that it brought in.
const MergedCommits = `(SELECT m.merge_id, c.id AS commit_id FROM fact_merges m
	CROSS JOIN fact_commits c ON c.id BETWEEN m.first_id AND m.last_id AND NOT c.is_merge)`

// broughtIn returns the commits that a merge stands for. An upstream's merge stands for itself.
func broughtIn(tx *store.Tx, merge int64) ([]int64, error) {
	var isCurrent, isStored bool
	err := tx.Get([]any{&isCurrent, &isStored}, `SELECT NOT EXISTS (SELECT 1 FROM meta WHERE key = 'migrated'),
		EXISTS (SELECT 1 FROM fact_merges WHERE merge_id = ?)`, merge)
	switch {
	case err != nil:
		return nil, err
	case !isCurrent:
		return nil, errors.New(`what this merge brought in is unknown; run "rocaudit sync"`)
	case !isStored:
		return []int64{merge}, nil
	}
	return store.Column[int64](tx, `SELECT commit_id FROM `+MergedCommits+` WHERE merge_id = ?`, merge)
}
