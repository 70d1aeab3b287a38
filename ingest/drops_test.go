package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// runtime is a repository that develops in runtime/hsa/, and releases that folder as src/ in squashed drops.
type runtime struct {
	*sample.Repo
	lines func(word string, count int) string // how its files are written
	size  int                                 // of a change, in lines
}

// inEachStyle tells a story with realistic changes, with changes of one line, and with the tiny lines of a first try.
func inEachStyle(t *testing.T, tell func(*story, runtime)) {
	t.Parallel()
	tiny := func(word string, count int) (text string) {
		for i := range count {
			text += fmt.Sprintf("%.3s%d\n", word, i)
		}
		return text
	}
	for name, r := range map[string]runtime{
		"four lines": {lines: code, size: 4}, "one line": {lines: code, size: 1}, "tiny lines": {lines: tiny, size: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			r.Repo = s.repo("ROCR-Runtime")
			r.Commit(mainline, "Start", sample.Write("runtime/hsa/queue.c", r.lines("queue", 9)),
				sample.Write("runtime/hsa/memory.c", r.lines("memory", 9)),
				sample.Write("runtime/hsa/core/signal.c", r.lines("signal", 9)),
				sample.Write("tests/test.c", r.lines("test", 9)))
			tell(s, r)
		})
	}
}

// edit replaces one of a file's first lines, under a folder.
func (r runtime) edit(folder, file string, step int, word string) sample.Option {
	name := file[strings.LastIndex(file, "/")+1:]
	return sample.Replace(folder+file+".c", strings.TrimPrefix(r.lines(name, step+1), r.lines(name, step)),
		r.lines(word, r.size))
}

func (r runtime) change(file string, step int, word string, options ...sample.Option) string {
	return r.Commit(mainline, "Work on "+word, append(options, r.edit("runtime/hsa/", file, step, word))...)
}

func (r runtime) drop(tag, revision string, options ...sample.Option) string {
	drop := r.Drop("master", revision, "Update for "+tag,
		append([]sample.Option{sample.Remove("tests"), sample.Rename("runtime/hsa", "src")}, options...)...)
	r.Tag(tag, drop)
	return drop
}

func TestADropHoldsWhatCameBeforeItsBase(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		first := r.change("queue", 1, "first")
		overwritten := r.change("memory", 1, "gone")
		r.Commit(mainline, "Rewrite it",
			sample.Replace("runtime/hsa/memory.c", r.lines("gone", r.size), r.lines("anew", r.size)))
		drop := r.drop("rocm-6.1.0", mainline)
		second, third := r.change("queue", 4, "second"), r.change("core/signal", 1, "third")
		late := r.change("queue", 7, "late")
		r.drop("rocm-6.2.0", third)
		r.Tag("rocm-6.2.1", "master")
		s.sync()
		s.wantHeld(first, "rocm-6.1.0 content", "rocm-6.2.0 content", "rocm-6.2.1 content")
		s.wantStatus(overwritten, "rocm-6.1.0 content")
		s.wantStatus(second, "rocm-6.2.0 content")
		s.wantStatus(third, "rocm-6.2.0 content")
		s.wantStatus(late, "unreleased")
		s.want(`SELECT change_key FROM changes WHERE is_drop`, drop, r.SHA("master"))
	})
}

func TestADropHoldsWhatWasPickedIntoIt(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		base := r.change("memory", 1, "base")
		passedOver, other := r.change("queue", 1, "passed"), r.change("core/signal", 1, "other")
		picked := r.change("queue", 7, "picked")
		r.drop("rocm-6.1.0", base)
		r.drop("rocm-6.1.1", base, r.edit("src/", "queue", 7, "picked"))
		s.sync()
		s.wantStatus(base, "rocm-6.1.0 content")
		s.wantHeld(picked, "rocm-6.1.1 content")
		s.wantStatus(passedOver, "unreleased")
		s.wantStatus(other, "unreleased")
	})
}

