// Package store opens, locks and migrates a rocaudit database, and runs transactions on it.
// The SQL views are the stable interface to the data; the tables are private.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the driver
)

var (
	// ErrNotSynced reports a database that no sync has filled yet.
	ErrNotSynced = errors.New("no data yet")
	// ErrLocked reports that another process is writing to the database.
	ErrLocked = errors.New("another rocaudit is writing to it")
)

// DB is an open database.
type DB struct {
	path string
	sql  *sql.DB
	lock *flock.Flock // held only by a writer
}

// Open opens a synced database for reading. It migrates one that an older version wrote.
func Open(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, notSynced(path)
	}
	db, version, err := connect(ctx, path, "mode=rw&_query_only=1")
	if cannotMakeLog(err, path) {
		db, version, err = connect(ctx, path, "mode=ro&immutable=1")
	}
	if err != nil {
		return nil, explain(path, err)
	}
	if version > 0 && version < formatVersion {
		if err := errors.Join(db.Close(), upgrade(ctx, path)); err != nil {
			return nil, err
		}
		return Open(ctx, path)
	}
	if err := db.requireSynced(ctx, version); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Create opens a database for writing, and makes it if need be. There is one writer at a time;
// readers go on seeing the last finished transaction.
func Create(ctx context.Context, path string) (*DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, fmt.Errorf("database %s: %w; choose another place with --db", path, err)
	}
	lock := flock.New(path + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("database %s: cannot write to its folder: %w; choose another place with --db", path, err)
	} else if !locked {
		return nil, fmt.Errorf("database %s: %w; wait for that to finish", path, ErrLocked)
	}
	db, version, err := connect(ctx, path, "mode=rwc&_txlock=immediate&_synchronous=NORMAL&_cache_size=-65536")
	if err != nil {
		return nil, errors.Join(explain(path, err), lock.Unlock())
	}
	db.lock = lock
	if version < formatVersion {
		if err := db.migrate(ctx); err != nil {
			return nil, errors.Join(explain(path, err), db.Close())
		}
	}
	return db, nil
}

func upgrade(ctx context.Context, path string) error {
	db, err := Create(ctx, path)
	if err != nil {
		return fmt.Errorf("upgrading from an older format: %w", err)
	}
	return db.Close()
}

// connect opens the file and returns its format version, which is 0 before the first migration.
func connect(ctx context.Context, path, options string) (*DB, int, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, 0, fmt.Errorf("database %s is a folder; name a file, such as %s", path, filepath.Join(path, "rocaudit.db"))
	}
	pool, err := sql.Open("sqlite3", dataSource(path, options))
	if err != nil {
		return nil, 0, err
	}
	db := &DB{path: path, sql: pool}
	version, err := db.format(ctx)
	if err != nil {
		_ = pool.Close()
		return nil, 0, err
	}
	return db, version, nil
}

// dataSource holds the pragmas, since one set by Exec would reach one pooled connection only.
func dataSource(path, options string) string {
	return "file:" + url.PathEscape(path) + "?_busy_timeout=10000&_mutex=no&" + options
}

func (db *DB) requireSynced(ctx context.Context, version int) error {
	synced := false
	if version > 0 {
		const query = `SELECT EXISTS (SELECT 1 FROM fact_repos WHERE synced_at IS NOT NULL)`
		if err := db.sql.QueryRowContext(ctx, query).Scan(&synced); err != nil {
			return explain(db.path, err)
		}
	}
	if !synced {
		return notSynced(db.path)
	}
	return nil
}

func notSynced(path string) error {
	return fmt.Errorf(`%w in %s; run "rocaudit sync" first, or try "rocaudit demo"`, ErrNotSynced, path)
}

// Close closes the database and gives up a writer's lock.
func (db *DB) Close() error {
	err := db.sql.Close()
	if db.lock != nil {
		err = errors.Join(err, db.lock.Unlock())
	}
	return err
}
