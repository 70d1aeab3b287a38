package ingest_test

import (
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rocaudit/ingest/sample"
)

// To search further: go test ./ingest -run AnyOrder -rapid.checks 1000 -rapid.seed 0
func TestAnyOrderOfSyncsEqualsOneFreshSync(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(storyIn(t, rt), rt)
		for range rapid.IntRange(2, 6).Draw(rt, "rounds") {
			for range rapid.IntRange(4, 12).Draw(rt, "steps") {
				w.step()
			}
			w.sync(draw(w, "repository", w.names))
		}
		for _, name := range rapid.Permutation(w.names).Draw(rt, "last syncs") {
			w.sync(name)
		}
		got := w.conclusions()
		w.db = filepath.Join(t.TempDir(), "fresh.db")
		w.sync()
		fresh := w.conclusions()
		w.equal("rows that only one of the two has", without(got, fresh), without(fresh, got))
	})
}

func without(rows, others []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(others, row) })
}

// conclusions returns every view, but for what remembers earlier syncs: ref events, unreachable commits,
// and the identities that only those name.
func (s *story) conclusions() (all []string) {
	const named = `SELECT i.* FROM identities i JOIN commits c
		ON reachable AND instr(author_name || ' <' || author_email || '>' || message, i.name || ' <' || i.email || '>')`
	only := map[string]string{
		"identities": `(name, email) IN (SELECT name, email FROM (` + named + `))`,
		"people":     `person_key IN (SELECT person_key FROM (` + named + `))`,
	}
	db, err := sql.Open("sqlite3", "file:"+s.db+"?mode=ro")
	s.must(err)
	defer func() { s.must(db.Close()) }()
	for _, view := range s.rowsOf(db, `SELECT name FROM sqlite_schema WHERE type = 'view' AND name <> 'ref_events'`) {
		query := "SELECT '" + view + "', * FROM " + view + " WHERE " + cmp.Or(only[view], "true")
		for _, column := range s.rowsOf(db, `SELECT name FROM pragma_table_info(?) WHERE name IN ('sha', 'other_sha')`, view) {
			query += " AND " + column + " IN (SELECT sha FROM commits WHERE reachable)"
		}
		all = append(all, s.rowsOf(db, query)...)
	}
	return all
}

// world is two forks and their monorepo, to which anything can happen.
type world struct {
	*story
	rt      *rapid.T
	names   []string
	repos   map[string]*sample.Repo
	exists  map[[2]string]bool // by repository and ref
	commits []work
}

// work is a commit, with the one file that it wrote. Writing a whole file settles any conflict.
type work struct{ sha, path, content string }

func newWorld(s *story, rt *rapid.T) *world {
	w := &world{story: s, rt: rt, names: []string{"clr", "amdsmi", "rocm-systems"}, exists: map[[2]string]bool{}}
	clr, smi, systems := s.project("clr"), s.repo("amdsmi"), s.monorepo()
	smi.Branch(mainline, clr.SHA(mainline))
	systems.Subtree(mainline, clr.SHA(mainline), "projects/clr")
	w.repos = map[string]*sample.Repo{"clr": clr, "amdsmi": smi, "rocm-systems": systems}
	w.commits = []work{{clr.SHA(mainline), "README", "clr\n"}}
	return w
}

// draw is uniform, where rapid's own choice would favour the first.
func draw[T any](w *world, label string, among []T) T {
	return among[rapid.Uint64().Draw(w.rt, label)*0x9e3779b97f4a7c15>>32%uint64(len(among))]
}

func (w *world) step() {
	name := draw(w, "repository", w.names)
	repo, branch, old := w.repos[name], draw(w, "branch", []string{mainline, mainline, stable, "topic"}), draw(w, "commit", w.commits)
	tag := draw(w, "tag", []string{"rocm-6.1.0", "rocm-6.1.1", "rocm-6.2.0"})
	if branch != mainline && !w.exists[[2]string{name, branch}] {
		repo.Branch(branch, mainline)
		w.exists[[2]string{name, branch}] = true
	}
	folder := map[string]string{"rocm-systems": "projects/clr/"}[name]
	write := func(message, path, content string, options ...sample.Option) {
		sha := repo.Commit(branch, message, append(options, sample.Write(folder+path, content))...)
		w.commits = append(w.commits, work{sha, path, content})
	}
	copyAs := func(format string) func() {
		return func() { write(fmt.Sprintf(format, old.sha, w.title()), old.path, old.content, w.author(), w.date()) }
	}
	actions := map[string]func(){
		"commit":    func() { write(w.title(), w.path(), w.content(), w.author(), w.date()) },
		"review":    func() { write(w.reviewed(), w.path(), w.content(), w.author()) },
		"squash":    func() { write("Promote (#9)\n\n* "+w.reviewed()+"\n\n* "+w.reviewed(), old.path, old.content) },
		"backport":  copyAs("%[2]s\n\n(cherry picked from commit %[1]s)"),
		"mirror":    copyAs("%[2]s\n\n[ROCm/clr commit: %[1]s]"),
		"push back": copyAs("%[2]s\n[rocm-systems] ROCm/rocm-systems#7 (commit %.7[1]s)"),
		"redo":      func() { write(w.title(), old.path, old.content, w.author(), w.date()) },
		"revert": func() {
			write(fmt.Sprintf("Revert %q\n\nThis reverts commit %s.", w.title(), old.sha), old.path, w.content())
		},
		"merge": func() {
			repo.Branch("side", branch)
			side := repo.Commit("side", w.title(), sample.Write(folder+old.path, old.content))
			repo.Merge(branch, side)
			repo.Delete("side")
		},
		"tag":        func() { repo.Tag(tag, branch) },
		"drop":       func() { repo.Tag(tag, repo.Drop("master", branch, "Release", sample.Rename("", "release"))) },
		"force-push": func() { repo.Branch(branch, old.sha) },
		"delete": func() {
			if branch != mainline {
				repo.Delete(branch)
				delete(w.exists, [2]string{name, branch})
			}
		},
	}
	actions[draw(w, "action", slices.Sorted(maps.Keys(actions)))]()
}

// The choices are few, so that commits often agree in some of them.

func (w *world) title() string {
	return draw(w, "title", []string{"SWDEV-100 - Fix the queue", "Fix the queue (#2)", "Tune the memory", "SWDEV-200 - Add a tracer"})
}

func (w *world) reviewed() string {
	return withID(w.title(), draw(w, "Change-Id", []int{1, 2, 3, 4})) + draw(w, "trailer", []string{"", "\nReviewed-by: " + grace, "\nChange-Id: " + changeID(1)})
}

func (w *world) path() string {
	return draw(w, "path", []string{"src/queue.c", "src/memory.c", "src/trace.c"})
}

func (w *world) content() string {
	words := []string{"queue", "memory", "one", "two"}
	return code(draw(w, "head", words), 12) + code(draw(w, "tail", words), draw(w, "lines", []int{0, 4}))
}

func (w *world) author() sample.Option {
	return sample.By(draw(w, "author", []string{grace, "Example, Grace <grace@example.org>", "G. Example <grace@example.com>", "Ada Example <ada@example.com>"}))
}

func (w *world) date() sample.Option {
	return sample.AuthoredAt(draw(w, "author date", []string{"2023-12-01", "2023-12-02"}))
}
