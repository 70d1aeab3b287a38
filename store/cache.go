package store

import (
	"cmp"
	"fmt"
)

// WithSmallCache runs work that reads much of the database once, and would fill a large page cache in vain.
func (tx *Tx) WithSmallCache(work func() error) error {
	const fewPages = 512 // enough for the upper levels of every table
	var usual int
	if err := tx.Get([]any{&usual}, `SELECT cache_size FROM pragma_cache_size`); err != nil {
		return err
	}
	setSize := func(size int) error { return tx.Exec(fmt.Sprintf(`PRAGMA cache_size = %d`, size)) }
	if err := setSize(fewPages); err != nil {
		return err
	}
	return cmp.Or(work(), setSize(usual))
}
