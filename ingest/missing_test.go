package ingest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// lose takes a file's content out of a repository, as a partial clone lacks it.
func (s *story) lose(repo *sample.Repo, revision, path string) (bringBack func()) {
	objects, kept := filepath.Join(repo.Dir(), "objects"), s.outer.TempDir()
	s.must(os.CopyFS(kept, os.DirFS(objects)))
	repo.Lose(revision, path)
	return func() {
		s.must(os.RemoveAll(objects))
		s.must(os.CopyFS(objects, os.DirFS(kept)))
	}
}

func (s *story) wantWarning(warnings []string, words string) {
	s.t.Helper()
	if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, words) }) {
		s.t.Errorf("no warning says %q: %q", words, warnings)
	}
}

func TestTreesThatWereAwayAreUnknownUntilTheyAreBack(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		base := r.change("memory", 1, "base")
		r.change("queue", 1, "passed")
		picked := r.change("queue", 7, "picked")
		r.drop("v6.1.0", base, r.edit("src/", "queue", 7, "picked"))
		r.Tag("v6.2.0", mainline)
		s.sync()

		bringBack := s.takeAway(r.Repo)
		s.settings.Releases.Tags = []string{`v(.*)`}
		s.wantWarning(s.rebuild(), "cannot be read")
		s.want(`SELECT tag, or_earlier FROM first_releases WHERE change_key = '`+picked+`'`, "v6.2.0 1")

		bringBack()
		s.sync()
		s.want(`SELECT first_release FROM change_components WHERE change_key = '`+picked+`'`, "v6.1.0")
		s.wantAsIfFresh()
	})
}

func TestABlobOfADropIsReadOnceItIsBack(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		base := r.change("memory", 1, "base")
		r.change("queue", 1, "passed")
		picked := r.change("queue", 7, "picked")
		bringBack := s.lose(r.Repo, r.drop("rocm-6.1.0", base, r.edit("src/", "queue", 7, "picked")), "src/queue.c")
		s.wantWarning(s.sync().Warnings, "cannot be read")
		s.want(`SELECT status FROM change_components WHERE change_key = '`+picked+`'`, "unknown")

		bringBack()
		s.sync()
		s.want(`SELECT first_release FROM change_components WHERE change_key = '`+picked+`'`, "rocm-6.1.0")
		s.wantAsIfFresh()
	})
}

func TestAMailmapIsReadOnceItIsBack(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"), sample.By("gx <gx@example.net>"))
	clr.Commit(mainline, "Map an address", sample.Write(".mailmap", grace+" <gx@example.net>\n"))
	const author = `SELECT p.name FROM changes c JOIN people p USING (person_key) WHERE title = 'Fix the queue'`
	bringBack := s.lose(clr, mainline, ".mailmap")
	s.wantWarning(s.sync().Warnings, "clr: its .mailmap cannot be read")
	s.want(author, "gx")

	bringBack()
	s.sync()
	s.want(author, "Grace Example")
	s.wantAsIfFresh()
}

func TestADiffIsNotMendedWhileItsCommitsTreesAreAway(t *testing.T) {
	s := newStory(t)
	clr, rccl := s.project("clr"), s.repo("rccl")
	clr.Commit(mainline, "Add a tracer", source("src/trace.c", "trace"))
	bringBackBlob := s.lose(clr, mainline, "src/trace.c")
	rccl.Commit(mainline, "Start rccl", sample.Write("README", "rccl\n"))
	s.sync()

	// The blob turns up in rccl, and the next sync finds it there.
	bringBackBlob()
	bringBackRepo := s.takeAway(clr)
	rccl.Commit(mainline, "Add a tracer", source("trace.c", "trace"))
	s.sync("rccl")

	bringBackRepo()
	s.sync()
	s.want(`SELECT copies FROM changes WHERE title = 'Add a tracer'`, "2")
	s.wantAsIfFresh()
}
