package ingest_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestAMonorepoCommitBelongsToItsFolders(t *testing.T) {
	s := newStory(t)
	s.project("ROCR-Runtime")
	s.project("rocm_smi_lib")
	systems := s.monorepo()
	day := sample.At("2024-03-01")
	one := systems.Commit(mainline, "Add a queue", day, source("projects/rocr-runtime/a.c", "a"),
		sample.Append("README", "A queue\n"))
	two := systems.Commit(mainline, "Add tracers", day, source("projects/rocr-runtime/b.c", "b"),
		source("projects/rocm-smi-lib/c.c", "c"))
	moved := systems.Commit(mainline, "Move the queue", day,
		sample.Rename("projects/rocr-runtime/a.c", "projects/rocm-smi-lib/a.c"))
	other := systems.Commit(mainline, "Add a profiler", day, source("projects/rocprofiler/d.c", "d"))
	marked := systems.Commit(mainline, "Add a workflow\n\n[ROCm/ROCR-Runtime commit: "+absent+"]", day,
		source(".github/ci.yml", "e"))
	own := systems.Commit(mainline, "List the projects", day, source("projects/README", "f"),
		source("docs/index.md", "g"))
	s.sync()
	s.wantLanded(one, "ROCR-Runtime 2024-03-01")
	s.wantLanded(two, "ROCR-Runtime 2024-03-01", "rocm_smi_lib 2024-03-01")
	s.wantLanded(moved, "ROCR-Runtime 2024-03-01", "rocm_smi_lib 2024-03-01")
	s.wantLanded(other, "rocprofiler 2024-03-01")
	s.wantLanded(marked, "ROCR-Runtime 2024-03-01")
	s.wantLanded(own, "rocm-systems 2024-03-01")
	s.want(`SELECT * FROM components`, "ROCR-Runtime 1", "rocm_smi_lib 1", "rocm-systems 1", "rocprofiler 0")
	s.want(`SELECT count(*) FROM changes`, "9")
}

func TestAFolderCalledProjectsDoesNotMakeAMonorepo(t *testing.T) {
	s := newStory(t)
	sampleApp := s.project("clr").Commit(mainline, "Add a sample", sample.At("2024-03-01"),
		source("projects/hello/main.c", "hello"))
	s.sync()
	s.wantLanded(sampleApp, "clr 2024-03-01")

	yes := true
	s.settings.Repos[0].Monorepo = &yes
	s.sync()
	s.wantLanded(sampleApp, "hello 2024-03-01")
}

func TestASubtreeMergeGivesAComponentAndMovesNoDates(t *testing.T) {
	for name, configured := range map[string]bool{"with its repository": true, "from the monorepo alone": false} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			clr := s.project("clr")
			if !configured {
				s.settings.Repos = nil
			}
			systems := s.monorepo()
			old := clr.Commit(mainline, "Fix the queue", sample.At("2024-02-01"), edit("queue", 1, "old"))
			systems.Subtree(mainline, old, "projects/clr", sample.At("2024-06-01"))
			clr.Branch("topic", mainline)
			direct := clr.Commit(mainline, "Fix the memory", sample.At("2024-06-10"), edit("memory", 1, "direct"))
			merged := clr.Commit("topic", "Fix a signal", sample.At("2024-06-11"), edit("signal", 1, "merged"))
			systems.Subtree(mainline, clr.Merge(mainline, "topic", sample.At("2024-06-20")), "projects/clr",
				sample.At("2024-07-01"))
			s.sync()
			s.wantLanded(old, "clr 2024-02-01")
			s.wantLanded(direct, "clr 2024-06-10")
			s.wantLanded(merged, "clr 2024-06-20")
			s.want(`SELECT component, path FROM change_files WHERE change_key = '`+old+`'`, "clr src/queue.c")
		})
	}
}

func TestAnImportThatComesByPullRequestMovesNoDates(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	s.settings.Repos = nil
	systems := s.monorepo()
	pull := func(day string) {
		systems.Branch("import", mainline)
		systems.Subtree("import", clr.SHA(mainline), "projects/clr", sample.At(day))
		systems.Merge(mainline, "import")
	}
	old := clr.Commit(mainline, "Fix the queue", sample.At("2024-02-01"), edit("queue", 1, "old"))
	pull("2024-06-01")
	recent := clr.Commit(mainline, "Fix the memory", sample.At("2024-06-10"), edit("memory", 1, "recent"))
	pull("2024-07-01")
	s.sync()
	s.wantLanded(old, "clr 2024-02-01")
	s.wantLanded(recent, "clr 2024-06-10")
}

