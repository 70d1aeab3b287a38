package query

import "rocaudit/store"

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
