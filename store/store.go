// Package store opens, locks and migrates a rocaudit database, and runs transactions on it.
// The SQL views are the stable interface to the data; the tables are private.
package store

import (
	"database/sql"
	"errors"
	"io/fs"

	"github.com/gofrs/flock"
)

var (
	// ErrNotSynced reports a database that no sync has filled yet.
	ErrNotSynced = errors.New("no data yet")
	// ErrOldFormat reports a database that cannot be read until a transaction from Create has upgraded it.
	ErrOldFormat = errors.New("it has the format of an earlier rocaudit")
	// ErrNotWritable reports a database that this user may only read.
	ErrNotWritable = errors.New("you may not write to it")
	// ErrLocked reports that another process is writing to the database.
	ErrLocked = errors.New("another rocaudit is writing to it")
)

// StartAfresh is the advice for a damaged database. It costs users none of their own tables.
const StartAfresh = `sync into a new file with --db, and keep this one: ` +
	`sqlite3's ".recover" can get your own tables and views out of it`

// DB is an open database.
type DB struct {
	path     string
	sql      *sql.DB
	lock     *flock.Flock // held only by a writer
	pinned   *pin
	isOld    bool              // it was opened for writing in an earlier format
	pending  []func(*Tx) error // what the next transaction starts with
	asOpened fs.FileInfo       // set only where the file is read without its log
}

// IsOldFormat reports whether Create found an earlier format, which the first transaction upgrades.
func (db *DB) IsOldFormat() bool { return db.isOld }

// Close closes the database and gives up a writer's lock.
func (db *DB) Close() error {
	db.unpin()
	err := db.sql.Close()
	if db.lock != nil {
		err = errors.Join(err, db.lock.Unlock())
	}
	return err
}
