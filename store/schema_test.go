package store_test

import (
	"database/sql"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rocaudit/store"
)

func TestEveryPublicColumnIsExplained(t *testing.T) {
	db, _ := writable(t)
	views, err := db.Views(t.Context())
	must(t, err)
	if len(views) < 17 {
		t.Fatalf("only %d views", len(views))
	}
	for _, view := range views {
		if view.Yours || !strings.HasPrefix(view.About, "One row per") || len(view.Columns) == 0 {
			t.Errorf("%+v", view)
		}
		for _, column := range view.Columns {
			if column.About == "" {
				t.Errorf("%s.%s has no comment", view.Name, column.Name)
			}
		}
	}
}

func TestViewsWorkInOtherPrograms(t *testing.T) {
	db, path := writable(t)
	execute(t, db, oneCommit)
	views, err := db.Views(t.Context())
	must(t, err)
	query := "SELECT sha FROM message_search WHERE message MATCH 'leak'"
	for _, view := range views {
		query += " AND (SELECT count(*) FROM (SELECT * FROM " + view.Name + " LIMIT 1)) >= 0"
	}
	const script = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchone())"
	for program, args := range map[string][]string{
		"sqlite3": {"-readonly", path, query},
		"python3": {"-c", script, path, query},
	} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			got, err := exec.Command(program, args...).CombinedOutput()
			if err != nil || strings.TrimSpace(string(got)) != "abc" {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

// upgraded gives a database of format 2 some objects of a user's, and runs its first transaction.
func upgraded(t *testing.T, own string) (*store.DB, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "old.db")
	released, err := os.ReadFile("../cmd/rocaudit/testdata/format-2.db")
	must(t, errors.Join(err, os.WriteFile(path, released, 0o600)))
	old, err := sql.Open("sqlite3", path)
	must(t, err)
	_, err = old.Exec(own)
	must(t, errors.Join(err, old.Close()))
	db, err := store.Create(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db, db.Transact(t.Context(), func(*store.Tx) error { return nil })
}

// SQLite 3.40, which Debian 12 has, finds false NULLs in any other table without row ids.
func TestKeyColumnsComeFirst(t *testing.T) {
	db, _ := writable(t)
	must(t, db.Transact(t.Context(), func(tx *store.Tx) error {
		late, err := store.Column[string](tx, `SELECT t.name || '.' || c.name
			FROM pragma_table_list t, pragma_table_info(t.name) c
			WHERE t.wr AND c.pk AND c.cid >= (SELECT max(pk) FROM pragma_table_info(t.name))`)
		if len(late) > 0 {
			t.Errorf("key columns after others: %q", late)
		}
		return err
	}))
}

func TestAUsersOwnTablesAndViewsSurviveAMigration(t *testing.T) {
	db, err := upgraded(t, `
		CREATE TABLE watched ( -- Commits to follow.
			sha TEXT -- In full
		);
		INSERT INTO watched SELECT min(sha) FROM commits;
		CREATE TABLE meta_mine (note);
		CREATE VIEW news AS SELECT count(*) AS n FROM commit_parents, watched;
		CREATE VIEW broken AS SELECT * FROM gone`)
	must(t, err)
	if got, err := ask(t.Context(), db, "select n from news left join meta_mine on false", nil); got != "98" {
		t.Errorf("got %s, %v", got, err)
	}
	views, err := db.Views(t.Context())
	must(t, err)
	want := []store.View{
		{Name: "broken", Yours: true, Columns: []store.ViewColumn{}},
		{Name: "news", Yours: true, Columns: []store.ViewColumn{{Name: "n"}}},
		{Name: "watched", About: "Commits to follow.", Yours: true,
			Columns: []store.ViewColumn{{Name: "sha", About: "In full"}}},
	}
	if got := views[len(views)-len(want):]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAMigrationDoesNotReplaceAUsersViewOfTheSameName(t *testing.T) {
	_, err := upgraded(t, "DROP VIEW relands; CREATE VIEW Relands AS SELECT 'mine'")
	if err == nil || !strings.Contains(err.Error(), `"Relands", and so have you`) {
		t.Errorf("got %v", err)
	}
}
