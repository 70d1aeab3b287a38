package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// journalMode is how SQLite keeps a transaction whole.
type journalMode string

const (
	// writeAheadLog lets readers go on during a sync. All of them must share memory, and so be on one machine.
	writeAheadLog journalMode = "WAL"
	// rollbackJournal works wherever files can be locked, but readers and the writer take turns.
	rollbackJournal journalMode = "DELETE"
)

// logFiles are the write-ahead log of a database, and its index. They belong to whoever opened the database while
// they were absent, and nobody can sync who may not write to them. So they are kept from one sync to the next.
type logFiles struct{ database, log, index string }

func logOf(path string) logFiles {
	file := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		file = linked
	}
	return logFiles{database: path, log: file + "-wal", index: file + "-shm"}
}

func (l logFiles) files() []string { return []string{l.log, l.index} }

func (l logFiles) exists() bool { return exists(l.log) && exists(l.index) }

// isEmpty reports whether the database file has all that was written.
func (l logFiles) isEmpty() bool {
	info, err := os.Stat(l.log)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

// isExpected reports whether the database is in WAL mode, which SQLite cannot be asked without making the log.
func (l logFiles) isExpected() bool {
	const versionOffset, walVersion = 18, 2 // in SQLite's header
	file, err := os.Open(l.database)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // only read
	var version [1]byte
	_, err = file.ReadAt(version[:], versionOffset)
	return err == nil && version[0] == walVersion
}

// reclaim removes an empty log that this user may not write to, as a colleague's sqlite3 shell leaves it.
// It does so only while nobody else has the database open.
func (l logFiles) reclaim(ctx context.Context, options string) error {
	if !slices.ContainsFunc(l.files(), isReadOnly) {
		return nil
	}
	refused := fmt.Errorf("database %s: you may not write to its log, %s and %s, which is in use or cannot be "+
		"removed; have their owner close the database and share those files", l.database, l.log, l.index)
	db, _, err := connect(ctx, l.database, options)
	if err != nil {
		return refused
	}
	defer func() { _ = db.Close() }() // only read
	if !l.isEmpty() {
		return refused
	}
	for _, file := range l.files() {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refused
		}
	}
	return nil
}

// giveUpLog moves a database to a rollback journal, with whatever its log holds.
func giveUpLog(ctx context.Context, path string) error {
	db, _, err := connect(ctx, path, alone)
	if err != nil {
		return err
	}
	_, err = db.sql.ExecContext(ctx, "PRAGMA journal_mode = "+string(rollbackJournal))
	return errors.Join(err, db.Close())
}

// connectWithoutLog is for a reader who cannot or must not use the log. No lock keeps a sync from changing the
// file under it, so it checks afterwards that none did.
func connectWithoutLog(ctx context.Context, path string) (*DB, int, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	db, version, err := connect(ctx, path, withoutLog)
	if err == nil {
		db.asOpened = info
	}
	return db, version, err
}

// requireUnchanged fails if what was read without the log may be half of one state and half of the next.
func (db *DB) requireUnchanged() error {
	if db.asOpened == nil {
		return nil
	}
	now, err := os.Stat(db.path)
	if err == nil && now.ModTime().Equal(db.asOpened.ModTime()) && now.Size() == db.asOpened.Size() {
		return nil
	}
	return fmt.Errorf("database %s: a sync changed it while it was read; run the command again", db.path)
}
