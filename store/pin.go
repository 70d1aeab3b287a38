package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// pin is a read transaction that outlasts the calls that use it.
type pin struct {
	conn *sql.Conn
	tx   *sql.Tx
}

// Pin has every later Transact and Query, until Close, see the database as it is now. So a command that
// reads in several steps cannot mix the states before and after a sync. It is for a database from Open.
func (db *DB) Pin(ctx context.Context) error {
	if db.lock != nil || db.pinned != nil {
		return errors.New("only a database that is open for reading can be pinned, and only once")
	}
	conn, err := db.sql.Conn(ctx)
	if err != nil {
		return explain(db.path, err)
	}
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return errors.Join(explain(db.path, err), conn.Close())
	}
	db.pinned = &pin{conn, tx}
	var objects int // SQLite fixes what a transaction sees at its first read
	return explain(db.path, tx.QueryRow(`SELECT count(*) FROM sqlite_schema`).Scan(&objects))
}

func (db *DB) transactPinned(ctx context.Context, work func(*Tx) error) error {
	err := work(newTx(ctx, db.pinned.tx))
	return cmp.Or(db.requireUnchanged(), explain(db.path, err))
}

func (db *DB) unpin() {
	if db.pinned != nil {
		_ = db.pinned.tx.Rollback() // it only read
		_ = db.pinned.conn.Close()
		db.pinned = nil
	}
}