func TestADropLacksWhatWasLeftOutOfIt(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		before := r.change("queue", 1, "before")
		left := r.change("queue", 4, "left")
		after := r.change("queue", 7, "after")
		last := []string{r.change("memory", 1, "next"), r.change("core/signal", 1, "final")}
		r.Branch("candidate", mainline)
		r.drop("rocm-6.1.0", r.Revert("candidate", left))
		r.Delete("candidate")
		r.drop("rocm-6.2.0", mainline)
		s.sync()
		s.wantHeld(left, "rocm-6.2.0 content")
		for _, held := range append(last, before, after) {
			s.wantStatus(held, "rocm-6.1.0 content")
		}
	})
}

func TestADropWithAnEditOfItsOwnInEveryFile(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		first, second := r.change("queue", 1, "first"), r.change("memory", 4, "second")
		const notice = "// Released under the licence in the top folder\n"
		r.drop("rocm-6.1.0", mainline, sample.Append("src/queue.c", notice), sample.Append("src/memory.c", notice))
		late := r.change("queue", 7, "late")
		s.sync()
		s.wantStatus(first, "rocm-6.1.0 content")
		s.wantStatus(second, "rocm-6.1.0 content")
		s.wantStatus(late, "unreleased")
	})
}

func TestRevertsAndRelandsCountInDrops(t *testing.T) {
	for name, reland := range map[string]func(r runtime, fix, revert string){
		"a re-land of its own": func(r runtime, _, revert string) { r.Revert(mainline, revert) },
		"a re-land as a copy":  func(r runtime, fix, _ string) { r.Pick(mainline, fix) },
	} {
		t.Run(name, func(t *testing.T) {
			inEachStyle(t, func(s *story, r runtime) {
				fix, never := r.change("queue", 1, "fix"), r.change("memory", 7, "never")
				revert := r.Revert(mainline, fix)
				r.Revert(mainline, never)
				r.change("memory", 1, "between")
				r.drop("rocm-6.1.0", mainline)
				reland(r, fix, revert)
				r.drop("rocm-6.2.0", r.change("memory", 4, "last"))
				s.sync()
				s.wantHeld(fix, "rocm-6.1.0 content reverted", "rocm-6.2.0 content")
				s.wantStatus(never, "reverted")
			})
		})
	}
}

func TestADropJustAfterARevertDoesNotShipTheChange(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		shipped := r.change("memory", 1, "shipped")
		r.drop("rocm-6.1.0", mainline)
		never := r.change("queue", 1, "never")
		r.Revert(mainline, never)
		r.drop("rocm-6.2.0", r.Revert(mainline, shipped))
		s.sync()
		s.wantStatus(never, "reverted")
		s.wantStatus(shipped, "rocm-6.1.0 content")
		s.want(`SELECT tag FROM release_changes WHERE NOT reverted AND change_key = '`+shipped+`'`, "rocm-6.1.0")
	})
}

func TestAnOlderChangeToFilesThatNoDropShipsIsUnknown(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		old := r.Commit(mainline, "Test more", r.edit("tests/", "test", 1, "old"))
		both := r.change("queue", 1, "both", r.edit("tests/", "test", 4, "tested"))
		r.drop("rocm-6.1.0", mainline)
		recent := r.Commit(mainline, "Test again", r.edit("tests/", "test", 7, "recent"))
		s.sync()
		s.wantStatus(old, "unknown")
		s.wantStatus(both, "rocm-6.1.0 content")
		s.wantStatus(recent, "unreleased")
	})
}

func TestImportedHistoryThatShippedFromElsewhereIsUnknown(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		r.Commit("thunk", "Start the thunk", sample.Write("src/queue.c", r.lines("thunk", 9)))
		imported := r.Commit("thunk", "Fix the thunk", sample.Append("src/queue.c", r.lines("imported", r.size)))
		fix := r.change("queue", 1, "fix")
		r.drop("rocm-6.1.0", mainline)
		r.Subtree(mainline, "thunk", "libhsakmt")
		r.Delete("thunk")
		s.sync()
		s.wantStatus(imported, "unknown")
		s.wantStatus(fix, "rocm-6.1.0 content")

		r.Tag("rocm-6.3.0", mainline)
		s.sync()
		s.wantStatus(imported, "rocm-6.3.0 ancestor")
	})
}

