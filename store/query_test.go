package store_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/store"
)

func execute(t *testing.T, db *store.DB, statements string) {
	t.Helper()
	must(t, db.Transact(t.Context(), func(tx *store.Tx) error { return tx.Exec(statements) }))
}

// ask runs a user's query, and returns its rows as Go would write their values.
func ask(ctx context.Context, db *store.DB, query string, params map[string]driver.Value) (string, error) {
	statement, err := store.ParseStatement(query)
	if err != nil {
		return "", err
	}
	var values []string
	err = db.Query(ctx, statement, params, func(_ []string, rows store.Rows) error {
		for row, err := range rows {
			if err != nil {
				return err
			}
			for _, value := range row {
				values = append(values, fmt.Sprintf("%#v", value))
			}
		}
		return nil
	})
	return strings.Join(values, " "), err
}

const oneCommit = `
	INSERT INTO fact_commits (id, sha, tree, is_merge, author_name, author_email, committer_name, committer_email,
		committed_at, oversized, subject, message)
	VALUES (1, 'abc', '', 0, '', '', '', '', 1704067200, 0, '', 'Plug a memory leak in the café');
	INSERT INTO derived_commits (commit_id, reachable, is_mirror) VALUES (1, 1, 0);
	INSERT INTO message_search (message_search) VALUES ('rebuild');
	CREATE TABLE mine (day DATE, flag BOOLEAN);
	INSERT INTO mine VALUES ('next week', 7)`

func TestQueriesThatRead(t *testing.T) {
	db, _ := writable(t)
	execute(t, db, oneCommit)
	params := map[string]driver.Value{"n": int64(2), "größe": "x"}
	for _, c := range []struct{ story, query, want string }{
		{"a semicolon and a comment may follow", "select 1; -- note", "1"},
		{"and come before", "; /* a; b */ select 1;;\r\n", "1"},
		{"a semicolon in text or a name ends nothing", `select 'a;''b' as "c;", 2 as [d;]`, `"a;'b" 2`},
		{"a name may be in double quotes", `select "day", "a""b" from (select *, 1 as [a"b] from "mine")`,
			`"next week" 1`},
		{"NULL differs from empty", "select null, '', 1.5, x'ff'", `<nil> "" 1.5 []byte{0xff}`},
		{"parameters go by name", "select :größe, @n, $n, :n + 1, ':n?'", `"x" 2 2 3 ":n?"`},
		{"recursion",
			"with recursive r(i) as (values (1) union all select i + 1 from r where i < 3) select i from r", "1 2 3"},
		{"JSON and windows", "select sum(value) over (order by key) from json_each('[1, 2]')", "1 3"},
		{"full text ignores case and accents",
			"select sha from message_search where message match 'LEAK cafe'", `"abc"`},
		{"a snippet",
			"select snippet(message_search, '[', ']', '', -1, 2) from message_search where message match 'plug'",
			`"[Plug] a"`},
		{"regular expressions", "select 'abc' regexp '^a.c$', 12 regexp '3', null regexp ''", "1 0 <nil>"},
		{"a year compares with a time", "select committed_at >= 2024, committed_at >= 2025 from commits", "1 0"},
		{"declared types change no value", "select * from mine", `"next week" 7`},
		{"a pragma that describes", "select name from pragma_table_info('mine')", `"day" "flag"`},
		{"a pragma that gives a figure", "PRAGMA page_size", "8192"},
	} {
		if got, err := ask(t.Context(), db, c.query, params); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.story, got, err, c.want)
		}
	}
}

// The database is open for writing here, so that nothing but the guard of Query stands in the way.
func TestQueriesCannotWrite(t *testing.T) {
	db, _ := writable(t)
	execute(t, db, oneCommit)
	outside := filepath.Join(t.TempDir(), "outside.db")
	for _, query := range []string{
		"drop view changes", "drop table changes", "create table t (x)", "create temp table t (x)",
		"alter table mine add x",
		"delete from mine", "delete from changes", "update mine set flag = 0 returning *",
		"with x as (select 1) insert into mine select 1, 1 from x",
		"update sqlite_schema set sql = ''", "insert into message_search (message_search) values ('rebuild')",
		"vacuum", "vacuum into '" + outside + "'", "attach '" + outside + "' as x", "analyze", "reindex",
		"begin", "savepoint s",
		"pragma query_only = 0", "pragma user_version = 9", "pragma journal_mode = delete",
		"pragma wal_checkpoint", "pragma optimize",
		"select * from pragma_optimize", "select optimize(message_search) from message_search",
		"select load_extension('x')",
	} {
		if _, err := ask(t.Context(), db, query, nil); !errors.Is(err, store.ErrReadOnly) {
			t.Errorf("%s: got %v", query, err)
		}
	}
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was written")
	}
	got, err := ask(t.Context(), db, "select *, (select count(*) from changes) from mine", nil)
	if got != `"next week" 7 0` {
		t.Errorf("afterwards: got %s, %v", got, err)
	}
	execute(t, db, "DELETE FROM mine") // the restrictions left with their connection
}

