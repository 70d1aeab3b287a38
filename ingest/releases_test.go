package ingest_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestReleasesOrderByVersionAndNotByNameOrDate(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", sample.At("2024-02-01"), edit("queue", 1, "fix"))
	clr.Tag("therock-7.14", mainline)
	clr.Tag("rocm-6.10.0", mainline)
	clr.AnnotatedTag("rocm-6.9.0", mainline, sample.At("2024-09-01"))
	clr.Tag("therock-7.9", mainline)
	clr.Tag("rocm-7.10.1", mainline)
	clr.Tag("roc-2.10.0", stable)
	clr.Tag("rocm-test-09212024", mainline)
	clr.Tag("rocm-6.0.0-rc1", mainline)
	clr.Branch("rocm-5.0.0", mainline)
	s.sync()
	s.equal("releases", s.rows(`SELECT tag, date(released_at), sha = ? FROM releases ORDER BY position`, fix),
		[]string{"roc-2.10.0 2024-01-01 0",
			"rocm-6.9.0 2024-09-01 1", "rocm-6.10.0 2024-02-01 1", "therock-7.9 2024-02-01 1",
			"rocm-7.10.1 2024-02-01 1",
			"therock-7.14 2024-02-01 1"})
	s.wantStatus(fix, "rocm-6.9.0 ancestor")
}

func TestReleaseTagsAreASetting(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Tag("rocm-6.1.0", mainline)
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	clr.Tag("x86-v4.10", mainline)
	clr.Tag("x86-v4.9", mainline)
	s.sync()
	s.wantStatus(fix, "unreleased")
	s.settings.Releases.Tags = []string{`x86-v(\d+\.\d+)`}
	s.sync()
	s.want(`SELECT tag, version FROM releases`, "x86-v4.9 4.9", "x86-v4.10 4.10")
	s.wantStatus(fix, "x86-v4.9 ancestor")
}

func TestEachKindOfEvidenceAndEachStatus(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	start := clr.SHA(mainline)
	copied := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "copied"))
	squashed := clr.Commit(mainline, withID("Fix the memory", 1), edit("memory", 1, "squashed"))
	redone := clr.Commit(mainline, "Fix a signal", edit("signal", 1, "redone"), sample.Append("README", "Hang\n"))
	passedOver := clr.Commit(mainline, "Fix the queue again", edit("queue", 9, "passed"))
	reverted := clr.Commit(mainline, "Fix the memory again", edit("memory", 9, "reverted"))
	clr.Revert(mainline, reverted)
	clr.Backport(stable, copied)
	clr.Commit(stable, "Promote (#9)\n\n* "+withID("Fix the memory", 1)+"\n\n* Say so", edit("memory", 1, "squashed"),
		sample.Append("README", "Fixed\n"))
	clr.Commit(stable, "Stop a hang", sample.By(grace), edit("signal", 1, "redone"))
	clr.Tag("rocm-6.1.0", stable)
	clr.Tag("rocm-6.2.0", mainline)
	waiting := clr.Commit(mainline, "Add a tracer", source("trace.c", "waiting"))
	clr.Backport(stable, waiting)
	s.sync()
	s.wantHeld(start, "rocm-6.1.0 ancestor", "rocm-6.2.0 ancestor")
	s.wantHeld(copied, "rocm-6.1.0 copy", "rocm-6.2.0 ancestor")
	s.wantHeld(squashed, "rocm-6.1.0 squash", "rocm-6.2.0 ancestor")
	s.wantHeld(redone, "rocm-6.1.0 content", "rocm-6.2.0 ancestor")
	s.wantStatus(copied, "rocm-6.1.0 copy")
	s.wantStatus(passedOver, "rocm-6.2.0 ancestor")
	s.wantStatus(reverted, "reverted")
	s.wantStatus(waiting, "unreleased")
}

func TestOneCommitShipsInEachComponentByItsOwnTags(t *testing.T) {
	s := newStory(t)
	lib, smi := s.project("rocm_smi_lib"), s.repo("amdsmi")
	lib.Tag("rocm-6.0.0", mainline)
	fix := lib.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	lib.Tag("rocm-6.1.0", mainline)
	smi.Branch(mainline, fix)
	smi.Tag("rocm-6.0.0", mainline)
	s.sync()
	s.wantStatus(fix, "rocm-6.0.0 ancestor", "rocm-6.1.0 ancestor")
}

