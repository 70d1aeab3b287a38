package ingest_test

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/ingest"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

func TestARevertIsAChangeOfItsOwnLinkedToWhatItUndoes(t *testing.T) {
	for _, test := range []struct{ story, message, rule string }{
		{"git's", "Revert \"SWDEV-100 - Fix the queue\"\n\nThis reverts commit {sha}.", "sha"},
		{"under a ticket", "SWDEV-1 - Revert \"SWDEV-100 - Fix the queue\"\n\nThis reverts commit {sha}.", "sha"},
		{"reworded", "Unbreak the build\n\nThis reverts commit {sha}.", "sha"},
		{"with the Change-Id of what it undoes",
			withID("Revert \"Fix the queue\"\n\nThis reverts commit {sha}.", 1), "sha"},
		{"reworded, with that Change-Id", withID("Unbreak the build\n\nThis reverts commit {sha}.", 1), "sha"},
		{"citing a commit that does not exist",
			"Revert \"Fix the queue\"\n\nThis reverts commit " + absent + ".", "title"},
		{"citing nothing", `SWDEV-1 - Revert "Fix the queue" (#13)`, "title"},
		{"with the wrong title too", "Revert \"Other words\"\n\nThis reverts commit " + absent + ".", "inverse-patch"},
		{"in free words", "Back out the work on the queue", "inverse-patch"},
		{"of a submission", "Revert submission 1234\n\nReason for revert: hangs\n\nReverted Changes:\n" +
			changeID(1)[:10] + ":Fix the queue", "change-id"},
		{"of a submission that lists nothing", "Revert submission 1234", "inverse-patch"},
	} {
		t.Run(test.story, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			fix := clr.Commit(mainline, withID("SWDEV-100 - Fix the queue", 1), edit("queue", 1, "fix"))
			clr.Commit(mainline, "Fix it further", edit("queue", 9, "further"))
			revert := clr.Revert(mainline, fix, sample.Message(strings.ReplaceAll(test.message, "{sha}", fix)))
			s.sync()
			s.wantAlone(fix, revert)
			s.want(`SELECT * FROM reverts`, row(revert, fix, test.rule))
			s.wantStatus(fix, "reverted")
			s.wantStatus(revert, "unreleased")
		})
	}
}

func TestARevertThatCitesNothingUndoesTheNamesakeThatItInverts(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := clr.Commit(mainline, "Update the queue", edit("queue", 1, "first"))
	clr.Commit(mainline, "Update the queue", edit("queue", 5, "second"))
	revert := clr.Revert(mainline, first, sample.Message(`Revert "Update the queue"`))
	clr.Commit(mainline, "Update the queue", edit("queue", 9, "third"))
	s.sync()
	s.want(`SELECT change_key, reverted_key FROM reverts`, row(revert, first))
}

func TestWordsAloneRevertNothing(t *testing.T) {
	s := newStory(t)
	clr, smi := s.project("clr"), s.project("amdsmi")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"), edit("memory", 1, "too"))
	smi.Commit(mainline, `Revert "Fix the queue"`, edit("queue", 1, "other"))
	clr.Commit(mainline, "Revert to polling when the queue is full", edit("queue", 9, "poll"))
	clr.Commit(mainline, "Partially revert \"Fix the queue\"\n\nThis reverts commit "+fix+".",
		source("src/memory.c", "memory"))
	s.sync()
	s.want(`SELECT * FROM reverts`)
}

