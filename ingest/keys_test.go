package ingest_test

import (
	"os"
	"strings"
	"testing"

	"rocaudit/ingest"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

func TestTheKeyIsTheFirstCommittedCopyThatIsNoMirror(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	later := clr.Commit(mainline, withID("Fix the queue", 1), sample.At("2024-03-01"), sample.AuthoredAt("2024-01-05"),
		source("trace.c", "trace"))
	earlier := clr.Commit(stable, withID("Mend the queue", 1), sample.At("2024-02-01"), source("trace.c", "trace"))
	mirror := systems.Mirror(mainline, later, "projects/clr", sample.At("2024-01-10"))
	s.sync()
	s.wantChange(earlier, later, mirror)
}

func TestTheLowestSHABreaksATie(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	a := clr.Commit(mainline, withID("Fix the queue", 1), sample.At("2024-03-01"), edit("queue", 1, "fix"))
	b := clr.Commit(stable, withID("Mend the queue", 1), sample.At("2024-03-01"), edit("queue", 1, "fix"))
	s.sync()
	s.wantChange(min(a, b), max(a, b))
}

func TestTheKeyMovesWhenAnEarlierCopyTurnsUpAndTheConfigurationFollows(t *testing.T) {
	s := newStory(t)
	clr, systems := s.project("clr"), s.monorepo()
	fix := clr.Commit(mainline, "Add a tracer", source("trace.c", "trace"))
	mirror := systems.Mirror(mainline, fix, "projects/clr")
	s.settings.Changes = []change.Override{{ID: mirror[:7], Title: "Trace the queue"}}
	s.sync("rocm-systems")
	s.want(`SELECT change_key FROM changes WHERE title = 'Trace the queue'`, mirror)
	s.sync("clr")
	s.want(`SELECT change_key FROM changes WHERE title = 'Trace the queue'`, fix)
}

func TestTheConfigurationJoinsAndParts(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "fix"))
	redone := clr.Commit(stable, "Other words", edit("queue", 1, "other"))
	first := clr.Commit(mainline, withID("Fix the memory", 2), edit("memory", 1, "a"))
	reused := clr.Commit(mainline, withID("Fix a signal", 2), edit("signal", 1, "b"))
	firstPick, reusedPick := clr.Backport(stable, first), clr.Backport(stable, reused)
	s.settings.Changes = []change.Override{
		{ID: changeID(1), SameAs: []string{strings.ToUpper(redone[:8])}},
		{ID: first, ApartFrom: []string{reused}},
	}
	s.sync()
	s.wantChange(fix, redone)
	s.wantLink(fix, redone, "config")
	s.wantChange(first, firstPick)
	s.wantChange(reused, reusedPick)
	s.wantLink(first, reused)
}

func TestTheConfigurationNamesAChangeByAnyCopyItsChangeIDOrItsMerge(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	fix := clr.Commit("topic", withID("Fix the queue", 1), edit("queue", 1, "fix"))
	for _, name := range []string{
		fix, clr.Backport(stable, fix)[:7], changeID(1), changeID(1)[:10], clr.Merge(mainline, "topic"),
	} {
		s.settings.Changes = []change.Override{{ID: name, Title: "By " + name, Category: "optimized"}}
		s.sync()
		s.want(`SELECT change_key, title FROM changes WHERE category = 'optimized'`, row(fix, "By", name))
	}
}

func TestAnOverrideThatCannotApplyIsWarnedOf(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	a := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "a"))
	b := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "b"))
	s.settings.Changes = []change.Override{
		{ID: "abcdef1", Hide: true}, {ID: a, SameAs: []string{b}, ApartFrom: []string{b}},
	}
	s.equal("warnings", s.sync().Warnings, []string{
		"the configuration has " + a[:10] + " and " + b[:10] + " both the same and apart; they stay apart",
		"the configuration's change abcdef1 names no one commit of the synced repositories",
	})
	s.wantAlone(a, b)
	s.equal("warnings of the next sync", s.sync().Warnings, nil)
}

func TestConclusionsAreDerivedAgainWithoutTheRepositories(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	fix := clr.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	clr.Commit(mainline, "Fix it further", edit("queue", 9, "further"))
	clr.Commit(stable, "Other words", sample.By(grace), edit("queue", 1, "fix"), edit("queue", 5, "local"))
	clr.Tag("rocm-6.1.0", stable)
	s.sync()
	s.must(os.RemoveAll(clr.Dir()))

	s.settings.Changes = []change.Override{{ID: fix, Title: "Mend the queue"}}
	db, err := store.Create(t.Context(), s.db)
	s.must(err)
	if state, err := ingest.StateOf(t.Context(), db, s.settings); err != nil || state == ingest.Current {
		t.Errorf("IsStale = %v, %v after a change of the settings", state, err)
	}
	_, err = ingest.Rebuild(t.Context(), db, s.settings)
	s.must(err)
	s.must(db.Close())
	s.want(`SELECT title FROM changes WHERE change_key = '`+fix+`'`, "Mend the queue")
	s.wantStatus(fix, "rocm-6.1.0 content")
}