func TestAMonorepoTagIsAReleaseOfEachComponentInIt(t *testing.T) {
	s := newStory(t)
	clr, smi, _, systems := s.project("clr"), s.project("amdsmi"), s.project("rccl-tests"), s.monorepo()
	imported := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "imported"))
	systems.Subtree(mainline, imported, "projects/clr")
	systems.Tag("therock-7.9", mainline)
	mirrored := smi.Commit(mainline, "Add a tracer", source("trace.c", "mirrored"))
	systems.Mirror(mainline, mirrored, "projects/amdsmi")
	native := systems.Commit(mainline, "Add locks", source("projects/clr/lock.c", "a"),
		source("projects/hip/lock.c", "b"))
	systems.Tag("therock-7.10", mainline)
	clr.Tag("rocm-7.1.0", clr.PushBack(mainline, native, "projects/clr", 7))
	left := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "left"))
	s.sync()
	s.want(`SELECT component, tag FROM releases`, "clr rocm-7.1.0", "clr therock-7.9", "clr therock-7.10",
		"amdsmi therock-7.10",
		"hip therock-7.10", "rocm-systems therock-7.9", "rocm-systems therock-7.10")
	s.wantHeld(imported, "rocm-7.1.0 ancestor", "therock-7.9 ancestor", "therock-7.10 ancestor")
	s.wantStatus(mirrored, "therock-7.10 copy")
	s.wantStatus(native, "rocm-7.1.0 copy", "therock-7.10 ancestor")
	s.wantStatus(left, "unreleased")
}

func TestATagInBothARepositoryAndTheMonorepoIsOneRelease(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	own := clr.SHA(mainline)
	clr.Tag("rocm-7.1.0", own)
	systems.Subtree(mainline, own, "projects/clr")
	native := systems.Commit(mainline, "Add a lock", source("projects/clr/lock.c", "lock"))
	systems.Tag("rocm-7.1.0", mainline)
	s.sync()
	s.want(`SELECT tag, sha FROM releases WHERE component = 'clr'`, "rocm-7.1.0 "+own)
	s.wantStatus(native, "rocm-7.1.0 ancestor")
}

func TestASquashOfASquashStillHoldsAChange(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("promotion", mainline)
	fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
	inner := clr.Commit("promotion", "Promote (#9)\n\n* "+withID("Fix the queue", 1)+"\n\n* More",
		edit("queue", 1, "adapted"))
	clr.Tag("rocm-6.1.0", clr.Squash(stable, "promotion",
		"Squashed commit of the following:\n\ncommit "+inner+"\n\n    Promote"))
	s.sync()
	s.wantStatus(fix, "rocm-6.1.0 squash")
}

func TestABackportedRelandShipsTheOriginalToo(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	original := clr.Commit(mainline, "Speed up the queue", edit("queue", 1, "fast"))
	reland := clr.Revert(mainline, clr.Revert(mainline, original))
	clr.Backport(stable, reland)
	clr.Tag("rocm-6.0.2", stable)
	clr.Tag("rocm-6.1.0", mainline)
	s.sync()
	s.wantHeld(original, "rocm-6.0.2 content", "rocm-6.1.0 ancestor")
}

func TestAMonorepoDoesNotReleaseAnotherProjectsHistoryUnderAMistakenTag(t *testing.T) {
	s := newStory(t)
	clr, info, systems := s.project("clr"), s.repo("info"), s.monorepo()
	foreign := info.Commit(mainline, "Start the info tool", source("info.c", "info"))
	clr.Tag("pushed-by-mistake", foreign)
	systems.Subtree(mainline, clr.SHA(mainline), "projects/clr")
	systems.Tag("therock-7.9", systems.Subtree(mainline, foreign, "projects/info"))
	s.sync()
	s.want(`SELECT component FROM release_changes WHERE change_key = '`+foreign+`'`, "info")
}
