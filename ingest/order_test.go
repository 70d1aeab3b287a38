package ingest_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

// To search further: go test ./ingest -run AnyOrder -histories 1000
var histories = flag.Uint64("histories", 12, "how many seeded histories to sync in any order")

func TestAnyOrderOfSyncsEqualsOneFreshSync(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(newStory(t), seed)
			for range 8 {
				w.round()
			}
			for _, i := range w.random.Perm(len(w.configured())) {
				w.sync(w.names[i])
			}
			w.wantAsIfFresh()
		})
	}
}

// round is some work and a sync. Few steps leave some components as they were, which the sync then skips.
func (w *world) round() {
	for range oneOf(w, 1, 2, 6, 12) {
		w.step()
	}
	if oneOf(w, true, false, false) {
		name := oneOf(w, w.names...)
		w.outer.Log(name, "is away")
		defer w.takeAway(w.repos[name])()
	}
	if oneOf(w, true, false, false, false) {
		w.reconfigure()
		w.rebuild()
	}
	only := oneOf(w, nil, []string{oneOf(w, w.configured()...)})
	w.outer.Log("sync", only)
	w.withDB(func(db *store.DB) {
		w.now = w.now.AddDate(0, 0, 1)
		options := ingest.Options{Only: only, NoGitHub: true, Now: w.now}
		_, err := ingest.Sync(w.outer.Context(), db, w.settings, options) // one that is away fails by itself
		w.must(err)
	})
	w.wantAsIfRebuilt()
}

// takeAway moves a repository to where no sync finds it.
func (s *story) takeAway(repo *sample.Repo) (bringBack func()) {
	away := repo.Dir() + ".away"
	s.must(os.Rename(repo.Dir(), away))
	return func() { s.must(os.Rename(away, repo.Dir())) }
}

func (s *story) withDB(work func(*store.DB)) {
	s.t.Helper()
	db, err := store.Create(s.outer.Context(), s.db)
	s.must(err)
	defer func() { s.must(db.Close()) }()
	work(db)
}

// rebuild is what a report does on finding that the configuration has changed.
func (s *story) rebuild() (warnings []string) {
	s.withDB(func(db *store.DB) {
		var err error
		warnings, err = ingest.Rebuild(s.outer.Context(), db, s.settings)
		s.must(err)
	})
	return warnings
}

// wantAsIfRebuilt requires that the stored facts alone give the stored conclusions.
func (s *story) wantAsIfRebuilt() {
	s.t.Helper()
	s.withDB(func(db *store.DB) {
		differences, err := ingest.Verify(s.outer.Context(), db, s.settings)
		s.must(err)
		s.equal("the tables that a rebuild changes", differences, nil)
	})
}

// wantAsIfFresh requires that one sync into an empty database gives the stored conclusions.
func (s *story) wantAsIfFresh() {
	s.t.Helper()
	fresh := *s
	fresh.db = filepath.Join(s.outer.TempDir(), "fresh.db")
	fresh.sync()
	got, want := s.conclusions(), fresh.conclusions()
	s.equal("rows that only one of the two has", without(got, want), without(want, got))
}

func without(rows, others []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(others, row) })
}

// remembered leaves out what only earlier syncs can tell: rewritten refs, and the identities and paths that only
// unreachable commits name.
var remembered = map[string]string{
	"derived_rewrites":     `false`,
	"derived_lost_commits": `false`,
	"derived_path_classes": `path_id IN (SELECT path_id FROM fact_files JOIN derived_commits USING (commit_id)
		WHERE reachable AND upstream_id IS NULL)`,
	"derived_identities":   `commits > 0`,
	"derived_placeholders": `(name, email) IN (SELECT name, email FROM derived_identities WHERE commits > 0)`,
	"derived_people":       `person_key IN ` + activePeople,
	"derived_suggestions":  `person_key IN ` + activePeople + ` AND other_key IN ` + activePeople,
}

const activePeople = `(SELECT person_key FROM derived_identities WHERE commits > 0)`

// conclusions returns the rows of every derived table, with names in the place of row ids. It leaves out the rows
// about commits that no ref reaches any more.
func (s *story) conclusions() (all []string) {
	db, err := sql.Open("sqlite3", "file:"+s.db+"?mode=ro")
	s.must(err)
	defer func() { s.must(db.Close()) }()
	for _, table := range s.rowsOf(db, `
		SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'derived_*'`) {
		values, conditions := []string{"'" + table + "'"}, []string{"true"}
		if condition, ok := remembered[table]; ok {
			conditions = append(conditions, condition)
		}
		for _, column := range s.rowsOf(db, `SELECT name FROM pragma_table_info(?)`, table) {
			value := `t."` + column + `"`
			if lookUp := nameOfID(table, column); lookUp != "" {
				name := "(" + lookUp + value + ")"
				conditions = append(conditions, "("+value+" IS NULL OR "+name+" IS NOT NULL)")
				value = name
			}
			values = append(values, value)
		}
		all = append(all, s.rowsOf(db, fmt.Sprintf("SELECT %s FROM %s t WHERE %s",
			strings.Join(values, ", "), table, strings.Join(conditions, " AND ")))...)
	}
	return all
}

// nameOfID returns the start of a query for what a column's row id stands for, or "" if it holds none.
func nameOfID(table, column string) string {
	const sha = `SELECT sha FROM fact_commits c JOIN derived_commits d ON d.commit_id = c.id
		WHERE reachable AND c.id = `
	const form = `SELECT form FROM (SELECT 0 AS id, 'absent' AS form UNION ALL SELECT id,
		json_array(kind, name, file, standing, text, binary, source, uses, spelled, generated)
		FROM fact_declarations) WHERE id = `
	forms := []string{"form", "first_form", "before", "after"}
	otherCommits := []string{
		"derived_reverts.reverted", "derived_relands.original", "derived_squashes.contained",
		"derived_line_links.other",
	}
	switch {
	case column == "gerrit_id":
		return ""
	case strings.HasPrefix(table, "derived_api_") && slices.Contains(forms, column):
		return form
	case column == "repo_id":
		return `SELECT name FROM fact_repos WHERE id = `
	case column == "path_id":
		return `SELECT path FROM fact_paths WHERE id = `
	case column == "change", strings.HasSuffix(column, "_id"), slices.Contains(otherCommits, table+"."+column):
		return sha
	}
	return ""
}

func TestVerifyNamesTheTableThatWasAltered(t *testing.T) {
	s := newStory(t)
	s.project("clr").Tag("rocm-6.1.0", mainline)
	s.sync()
	s.withDB(func(db *store.DB) {
		ctx := t.Context()
		s.must(db.Transact(ctx, func(tx *store.Tx) error { return tx.Exec(`UPDATE derived_changes SET title = 'x'`) }))
		differences, err := ingest.Verify(ctx, db, s.settings)
		s.must(err)
		s.equal("the differences", differences, []string{"derived_changes (rows extra: 1, lacking: 1)"})
	})
	s.want(`SELECT title FROM changes`, "x")
}
