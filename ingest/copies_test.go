package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const absent = "0123456789abcdef0123456789abcdef01234567"

func TestAMirrorIsACopyOfTheCommitThatItNames(t *testing.T) {
	for _, digits := range []int{10, 12, 40} {
		t.Run(fmt.Sprint(digits, " digits"), func(t *testing.T) {
			s := newStory(t)
			fix := s.project("clr").Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
			mirror := s.monorepo().Commit(mainline, "Other words\n\n[ROCm/clr commit: "+fix[:digits]+"]",
				sample.By(grace), source("projects/clr/other.c", "other"))
			s.sync()
			s.wantChange(fix, mirror)
			s.wantLink(fix, mirror, "mirror")
		})
	}
}

func TestAMarkerOfNineDigitsIsNoEvidence(t *testing.T) {
	s := newStory(t)
	fix := s.project("clr").Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	other := s.monorepo().Commit(mainline, "Other words\n\n[ROCm/clr commit: "+fix[:9]+"]",
		source("projects/clr/other.c", "other"))
	s.sync()
	s.wantAlone(fix, other)
}

func TestAChangeIDCountsAboveAMirrorMarker(t *testing.T) {
	s := newStory(t)
	fix := s.project("clr").Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
	mirror := s.monorepo().Commit(mainline, withID("Other words", 1)+"\n\n[ROCm/clr commit: "+absent+"]",
		source("projects/clr/other.c", "other"))
	s.sync()
	s.wantChange(fix, mirror)
	s.wantLink(fix, mirror, "change-id")
	s.want(`SELECT sha FROM commits WHERE change_id = '`+changeID(1)+`'`, fix, mirror)
}

func TestOneCommitOfAMonorepoComesBackAsOneForEachComponent(t *testing.T) {
	s := newStory(t)
	clr, smi, systems := s.project("clr"), s.project("amdsmi"), s.monorepo()
	both := systems.Commit(mainline, "Add the tracers (#7)", source("projects/clr/trace.c", "clr"),
		source("projects/amdsmi/trace.c", "smi"))
	inCLR, inSMI := clr.PushBack(mainline, both, "projects/clr", 7), smi.PushBack(mainline, both, "projects/amdsmi", 7)
	s.sync()
	s.wantChange(both, inCLR, inSMI)
	s.wantLink(both, inCLR, "mirror")
	s.want(`SELECT title, added FROM changes WHERE copies = 3`, "Add the tracers 24")
	s.want(`SELECT component, path FROM change_files WHERE change_key = '`+both+`'`, "amdsmi trace.c", "clr trace.c")
}

func TestCommitsThatNameOneAbsentOriginAreOneChangeWithinAComponent(t *testing.T) {
	s := newStory(t)
	clr, smi, systems := s.project("clr"), s.project("amdsmi"), s.monorepo()
	const pushedBack = "\n[rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)"
	first := clr.Commit(mainline, "Add a tracer"+pushedBack, source("trace.c", "one"))
	second := clr.Commit(stable, "Trace"+pushedBack, source("trace.c", "two"))
	elsewhere := smi.Commit(mainline, "Add a tracer"+pushedBack, source("trace.c", "three"))
	long := systems.Commit(mainline, "Lock\n\n[ROCm/clr commit: "+absent+"]", source("projects/clr/lock.c", "four"))
	short := systems.Commit(mainline, "Unlock\n\n[ROCm/clr commit: "+absent[:10]+"]",
		source("projects/clr/lock.c", "five"))
	foreign := systems.Commit(mainline, "Lock\n\n[ROCm/amdsmi commit: "+absent+"]",
		source("projects/amdsmi/lock.c", "six"))
	s.sync()
	s.wantChange(first, second)
	s.wantChange(long, short)
	s.wantAlone(elsewhere, foreign)
	s.want(`SELECT title FROM changes WHERE change_key = '`+first+`'`, "Add a tracer")
}

