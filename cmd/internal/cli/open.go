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

// open returns one unchanging state of the database, whose conclusions follow the configuration in force.
func (a *app) open(ctx context.Context) (*store.DB, *config.Config, error) {
	path, err := a.dbPath()
	if err != nil {
		return nil, nil, err
	}
	deadline := time.Now().Add(writerPatience)
	for {
		db, settings, err := a.openConfigured(ctx, path)
		if !errors.Is(err, store.ErrLocked) || time.Now().After(deadline) {
			return db, settings, err
		}
		time.Sleep(writerPoll)
	}
}

func (a *app) openConfigured(ctx context.Context, path string) (*store.DB, *config.Config, error) {
	db, openErr := openPinned(ctx, path)
	chosen, err := a.chooseConfig(ctx, db)
	if err == nil && errors.Is(openErr, store.ErrOldFormat) {
		if db, err = a.rebuild(ctx, path, chosen); err != nil {
			return nil, nil, err
		}
		chosen.owner, _, err = db.Owner(ctx)
		openErr = nil
	}
	if openErr != nil {
		return nil, chosen.Config, cmp.Or(err, openErr)
	}
	var state ingest.State
	if err == nil {
		state, err = ingest.StateOf(ctx, db, chosen.Settings)
	}
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	if chosen.owner.IsLost && chosen.File == "" && !a.flags.switchConfig {
		a.warn("an earlier rocaudit synced this database with settings of its own, which these answers lack; " +
			"give that file once with --config, or keep the defaults with --switch-config")
	}
	if chosen.isCopy || state == ingest.Current && !a.flags.switchConfig {
		return db, chosen.Config, nil
	}
	if err := db.Close(); err != nil { // without a write-ahead log, a reader would keep the writer out
		return nil, nil, err
	}
	db, err = a.rebuild(ctx, path, chosen)
	if errors.Is(err, store.ErrNotWritable) { // such a user can have no other conclusions than the owner's
		a.warn("the configuration is not applied, so the answer follows the database's own: " + err.Error())
		db, err = openPinned(ctx, path)
	} else if errors.Is(err, store.ErrLocked) && state == ingest.Behind {
		db, err = openBehindSync(ctx, path, chosen.Settings, err)
	}
	return db, chosen.Config, err
}

// openBehindSync opens a database that a running sync has locked, as it was before that sync. It fails unless the
// conclusions follow these settings.
func openBehindSync(ctx context.Context, path string, settings ingest.Settings, locked error) (*store.DB, error) {
	db, err := openPinned(ctx, path)
	if err != nil {
		return nil, err
	}
	if state, err := ingest.StateOf(ctx, db, settings); err != nil || state == ingest.OtherRules {
		return nil, errors.Join(cmp.Or(err, locked), db.Close())
	}
	return db, nil
}

// rebuild upgrades a database, or applies a changed configuration. It pins the result before it gives up the writer's
// lock, so that no other command can come in between.
func (a *app) rebuild(ctx context.Context, path string, chosen chosenConfig) (*store.DB, error) {
	writer, err := store.Create(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("the database must be brought up to date: %w", err)
	}
	defer func() { _ = writer.Close() }() // by then its work is committed, or has failed
	if chosen.owner, chosen.repos, err = writer.Owner(ctx); err != nil {
		return nil, err
	}
	// An earlier format does not say whose it is. The defaults only stand in, until a file is given or a sync runs.
	if chosen.owner.Path != "" || chosen.File != "" || a.flags.switchConfig {
		if err := a.claim(writer, chosen); err != nil {
			return nil, err
		}
	}
	if writer.IsOldFormat() {
		a.say("Upgrading the database.")
	} else {
		a.say("Applying the changed configuration.")
	}
	warnings, err := ingest.Rebuild(ctx, writer, chosen.Settings)
	if err != nil {
		return nil, err
	}
	a.warn(warnings...)
	return openPinned(ctx, path)
}

// create opens the database for a sync, and makes it if need be.
func (a *app) create(ctx context.Context) (*store.DB, *config.Config, error) {
	chosen, err := a.currentConfig() // a broken file leaves no empty database behind
	if err != nil {
		return nil, nil, err
	}
	if chosen.isCopy { // that has no credentials, and nobody should fetch by what a copied database says
		return nil, nil, fmt.Errorf("this database belongs to the configuration %s, which cannot be read; "+
			"name it with --config, or add --switch-config to do without", chosen.path)
	}
	path, err := a.dbPath()
	if err != nil {
		return nil, nil, err
	}
	db, err := store.Create(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	if chosen.owner, chosen.repos, err = db.Owner(ctx); err == nil {
		err = a.claim(db, chosen)
	}
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return db, chosen.Config, nil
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
