package ingest_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

const (
	mainline = "develop"
	stable   = "release/rocm-rel-6.1"
	grace    = "Grace Example <grace@example.com>"
)

// reporter is what a test and a property have in common.
type reporter interface {
	Helper()
	Errorf(format string, args ...any)
	Fatal(args ...any)
}

// story is some repositories and their database. The first question after a change of either needs a sync.
type story struct {
	t        reporter
	outer    *testing.T
	folder   *sample.Folder
	settings ingest.Settings
	db       string
	now      time.Time
}

// newStory marks the test as parallel.
func newStory(t *testing.T) *story {
	t.Parallel()
	return storyIn(t, t)
}

func storyIn(outer *testing.T, t reporter) *story {
	dir := outer.TempDir()
	return &story{
		t: t, outer: outer, folder: sample.NewFolder(dir, t.Fatal), db: filepath.Join(dir, "rocaudit.db"),
		now: time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC),
		settings: ingest.Settings{Releases: release.Settings{
			Tags:     []string{`(?:rocm|roc|therock)-(\d+\.\d+(?:\.\d+)?)`},
			Branches: []string{`release/rocm-rel-(\d+\.\d+)`},
		}},
	}
}

func (s *story) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// repo makes an empty repository, and adds it to the settings.
func (s *story) repo(name string) *sample.Repo {
	repo := s.folder.Repo(name)
	s.settings.Repos = append(s.settings.Repos, ingest.Repo{Name: name, URL: repo.Dir()})
	return repo
}

// project makes a repository with three files on its mainline, and a release branch from there.
func (s *story) project(name string) *sample.Repo {
	repo := s.repo(name)
	repo.Commit(mainline, "Start "+name, sample.Write("README", name+"\n"),
		source("src/queue.c", "queue"), source("src/memory.c", "memory"), source("src/signal.c", "signal"))
	repo.Branch(stable, mainline)
	return repo
}

// monorepo makes rocm-systems, with a file of its own.
func (s *story) monorepo() *sample.Repo {
	repo := s.repo("rocm-systems")
	repo.Commit(mainline, "Start the monorepo", sample.Write("README", "All projects\n"))
	return repo
}

// code is lines that no other word gives.
func code(word string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "run_%s_step(%d);\n", word, i)
	}
	return text.String()
}

func source(path, word string) sample.Option { return sample.Write(path, code(word, 12)) }

// edit puts four new lines in the place of one in a file that project made. Neighbouring steps conflict.
func edit(file string, step int, word string) sample.Option {
	return sample.Replace("src/"+file+".c", fmt.Sprintf("run_%s_step(%d);\n", file, step), code(word, 4))
}

// changeID makes a Change-Id from a number.
func changeID(n int) string { return "I" + strings.Repeat(fmt.Sprintf("%04x", n), 10) }

func withID(title string, n int) string { return title + "\n\nChange-Id: " + changeID(n) }

// sync reads the named repositories, or all, a day after the last sync.
func (s *story) sync(only ...string) *ingest.Summary {
	s.t.Helper()
	db, err := store.Create(s.outer.Context(), s.db)
	s.must(err)
	defer func() { s.must(db.Close()) }()
	s.now = s.now.AddDate(0, 0, 1)
	summary, err := ingest.Sync(s.outer.Context(), db, s.settings,
		ingest.Options{Only: only, NoGitHub: true, Now: s.now})
	s.must(err)
	for _, repo := range summary.Repos {
		s.must(repo.Err)
	}
	return summary
}

// rows reads the views as another program would. Each row is its values, with spaces between them.
func (s *story) rows(query string, args ...any) []string {
	s.t.Helper()
	db, err := sql.Open("sqlite3", "file:"+s.db+"?mode=ro")
	s.must(err)
	defer func() { s.must(db.Close()) }()
	return s.rowsOf(db, query, args...)
}

