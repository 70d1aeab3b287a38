//go:build cgo

package store

import (
	"database/sql"
	"errors"
	"math"

	"github.com/mattn/go-sqlite3"
)

const driverName = "rocaudit-sqlite3"

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// The sqlite3 shell has pow, and the driver only under a build tag.
		return errors.Join(conn.RegisterFunc("pow", math.Pow, true), keepLogFiles(conn))
	}})
}

// keepLogFiles has the last connection to close empty the log, where it would delete it. logFiles says why.
func keepLogFiles(conn *sqlite3.SQLiteConn) error {
	if _, err := conn.Exec("PRAGMA journal_size_limit = 0", nil); err != nil {
		return err
	}
	return conn.SetFileControlInt("main", sqlite3.SQLITE_FCNTL_PERSIST_WAL, 1)
}
