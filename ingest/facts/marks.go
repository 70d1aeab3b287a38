package facts

import (
	"cmp"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
)

// poolSize is the most marks in a pool. So many just fill two pages of the database. A larger pool would save little,
// and all of it is read for any of its diffs.
const poolSize = 4080

// saveMarks has neighbours in the batch share a pool, since those are diffs of one file.
func saveMarks(tx *store.Tx, batch *scan.Batch) error {
	var lastID int64
	if err := tx.Get([]any{&lastID}, `SELECT ifnull(max(id), 0) FROM fact_mark_pools`); err != nil {
		return err
	}
	var pools [][]byte
	err := tx.Insert("fact_marks", "diff_id, pool_id, marks", func(add func(...any)) {
		var pool fingerprint.Pool
		for _, d := range batch.Diffs {
			if !pool.Fits(d.Marks, poolSize) {
				pools, pool = append(pools, pool.Marks.Encode()), fingerprint.Pool{}
			}
			if len(d.Marks) > 0 {
				add(int64(d.ID), lastID+1+int64(len(pools)), pool.Add(d.Marks))
			}
		}
		if len(pool.Marks) > 0 {
			pools = append(pools, pool.Marks.Encode())
		}
	})
	return cmp.Or(err, tx.Insert("fact_mark_pools", "id, marks", func(add func(...any)) {
		for i, pool := range pools {
			add(lastID+1+int64(i), pool)
		}
	}))
}

// MarkReader reads the marks of diffs from one database. Its zero value is ready, and safe for concurrent use.
type MarkReader struct{ pools memo[int64, fingerprint.Mark] }

// Read returns nil for a diff that has no marks.
func (r *MarkReader) Read(tx *store.Tx, diff int64) (fingerprint.Marks, error) {
	var poolID int64
	var data []byte
	err := tx.Get([]any{&poolID, &data}, `SELECT ifnull(pool_id, 0), marks FROM fact_marks WHERE diff_id = ?`, diff)
	if err != nil || data == nil {
		return nil, err
	} else if poolID == 0 { // from format 1
		return fingerprint.DecodeMarks(data), nil
	}
	pool := r.pools.get(poolID, func() []fingerprint.Mark {
		var stored []byte
		err = tx.Get([]any{&stored}, `SELECT marks FROM fact_mark_pools WHERE id = ?`, poolID)
		return fingerprint.DecodeMarks(stored)
	})
	return fingerprint.FromPool(pool, data), err
}
