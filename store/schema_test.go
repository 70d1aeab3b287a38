package store_test

import (
	"os/exec"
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

// migrated opens the database again as if an older version had written it.
func migrated(t *testing.T, db *store.DB, path string) (*store.DB, error) {
	t.Helper()
	execute(t, db, "PRAGMA user_version = 0")
	must(t, db.Close())
	db, err := store.Create(t.Context(), path)
	if err == nil {
		t.Cleanup(func() { _ = db.Close() })
	}
	return db, err
}

func TestAUsersOwnTablesAndViewsSurviveAMigration(t *testing.T) {
	db, path := writable(t)
	execute(t, db, oneCommit+`;
		DROP TABLE mine;
		CREATE TABLE watched ( -- Commits to follow.
			sha TEXT -- In full
		);
		INSERT INTO watched VALUES ('abc');
		CREATE VIEW news AS SELECT committed_at FROM commits JOIN watched USING (sha);
		CREATE VIEW broken AS SELECT * FROM gone`)
	db, err := migrated(t, db, path)
	must(t, err)
	if got, err := ask(t.Context(), db, "select * from news", nil); got != `"2024-01-01T00:00:00Z"` {
		t.Errorf("got %s, %v", got, err)
	}
	views, err := db.Views(t.Context())
	must(t, err)
	want := []store.View{
		{Name: "broken", Yours: true, Columns: []store.ViewColumn{}},
		{Name: "news", Yours: true, Columns: []store.ViewColumn{{Name: "committed_at"}}},
		{Name: "watched", About: "Commits to follow.", Yours: true,
			Columns: []store.ViewColumn{{Name: "sha", About: "In full"}}},
	}
	if got := views[len(views)-len(want):]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAMigrationDoesNotReplaceAUsersViewOfTheSameName(t *testing.T) {
	db, path := writable(t)
	execute(t, db, "DROP VIEW relands; CREATE VIEW Relands AS SELECT 'mine'")
	_, err := migrated(t, db, path)
	if err == nil || !strings.Contains(err.Error(), `"Relands", and so have you; rename yours`) {
		t.Errorf("got %v", err)
	}
}
