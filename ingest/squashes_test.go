package ingest_test

import (
	"fmt"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestAPullRequestsCommitsShipWithItsSquash(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	older := clr.Commit(mainline, "Tidy", edit("queue", 9, "older"))
	clr.Branch("topic", mainline)
	clr.Branch("other", mainline)
	one := clr.Commit("topic", "SWDEV-1 - Fix the queue", edit("queue", 1, "one"))
	two := clr.Commit("topic", "Tidy", edit("memory", 1, "two"))
	namesake := clr.Commit("other", "Tidy", edit("memory", 5, "namesake"))
	squash := clr.Squash(mainline, "topic", "Fix a hang (#9)\n\n* SWDEV-1 - Fix the queue\n\n* Tidy")
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
	s.wantStatus(one, "rocm-6.2.0 squash")
	s.wantStatus(older, "rocm-6.2.0 ancestor")
	s.wantStatus(namesake, "unreleased")
}

func TestASubtreesSquashContainsTheCommitsThatItTook(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	const trailers = "\n\ngit-subtree-dir: projects/clr\ngit-subtree-split: "
	first := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "first"))
	systems.Commit(mainline, fmt.Sprintf("Squashed 'projects/clr/' content from commit %.7s%s%[1]s", first, trailers),
		sample.Write("projects/clr/src/queue.c", code("first", 4)))
	systems.Tag("therock-7.1", mainline)
	second := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "second"))
	pull := systems.Commit(mainline,
		fmt.Sprintf("Squashed 'projects/clr/' changes from %.7s..%.7s%s%[2]s", first, second, trailers),
		sample.Write("projects/clr/src/memory.c", code("second", 4)))
	systems.Tag("therock-7.2", mainline)
	later := clr.Commit(mainline, "Fix a signal", edit("signal", 1, "later"))
	s.sync()
	s.want(`SELECT * FROM squashes WHERE change_key = '`+pull+`'`, row(pull, second))
	s.wantStatus(first, "therock-7.1 squash")
	s.wantStatus(second, "therock-7.2 squash")
	s.wantStatus(later, "unreleased")
}
