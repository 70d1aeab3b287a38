//go:build cgo

package store

import (
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"
)

// explain adds the cause and the next step to a failure of the database file. Other errors pass as they are.
func explain(path string, err error) error {
	var failure sqlite3.Error
	var explained fileError
	if errors.As(err, &explained) || !errors.As(err, &failure) {
		return err
	}
	if lacksSharedMemory(err) {
		return fileError{path, err, "its file system has no shared memory for SQLite's write-ahead log; " +
			"sync once from this machine, which gives the log up, or choose a local disk with --db"}
	}
	switch failure.Code {
	case sqlite3.ErrNotADB:
		return notOurs(path)
	case sqlite3.ErrCorrupt:
		return fileError{path, err, StartAfresh}
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		return fileError{path, err, "check that its disk has room and try again; nothing stored is lost"}
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrPerm:
		return fileError{path, err, "check that it is a file in a folder you may write to, or choose another with --db"}
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		return fileError{path, err, "another program is using it; try again when that has finished"}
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

// lacksSharedMemory reports whether the file system cannot map the index of a write-ahead log into memory.
func lacksSharedMemory(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.ExtendedCode == sqlite3.ErrIoErrSHMMap || failure.ExtendedCode == sqlite3.ErrIoErrSHMOpen ||
		failure.ExtendedCode == sqlite3.ErrIoErrSHMLock
}

// cannotUseLog reports whether a reader may have failed only for want of a write-ahead log, as in a read-only folder.
func cannotUseLog(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.Code == sqlite3.ErrReadonly || failure.Code == sqlite3.ErrCantOpen || lacksSharedMemory(err)
}
