package ingest_test

import (
	"fmt"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestEachMovementOfARefIsRecorded(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	start := clr.SHA(mainline)
	draft := clr.Commit(stable, "Draft", edit("queue", 1, "draft"))
	clr.Branch("topic", draft)
	clr.Branch("rewound", draft)
	clr.Tag("rocm-6.1.0", start)
	s.sync()
	s.want(`SELECT DISTINCT repo, event, old_sha, seen_at, count(*) FROM ref_events`,
		"clr appeared NULL 2025-01-02T00:00:00Z 5")

	next := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "fix"))
	clr.Branch(stable, next)
	clr.Branch("rewound", start)
	clr.Delete("topic")
	clr.AnnotatedTag("rocm-6.1.0", next)
	clr.Tag("rocm-6.1.1", next)
	s.sync()
	s.sync()
	s.want(`SELECT ref, event, old_sha, new_sha FROM ref_events WHERE seen_at > '2025-01-03'`,
		row("refs/heads/develop moved", start, next),
		row("refs/heads/"+stable, "force-pushed", draft, next),
		row("refs/heads/rewound force-pushed", draft, start),
		row("refs/heads/topic vanished", draft, "NULL"),
		row("refs/tags/rocm-6.1.0 moved", start, next),
		row("refs/tags/rocm-6.1.1 appeared NULL", next))
}

func TestHistoryIsBranchesAndTagsAndNeverPullRefs(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	clr.Tag("rocm-6.1.0", mainline)
	clr.AnnotatedTag("rocm-test-09212024", clr.Commit("scratch", "Only under a tag", source("a.c", "a")))
	clr.Branch("refs/pull/1/head", clr.Commit("scratch", "Only in a pull request", source("b.c", "b")))
	clr.Delete("scratch")
	s.sync()
	s.want(`SELECT subject FROM commits`, "Start clr", "Only under a tag")
	s.want(`SELECT ref, kind FROM refs`, "refs/heads/develop mainline", "refs/heads/"+stable+" release-branch",
		"refs/heads/topic branch",
		"refs/tags/rocm-6.1.0 release", "refs/tags/rocm-test-09212024 tag")
}

func TestACommitIsReadOnceInWhicheverRepositoriesItStands(t *testing.T) {
	s := newStory(t)
	lib, smi := s.project("rocm_smi_lib"), s.repo("amdsmi")
	shared := lib.Commit(mainline, "Fix the queue", edit("queue", 1, "fix"))
	smi.Branch(mainline, shared)
	smi.Commit(mainline, "Fix the memory", edit("memory", 1, "fix"))
	read := func() (counts []string) {
		for _, repo := range s.sync().Repos {
			counts = append(counts, fmt.Sprint(repo.NewCommits, " of ", repo.Commits))
		}
		return counts
	}
	s.equal("the first sync", read(), []string{"2 of 2", "1 of 3"})
	s.equal("the second", read(), []string{"0 of 2", "0 of 3"})
	s.wantAlone(shared)
	s.want(`SELECT repo FROM repo_commits WHERE sha = '`+shared+`'`, "amdsmi", "rocm_smi_lib")
}

func TestAnUnreachableCommitStaysFindableAndLeavesTheCounts(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	draft := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "draft"))
	lost := clr.Commit(mainline, "SWDEV-100 - Fix the memory", sample.By(grace), edit("memory", 1, "lost"))
	s.sync()
	clr.Branch(mainline, mainline+"~2")
	amended := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "amended"))
	s.sync()
	s.wantChange(amended)
	s.want(`SELECT sha, change_key FROM commits WHERE NOT reachable`, row(draft, amended), row(lost, "NULL"))
	s.want(`SELECT (SELECT count(*) FROM changes), (SELECT count(*) FROM repo_commits), (SELECT count(*) FROM tickets),
			(SELECT count(*) FROM credits)`, "2 2 0 2")

	clr.Branch("rescue", lost)
	s.sync()
	s.wantChange(draft, amended)
	s.wantAlone(lost)
}

func TestAnUnreachableCommitJoinsNoOthers(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	a := clr.Commit(mainline, withID("Fix the queue", 1), edit("queue", 1, "a"))
	b := clr.Commit(mainline, "Fix the memory", edit("memory", 1, "b"))
	bridge := clr.Backport(stable, b, sample.Message(withID("Fix the memory", 1)))
	s.sync()
	s.wantChange(a, b, bridge)
	clr.Delete(stable)
	s.sync()
	s.wantAlone(a, b)
}
