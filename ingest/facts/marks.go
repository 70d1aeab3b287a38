package facts

import (
	"cmp"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
)

func saveMarks(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_marks", "diff_id, marks", func(add func(...any)) {
		for _, d := range batch.Diffs {
			if len(d.Marks) > 0 {
				add(int64(d.ID), d.Marks.Encode())
			}
		}
	})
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
	} else if poolID == 0 {
		return fingerprint.DecodeMarks(data), nil
	}
	// Format 2 stored them as places in a list that several diffs share.
	pool := r.pools.get(poolID, func() []fingerprint.Mark {
		var stored []byte
		err = tx.Get([]any{&stored}, `SELECT marks FROM fact_mark_pools WHERE id = ?`, poolID)
		return fingerprint.DecodeMarks(stored)
	})
	marks := fingerprint.FromPool(pool, data)
	if marks == nil {
		return nil, cmp.Or(err, damaged("fact_marks"))
	}
	return marks, nil
}
