package ingest_test

import (
	"fmt"
	"testing"

	"rocaudit/ingest/source/sample"
)

// openPull opens a pull request from a branch.
func openPull(repo *sample.Repo, number int, branch string) {
	repo.Branch(fmt.Sprintf("refs/pull/%d/head", number), branch)
}

// fromFork opens a pull request whose commit no branch of the repository has.
func fromFork(repo *sample.Repo, number int, message string, options ...sample.Option) {
	repo.Branch("fork", mainline)
	repo.Commit("fork", message, append(options, sample.By(grace))...)
	openPull(repo, number, "fork")
	repo.Delete("fork")
}

// reviewed starts a branch, and returns its commit. Pull request 7 goes on from there, and rewrites it all.
func reviewed(repo *sample.Repo) (first string) {
	repo.Branch("topic", mainline)
	first = repo.Commit("topic", "Try something", sample.Write("src/probe.c", code("draft", 6)))
	repo.Branch("review", "topic")
	repo.Commit("review", "Heed the review", sample.Write("src/probe.c", code("probe", 6)), edit("queue", 1, "probe"))
	openPull(repo, 7, "review")
	repo.Delete("review")
	return first
}

func (s *story) wantStage(sha string, want ...string) {
	s.t.Helper()
	s.equal("the stage of "+s.describe(sha), s.rows(`
		SELECT stage FROM change_components JOIN commits USING (change_key) WHERE sha = ?
		ORDER BY component`, sha), want)
}

const coAuthors = `SELECT change_key, name FROM credits JOIN people USING (person_key) WHERE role = 'co-author'`

func TestEachChangeHasAStage(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	landed := clr.Commit(mainline, "Fix the queue", edit("queue", 9, "landed"))
	clr.Pick(stable, landed)
	hotfix := clr.Commit(stable, "Mend the release", edit("signal", 1, "hotfix"))
	clr.Branch("idea", mainline)
	idea := clr.Commit("idea", "Try an idea", edit("memory", 1, "idea"))
	squashed := reviewed(clr)
	clr.Squash(mainline, "refs/pull/7/head", "Add a probe (#7)")
	s.sync()
	s.wantStage(landed, "landed")
	s.wantStage(hotfix, "release-only")
	s.wantStage(squashed, "squashed")
	s.wantStage(idea, "in-progress")
}

func TestAHeadTiesABranchToItsSquash(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := reviewed(clr)
	clr.Commit(mainline, "Work elsewhere in that file", edit("queue", 9, "meanwhile"))
	squash := clr.Squash(mainline, "refs/pull/7/head", "Add a probe (#7)")
	clr.Tag("rocm-6.2.0", mainline)
	s.sync()
	s.want(`SELECT * FROM squashes`, row(squash, first))
	s.want(`SELECT number, change_key, evidence FROM pull_heads`, row("7", squash, "lines"))
	s.want(`SELECT status, first_release FROM change_components WHERE change_key = '`+first+`'`, "shipped rocm-6.2.0")
	s.want(`SELECT count(*) FROM commits WHERE subject = 'Heed the review'`, "0")

	s.settings.Repos[0].PullHeads = new(false)
	s.sync()
	s.wantStage(first, "in-progress")
	s.want(`SELECT * FROM pull_heads`)
}

func TestANumberFromAnotherRepositoryTiesNothing(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := reviewed(clr)
	clr.Commit(mainline, "Other work (#7)", edit("queue", 9, "other"))
	s.sync()
	s.wantStage(first, "in-progress")
}

func TestAHeadTiesItsSquashThoughItsAuthorsClockIsAhead(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := reviewed(clr)
	clr.Squash(mainline, "refs/pull/7/head", "Add a probe (#7)", sample.At("2023-06-01"))
	s.sync()
	s.wantStage(first, "squashed")
}

func TestTheSameBumpOfASubmoduleEarnsNoCredit(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	bump := sample.Submodule("llvm", clr.SHA(mainline))
	fromFork(clr, 7, "Bump LLVM", bump)
	landed := clr.Commit(mainline, "Bump the compiler", bump)
	s.sync()
	s.want(`SELECT change_key FROM pull_heads`, landed)
	s.want(coAuthors)
}

func TestABranchThatIsPushedAfterItsHeadWasReadIsTiedToo(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := reviewed(clr)
	clr.Delete("topic")
	clr.Squash(mainline, "refs/pull/7/head", "Add a probe (#7)")
	s.sync()
	clr.Branch("topic", first)
	s.sync()
	s.wantStage(first, "squashed")
}

func TestAStackedPullRequestLeavesItsBaseToTheFirstSquash(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	one := clr.Commit("topic", "One", edit("queue", 1, "one"))
	openPull(clr, 1, "topic")
	two := clr.Commit("topic", "Two", edit("memory", 1, "two"))
	openPull(clr, 2, "topic")
	first := clr.Commit(mainline, "Fix the queue (#1)", edit("queue", 1, "one"))
	second := clr.Commit(mainline, "Fix the memory (#2)", edit("memory", 1, "two"))
	clr.Revert(mainline, second)
	s.sync()
	s.want(`SELECT * FROM squashes`, row(first, one), row(second, two))
	s.want(`SELECT change_key FROM change_components WHERE status = 'reverted'`, second, two)
}

