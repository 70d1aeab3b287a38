package conclude

import "rocaudit/store"

// Discard has the next Draw rely on nothing that earlier ones stored.
func Discard(tx *store.Tx) error {
	return tx.Exec(`DELETE FROM meta WHERE key = 'settings'; DELETE FROM fact_missing`)
}
