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
)

// The options of a connection. Pragmas stand here, since one set by Exec would reach one pooled connection only.
const (
	forReading = "mode=rw&_query_only=1&_busy_timeout=10000"
	forWriting = "mode=rw&_txlock=immediate&_synchronous=NORMAL&_cache_size=-65536&_busy_timeout=10000"
	// withoutLog reads the file alone and takes no lock.
	withoutLog = "mode=ro&immutable=1"
	// alone shuts out every other connection, and so needs no memory to share with them.
	alone        = "mode=rw&_locking_mode=EXCLUSIVE&_busy_timeout=10000"
	aloneOrNever = "mode=rw&_locking_mode=EXCLUSIVE&_busy_timeout=0"
)

// These leave it to the umask who may share a database.
const fileMode, folderMode = 0o666, 0o777

// Open opens a synced database for reading.
func Open(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, notSynced(path)
	}
	db, version, err := connectReader(ctx, path)
	if err != nil {
		return nil, explain(path, err)
	}
	if version > 0 && version < formatVersion {
		return nil, errors.Join(fmt.Errorf("database %s: %w", path, ErrOldFormat), db.Close())
	}
	if err := db.requireSynced(ctx, version); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func connectReader(ctx context.Context, path string) (*DB, int, error) {
	log := logOf(path)
	if !isReadOnly(path) {
		_ = log.reclaim(ctx, aloneOrNever) // reading works with another user's log too
	} else if !log.exists() && log.isExpected() {
		return connectWithoutLog(ctx, path) // SQLite would make one that the owner cannot write to
	}
	db, version, err := connect(ctx, path, forReading)
	if cannotUseLog(err) && log.isEmpty() {
		return connectWithoutLog(ctx, path)
	}
	return db, version, err
}

// Create opens a database for writing, and makes it if need be. There is one writer at a time;
// readers go on seeing the last finished transaction. The first transaction upgrades an earlier format.
func Create(ctx context.Context, path string) (*DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return nil, fmt.Errorf("database %s: %w; choose another place with --db", path, err)
	}
	if isReadOnly(path) {
		return nil, fmt.Errorf("database %s: %w; ask its owner, or choose another with --db", path, ErrNotWritable)
	}
	lock, err := lockWriter(path)
	if err != nil {
		return nil, err
	}
	db, err := connectWriter(ctx, path)
	if err != nil {
		return nil, errors.Join(explain(path, err), lock.Unlock())
	}
	db.lock = lock
	shareLike(path, append(logOf(path).files(), lock.Path()))
	return db, nil
}

func connectWriter(ctx context.Context, path string) (*DB, error) {
	// SQLite would make the file 0644 at most, whatever the umask. If this fails, it says why.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, fileMode); err == nil {
		_ = file.Close() // empty
	}
	if err := logOf(path).reclaim(ctx, alone); err != nil {
		return nil, err
	}
	if !isOnNetwork(path) {
		if db, err := connectMigrated(ctx, path, writeAheadLog); !lacksSharedMemory(err) {
			return db, err
		}
	}
	if err := giveUpLog(ctx, path); err != nil {
		return nil, err
	}
	return connectMigrated(ctx, path, rollbackJournal)
}

// connectMigrated gives the journal mode to a new database only, so that one can be chosen with the sqlite3 shell.
func connectMigrated(ctx context.Context, path string, mode journalMode) (*DB, error) {
	db, version, err := connect(ctx, path, forWriting)
	if err != nil {
		return nil, err
	}
	if version == 0 {
		err = db.initialize(ctx, mode)
	} else if version < formatVersion {
		db.isOld, db.pending = true, append(db.pending, db.migrate)
	}
	if err != nil {
		_ = db.Close() // the first error tells more
		return nil, err
	}
	return db, nil
}

// connect opens the file and returns its format version, which is 0 before the first migration.
func connect(ctx context.Context, path, options string) (*DB, int, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, 0, fmt.Errorf("database %s is a folder; name a file, such as %s",
			path, filepath.Join(path, "rocaudit.db"))
	}
	pool, err := sql.Open(driverName, "file:"+url.PathEscape(path)+"?_mutex=no&"+options)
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