func TestARelandIsAChangeOfItsOwnLinkedToWhatItRedoes(t *testing.T) {
	for name, message := range map[string]string{
		"a revert of the revert": "Revert \"Revert \"Fix the queue\"\"\n\nThis reverts commit {revert}.",
		"git's Reapply":          "Reapply \"Fix the queue\"\n\nThis reverts commit {revert}.",
		"one that cites nothing": `Reapply "Fix the queue"`,
		"one that cites the fix": "Reapply \"Fix the queue\"\n\nThis reverts commit {fix}.",
		"one that names the fix": "Fix the queue, second try\n\n(cherry picked from commit " + absent + ")",
		"the same title, later":  withID("Fix the queue", 2),
		"other words":            "Try again",
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
			revert := clr.Revert(mainline, fix)
			clr.Tag("rocm-6.1.0", mainline)
			reland := clr.Revert(mainline, revert,
				sample.Message(strings.NewReplacer("{revert}", revert, "{fix}", fix).Replace(message)))
			clr.Tag("rocm-6.2.0", mainline)
			s.sync()
			s.wantAlone(fix, revert, reland)
			s.want(`SELECT * FROM relands`, row(reland, fix))
			s.wantStatus(fix, "rocm-6.2.0 ancestor")
			s.wantHeld(fix, "rocm-6.1.0 ancestor reverted", "rocm-6.2.0 ancestor")
			s.wantHeld(reland, "rocm-6.2.0 ancestor")
		})
	}
}

func TestARelandUnderTheOriginalsTitleIsNotACopyOnAnotherBranch(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(stable, "Fix the queue", edit("queue", 1, "fix"))
	reland := clr.Commit(mainline, "Fix the queue\n\nThis reverts commit "+absent+".", sample.By(grace),
		edit("queue", 1, "fix"))
	s.sync()
	s.wantAlone(fix, reland)
}

func TestARelandThatIsACopyIsJudgedCommitByCommit(t *testing.T) {
	for name, reland := range map[string]func(clr *sample.Repo, fix string) string{
		"it keeps its Change-Id": func(clr *sample.Repo, _ string) string {
			return clr.Commit(mainline, withID("Mend the queue", 1), edit("queue", 1, "better"))
		},
		"it keeps author, date and title": func(clr *sample.Repo, fix string) string {
			return clr.Pick(mainline, fix, sample.Message("Fix the queue"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
			clr.Revert(mainline, fix)
			clr.Tag("rocm-6.1.0", mainline)
			again := reland(clr, fix)
			clr.Tag("rocm-6.2.0", mainline)
			clr.Revert(mainline, again)
			clr.Tag("rocm-6.3.0", mainline)
			s.sync()
			s.wantChange(fix, again)
			s.wantHeld(fix, "rocm-6.1.0 ancestor reverted", "rocm-6.2.0 ancestor", "rocm-6.3.0 ancestor reverted")
			s.wantStatus(fix, "rocm-6.2.0 ancestor")
		})
	}
}

func TestAPerforceChangeAppliedUndoneAndAppliedAgainIsThreeChanges(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	submit := func(number, title string, option sample.Option) string {
		return clr.Commit(mainline, "P4 to Git Change "+number+" by ada@ada-desk on 2019/05/01 10:00:00\n\n\t"+title+
			"\n\nAffected files ...\n\n... //depot/queue.c#2 edit",
			sample.By("foreman <foreman@example.com>"), option)
	}
	first := submit("100", "SWDEV-100 - Fix the queue", edit("queue", 1, "fix"))
	undone := submit("101", "Back out changelist 100", source("src/queue.c", "queue"))
	again := submit("102", "SWDEV-100 - Fix the queue", edit("queue", 1, "fix"))
	s.sync()
	s.wantAlone(first, undone, again)
	s.want(`SELECT change_key FROM changes WHERE title = 'Fix the queue'`, first, again)
	s.want(`SELECT change_key, reverted_key FROM reverts`, row(undone, first))
}

func TestAChainOfRevertsEndsAsItsLastLink(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	for _, tag := range []string{"rocm-6.1.0", "rocm-6.2.0", "rocm-6.3.0", "rocm-6.4.0"} {
		clr.Tag(tag, clr.Revert(mainline, mainline))
	}
	s.sync()
	s.wantHeld(fix, "rocm-6.1.0 ancestor reverted", "rocm-6.2.0 ancestor", "rocm-6.3.0 ancestor reverted",
		"rocm-6.4.0 ancestor")
}

func TestARevertCountsOnlyWhereItStands(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	kept := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "a"))
	undone := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "b"))
	clr.Revert(stable, clr.Backport(stable, kept))
	clr.Backport(stable, undone)
	clr.Tag("rocm-6.1.0", stable)
	revert := clr.Revert(mainline, undone)
	s.sync()
	s.wantHeld(kept, "rocm-6.1.0 copy reverted")
	s.wantStatus(kept, "unreleased")
	s.wantStatus(undone, "rocm-6.1.0 copy")

	clr.Backport(stable, revert)
	clr.Tag("rocm-6.1.1", stable)
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.wantStatus(kept, "rocm-6.2.0 ancestor")
	s.wantHeld(undone, "rocm-6.1.0 copy", "rocm-6.1.1 copy reverted", "rocm-6.2.0 ancestor reverted")
}

