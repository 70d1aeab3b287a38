package main

import (
	"errors"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const tove = "Tove Example <tove@example.org>"

// pullRequests has one that was squashed, one that is open, and one that a maintainer redid.
type pullRequests struct{ draft, squash, closed, redone string }

func withPullRequests(repo *sample.Repo) (p pullRequests) {
	repo.Commit("develop", "Start", sample.Write("queue.c", "int queue_size = 1;\n"))
	repo.Tag("rocm-6.1.0", "develop")

	repo.Branch("probe", "develop")
	p.draft = repo.Commit("probe", "Draft a probe", sample.Write("probe.c", "int draft_of_probe;\n"), sample.By(tove))
	repo.Branch("review", "probe")
	repo.Commit("review", "Heed the review", sample.Write("probe.c", "int final_probe;\n"), sample.By(tove))
	repo.Branch("refs/pull/7/head", "review")
	p.squash = repo.Squash("develop", "review", "Add a probe (#7)", sample.By(tove))
	repo.Delete("review")

	repo.Branch("fork", "develop")
	fix := sample.Replace("queue.c", "= 1", "= 2")
	p.closed = repo.Commit("fork", "Fix the size", fix, sample.By("Otto Outside <otto@example.net>"))
	repo.Branch("refs/pull/8/head", "fork")
	repo.Delete("fork")
	p.redone = repo.Commit("develop", "SWDEV-1 - Double the queue", fix)
	repo.Tag("rocm-6.2.0", "develop")

	repo.Branch("idea", "develop")
	repo.Commit("idea", "Try an idea", sample.Write("idea.c", "int idea;\n"), sample.By(tove))
	repo.Branch("refs/pull/9/head", "idea")
	return p
}

func TestReportsCountWorkOnceAndSayWhatElseThereIs(t *testing.T) {
	u := newUser(t)
	withPullRequests(u.repo("clr"))
	u.run("sync")
	const rest = "not counted: 1 squashed, 1 in progress (--stage all)"
	for _, command := range []string{"report", "report contributors", "report -f html", "sql --saved hot-files"} {
		args := strings.Fields(command)
		contains(t, u.run(args...), rest)
		if all := u.run(append(args, "--stage", "all")...); strings.Contains(all, "not counted") {
			t.Errorf("%s --stage all leaves something out:\n%s", command, all)
		}
		u.try(append(args, "--stage", "merged")...).exits(2, `--stage "merged" is unknown`, "release-only")
	}
	for stages, want := range map[string]int{"": 3, "all": 5, "squashed": 1, "landed,in-progress": 4} {
		var overview, ranking struct{ Changes int }
		u.decode(&overview, "report", "--stage", stages)
		u.decode(&ranking, "report", "contributors", "--stage", stages)
		if overview.Changes != want || ranking.Changes != want {
			t.Errorf("--stage %q counts %d and %d, want %d", stages, overview.Changes, ranking.Changes, want)
		}
	}
	contains(t, u.run("sql", "--saved", "who-knows", "-p", "path=probe.c", "-f", "csv"), "Tove Example,1,")
	contains(t, u.run("sql", "--saved", "who-knows", "-p", "path=probe.c", "-f", "csv", "--stage", "all"),
		"Tove Example,2,")
}

func TestListsKeepEveryChangeWithItsStage(t *testing.T) {
	u := newUser(t)
	p := withPullRequests(u.repo("clr"))
	u.run("sync")
	contains(t, u.run("report", "changes"), "squashed", "in-progress", "5 changes.")
	contains(t, u.run("report", "changes", "--stage", "in-progress"), "Try an idea", "1 change.")
	contains(t, u.searchIndex(u.run("report", "-f", "html")), "Draft a probe", p.draft[:7])
}

func TestShowFollowsPullRequests(t *testing.T) {
	u := newUser(t)
	p := withPullRequests(u.repo("clr"))
	u.run("sync")
	contains(t, u.run("show", p.draft), "squashed into "+p.squash[:10], "shipped in rocm-6.2.0")
	contains(t, u.run("show", "clr#7"), p.squash[:10], "the lines of its head")
	contains(t, u.run("show", "https://github.com/ROCm/clr/pull/8"), p.redone[:10], "in place of", "Otto Outside")
	contains(t, u.run("show", p.closed[:9]), p.redone[:10], "the head of clr#8")
	contains(t, u.run("show", "clr#9"), "Try an idea", "on no mainline")
	contains(t, u.run("report", "contributors", "--sort", "co-authored"), "Otto Outside")
}

func TestHeadsAreFetchedUnlessTheConfigurationSaysNo(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	origin := server.repo("clr")
	withPullRequests(origin)
	origin.Branch("refs/pull/9/merge", "idea")
	u.run("sync")
	u.wantRows(`SELECT number FROM pull_heads ORDER BY 1`, "7", "8", "9")
	u.wantRows(`SELECT count(*) FROM refs WHERE ref LIKE 'refs/pull/%'`, "0")

	u.write(u.config, "[[repo]]\nname = 'other'\nurl = '"+server.URL+"/clr'\npull_heads = false\n")
	u.run("sync")
	u.wantRows(`SELECT count(*) FROM pull_heads`, "0")
	if refs := u.git("cache/other.git", "for-each-ref"); strings.Contains(refs, "refs/pull/") {
		t.Errorf("it fetched heads:\n%s", refs)
	}
}

func TestAPullRequestToAReleaseBranchIsOneEntryAndOneFinding(t *testing.T) {
	const stable = "release/rocm-rel-6.1"
	u := newUser(t)
	repo := u.repo("clr")
	repo.Commit("develop", "Start", sample.Write("queue.c", "int queue_size = 1;\n"))
	repo.Branch(stable, "develop")
	repo.Tag("rocm-6.1.0", stable)
	repo.Branch("hotfix", stable)
	repo.Commit("hotfix", "Fix a first crash", sample.Write("guard.c", "int guard_the_queue;\n"))
	repo.Commit("hotfix", "Fix a second crash", sample.Append("guard.c", "int guard_the_memory;\n"))
	repo.Branch("refs/pull/5/head", "hotfix")
	squash := repo.Squash(stable, "hotfix", "Fix two crashes (#5)")
	repo.Tag("rocm-6.1.1", stable)
	repo.Commit("develop", "Add events", sample.Write("event.c", "int events;\n"), sample.At("2024-09-01"))
	repo.Tag("rocm-6.2.0", "develop")
	u.run("sync")

	notes := u.run("notes", "--release", "6.1.1")
	if contains(t, notes, "1 change in", "Fix two crashes"); strings.Contains(notes, "first crash") {
		t.Errorf("the notes list a squashed commit:\n%s", notes)
	}
	for _, check := range []string{"lost", "forward-port"} {
		var audit struct{ Findings []struct{ SHA string } }
		if u.decode(&audit, "audit", check, "--all"); len(audit.Findings) != 1 || audit.Findings[0].SHA != squash {
			t.Errorf("audit %s finds %v, want only %s", check, audit.Findings, squash)
		}
	}
}

func TestADatabaseOfFormat1CannotTellWhatBecameOfAPullRequest(t *testing.T) {
	releasedDatabase(t, 1).try("show", "demo-smi#99").exits(1, `is unknown; run "rocaudit sync"`)
}

func TestHeadsAreUnknownAfterAnUpgradeUntilTheNextSyncReadsThem(t *testing.T) {
	u := newUser(t)
	p := withPullRequests(u.repo("clr"))
	u.run("sync")
	db := u.connect("rw")
	_, err := db.Exec(`DELETE FROM fact_pull_heads; DELETE FROM fact_pull_commits;
		DELETE FROM meta WHERE key = 'settings';
		UPDATE fact_repos SET outdated = true, pull_heads_digest = -1`) // as the migration leaves it
	u.must(errors.Join(err, db.Close()))
	contains(t, u.run("report"), "2 in progress or squashed, which is unknown until the next sync")
	u.run("sync")
	contains(t, u.run("show", p.draft), "squashed into")
}
