package query

import "rocaudit/store"

// MergedRange is a run of the commits that a merge brought in. Merges among them stand for nothing.
type MergedRange struct {
	MergeSHA    string
	First, Last int64 // row ids
}

// LoadMergedRanges returns those of every merge.
func LoadMergedRanges(tx *store.Tx) ([]MergedRange, error) {
	return store.Select(tx, func(r *MergedRange) []any { return []any{&r.MergeSHA, &r.First, &r.Last} },
		`SELECT sha, first_id, last_id FROM fact_merges CROSS JOIN fact_commits ON id = merge_id`)
}

// broughtIn returns the commits that a merge stands for. An upstream's merge stands for itself.
func broughtIn(tx *store.Tx, merge int64) ([]int64, error) {
	var isStored bool
	err := tx.Get([]any{&isStored}, `SELECT true FROM fact_merges WHERE merge_id = ?`, merge)
	if err != nil || !isStored {
		return []int64{merge}, err
	}
	return store.Column[int64](tx, `SELECT id FROM fact_merges
		CROSS JOIN fact_commits ON id BETWEEN first_id AND last_id WHERE merge_id = ? AND NOT is_merge`, merge)
}