func TestWithNoHeadABranchIsKnownByItsWholePatch(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("topic", mainline)
	one := clr.Commit("topic", "One", edit("queue", 1, "one"))
	two := clr.Commit("topic", "Two", edit("queue", 5, "two"), edit("memory", 1, "two"))
	squash := clr.Squash(mainline, "topic", "Fix a hang")
	s.sync()
	s.want(`SELECT * FROM squashes`, row(squash, one), row(squash, two))
}

func TestAClosedPullRequestFindsTheCommitInItsPlace(t *testing.T) {
	fix := edit("queue", 1, "fix")
	for _, test := range []struct {
		name     string
		land     func(*sample.Repo) string
		evidence string
		credited bool
	}{
		{"under another title, by its patch", func(clr *sample.Repo) string {
			clr.Commit(mainline, "Work elsewhere in that file", edit("queue", 9, "meanwhile"))
			return clr.Commit(mainline, "SWDEV-1 - Mend a hang", fix)
		}, "patch", true},
		{"touched up, by its title", func(clr *sample.Repo) string {
			return clr.Commit(mainline, "SWDEV-1 - Fix the queue", fix, edit("queue", 9, "more"))
		}, "title", true},
		{"with no credit where the maintainer wrote it first", func(clr *sample.Repo) string {
			return clr.Commit(mainline, "Mend a hang", fix, sample.AuthoredAt("2023-01-01"))
		}, "patch", false},
		{"nor where an earlier pull request had it", func(clr *sample.Repo) string {
			return clr.Commit(mainline, "Mend a hang (#6)", fix)
		}, "patch", false},
		{"and not in other lines of its file", func(clr *sample.Repo) string {
			return clr.Commit(mainline, "Fix the queue", edit("queue", 1, "other"))
		}, "", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			fromFork(clr, 7, "Fix the queue", fix)
			s.sync()
			landed := test.land(clr)
			s.sync()
			var landings, credits []string
			if test.evidence != "" {
				landings = []string{row(landed, test.evidence)}
			}
			if test.credited {
				credits = []string{row(landed, "Grace Example")}
			}
			s.want(`SELECT change_key, evidence FROM pull_heads WHERE evidence IS NOT NULL`, landings...)
			s.want(coAuthors, credits...)
			s.want(`SELECT count(*) FROM commits WHERE author_name = 'Grace Example'`, "0")
		})
	}
}

func TestAMonorepoListsTheProjectsInItsOtherFolders(t *testing.T) {
	s := newStory(t)
	systems := s.monorepo()
	work := systems.Commit(mainline, "Emulate", source("emulation/jitsu/core.c", "core"))
	s.sync()
	s.wantLanded(work, "rocm-systems 2024-01-01")
	const savedOnWindows = "\uFEFF{\"repositories\": [\r\n{\"name\": \"jitsu\", \"category\": \"emulation\"}]}\r\n"
	systems.Commit(mainline, "List it", sample.Write(".github/repos-config.json", savedOnWindows))
	s.sync()
	s.wantLanded(work, "jitsu 2024-01-01")
}

func TestAPullRequestToAnotherBranchTakesNoneOfThatBranchAlong(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Branch("master", mainline)
	public := clr.Commit("master", "Reword the licence", sample.Write("README", "Free\n"))
	clr.Branch("fork", "master")
	clr.Commit("fork", "Fix the queue", edit("queue", 1, "fix"), sample.By(grace))
	openPull(clr, 7, "fork")
	clr.Delete("fork")
	landed := clr.Commit(mainline, "Mend a hang", edit("queue", 1, "fix"))
	s.sync()
	s.want(coAuthors, row(landed, "Grace Example"))
	s.wantStage(public, "in-progress")
}

func TestASquashedCommitShipsWhereOnlyContentShowsItsSquash(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	first := reviewed(clr)
	clr.Squash(mainline, "refs/pull/7/head", "Add a probe (#7)")
	clr.Drop("master", mainline, "Release 6.2")
	clr.Tag("rocm-6.2.0", "master")
	s.sync()
	s.want(`SELECT stage, first_release FROM change_components WHERE change_key = '`+first+`'`, "squashed rocm-6.2.0")
}

func TestASquashTakesInNoChangeOfAnotherComponent(t *testing.T) {
	s := newStory(t)
	systems := s.monorepo()
	s.settings.Repos[0].Monorepo = new(true)
	systems.Branch("topic", mainline)
	systems.Commit("topic", "Try a gauge", source("projects/amdsmi/gauge.c", "gauge"))
	systems.Commit("topic", "Give the gauge up", sample.Remove("projects/amdsmi/gauge.c"))
	own := systems.Commit("topic", "Try a probe", source("projects/clr/probe.c", "probe"))
	openPull(systems, 7, "topic")
	squash := systems.Squash(mainline, "topic", "Add a probe (#7)")
	s.sync()
	s.want(`SELECT * FROM squashes`, row(squash, own))
}
