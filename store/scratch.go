//go:build cgo

package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"
)

// Scratch returns a copy of a database that may be written to. It is one of SQLite's temporary files, which
// nobody else can open, and which is gone with Close or with the process.
func (db *DB) Scratch(ctx context.Context) (*DB, error) {
	pool, err := sql.Open(driverName, "file:?_mutex=no&_journal_mode=OFF&_synchronous=OFF&_cache_size=-65536")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // another connection would have another file
	conn, err := pool.Conn(ctx)
	if err == nil {
		err = errors.Join(db.withConnection(ctx, func(from *sqlite3.SQLiteConn) error { return backUp(from, conn) }),
			conn.Close())
	}
	if err := cmp.Or(err, db.requireUnchanged()); err != nil {
		return nil, errors.Join(fmt.Errorf("copying database %s to the folder for temporary files, "+
			"which TMPDIR sets: %w", db.path, err), pool.Close())
	}
	return &DB{path: db.path + " (a temporary copy)", sql: pool}, nil
}

func backUp(from *sqlite3.SQLiteConn, to *sql.Conn) error {
	return to.Raw(func(target any) error {
		backup, err := target.(*sqlite3.SQLiteConn).Backup("main", from, "main")
		if err != nil {
			return err
		}
		const allPages = -1
		isDone, err := backup.Step(allPages)
		if err == nil && !isDone {
			err = ErrLocked
		}
		return cmp.Or(err, backup.Finish())
	})
}
