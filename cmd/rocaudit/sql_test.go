package main

import (
	"bufio"
	"database/sql"
	"errors"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func withOneChange(t *testing.T) (*user, *sample.Repo) {
	u := newUser(t)
	repo := u.repo("alpha")
	repo.Commit("develop", "Add the café", sample.Write("a.c", "a\n"), sample.At("2024-03-01"))
	u.run("sync")
	return u, repo
}

func TestSQLTakesItsQueryFromAnywhere(t *testing.T) {
	u, _ := withOneChange(t)
	const query = "\ufeff-- :until = 2030\r\nSELECT title FROM changes\r\n" +
		"WHERE authored_at >= :since AND authored_at < :until; -- all\r\n"
	u.write("my queries/é.sql", query)
	u.configure("[[query]]\nname = 'ticket'\ndescription = 'Mine.'\nsql = '''" + query[3:] + "'''")
	u.stdin = query
	for _, source := range [][]string{
		{"--", query[3:]}, {"--file", "~/my queries/é.sql"}, {"--file", "-"}, {}, {"--saved", "ticket"},
	} {
		if got := u.run(append([]string{
			"sql", "--param", "since=2024-01-01", "--format", "csv",
		}, source...)...); got != "title\nAdd the café\n" {
			t.Errorf("%q: got %q", source, got)
		}
	}
	contains(t, u.run("sql", "--list"), "Mine. since=… [until=2030]", "who-knows")
	contains(t, u.run("sql", "--show", "ticket"), "SELECT title FROM changes")
	contains(t, u.run("config"), "[[query]]")
}

func TestSQLParametersAreNumbersOnlyIfNothingIsLost(t *testing.T) {
	u, _ := withOneChange(t)
	for value, want := range map[string]string{
		"12": "integer,12", "-0.5": "real,-0.5", "007": "text,007", "6.10": "text,6.10", "1234e56": "text,1234e56",
		"'12'": "text,12", "": `text,""`, "a=b,c": `text,"a=b,c"`, "' OR 1 --": "text,' OR 1 --",
	} {
		if got := u.run("sql", "SELECT typeof(:x) AS t, :x AS x", "-p", "x="+value, "-f",
			"csv"); got != "t,x\n"+want+"\n" {
			t.Errorf("%s: got %q", value, got)
		}
	}
}

func TestSQLExplainsItsRefusals(t *testing.T) {
	u, _ := withOneChange(t)
	u.try("sql").exits(2, "the query is empty")
	u.try("sql", "SELECT", "1").exits(2, "put quotes around it")
	u.try("sql", "SELECT 1", "--list").exits(2, "a query cannot be combined with --list")
	u.try("sql", "SELECT 1; SELECT 2").exits(2, "several statements")
	u.try("sql", "SELECT :since").exits(2, "pass --param since=VALUE")
	u.try("sql", "SELECT :since", "-p", "since").exits(2, "write it as name=value")
	u.try("sql", "SELECT :since", "-p", "snice=1").exits(2, `no parameter "snice"; it takes since`)
	u.try("sql", "SELECT 1", "--format", "html").exits(2, "text, md, json or csv")
	u.try("sql", "--saved", "who-know").exits(2, "did you mean who-knows?")
	u.try("sql", "--file", "absent.sql").exits(1, "absent.sql")
	u.try("sql", "SELECT * FROM change").exits(1, "did you mean changes or")
	u.try("sql", "DROP VIEW changes").exits(1, "only queries that read")
	u.configure("[[query]]\nname = 'two'\nsql = 'SELECT 1; SELECT 2'")
	u.try("sql", "--list").exits(1, `query "two": there are several statements`)
}

func TestSQLStreamsUntilCtrlC(t *testing.T) {
	u, _ := withOneChange(t)
	p := u.prepare("sql", "WITH RECURSIVE r(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM r) SELECT i FROM r "+
		"WHERE i < 50000")
	reader, writer, err := os.Pipe()
	u.must(err)
	p.command.Stdout = writer
	p.start()
	u.must(writer.Close())
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if strings.TrimSpace(lines.Text()) == "20000" {
			u.must(p.command.Process.Signal(os.Interrupt))
		}
	}
	p.wait().exits(1, "interrupted")
}

func TestAUsersTablesAndViewsSurviveSyncsAndRebuilds(t *testing.T) {
	u, repo := withOneChange(t)
	db, err := sql.Open("sqlite3", u.db)
	u.must(err)
	_, err = db.Exec(`CREATE TABLE owners (path TEXT, team TEXT); INSERT INTO owners VALUES ('a.c', 'core');
		CREATE VIEW owned AS SELECT team, title FROM changes JOIN change_files USING (change_key)
		JOIN owners USING (path)`)
	u.must(errors.Join(err, db.Close()))
	fix := repo.Commit("develop", "Fix it", sample.Append("a.c", "b\n"))
	u.run("sync")
	u.configure("[[change]]\nid = '" + fix + "'\ntitle = 'Fix the café'")
	if got := u.run("sql", "SELECT * FROM owned ORDER BY title", "-f",
		"csv"); got != "team,title\ncore,Add the café\ncore,Fix the café\n" {
		t.Error(got)
	}
	contains(t, u.run("sql", "--schema"), "owned (yours)", "owners (yours)")
	u.run("status", "--check")
}
