package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writable returns a database that counts as synced, in a folder whose name needs escaping.
func writable(t *testing.T) (*store.DB, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "50% of #1?", "é.db")
	db, err := store.Create(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	must(t, db.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Exec(`INSERT INTO fact_repos (name, url, synced_at) VALUES ('alpha', '', 1)`)
	}))
	return db, path
}

func column(t *testing.T, db *store.DB, query string) (values []string) {
	t.Helper()
	must(t, db.Transact(t.Context(), func(tx *store.Tx) (err error) {
		values, err = store.Column[string](tx, query)
		return err
	}))
	return values
}

func TestForeignFilesAreRefusedAndLeftAlone(t *testing.T) {
	sqlite := func(statements string) func(string) error {
		return func(path string) error {
			db, err := sql.Open("sqlite3", path)
			must(t, err)
			_, err = db.Exec(statements)
			return errors.Join(err, db.Close())
		}
	}
	for name, c := range map[string]struct {
		make func(path string) error
		want string
	}{
		"a text file": {func(path string) error {
			return os.WriteFile(path, bytes.Repeat([]byte("notes\n"), 99), 0o644)
		}, "is not a rocaudit database"},
		"another program's database": {sqlite("CREATE TABLE birds (name)"), "is not a rocaudit database"},
		"a newer format": {
			sqlite("PRAGMA application_id = 0x524f4341; PRAGMA user_version = 999"), "newer rocaudit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "x.db")
			must(t, c.make(path))
			before, _ := os.ReadFile(path)
			_, readErr := store.Open(t.Context(), path)
			_, writeErr := store.Create(t.Context(), path)
			for _, err := range []error{readErr, writeErr} {
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestReadingBeforeAnySync(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	if _, err := store.Open(t.Context(), path); !errors.Is(err, store.ErrNotSynced) {
		t.Errorf("no file: %v", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("reading made the file")
	}
	db, err := store.Create(t.Context(), path)
	must(t, err)
	must(t, db.Close())
	if _, err := store.Open(t.Context(), path); !errors.Is(err, store.ErrNotSynced) {
		t.Errorf("no repository: %v", err)
	}
}

func TestOneWriterAndReadersSeeOnlyFinishedWork(t *testing.T) {
	db, path := writable(t)
	if _, err := store.Create(t.Context(), path); !errors.Is(err, store.ErrLocked) {
		t.Errorf("second writer: %v", err)
	}
	reader, err := store.Open(t.Context(), path)
	must(t, err)
	defer func() { must(t, reader.Close()) }()
	stop := errors.New("stop")
	err = db.Transact(t.Context(), func(tx *store.Tx) error {
		must(t, tx.Exec(`DELETE FROM fact_repos`))
		if got := column(t, reader, `SELECT name FROM fact_repos`); len(got) != 1 {
			t.Errorf("during a write the reader saw %v", got)
		}
		return stop
	})
	if got := column(t, reader, `SELECT name FROM fact_repos`); !errors.Is(err, stop) || len(got) != 1 {
		t.Errorf("after a failed write: %v, %v", got, err)
	}
	if reader.Transact(t.Context(), func(tx *store.Tx) error { return tx.Exec(`DELETE FROM fact_repos`) }) == nil {
		t.Error("a reader wrote")
	}
}

func TestReplaceWritesEveryRowAndKeepsNoOther(t *testing.T) {
	db, _ := writable(t)
	for _, rows := range []int{250, 100, 3, 0} {
		must(t, db.Transact(t.Context(), func(tx *store.Tx) error {
			return tx.Replace("derived_tickets", "change, ticket", func(add func(...any)) {
				for i := range rows {
					add(i, "T-1")
				}
			})
		}))
		if got := column(t, db, `SELECT ticket FROM derived_tickets`); len(got) != rows {
			t.Errorf("%d rows, want %d", len(got), rows)
		}
	}
}
