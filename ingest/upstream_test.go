package ingest_test

import (
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// fork is a project that follows another. It has merged the first two commits of that one.
type fork struct {
	*story
	theirs, ours *sample.Repo
	start, early string
}

func newFork(t *testing.T) *fork {
	f := &fork{story: newStory(t)}
	f.theirs, f.ours = f.folder.Repo("nccl"), f.repo("rccl")
	f.start = f.theirs.Commit("master", "Start", sample.By(grace),
		source("src/queue.c", "queue"), source("src/memory.c", "memory"), source("src/signal.c", "signal"))
	f.ours.Branch(mainline, f.start)
	f.ours.Commit(mainline, "Port it", source("src/port.c", "port"))
	f.ours.Tag("rocm-6.1.0", mainline)
	f.early = f.upstream("Grow the queue", edit("queue", 1, "early"))
	f.ours.Merge(mainline, f.early, sample.At("2024-02-01"))
	f.settings.Repos[0].Upstream = f.theirs.Dir()
	return f
}

func (f *fork) upstream(message string, edit sample.Option) string {
	return f.theirs.Commit("master", message, edit, sample.By(grace))
}

const upstreamCommits = `SELECT sha, date(merged_at), first_release FROM upstream_commits`

func TestAnUpstreamsCommitsAreNotTheForksWork(t *testing.T) {
	f := newFork(t)
	f.ours.Tag("rocm-6.2.0", mainline)
	late := f.upstream("Add a signal", edit("signal", 1, "late"))
	f.sync()
	f.want(`SELECT sha, change_key, reachable FROM commits WHERE upstream`,
		row(f.start, "NULL", "1"), row(f.early, "NULL", "1"), row(late, "NULL", "0"))
	f.want(`SELECT title FROM changes`, "Port it")
	f.want(`SELECT name FROM people`, "Ada Example")
	f.want(`SELECT path FROM commit_files`, "src/port.c")
	f.want(`SELECT count(*) FROM fact_diffs`, "1")
	f.want(upstreamCommits,
		row(f.start, "2024-01-01", "rocm-6.1.0"), row(f.early, "2024-02-01", "rocm-6.2.0"), row(late, "NULL", "NULL"))
}

func TestAForkLacksWhatItHasNeitherMergedNorPicked(t *testing.T) {
	f := newFork(t)
	unwanted := f.upstream("Add a logo", source("logo.c", "logo"))
	f.ours.Merge(mainline, unwanted)
	f.ours.Revert(mainline, unwanted)
	named := f.upstream("Fix a leak", edit("memory", 1, "named"))
	plain := f.upstream("Fix a hang", edit("memory", 4, "plain"))
	feature := f.upstream("Add a signal", edit("signal", 1, "feature"))
	ofFeature := f.upstream("Fix the signal\n\nFixes: "+feature[:12], edit("signal", 4, "of_feature"))
	ofEarly := f.upstream("Bound the queue\n\nFixes: "+f.early[:12], edit("queue", 7, "of_early"))
	fix := f.upstream("Fix a crash in the memory pool", edit("memory", 8, "fix"))
	docs := f.upstream("docs: fix a typo", sample.Write("README", "Read me\n"))
	f.ours.Backport(mainline, named, sample.AuthoredAt("2024-05-01"))
	f.ours.Pick(mainline, plain)
	f.ours.Tag("rocm-6.2.0", mainline)
	f.sync()
	f.want(`SELECT sha, is_fix FROM upstream_commits WHERE is_missing`,
		row(feature, "0"), row(ofFeature, "0"), row(ofEarly, "1"), row(fix, "1"), row(docs, "0"))
	f.want(`SELECT sha FROM upstream_commits WHERE first_release = 'rocm-6.2.0'`, f.early, named, plain)
}

func TestAMirrorOfAnUpstreamsCommitIsNoChangeEither(t *testing.T) {
	f := newFork(t)
	systems := f.monorepo()
	first := systems.Mirror(mainline, f.start, "projects/rccl")
	systems.Commit(mainline, "Port more", source("projects/rccl/src/more.c", "more"))
	second := systems.Mirror(mainline, f.early, "projects/rccl")
	systems.Tag("therock-7.9", mainline)
	f.sync()
	f.want(`SELECT sha FROM commits WHERE upstream`, f.start, f.early, first, second)
	f.want(`SELECT title FROM changes`, "Port it", "Port more", "Start the monorepo")
	f.want(`SELECT first_release FROM upstream_commits WHERE sha = '`+f.early+`'`, "therock-7.9")
}

func TestAnUpstreamThatComesOrGoesGivesWhatAFreshSyncWould(t *testing.T) {
	const conclusions = `SELECT sha, upstream, change_key, person_key, path, added
		FROM commits LEFT JOIN commit_files USING (sha) WHERE reachable ORDER BY sha, path`
	f := newFork(t)
	address := f.settings.Repos[0].Upstream
	f.sync()
	with := f.rows(conclusions)
	f.settings.Repos[0].Upstream = ""
	f.sync()
	dropped := f.rows(conclusions)

	f.db += ".fresh"
	f.sync()
	f.equal("once it is dropped", dropped, f.rows(conclusions))
	f.settings.Repos[0].Upstream = address
	f.sync()
	f.equal("once it is added", f.rows(conclusions), with)
}

func TestAnUpstreamThatCannotBeReachedIsAWarning(t *testing.T) {
	f := newFork(t)
	away := f.theirs.Dir() + ".away"
	wantWarning := func(effect string) {
		t.Helper()
		f.must(os.Rename(f.theirs.Dir(), away))
		if warnings := strings.Join(f.sync().Warnings, "\n"); !strings.Contains(warnings, effect) {
			t.Errorf("the warnings lack %q: %s", effect, warnings)
		}
		f.must(os.Rename(away, f.theirs.Dir()))
	}
	wantWarning("rccl: its upstream was not read, so its commits count as rccl's own")
	f.want(`SELECT count(*) FROM changes`, "3")
	f.equal("the warnings", f.sync().Warnings, nil)
	wantWarning("what an earlier sync read of it is used")
	f.want(`SELECT count(*) FROM changes`, "1")
}

func TestAnUpstreamThatIsNamedLaterTakesItsMergesAlong(t *testing.T) {
	f := newFork(t)
	f.theirs.Branch("side", f.start)
	f.theirs.Commit("side", "Add a logo", source("logo.c", "logo"))
	merge := f.ours.Merge(mainline, f.theirs.Merge("master", "side"))
	f.settings.Repos[0].Upstream = ""
	f.sync()
	f.settings.Repos[0].Upstream = f.theirs.Dir()
	f.sync()
	f.want(`SELECT count(*) FROM fact_merges JOIN derived_commits ON commit_id = merge_id WHERE upstream_id`, "0")
	f.want(`SELECT count(*) > 0 FROM fact_merges JOIN fact_commits ON id = merge_id WHERE sha = '`+merge+`'`, "1")
}
