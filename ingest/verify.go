package ingest

import (
	"context"
	"errors"
	"os"
	"path/filepath"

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
	err = inCopy(ctx, db, func(tx *store.Tx) error {
		stale, err := derive.IsStale(tx, rules.digest())
		if err != nil {
			return err
		} else if stale {
			return ErrStale
		}
		differences, err = derive.Compare(tx, rules.forConclusions())
		return err
	})
	return differences, err
}

func inCopy(ctx context.Context, db *store.DB, work func(*store.Tx) error) error {
	folder, err := os.MkdirTemp("", "rocaudit-check-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // a temporary folder is swept in the end anyway
	path := filepath.Join(folder, "copy.db")
	if err := db.CopyTo(ctx, path); err != nil {
		return err
	}
	scratch, err := store.Create(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(scratch.Transact(ctx, work), scratch.Close())
}