func TestOneChangeIDIsOneChangeWhateverTheRepositoryTicketOrPatch(t *testing.T) {
	s := newStory(t)
	clr, smi := s.project("clr"), s.project("amdsmi")
	fix := clr.Commit(mainline, withID("SWDEV-100 - Fix the queue", 1), edit("queue", 1, "fix"))
	backport := clr.Commit(stable, withID("SWDEV-200 - Mend the queue", 1), sample.By(grace), edit("queue", 1, "mend"))
	ported := smi.Commit(mainline, withID("Port the fix", 1), edit("memory", 1, "port"))
	other := clr.Commit(mainline, withID("SWDEV-100 - Fix the queue", 2), edit("queue", 5, "other"))
	s.sync()
	s.wantChange(fix, backport, ported)
	s.wantLink(fix, backport, "change-id")
	s.wantAlone(other)
	s.want(`SELECT ticket FROM tickets WHERE change_key = '`+fix+`'`, "SWDEV-100", "SWDEV-200")
	s.want(`SELECT title, change_id FROM changes WHERE copies = 3`, "Fix the queue "+changeID(1))
}

func TestACherryPickLineJoinsWhateverElseDiffers(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	backport := clr.Commit(stable, "Other words\n\n(cherry picked from commit "+fix+")", sample.By(grace),
		edit("memory", 1, "other"))
	mention := clr.Commit(stable, "Follow up\n\nThis goes with what was cherry picked from commit "+fix+".",
		edit("signal", 1, "more"))
	s.sync()
	s.wantChange(fix, backport)
	s.wantLink(fix, backport, "cherry-pick")
	s.wantAlone(mention)
}

func TestOnAWorkingBranchPatchesJoinOnlyWhenSomethingElseAgrees(t *testing.T) {
	const title, date = "SWDEV-100 - Fix the queue (#12)", "2024-02-01"
	fix, sameDate, byGrace := edit("queue", 1, "fix"), sample.AuthoredAt(date), sample.By(grace)
	near := sample.Replace("src/queue.c", "run_fix_step(3)", "adapted()")
	more := sample.Append("src/queue.c", code("extra", 20))
	far := sample.Replace("src/queue.c", "run_fix_step(1);\nrun_fix_step(2)", "adapted(1);\nadapted(2)")
	for _, test := range []struct {
		story, message string
		options        []sample.Option
		same           bool
	}{
		{"a cherry-pick with no Change-Id and no marker", title, []sample.Option{fix, sameDate}, true},
		{"a cherry-pick that was reworded", "Other words", []sample.Option{fix, sameDate}, true},
		{"a backport under the backporter's name, ticket and number", "SWDEV-200: Fix the queue (#34)",
			[]sample.Option{fix, byGrace}, true},
		{"a backport with both numbers", "Fix the queue (#12) (#34)", []sample.Option{fix, byGrace}, true},
		{"a backport with a Change-Id of its own", withID(title, 2), []sample.Option{fix, sameDate}, true},
		{"a near patch with author, date and title", title, []sample.Option{fix, near, sameDate}, true},
		{"a backport that takes a follow-up along", title, []sample.Option{fix, more, sameDate}, true},
		{"under half of the lines in common", title, []sample.Option{fix, far, sameDate}, false},
		{"a near patch of another date", title, []sample.Option{fix, near}, false},
		{"a near patch by another author", title, []sample.Option{fix, near, sameDate, byGrace}, false},
		{"a near patch under another title", "Other words", []sample.Option{fix, near, sameDate}, false},
		{"an equal patch by the same author, later", "Other words", []sample.Option{fix}, false},
		{"an equal patch by another author in the same second", "Other words",
			[]sample.Option{fix, sameDate, byGrace}, false},
		{"another patch with author, date and title", title,
			[]sample.Option{edit("memory", 1, "other"), sameDate}, false},
		{"an empty commit with author, date and title", title, []sample.Option{sameDate}, false},
	} {
		t.Run(test.story, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			original := clr.Commit(mainline, withID(title, 1), sample.At(date), fix)
			clr.Branch("work", stable)
			clr.Commit("work", "Shift the lines", sample.Replace("src/queue.c", "run", code("shift", 3)+"run"))
			other := clr.Commit("work", test.message, test.options...)
			s.sync()
			if test.same {
				s.wantChange(original, other)
				s.wantLink(original, other, "patch")
			} else {
				s.wantAlone(original, other)
			}
		})
	}
}