func TestAnOrdinaryMergeBesideALookAlikeFolderIsNoImport(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	clr.Commit(mainline, "Add a sample", sample.Write("sample/README", "A sample\n"),
		source("sample/src/main.c", "main"))
	clr.Commit(mainline, "Rename the README", sample.Rename("README", "README.md"))
	fix := clr.Commit(stable, "Fix the queue", sample.At("2024-02-01"), edit("queue", 1, "fix"))
	clr.Merge(mainline, stable, sample.At("2024-03-01"))
	s.sync()
	s.wantLanded(fix, "clr 2024-03-01")
}

func TestAMergeOfAnotherRootMovesNoDates(t *testing.T) {
	s := newStory(t)
	rocr := s.project("ROCR-Runtime")
	rocr.Commit("thunk", "Start the thunk", source("thunk.c", "thunk"))
	old := rocr.Commit("thunk", "Fix the thunk", sample.At("2024-02-01"), sample.Append("thunk.c", "fix();\n"))
	rocr.Merge(mainline, "thunk", sample.At("2024-06-01"))
	s.sync()
	s.wantLanded(old, "ROCR-Runtime 2024-02-01")
}

func TestAChangeLandsWhenACopyFirstReachesAMainline(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	for _, branch := range []string{"topic", "subtopic", "waiting"} {
		clr.Branch(branch, mainline)
	}
	direct := clr.Commit(mainline, "Fix the queue", sample.At("2024-02-01"), sample.AuthoredAt("2023-12-01"),
		edit("queue", 1, "a"))
	nested := clr.Commit("subtopic", "Fix the memory", sample.At("2024-02-02"), edit("memory", 1, "b"))
	merged := clr.Commit("topic", "Fix a signal", sample.At("2024-02-03"), edit("signal", 1, "c"))
	clr.Merge("topic", mainline, sample.At("2024-02-04"))
	clr.Merge("topic", "subtopic", sample.At("2024-02-05"))
	clr.Merge(mainline, "topic", sample.At("2024-02-06"))
	hotfix := clr.Commit(stable, "Fix the queue again", sample.At("2024-02-07"), edit("queue", 9, "d"))
	clr.Pick(mainline, hotfix, sample.At("2024-02-08"))
	clr.Merge(mainline, stable, sample.At("2024-02-09"))
	waiting := clr.Commit("waiting", "Add a tracer", source("trace.c", "e"))
	s.sync()
	s.wantLanded(direct, "clr 2024-02-01")
	s.wantLanded(nested, "clr 2024-02-06")
	s.wantLanded(merged, "clr 2024-02-06")
	s.wantLanded(hotfix, "clr 2024-02-08")
	s.wantLanded(waiting, "clr NULL")
}

func TestAChangeLandsInEachComponentOnItsOwnDay(t *testing.T) {
	s := newStory(t)
	lib, smi, systems := s.project("rocm_smi_lib"), s.project("amdsmi"), s.monorepo()
	fix := lib.Commit(mainline, "Add a tracer", sample.At("2024-02-01"), source("trace.c", "trace"))
	smi.Pick(mainline, fix, sample.At("2024-03-01"))
	systems.Mirror(mainline, fix, "projects/rocm-smi-lib", sample.At("2024-04-01"))
	s.sync()
	s.wantLanded(fix, "amdsmi 2024-03-01", "rocm_smi_lib 2024-02-01")
}

func TestMainlines(t *testing.T) {
	for _, test := range []struct {
		story                      string
		branches, configured, want []string // HEAD is the first branch
	}{
		{"HEAD misleads", []string{"amd-mainline", "amd-staging"}, nil, []string{"amd-staging"}},
		{"all that exist", []string{
			"main", "develop", "amd-staging_deprecated", "develop_deprecated",
		}, nil, []string{"develop", "amd-staging_deprecated", "develop_deprecated"}},
		{"else HEAD", []string{"trunk", "main"}, nil, []string{"trunk"}},
		{"the configuration's", []string{"develop", "main", "next"}, []string{"main", "next"},
			[]string{"main", "next"}},
	} {
		t.Run(test.story, func(t *testing.T) {
			s := newStory(t)
			repo := s.repo("clr")
			s.settings.Repos[0].Mainline = test.configured
			for _, branch := range test.branches {
				repo.Commit(branch, branch, source("a.c", branch))
			}
			s.sync()
			s.want(`SELECT replace(ref, 'refs/heads/', '') FROM refs WHERE kind = 'mainline'`, test.want...)
			s.want(`SELECT title FROM changes JOIN change_components USING (change_key)
				WHERE landed_at IS NOT NULL`, test.want...)
		})
	}
}

func TestAMainlineThatDoesNotExistIsWarnedOf(t *testing.T) {
	s := newStory(t)
	s.project("clr")
	s.settings.Repos[0].Mainline = []string{"mian"}
	s.equal("warnings", s.sync().Warnings, []string{
		`clr has no branch "mian", which the configuration names as its mainline`,
	})
	s.want(`SELECT ref FROM refs WHERE kind = 'mainline'`, "refs/heads/develop")
}
