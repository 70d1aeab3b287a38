package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"
)

// Files returns the paths of a database and of the files that SQLite and a writer keep beside it.
func Files(path string) []string {
	log := logOf(path)
	return append(log.files(), path, path+".lock", strings.TrimSuffix(log.log, "-wal")+"-journal")
}

// lockWriter takes the lock that a writer holds from its first transaction to its last.
func lockWriter(path string) (*flock.Flock, error) {
	// NFS locks only a file that is open for writing. Elsewhere, reading a colleague's lock file is enough.
	lock := flock.New(path+".lock", flock.SetPermissions(fileMode), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrPermission) && exists(lock.Path()) {
		lock = flock.New(lock.Path(), flock.SetFlag(os.O_RDONLY))
		locked, err = lock.TryLock()
	}
	switch {
	case err != nil && exists(lock.Path()):
		return nil, fmt.Errorf("database %s: cannot lock it: %w; delete %s while no sync runs, or use another --db",
			path, err, lock.Path())
	case err != nil:
		return nil, fmt.Errorf("database %s: cannot write to its folder: %w; choose another place with --db", path, err)
	case !locked:
		return nil, fmt.Errorf("database %s: %w; wait for that to finish", path, ErrLocked)
	}
	return lock, nil
}

// shareLike gives the files beside a database its permissions, so that a chmod of the database is enough.
func shareLike(path string, files []string) {
	database, err := os.Stat(path)
	if err != nil {
		return
	}
	for _, file := range files {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			_ = os.Chmod(file, database.Mode().Perm()) // only its owner can
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
