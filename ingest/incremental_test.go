package ingest_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

// redone returns the components whose conclusions the next sync writes. It tells them by marks, which it puts on
// the stored conclusions.
func (s *story) redone() []string {
	s.withDB(func(db *store.DB) {
		s.must(db.Transact(s.outer.Context(), func(tx *store.Tx) error {
			return tx.Exec(`UPDATE derived_change_components SET evidence = 'marked'`)
		}))
	})
	s.sync()
	return s.rows(`SELECT DISTINCT component FROM derived_change_components WHERE evidence IS NOT 'marked' ORDER BY 1`)
}

func TestASyncRedoesOnlyTheComponentsThatChanged(t *testing.T) {
	s := newStory(t)
	clr, rccl, smi, fork := s.project("clr"), s.project("rccl"), s.project("amdsmi"), s.repo("rocm_smi_lib")
	fork.Branch(mainline, smi.SHA(mainline))
	fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
	s.sync()
	for _, step := range []struct {
		story  string
		happen func()
		want   []string
	}{
		{"nothing", func() {}, nil},
		{"a commit", func() { rccl.Commit(mainline, "Tune it", edit("memory", 1, "tuned")) }, []string{"rccl"}},
		{"a tag", func() { clr.Tag("rocm-6.1.0", fix) }, []string{"clr"}},
		{"a copy of another's change", func() {
			rccl.Commit(mainline, withID("Fix the queue", 1), sample.Write("queue.txt", "fixed\n"))
		}, []string{"clr", "rccl"}},
		{"a commit to a project that has a fork", func() {
			smi.Commit(mainline, "Add a gauge", source("src/gauge.c", "gauge"))
		}, []string{"amdsmi", "rocm_smi_lib"}},
		{"another setting", func() { s.settings.Tickets.Patterns = []string{"queue"} },
			[]string{"amdsmi", "clr", "rccl", "rocm_smi_lib"}},
	} {
		step.happen()
		s.equal("redone after "+step.story, s.redone(), step.want)
	}
}

func TestAPushToAMonorepoRedoesOnlyTheProjectsThatItChanges(t *testing.T) {
	s := newStory(t)
	clr, rccl, systems := s.project("clr"), s.project("rccl"), s.monorepo()
	systems.Subtree(mainline, clr.SHA(mainline), "projects/clr")
	systems.Subtree(mainline, rccl.SHA(mainline), "projects/rccl")
	// A project's first commit in the monorepo names a new folder, which the class of any path may go by.
	systems.Mirror(mainline, rccl.Commit(mainline, "Fix it", edit("queue", 1, "fix")), "projects/rccl")
	s.sync()

	tip := systems.Mirror(mainline, rccl.Commit(mainline, "Tune it", edit("memory", 1, "tuned")), "projects/rccl")
	s.equal("redone after a mirror", s.redone(), []string{"rccl", "rocm-systems"})
	s.want(`SELECT DISTINCT c.sha FROM derived_tracked_refs t JOIN fact_commits c ON c.id = t.commit_id
		JOIN fact_repos r ON r.id = t.repo_id WHERE r.name = 'rocm-systems'`, tip)

	systems.Tag("rocm-7.0.0", mainline)
	s.equal("redone after a tag", s.redone(), []string{"clr", "rccl", "rocm-systems"})
}

func TestASyncFoldsOnlyWhatTheNewCommitsBearOn(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch(stable, mainline)
	fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
	clr.Commit(mainline, withID("Tune the memory", 2), edit("memory", 1, "tuned"))
	s.sync()
	s.withDB(func(db *store.DB) {
		s.must(db.Transact(s.outer.Context(), func(tx *store.Tx) error {
			return tx.Exec(`UPDATE derived_changes SET title = 'marked'`)
		}))
	})
	clr.Pick(stable, fix)
	s.sync()
	s.want(`SELECT title FROM derived_changes WHERE title <> 'marked'`, "Fix the queue")
}
