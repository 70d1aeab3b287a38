//go:build cgo

package store

import (
	"database/sql"

	"github.com/mattn/go-sqlite3"
)

const driverName = "rocaudit-sqlite3"

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: keepLogFiles})
}

// keepLogFiles has the last connection to close empty the log, where it would delete it. logFiles says why.
func keepLogFiles(conn *sqlite3.SQLiteConn) error {
	if _, err := conn.Exec("PRAGMA journal_size_limit = 0", nil); err != nil {
		return err
	}
	return conn.SetFileControlInt("main", sqlite3.SQLITE_FCNTL_PERSIST_WAL, 1)
}
