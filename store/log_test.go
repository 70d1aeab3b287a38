package store

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// addRepo opens the database for one write.
func addRepo(t *testing.T, path, name string) {
	t.Helper()
	db, err := Create(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Transact(t.Context(), func(tx *Tx) error {
		return tx.Exec(`INSERT INTO fact_repos (name, url, synced_at) VALUES (?, hex(zeroblob(50000)), 1)`, name)
	})
	if closeErr := db.Close(); err != nil || closeErr != nil {
		t.Fatal(err, closeErr)
	}
}

func countRepos(t *testing.T, db *DB) (n int, err error) {
	err = db.Transact(t.Context(), func(tx *Tx) error { return tx.Get([]any{&n}, `SELECT count(*) FROM fact_repos`) })
	return n, err
}

func TestTheUmaskDecidesWhoMayShareADatabase(t *testing.T) {
	for umask, want := range map[int]os.FileMode{0o002: 0o664, 0o022: 0o644, 0o077: 0o600} {
		path := filepath.Join(t.TempDir(), "x.db")
		before := syscall.Umask(umask)
		addRepo(t, path, "alpha")
		syscall.Umask(before)
		for _, ending := range []string{"", ".lock", "-wal", "-shm"} {
			if info, err := os.Stat(path + ending); err != nil || info.Mode() != want {
				t.Errorf("umask %03o: x.db%s is %v, %v", umask, ending, info, err)
			}
		}
		if !logOf(path).isEmpty() {
			t.Error("a copy of the database file alone would lack what is in the log")
		}
	}
}

func TestADatabaseThatGaveUpItsLogStaysWithoutOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	addRepo(t, path, "alpha")
	if err := giveUpLog(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	addRepo(t, path, "beta")
	db, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if n, err := countRepos(t, db); n != 2 || err != nil || logOf(path).isExpected() {
		t.Errorf("%d repositories, %v; in WAL mode: %v", n, err, logOf(path).isExpected())
	}
}

func TestAReaderWithoutTheLogNoticesASync(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	addRepo(t, path, "alpha")
	db, _, err := connectWithoutLog(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if n, err := countRepos(t, db); n != 1 || err != nil {
		t.Errorf("before the sync: %d repositories, %v", n, err)
	}
	addRepo(t, path, "beta")
	if _, err := countRepos(t, db); err == nil || !strings.Contains(err.Error(), "run the command again") {
		t.Errorf("after the sync: %v", err)
	}
}
