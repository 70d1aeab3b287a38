package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/store"
)

// storedKeys looks commits up in meta_keys.
type storedKeys struct{ tx *store.Tx }

// CommitsWith returns the commits that have any of some keys.
func (s storedKeys) CommitsWith(keys ...change.Key) ([]history.ID, error) {
	return store.Column[history.ID](s.tx,
		`SELECT commit_id FROM json_each(?) wanted CROSS JOIN meta_keys k ON k.key = wanted.value`,
		store.JSONList(keys))
}

// saveKeys only adds, unless all commits were folded. A key that no longer holds costs a later sync a little time.
func (f *folded) saveKeys(w *writer) {
	write := f.tx.Insert
	if w.foldsAll {
		write = f.tx.Replace
	}
	w.do(func() error {
		keys := f.changes.Keys
		slices.SortFunc(keys, func(a, b refold.CommitKey) int {
			return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Commit, b.Commit))
		})
		return write("meta_keys", "key, commit_id", func(add func(...any)) {
			for _, each := range slices.Compact(keys) {
				add(int64(each.Key), int64(each.Commit))
			}
		})
	})
}
