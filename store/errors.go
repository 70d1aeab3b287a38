//go:build cgo

package store

import (
	"errors"
	"fmt"
	"os"

	"github.com/mattn/go-sqlite3"
)

// explain adds the cause and the next step to a failure of the database file. Other errors pass as they are.
func explain(path string, err error) error {
	var failure sqlite3.Error
	var explained fileError
	if errors.As(err, &explained) || !errors.As(err, &failure) {
		return err
	}
	switch failure.Code {
	case sqlite3.ErrNotADB:
		return notOurs(path)
	case sqlite3.ErrCorrupt:
		return fileError{path, err, "move it aside and sync again"}
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		return fileError{path, err, "check that its disk has room and try again; nothing stored is lost"}
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrPerm:
		return fileError{path, err, "check that it is a file in a folder you may write to, or choose another with --db"}
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		return fileError{path, err, "another program is writing to it; try again when that has finished"}
	}
	return err
}

type fileError struct {
	path string
	err  error
	cure string
}

func (e fileError) Error() string { return fmt.Sprintf("database %s: %v; %s", e.path, e.err, e.cure) }
func (e fileError) Unwrap() error { return e.err }

// cannotMakeLog reports whether a reader failed only for want of a write-ahead log, as in a read-only folder.
// With no log there is no writer, so the file can be read as immutable.
func cannotMakeLog(err error, path string) bool {
	var failure sqlite3.Error
	if !errors.As(err, &failure) || failure.Code != sqlite3.ErrReadonly && failure.Code != sqlite3.ErrCantOpen {
		return false
	}
	_, err = os.Stat(path + "-wal")
	return errors.Is(err, os.ErrNotExist)
}