func TestARevertInOneForkLeavesTheOther(t *testing.T) {
	s := newStory(t)
	lib, smi := s.project("rocm_smi_lib"), s.repo("amdsmi")
	fix := lib.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	smi.Branch(mainline, fix)
	smi.Tag("rocm-6.1.0", smi.Revert(mainline, fix))
	lib.Tag("rocm-6.1.0", mainline)
	s.sync()
	s.wantStatus(fix, "reverted", "rocm-6.1.0 ancestor")
}

func TestTheRevertOfAMergeUndoesWhatThatBroughtIn(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	one := clr.Commit("topic", "Fix the queue", edit("queue", 1, "one"))
	two := clr.Commit("topic", "Fix the memory", edit("memory", 1, "two"))
	before := clr.Commit(mainline, "Fix a signal", edit("signal", 1, "three"))
	revert := clr.Revert(mainline, clr.Merge(mainline, "topic"))
	clr.Tag("rocm-6.1.0", mainline)
	s.sync()
	s.wantStatus(one, "reverted")
	s.wantStatus(two, "reverted")
	s.wantStatus(before, "rocm-6.1.0 ancestor")
	clr.Tag("rocm-6.2.0", clr.Revert(mainline, revert))
	s.sync()
	s.wantStatus(one, "rocm-6.2.0 ancestor")
}

func TestTheRevertOfASquashUndoesWhatThatContains(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "one"))
	clr.Commit(mainline, withID("Fix the memory", 2), edit("memory", 1, "two"))
	squash := clr.Squash(stable, mainline,
		"Promote (#9)\n\n* "+withID("Fix the queue", 1)+"\n\n* "+withID("Fix the memory", 2))
	clr.Tag("rocm-6.1.0", clr.Revert(stable, squash))
	clr.Tag("rocm-6.1.1", clr.Revert(stable, stable))
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.wantHeld(one, "rocm-6.1.0 squash reverted", "rocm-6.1.1 squash", "rocm-6.2.0 ancestor")
}

func TestARevertInTheMonorepoUndoesAMirroredChange(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	systems.Mirror(mainline, clr.SHA(mainline), "projects/clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	revert := systems.Revert(mainline, systems.Mirror(mainline, fix, "projects/clr"))
	systems.Tag("therock-7.9", mainline)
	s.sync()
	s.want(`SELECT change_key, reverted_key FROM reverts`, row(revert, fix))
	s.wantStatus(fix, "reverted")

	clr.Tag("rocm-7.1.0", clr.PushBack(mainline, revert, "projects/clr", 7))
	s.sync()
	s.wantHeld(fix, "rocm-7.1.0 ancestor reverted", "therock-7.9 copy reverted")
}

func TestOneRevertOfSeveralCommitsUndoesThoseThatItDoesNotCite(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "first"))
	between := clr.Commit(mainline, "Fix a signal", edit("signal", 1, "between"))
	second := clr.Commit(mainline, "Fix it further", edit("queue", 9, "second"), edit("memory", 1, "too"))
	revert := clr.Commit(mainline, "Revert \"Fix the queue\"\n\nThis reverts commit "+first+".",
		source("src/queue.c", "queue"), source("src/memory.c", "memory"))
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.want(`SELECT * FROM reverts`, row(revert, first, "sha"), row(revert, second, "inverse-patch"))
	s.wantStatus(second, "reverted")
	s.wantStatus(between, "rocm-6.2.0 ancestor")
}