func TestAPatchMatchesUnderAnyFolder(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	systems.Mirror(mainline, clr.SHA(mainline), "projects/clr")
	add := clr.Commit(mainline, "Add a tracer", source("src/trace.c", "trace"))
	move := clr.Commit(mainline, "Move the signals", sample.Rename("src/signal.c", "src/sync/events.c"))
	addCopy := systems.Commit(mainline, "Add a tracer", source("projects/clr/src/trace.c", "trace"))
	moveCopy := systems.Commit(mainline, "Move the signals",
		sample.Rename("projects/clr/src/signal.c", "projects/clr/src/sync/events.c"))
	s.sync()
	s.wantChange(add, addCopy)
	s.wantChange(move, moveCopy)
}

func TestTheMirrorsOfTwoCopiesAreCopiesToo(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	systems.Mirror(mainline, clr.SHA(mainline), "projects/clr")
	systems.Branch(stable, mainline)
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	picked := clr.Pick(stable, fix)
	mirrors := []string{systems.Mirror(mainline, fix, "projects/clr"), systems.Mirror(stable, picked, "projects/clr")}
	summary := s.sync()
	s.wantChange(fix, picked, mirrors[0], mirrors[1])
	s.equal("commits and changes", []string{fmt.Sprint(summary.Commits, summary.Changes)}, []string{"7 3"})
}

func TestEmptyCommitsMatchNothingByPatch(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	empty := clr.Commit(mainline, "Start the build again")
	picked := clr.Pick(stable, empty)
	s.sync()
	s.wantAlone(empty, picked)
	s.want(`SELECT added, deleted FROM changes WHERE change_key = '`+empty+`'`, "0 0")
}

func TestTheSameEditInTwoFunctionsIsTwoChanges(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	check := func(step string) sample.Option {
		return sample.Replace("src/queue.c", step, "check_the_handle();\n"+step)
	}
	first := clr.Commit(mainline, "Check the handle", check("run_queue_step(2)"))
	second := clr.Commit(mainline, "Check the handle", check("run_queue_step(8)"))
	backport := clr.Pick(stable, second)
	s.sync()
	s.wantAlone(first)
	s.wantChange(second, backport)
}

func TestTheSameEditForTwoComponentsIsTwoChanges(t *testing.T) {
	s := newStory(t)
	clr, smi := s.project("clr"), s.project("amdsmi")
	first := clr.Commit(mainline, "Give clr an owner", sample.Write("CODEOWNERS", "* @ada\n"))
	second := smi.Commit(mainline, "Give amdsmi an owner", sample.Write("CODEOWNERS", "* @ada\n"))
	s.sync()
	s.wantAlone(first, second)
}

func TestTitlesThatAreOnlyTicketsDoNotAgree(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := clr.Commit(mainline, "SWDEV-100", edit("queue", 1, "fix"))
	clr.Branch("work", stable)
	second := clr.Commit("work", "SWDEV-200", edit("queue", 1, "fix"))
	s.sync()
	s.wantAlone(first, second)
}