func (s *story) rowsOf(db *sql.DB, query string, args ...any) (all []string) {
	s.t.Helper()
	rows, err := db.Query(query, args...)
	s.must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	s.must(err)
	for rows.Next() {
		values := make([]sql.NullString, len(columns))
		into := make([]any, len(columns))
		texts := make([]string, len(columns))
		for i := range into {
			into[i] = &values[i]
		}
		s.must(rows.Scan(into...))
		for i, value := range values {
			if texts[i] = value.String; !value.Valid {
				texts[i] = "NULL"
			}
		}
		all = append(all, strings.Join(texts, " "))
	}
	s.must(rows.Err())
	return all
}

func row(values ...string) string { return strings.Join(values, " ") }

// want requires a query's rows, in any order.
func (s *story) want(query string, want ...string) {
	s.t.Helper()
	s.equal(query, slices.Sorted(slices.Values(s.rows(query))), slices.Sorted(slices.Values(want)))
}

func (s *story) equal(what string, got, want []string) {
	s.t.Helper()
	if !slices.Equal(got, want) {
		s.t.Errorf("%s\n got %q\nwant %q", what, got, want)
	}
}

// describe names a commit in a failure.
func (s *story) describe(sha string) string {
	return fmt.Sprintf("%.7s %q", sha, s.rows(`SELECT subject FROM commits WHERE sha = ?`, sha))
}

// wantChange requires that some commits, and no other, are the change that the first one keys.
func (s *story) wantChange(commits ...string) {
	s.t.Helper()
	s.equal("the copies of "+s.describe(commits[0]),
		s.rows(`SELECT sha FROM commits WHERE change_key = ? AND reachable ORDER BY sha`, commits[0]),
		slices.Sorted(slices.Values(commits)))
	s.equal("the number of copies", s.rows(`SELECT copies FROM changes WHERE change_key = ?`, commits[0]),
		[]string{fmt.Sprint(len(commits))})
}

// wantAlone requires that each commit is a change of its own.
func (s *story) wantAlone(commits ...string) {
	s.t.Helper()
	for _, sha := range commits {
		s.wantChange(sha)
	}
}

// wantLink requires the rules of the evidence between two commits, in alphabetical order.
func (s *story) wantLink(a, b string, rules ...string) {
	s.t.Helper()
	s.equal("the links of "+s.describe(a), s.rows(`SELECT DISTINCT rule FROM links
		WHERE (sha, other_sha) IN (VALUES (?1, ?2), (?2, ?1)) ORDER BY rule`, a, b), rules)
}

// wantLanded requires the components of a commit's change, each with the day on which it landed there.
func (s *story) wantLanded(sha string, want ...string) {
	s.t.Helper()
	s.equal("the components of "+s.describe(sha), s.rows(`SELECT component, date(landed_at)
		FROM change_components JOIN commits USING (change_key) WHERE sha = ? ORDER BY component`, sha), want)
}

// wantStatus requires, for each component of a commit's change by name, a status; for one that shipped, its first
// release and the evidence.
func (s *story) wantStatus(sha string, want ...string) {
	s.t.Helper()
	s.equal("the release status of "+s.describe(sha), s.rows(`
		SELECT iif(status = 'shipped', first_release || ' ' || evidence, status || ifnull(first_release, ''))
		FROM change_components cc JOIN commits c USING (change_key)
		LEFT JOIN release_changes r
			ON (r.component, r.tag, r.change_key) = (cc.component, cc.first_release, cc.change_key)
		WHERE c.sha = ? ORDER BY cc.component`, sha), want)
}

// wantHeld requires all the releases that hold a commit's change, by version, each with its evidence.
func (s *story) wantHeld(sha string, want ...string) {
	s.t.Helper()
	s.equal("the releases of "+s.describe(sha), s.rows(`
		SELECT tag || ' ' || evidence || iif(reverted, ' reverted', '')
		FROM release_changes JOIN releases r USING (component, tag) JOIN commits c USING (change_key)
		WHERE c.sha = ? ORDER BY component, position`, sha), want)
}
