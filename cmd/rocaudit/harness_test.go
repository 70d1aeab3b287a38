package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// asProgram in the environment makes the test binary be rocaudit, so that tests run real processes.
const asProgram = "ROCAUDIT_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// user is someone with a home folder, a configuration file and some repositories.
type user struct {
	t                 *testing.T
	home              string // also the working folder
	db, config, cache string
	env               []string
	stdin             string
	folder            *sample.Folder
	repos, settings   string // the configuration file's two parts
}

// newUser marks the test as parallel.
func newUser(t *testing.T) *user {
	t.Parallel()
	return anotherUser(t)
}

func anotherUser(t *testing.T) *user {
	u := &user{t: t, home: t.TempDir()}
	u.db, u.config, u.cache = u.path("data/rocaudit.db"), u.path("config.toml"), u.path("cache")
	u.folder = sample.NewFolder(u.path("repos"), t.Fatal)
	u.write(u.config, "")
	return u
}

func (u *user) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(u.home, name)
}

// write makes a file, under the home folder unless its name is absolute, and returns its path.
func (u *user) write(name, content string) string {
	u.t.Helper()
	path := u.path(name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

// repo makes an empty repository, and adds it to the configuration.
func (u *user) repo(name string) *sample.Repo {
	repo := u.folder.Repo(name)
	u.track(name, repo.Dir())
	return repo
}

// track adds a [[repo]] to the configuration.
func (u *user) track(name, url string) {
	u.repos += fmt.Sprintf("[[repo]]\nname = %q\nurl = %q\n", name, url)
	u.configure(u.settings)
}

// configure sets all of the configuration but the repositories.
func (u *user) configure(settings string) {
	u.settings = settings
	u.write(u.config, u.settings+"\n"+u.repos)
}

// process is a rocaudit that has been started. After wait, it has its output and exit code.
type process struct {
	t              *testing.T
	command        *exec.Cmd
	out, err       strings.Builder
	stdout, stderr string
	code           int // -1 if a signal ended it
}

// prepare gives the process nothing of the test's own environment: no token, no proxy, no git on its path.
func (u *user) prepare(args ...string) *process {
	program, err := os.Executable()
	u.must(err)
	p := &process{t: u.t, command: exec.CommandContext(u.t.Context(), program, args...)}
	p.command.Env = append([]string{asProgram + "=1", "GORACE=atexit_sleep_ms=0",
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"HOME=" + u.home, "ROCAUDIT_DB=" + u.db, "ROCAUDIT_CONFIG=" + u.config, "ROCAUDIT_CACHE=" + u.cache}, u.env...)
	p.command.Dir, p.command.Stdin, p.command.Stdout, p.command.Stderr = u.home, strings.NewReader(u.stdin),
		&p.out, &p.err
	return p
}

func (p *process) start() *process {
	p.t.Helper()
	if err := p.command.Start(); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *process) wait() *process {
	_ = p.command.Wait() // the exit code tells
	p.stdout, p.stderr, p.code = p.out.String(), p.err.String(), p.command.ProcessState.ExitCode()
	return p
}

// exits requires an exit code, and words in the messages.
func (p *process) exits(code int, words ...string) *process {
	p.t.Helper()
	if p.code != code {
		p.t.Fatalf("rocaudit %q: exit code %d, want %d\n%s%s", p.command.Args[1:], p.code, code, p.stdout, p.stderr)
	}
	contains(p.t, p.stderr, words...)
	return p
}

// try runs rocaudit to its end, whatever comes of it.
func (u *user) try(args ...string) *process { return u.prepare(args...).start().wait() }

// run requires success, and returns what was printed.
func (u *user) run(args ...string) string {
	u.t.Helper()
	return u.try(args...).exits(0).stdout
}

// decode runs a command with --format json.
func (u *user) decode(into any, args ...string) {
	u.t.Helper()
	u.must(json.Unmarshal([]byte(u.run(append(args, "--format", "json")...)), into))
}

// rows reads the database as another program would. Each row is its values, with "|" between them.
func (u *user) rows(query string) []string {
	u.t.Helper()
	db := u.connect("ro")
	defer func() { u.must(db.Close()) }()
	return u.rowsOf(db, query)
}

func (u *user) connect(mode string) *sql.DB {
	db, err := sql.Open("sqlite3", "file:"+url.PathEscape(u.db)+"?_busy_timeout=10000&mode="+mode)
	u.must(err)
	return db
}

func (u *user) rowsOf(db *sql.DB, query string, args ...any) []string {
	u.t.Helper()
	rows, err := db.Query(query, args...)
	u.must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	u.must(err)
	var all []string
	for rows.Next() {
		values, into, texts := make([]sql.NullString, len(columns)), make([]any,
			len(columns)), make([]string, len(columns))
		for i := range into {
			into[i] = &values[i]
		}
		u.must(rows.Scan(into...))
		for i, value := range values {
			if texts[i] = value.String; !value.Valid {
				texts[i] = "NULL"
			}
		}
		all = append(all, strings.Join(texts, "|"))
	}
	u.must(rows.Err())
	return all
}

// wantRows requires a query's rows, in order.
func (u *user) wantRows(query string, want ...string) {
	u.t.Helper()
	if got := u.rows(query); !slices.Equal(got, want) {
		u.t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

// conclusions returns every row of every view, but for what earlier syncs leave behind: ref events,
// and unreachable commits with their authors.
func (u *user) conclusions() []string {
	u.t.Helper()
	current := map[string]string{
		"sha":        "SELECT sha FROM commits WHERE reachable",
		"person_key": "SELECT person_key FROM commits WHERE reachable UNION SELECT person_key FROM credits",
	}
	db := u.connect("ro")
	defer func() { u.must(db.Close()) }()
	var all []string
	for _, view := range u.rowsOf(db, `
		SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT IN ('ref_events', 'lost_commits')
			AND name NOT GLOB 'derived_*'
		ORDER BY name`) {
		query := "SELECT * FROM " + view + " WHERE true"
		for _, column := range u.rowsOf(db, `
			SELECT name FROM pragma_table_info(?) WHERE name IN ('sha', 'person_key')`, view) {
			query += fmt.Sprintf(" AND %s IN (%s)", column, current[column])
		}
		for _, row := range slices.Sorted(slices.Values(u.rowsOf(db, query))) {
			all = append(all, view+": "+row)
		}
	}
	return all
}

// wantConclusions names the first row that differs.
func (u *user) wantConclusions(want []string) {
	u.t.Helper()
	got := append(u.conclusions(), "")
	for i, row := range append(slices.Clone(want), "") {
		if got[i] != row {
			u.t.Fatalf("the conclusions differ:\n got %s\nwant %s", cmp.Or(got[i], "no more"), cmp.Or(row, "no more"))
		}
	}
}

// fresh returns the conclusions of one sync, with the same configuration and a new database and cache.
func (u *user) fresh() []string {
	u.t.Helper()
	other := *u
	other.db, other.cache = filepath.Join(u.t.TempDir(), "fresh.db"), u.t.TempDir()
	other.run("sync")
	return other.conclusions()
}

// syncsAsFresh requires that the next sync ends sound, and equal to a fresh one.
func (u *user) syncsAsFresh() {
	u.t.Helper()
	u.run("sync")
	u.run("status", "--check")
	u.wantConclusions(u.fresh())
}

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}