func TestADropFollowsFilesThatCameWentAndMoved(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		r.drop("rocm-6.0.0", mainline)
		fix := r.change("queue", 1, "fix")
		moved := r.Commit(mainline, "Move the queue", sample.Rename("runtime/hsa/queue.c", "runtime/hsa/core/ring.c"))
		added := r.Commit(mainline, "Add a tracer", sample.Write("runtime/hsa/trace/trace.c", r.lines("trace", 3)))
		removed := r.Commit(mainline, "Remove the memory", sample.Remove("runtime/hsa/memory.c"))
		r.drop("rocm-6.1.0", mainline)
		late := r.Commit(mainline, "Add a lock", sample.Write("runtime/hsa/lock.c", r.lines("lock", 3)))
		s.sync()
		for _, held := range []string{fix, moved, added, removed} {
			s.wantStatus(held, "rocm-6.1.0 content")
		}
		s.wantStatus(late, "unreleased")
	})
}

func TestADropOfOneFileInTheSameLayout(t *testing.T) {
	s := newStory(t)
	repo := s.repo("clr")
	start := repo.Commit(mainline, "Start", sample.Write("a.txt", "a\n"))
	fix := repo.Commit(mainline, "Add b", sample.Append("a.txt", "b\n"))
	late := repo.Commit(mainline, "Add c", sample.Append("a.txt", "c\n"))
	repo.Tag("rocm-6.1.0", repo.Drop("master", fix, "Release"))
	s.sync()
	s.wantStatus(start, "rocm-6.1.0 content")
	s.wantStatus(fix, "rocm-6.1.0 content")
	s.wantStatus(late, "unreleased")
}

func TestADropThatSharesNoFileWithTheMainlineSaysNothing(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	old := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "old"))
	clr.Tag("rocm-6.1.0", clr.Commit("master", "Release", source("blob.c", "foreign")))
	late := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "late"))
	s.sync()
	s.wantStatus(old, "unknown")
	s.wantStatus(late, "unreleased")
}

func TestADropOnTopOfOldSharedHistory(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "one"))
	two := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "two"))
	late := clr.Commit(mainline, "Fix the queue again", edit("queue", 9, "late"))
	clr.Tag("rocm-6.1.0", clr.Drop(stable, two, "Release", sample.Rename("src", "lib")))
	s.sync()
	s.wantStatus(one, "rocm-6.1.0 content")
	s.wantStatus(two, "rocm-6.1.0 content")
	s.wantStatus(late, "unreleased")
}

func TestWhatADropsMissingFileWouldTellIsUnknown(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		base := r.change("memory", 1, "base")
		r.change("queue", 1, "passed")
		picked := r.change("queue", 7, "picked")
		r.Lose(r.drop("rocm-6.1.0", base, r.edit("src/", "queue", 7, "picked")), "src/queue.c")
		s.sync()
		s.wantStatus(base, "rocm-6.1.0 content")
		s.wantStatus(picked, "unknown")
	})
}

func TestAChangeAndItsRevertAreBothPickedIntoDrops(t *testing.T) {
	inEachStyle(t, func(s *story, r runtime) {
		base := r.change("memory", 1, "base")
		r.change("queue", 1, "passed")
		r.change("core/signal", 1, "other")
		picked := r.change("queue", 7, "picked")
		r.drop("rocm-6.1.0", base, r.edit("src/", "queue", 7, "picked"))
		r.Revert(mainline, picked)
		r.drop("rocm-6.1.1", base)
		r.drop("rocm-6.2.0", r.change("memory", 4, "last"))
		s.sync()
		s.wantHeld(picked, "rocm-6.1.0 content", "rocm-6.2.0 content reverted")
	})
}
