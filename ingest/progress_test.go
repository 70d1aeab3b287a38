package ingest_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"rocaudit/ingest"
	"rocaudit/store"
)

func TestProgressCountsTheRepositoriesThatChanged(t *testing.T) {
	s := newStory(t)
	clr, _, rccl := s.project("clr"), s.project("amdsmi"), s.project("rccl")
	s.sync()
	clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	rccl.Commit(mainline, "Fix the memory", edit("memory", 1, "fix"))
	var mutex sync.Mutex
	var turns []string
	note := func(step ingest.Step) {
		mutex.Lock()
		defer mutex.Unlock()
		if step.Doing == "reading commits" && step.Done == 0 {
			turns = append(turns, fmt.Sprintf("%s, %d of %d, %.1f", step.Repo, step.Turn, step.Turns, step.Share))
		}
	}
	s.withDB(func(db *store.DB) {
		_, err := ingest.Sync(t.Context(), db, s.settings, ingest.Options{NoGitHub: true, Now: s.now, Progress: note})
		s.must(err)
	})
	s.equal("the turns", slices.Compact(turns), []string{"clr, 1 of 2, 0.0", "rccl, 2 of 2, 0.5"})
}