func TestASquashContainsChangesAndNeverChainsThem(t *testing.T) {
	for name, message := range map[string]string{
		"GitHub's":        "Promote (#9)\n\n* {one}\n\n* {two}",
		"GitHub's, ruled": "Promote\n\n* {one}\n\n* {two}\n\n---------\n\nCo-authored-by: " + grace,
		"git merge's": "Squashed commit of the following:\n\ncommit " + absent + "\n\n    {one}\n\ncommit " +
			absent + "\n\n    {two}",
		"git rebase's":     "{one}\n\n{two}",
		"with its own too": withID("Promote\n\n{one}\n\n{two}", 3),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			one := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "one"))
			two := clr.Commit(mainline, withID("Fix the memory", 2), edit("memory", 1, "two"))
			squash := clr.Squash(stable, mainline, strings.NewReplacer("{one}", withID("Fix the queue", 1), "{two}",
				withID("Fix the memory", 2)).Replace(message))
			s.sync()
			s.wantAlone(one, two, squash)
			s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
		})
	}
}

func TestASquashThatQuotesOneChangeIDIsNotItsCopy(t *testing.T) {
	for name, message := range map[string]string{
		"first": "Promote (#9)\n\n* " + withID("Fix the queue", 1) + "\n\n* Fix the memory",
		"last":  "Promote (#9)\n\n* Fix the memory\n\n* " + withID("Fix the queue", 1),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			one := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "one"))
			two := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "two"))
			squash := clr.Squash(stable, mainline, message)
			s.sync()
			s.wantAlone(one, two, squash)
			s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
		})
	}
}

func TestTwoChangeIDsInOneTrailerBlockChainNothing(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "one"))
	two := clr.Commit(mainline, withID("Fix the memory", 2), edit("memory", 1, "two"))
	squash := clr.Squash(stable, mainline, withID("Take two fixes", 1)+"\nChange-Id: "+changeID(2))
	s.sync()
	s.wantAlone(one, two, squash)
	s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
}

func TestTwoCherryPickLinesChainNothing(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	one := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "one"))
	two := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "two"))
	squash := clr.Squash(stable, mainline,
		"Take two fixes\n\n(cherry picked from commit "+one+")\n(cherry picked from commit "+two+")")
	s.sync()
	s.wantAlone(one, two, squash)
	s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
}

func TestAPickOfAPickIsOneChange(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("older", mainline)
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "one"))
	first := clr.Backport(stable, fix)
	second := clr.Backport("older", first, edit("memory", 1, "adapted"), edit("signal", 1, "further"))
	s.sync()
	s.wantChange(fix, first, second)
	s.want(`SELECT * FROM squashes`)
}

func TestAChangeCanHaveTwoChangeIDs(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "one"))
	backport := clr.Commit(stable, withID("Fix the queue", 1)+"\nChange-Id: "+changeID(2), edit("queue", 1, "adapted"))
	s.sync()
	s.wantChange(fix, backport)
}

func TestTheSameWorkSquashedAgainForAnotherBranchIsACopy(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	clr.Commit("topic", withID("Fix the queue", 1), edit("queue", 1, "one"))
	clr.Commit("topic", withID("Fix the memory", 2), edit("memory", 1, "two"))
	body := "\n\n* " + withID("Fix the queue", 1) + "\n\n* " + withID("Fix the memory", 2)
	first := clr.Squash(mainline, "topic", "Mend the runtime (#9)"+body)
	second := clr.Squash(stable, "topic", "Mend the runtime (#10)"+body)
	clr.Delete("topic")
	s.sync()
	s.wantChange(first, second)
}

func TestTheCherryPickOfAMergeContainsWhatThatBroughtIn(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	one := clr.Commit("topic", "Fix the queue", edit("queue", 1, "one"))
	two := clr.Commit("topic", "Fix the memory", edit("memory", 1, "two"))
	merge := clr.Merge(mainline, "topic")
	picked := clr.Backport(stable, merge)
	s.sync()
	s.want(`SELECT * FROM squashes`, row(picked, one), row(picked, two))
	s.want(`SELECT change_key, is_merge FROM commits WHERE sha = '`+merge+`'`, "NULL 1")
	s.want(`SELECT * FROM commit_files WHERE sha = '` + merge + `'`)
}
