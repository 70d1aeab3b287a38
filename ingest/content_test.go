package ingest_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestABackportRedoneByHandIsFoundByContent(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Tag("rocm-6.1.0", stable)
	before := clr.Commit(mainline, "Prepare the queue", edit("queue", 1, "before"))
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 5, "fix"))
	after := clr.Commit(mainline, "Tune the queue", edit("queue", 9, "after"))
	redone := clr.Commit(stable, "Stop a hang", sample.By(grace), edit("queue", 5, "fix"),
		sample.Replace("src/queue.c", "fix_step(3)", "fix_step(old_api)"))
	clr.Tag("rocm-6.1.1", stable)
	clr.Tag("rocm-6.1.2", clr.Commit(stable, "Raise the version", sample.Append("README", "6.1.2\n")))
	s.sync()
	s.wantAlone(fix, redone)
	s.wantHeld(fix, "rocm-6.1.1 content", "rocm-6.1.2 content")
	s.wantStatus(before, "unreleased")
	s.wantStatus(after, "unreleased")
}

func TestBackportsSquashedWithNoWordOfThemAreFoundByContent(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "one"))
	left := clr.Commit(mainline, "Tune the queue", edit("queue", 5, "left"))
	two := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "two"), edit("queue", 9, "too"))
	half := clr.Commit(mainline, "Fix two signals", edit("signal", 1, "half"), edit("signal", 9, "rest"))
	clr.Tag("rocm-6.1.0", clr.Commit(stable, "Fixes for 6.1", edit("queue", 1, "one"), edit("memory", 1, "two"),
		edit("queue", 9, "too"), edit("signal", 1, "half")))
	s.sync()
	s.wantStatus(one, "rocm-6.1.0 content")
	s.wantStatus(two, "rocm-6.1.0 content")
	s.wantStatus(left, "unreleased")
	s.wantStatus(half, "unreleased")
}

func TestTheSameLineInAnotherPlaceIsNoBackport(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	check := func(step string) sample.Option {
		return sample.Replace("src/queue.c", step, "check_the_handle();\n"+step)
	}
	here := clr.Commit(mainline, "Check before the second step", check("run_queue_step(2)"))
	there := clr.Commit(mainline, "Check before the eighth step", check("run_queue_step(8)"))
	clr.Tag("rocm-6.1.0", clr.Commit(stable, "Stop a crash", sample.By(grace), check("run_queue_step(8)")))
	s.sync()
	s.wantStatus(here, "unreleased")
	s.wantStatus(there, "rocm-6.1.0 copy")
}

func TestAHandMadeBackportCanBeReverted(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 5, "fix"))
	redone := clr.Commit(stable, "Stop a hang", edit("queue", 5, "fix"), sample.Append("README", "6.1\n"))
	clr.Tag("rocm-6.1.0", clr.Revert(stable, redone))
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.wantStatus(fix, "rocm-6.2.0 ancestor")
}

func TestARevertRedoneByHandUndoesABackport(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 5, "fix"))
	clr.Revert(mainline, fix)
	clr.Backport(stable, fix)
	clr.Tag("rocm-6.1.0", clr.Commit(stable, "Fixes for 6.1", sample.By(grace), source("src/queue.c", "queue"),
		sample.Append("README", "6.1\n")))
	s.sync()
	s.wantStatus(fix, "reverted")
}

func TestAHotfixThatTheMainlineRedidIsInLaterReleases(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	hotfix := clr.Commit(stable, "Stop a hang", sample.By(grace), edit("queue", 5, "fix"))
	lost := clr.Commit(stable, "Stop a leak", sample.By(grace), edit("memory", 5, "lost"))
	clr.Tag("rocm-6.1.0", stable)
	clr.Tag("rocm-6.2.0", clr.Commit(mainline, "Rework the queue", edit("queue", 5, "fix"), edit("queue", 1, "more"),
		edit("queue", 9, "most")))
	s.sync()
	s.wantHeld(hotfix, "rocm-6.1.0 ancestor", "rocm-6.2.0 content")
	s.wantHeld(lost, "rocm-6.1.0 ancestor")
}

func TestAFixThatAForkStillLacksIsAGap(t *testing.T) {
	s := newStory(t)
	lib, smi, clr := s.project("rocm_smi_lib"), s.repo("amdsmi"), s.project("clr")
	smi.Branch(mainline, lib.SHA(mainline))
	missing := lib.Commit(mainline, "Fix the queue", edit("queue", 1, "missing"))
	smi.Pick(mainline, lib.Commit(mainline, "Fix the memory", edit("memory", 1, "picked")))
	lib.Commit(mainline, "Fix the memory again", edit("memory", 9, "redone"))
	smi.Commit(mainline, "Stop a leak", sample.By(grace), edit("memory", 9, "redone"))
	lib.Revert(mainline, lib.Commit(mainline, "Tune the queue", edit("queue", 9, "reverted")))
	lib.Commit(mainline, "Fix a signal", edit("signal", 1, "removed"))
	lib.Commit(mainline, "Add a tracer", source("src/trace.c", "new"))
	smi.Commit(mainline, "Move the library", sample.Remove("src/signal.c"), sample.Rename("src", "rocm_smi/src"))
	clr.Commit(mainline, "Fix the queue of no fork", edit("queue", 5, "stranger"))
	s.sync()
	// Gaps have no view; the audit reports them.
	s.want(`SELECT key, source, component, path FROM derived_sibling_gaps JOIN derived_changes USING (change)`,
		row(missing, "rocm_smi_lib amdsmi rocm_smi/src/queue.c"))
}

func TestABackportByHandInAMonorepoIsFoundInItsComponent(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	imported := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "imported"))
	systems.Subtree(mainline, imported, "projects/clr")
	systems.Branch(stable, mainline)
	replace := func(step, word string) sample.Option {
		return sample.Replace("projects/clr/src/queue.c", "run_queue_step("+step+");\n", code(word, 4))
	}
	fix := systems.Commit(mainline, "Fix the queue", replace("1", "fix"))
	left := systems.Commit(mainline, "Tune the queue", replace("9", "left"))
	systems.Tag("rocm-6.1.0", systems.Commit(stable, "Stop a hang", replace("1", "fix"),
		sample.Append("projects/clr/README", "6.1\n")))
	s.sync()
	s.wantStatus(imported, "rocm-6.1.0 ancestor")
	s.wantStatus(fix, "rocm-6.1.0 content")
	s.wantStatus(left, "unreleased")
}

func TestASquashOfAChangeItsRevertAndItsRelandLeavesItInEffect(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("release/rocm-rel-6.0", mainline)
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	revert := clr.Revert(mainline, fix)
	message := "Promote\n\nSquashed commit of the following:\n\ncommit " + fix + "\n\ncommit " + revert
	clr.Tag("rocm-6.0.0", clr.Commit("release/rocm-rel-6.0", message, sample.Append("README", "6.0\n")))
	reland := clr.Revert(mainline, revert)
	clr.Tag("rocm-6.1.0", clr.Squash(stable, mainline, message+"\n\ncommit "+reland))
	s.sync()
	s.wantHeld(fix, "rocm-6.0.0 squash reverted", "rocm-6.1.0 squash")
}
