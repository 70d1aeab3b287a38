package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/store"
)

const (
	// writerPatience outlasts another command that applies its configuration, but not a long sync.
	writerPatience = 15 * time.Second
	writerPoll     = 20 * time.Millisecond
)

// open returns one unchanging state of the database, whose conclusions were drawn with the configuration in force.
func (a *app) open(ctx context.Context) (*store.DB, *config.Config, error) {
	settings, err := a.loadConfig()
	if err != nil {
		return nil, nil, err
	}
	path, err := a.dbPath()
	if err != nil {
		return nil, nil, err
	}
	deadline := time.Now().Add(writerPatience)
	for {
		db, err := a.openConfigured(ctx, path, settings)
		if !errors.Is(err, store.ErrLocked) || time.Now().After(deadline) {
			return db, settings, err
		}
		time.Sleep(writerPoll)
	}
}

func (a *app) openConfigured(ctx context.Context, path string, settings *config.Config) (*store.DB, error) {
	db, err := openPinned(ctx, path)
	if err != nil {
		return nil, err
	}
	drawnWith, err := ingest.DrawnWith(ctx, db, settings.Settings)
	stale, staleErr := ingest.IsStale(ctx, db, settings.Settings)
	if err := cmp.Or(err, staleErr); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	// With no file, a database from elsewhere keeps its own settings.
	keepsOwn := settings.File == "" && (drawnWith == ingest.OtherSettings || drawnWith == ingest.EarlierSettings)
	if keepsOwn && drawnWith == ingest.EarlierSettings {
		a.warn("an earlier rocaudit drew this database's conclusions, so some answers are incomplete; " +
			`give its configuration with --config, or run "rocaudit sync"`)
	}
	if keepsOwn || !stale {
		return db, nil
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	db, err = a.applyConfiguration(ctx, path, settings)
	if errors.Is(err, store.ErrLocked) && drawnWith == ingest.TheseSettings {
		return openBehindSync(ctx, path, settings, err)
	}
	return db, err
}

// openBehindSync opens a database that a running sync has locked, as it was before that sync. It fails unless the
// conclusions were drawn with these settings.
func openBehindSync(ctx context.Context, path string, settings *config.Config, locked error) (*store.DB, error) {
	db, err := openPinned(ctx, path)
	if err != nil {
		return nil, err
	}
	if drawnWith, err := ingest.DrawnWith(ctx, db, settings.Settings); err != nil || drawnWith != ingest.TheseSettings {
		return nil, errors.Join(cmp.Or(err, locked), db.Close())
	}
	return db, nil
}

// applyConfiguration draws the conclusions again. It pins the result before it gives up the writer's lock,
// so that no command with another configuration can come in between.
func (a *app) applyConfiguration(ctx context.Context, path string, settings *config.Config) (*store.DB, error) {
	writer, err := store.Create(ctx, path)
	if errors.Is(err, store.ErrLocked) {
		return nil, fmt.Errorf("the changed configuration cannot be applied: %w", err)
	}
	if err != nil { // a user who may only read can have no other conclusions than the owner's
		a.warn("the configuration is not applied, so the answer follows the database's own: " + err.Error())
		return openPinned(ctx, path)
	}
	defer func() { _ = writer.Close() }() // by then its work is committed, or has failed
	a.say("Applying the changed configuration.")
	warnings, err := ingest.Rebuild(ctx, writer, settings.Settings)
	if err != nil {
		return nil, fmt.Errorf("the changed configuration cannot be applied: %w", err)
	}
	a.warn(warnings...)
	return openPinned(ctx, path)
}

func openPinned(ctx context.Context, path string) (*store.DB, error) {
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := db.Pin(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
