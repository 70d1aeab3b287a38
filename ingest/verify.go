package ingest

import (
	"context"
	"errors"

	"rocaudit/ingest/derive"
	"rocaudit/store"
)

// ErrStale reports conclusions that were derived with other settings, or that lag behind the facts.
var ErrStale = errors.New("the conclusions are not those of this configuration")

// Verify compares the stored conclusions, which syncs keep up to date part by part, with those that follow from
// the facts when all is derived afresh. It returns a line for each table that differs. It works on a temporary
// copy of the database, and reads no repository.
func Verify(ctx context.Context, db *store.DB, settings Settings) (differences []string, err error) {
	rules, err := settings.compile()
	if err != nil {
		return nil, err
	}
	scratch, err := db.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	err = scratch.Transact(ctx, func(tx *store.Tx) error {
		stale, err := derive.IsStale(tx, rules.digest())
		if err != nil {
			return err
		} else if stale {
			return ErrStale
		}
		differences, err = derive.Compare(tx, rules.forConclusions())
		return err
	})
	return differences, errors.Join(err, scratch.Close())
}