func TestMistakesGetTheNextStep(t *testing.T) {
	db, _ := writable(t)
	for query, want := range map[string]string{
		"select 1;\ncreate table t (x)":    "several statements, the second on line 2",
		" -- nothing\n;":                   "the query is empty",
		"select ?":                         "name the parameter",
		"select * from comits":             "did you mean commits?",
		"select * from main.ticket":        "did you mean tickets?",
		"select titel from changes":        "did you mean title?",
		"select c.author from commits c":   "did you mean author_name or authored_at or author_email?",
		"select landed_at from changes":    "it is a column of change_components",
		"select xylophone from changes":    `no such column: xylophone; "rocaudit sql --schema"`,
		"selec 1":                          "syntax error",
		"select 'a' regexp '('":            "missing closing )",
		"select abs(-9223372036854775808)": "integer overflow",
	} {
		if _, err := ask(t.Context(), db, query, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}

func TestRowsStreamAndAnEndlessQueryStops(t *testing.T) {
	db, _ := writable(t)
	statement, err := store.ParseStatement(
		"with recursive r(i) as (values (1) union all select i + 1 from r) select i from r where i = 1")
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	err = db.Query(ctx, statement, nil, func(_ []string, rows store.Rows) error {
		for _, err := range rows {
			if err != nil {
				return err
			}
			seen++
			go cancel()
		}
		return nil
	})
	if seen != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d rows and %v", seen, err)
	}
}

func TestAQueryDuringASyncSeesTheLastOne(t *testing.T) {
	writer, path := writable(t)
	execute(t, writer, oneCommit)
	must(t, writer.Transact(t.Context(), func(tx *store.Tx) error {
		must(t, tx.Exec("DELETE FROM derived_commits"))
		reader, err := store.Open(t.Context(), path)
		must(t, err)
		if got, err := ask(t.Context(), reader, "select sha from commits", nil); got != `"abc"` {
			t.Errorf("got %s, %v", got, err)
		}
		return reader.Close()
	}))
}

func TestLookUpsUseIndexes(t *testing.T) {
	db, _ := writable(t)
	for view, columns := range map[string][]string{
		"commits":           {"sha", "change_key", "change_id", "person_key"},
		"commit_parents":    {"sha", "parent"},
		"commit_files":      {"sha", "path"},
		"repo_commits":      {"sha"},
		"trailers":          {"sha"},
		"changes":           {"change_key", "change_id", "person_key"},
		"change_components": {"change_key"},
		"change_files":      {"change_key"},
		"links":             {"sha", "other_sha"},
		"reverts":           {"change_key", "reverted_key"},
		"tickets":           {"change_key", "ticket"},
		"people":            {"person_key"},
		"credits":           {"change_key", "person_key"},
		"release_changes":   {"change_key"},
	} {
		for _, column := range columns {
			tests := []string{"= 'a'"}
			if slices.Contains([]string{"commits.sha", "commit_files.path"}, view+"."+column) {
				tests = append(tests, "GLOB 'a*'")
			}
			for _, test := range tests {
				query := fmt.Sprintf("EXPLAIN QUERY PLAN SELECT * FROM %s WHERE %s %s", view, column, test)
				plan, err := ask(t.Context(), db, query, nil)
				readsAll := strings.Contains(plan, "SCAN") || strings.Contains(plan, "AUTOMATIC")
				if err != nil || !strings.Contains(plan, "SEARCH") || readsAll {
					t.Errorf("%s by %s %s: %s %v", view, column, test, plan, err)
				}
			}
		}
	}
}

// Private views have rows for every pair of refs, which on a real history take minutes to work out.
func TestNoViewWorksOutAPrivateOneWhole(t *testing.T) {
	db, _ := writable(t)
	var views []string
	must(t, db.Transact(t.Context(), func(tx *store.Tx) (err error) {
		views, err = store.Column[string](tx,
			`SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB 'derived_*'`)
		return err
	}))
	if !slices.Contains(views, "api_differences") {
		t.Fatalf("the views are %q", views)
	}
	for _, view := range views {
		plan, err := ask(t.Context(), db, "EXPLAIN QUERY PLAN SELECT * FROM "+view, nil)
		if err != nil || strings.Contains(plan, "MATERIALIZE derived_") {
			t.Errorf("%s: %s %v", view, plan, err)
		}
	}
}

func TestAMisspeltNameInDoubleQuotesIsNoText(t *testing.T) {
	db, _ := writable(t)
	for query, want := range map[string]string{
		`select "titel" from changes`:                    "no such column: titel; did you mean title?",
		`select 1 from changes order by "titel"`:         "no such column: titel",
		`select 1 from changes where category = "fixed"`: "text goes between single quotes",
	} {
		if _, err := ask(t.Context(), db, query, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}