// flipFlop makes one edit and reverts it, many times, and tags the last time that it stands.
func flipFlop(repo *sample.Repo, times int) (first string) {
	for range times {
		made := repo.Commit(mainline, "Enable the feature", edit("queue", 1, "feature"))
		first = cmp.Or(first, made)
		repo.Tag("rocm-6.2.0", made)
		repo.Revert(mainline, made, sample.Message(`Revert "Enable the feature"`))
	}
	repo.Tag("rocm-6.3.0", mainline)
	return first
}

func TestAnEditThatIsMadeAndRevertedOftenIsJudgedByItsLastTime(t *testing.T) {
	s := newStory(t)
	first := flipFlop(s.project("clr"), 40)
	s.sync()
	s.wantHeld(first, "rocm-6.2.0 ancestor", "rocm-6.3.0 ancestor reverted")
	s.want(`SELECT count(*), count(DISTINCT reverted_key) FROM reverts`, "40 40")
}

func BenchmarkAnEditThatIsMadeAndReverted150Times(b *testing.B) {
	dir := b.TempDir()
	repo := sample.NewFolder(dir, b.Fatal).Repo("clr")
	repo.Commit(mainline, "Start", source("src/queue.c", "queue"))
	flipFlop(repo, 150)
	settings := ingest.Settings{Repos: []ingest.Repo{{Name: "clr", URL: repo.Dir()}}}
	for b.Loop() {
		db, err := store.Create(b.Context(), filepath.Join(b.TempDir(), "rocaudit.db"))
		if err != nil {
			b.Fatal(err)
		}
		_, err = ingest.Sync(b.Context(), db, settings, ingest.Options{NoGitHub: true})
		if err = errors.Join(err, db.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

func TestARevertOnAWorkingBranchLeavesTheMainlineAlone(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("work", mainline)
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	const squashed = "\n\nSquashed commit of the following:\n\ncommit "
	revert := clr.Revert("work", clr.Squash("work", mainline, "Catch up"+squashed+fix))
	clr.Commit(mainline, "Add a tracer"+squashed+revert, source("trace.c", "trace"))
	clr.Tag("rocm-6.2.0", clr.Commit(mainline, "Rewrite the queue", source("src/queue.c", "new")))
	s.sync()
	s.wantHeld(fix, "rocm-6.2.0 ancestor")
}

func TestOneCommitThatOnlyUndoesSeveralChangesRevertsThemUnsaid(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, "Guard the queue", sample.Append("src/queue.c", code("guard", 4)))
	kept := clr.Commit(mainline, "Tune the queue", edit("queue", 1, "kept"))
	two := clr.Commit(mainline, "Log the queue", sample.Append("src/queue.c", code("log", 4)))
	clr.Commit(mainline, "Tidy", sample.Replace("src/queue.c", code("guard", 4)+code("log", 4), ""))
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.wantStatus(one, "reverted")
	s.wantStatus(two, "reverted")
	s.wantStatus(kept, "rocm-6.2.0 ancestor")
}

func TestAReleaseHoldsAHistoryWhoseFilesItCopied(t *testing.T) {
	s := newStory(t)
	clr, tests := s.project("clr"), s.folder.Repo("tests")
	tests.Commit(mainline, "Add a test", source("test/queue.c", "test"))
	fix := tests.Commit(mainline, "Extend the test", sample.Append("test/queue.c", code("more", 4)))
	copied := sample.Write("test/queue.c", code("test", 12)+code("more", 4)+code("path", 1))
	clr.Tag("rocm-6.1.0", clr.Commit(mainline, "Move the tests here", copied))
	clr.Tag("rocm-6.2.0", clr.Merge(mainline, fix, copied))
	s.sync()
	s.wantHeld(fix, "rocm-6.1.0 content", "rocm-6.2.0 ancestor")
}
