package component_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/history/historytest"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/source/sample"
)

const mainline = "develop"

// story is a standalone repository and one that may be a monorepo.
type story struct {
	folder       *sample.Folder
	clr, systems *sample.Repo
	projects     string // the monorepo's list
}

func newStory(t *testing.T) *story {
	t.Parallel()
	folder := sample.NewFolder(t.TempDir(), t.Fatal)
	s := &story{folder: folder, clr: folder.Repo("ROCR_Runtime"), systems: folder.Repo("systems")}
	s.clr.Commit(mainline, "Start", sample.Write("queue.c", "queue\n"), sample.At("2024-01-01"))
	s.systems.Commit(mainline, "Start the monorepo", sample.Write("README", "all\n"))
	return s
}

// touch commits to some files of the monorepo.
func (s *story) touch(paths ...string) string {
	var options []sample.Option
	for _, path := range paths {
		options = append(options, sample.Append(path, "more of "+path+"\n"))
	}
	return s.systems.Commit(mainline, "Work", options...)
}

// inMonorepo returns what a commit belongs to there.
func (s *story) inMonorepo(t *testing.T, sha string) (found []component.CommitComponent, warnings []string) {
	h := historytest.Read(t, s.clr, s.systems)
	h.Repos[1].Projects = s.projects
	layout := component.Find(h.History)
	found = slices.DeleteFunc(layout.OfCommit[h.WithSHA(sha)], func(c component.CommitComponent) bool {
		return c.Repo != 1
	})
	return found, layout.Warnings
}

const listedProjects = `{"repositories": [
	{"name": "hip", "url": "ROCm/hip", "category": "projects"},
	{"name": "hip", "url": "ROCm/systems", "category": "bindings/fortran"},
	{"name": "jitsu", "url": "ROCm/systems", "category": "emulation"},
	{"name": "runtime", "url": "ROCm/rocr-runtime", "category": "core"}]}`

func TestTheComponentsOfACommit(t *testing.T) {
	for _, test := range []struct {
		name string
		tell func(*story) string
		want string
	}{
		{"a folder called projects makes no monorepo", func(s *story) string {
			return s.touch("projects/demo/a.c")
		}, "systems"},
		{"a project's folder is the repository of that name, however spelt", func(s *story) string {
			return s.touch("projects/rocr-runtime/a.c")
		}, "ROCR_Runtime projects/rocr-runtime/"},
		{"a commit belongs to each project that it touches, and not to the rest", func(s *story) string {
			return s.touch("README", "projects/rocr-runtime/a.c", "shared/Tools/b.c")
		}, "ROCR_Runtime projects/rocr-runtime/, tools shared/Tools/"},
		{"what touches no project is the monorepo's own", func(s *story) string {
			s.touch("projects/rocr-runtime/a.c")
			return s.touch("README", "docs/index.md")
		}, "systems"},
		{"a moved file counts for the project that it leaves too", func(s *story) string {
			s.touch("projects/rocr-runtime/a.c")
			return s.systems.Commit(mainline, "Move", sample.Rename("projects/rocr-runtime/a.c", "projects/hip/a.c"))
		}, "hip projects/hip/, ROCR_Runtime projects/rocr-runtime/"},
		{"an imported history belongs to the folder that it went under", func(s *story) string {
			old := s.folder.Repo("old").Commit(mainline, "Start", sample.Write("api.c", "api\n"))
			s.systems.Subtree(mainline, old, "projects/hip")
			return old
		}, "hip"},
		{"a vendored tree is no project", func(s *story) string {
			s.touch("projects/rocr-runtime/a.c")
			vendored := s.folder.Repo("zlib").Commit(mainline, "Start", sample.Write("zlib.c", "zlib\n"))
			s.systems.Subtree(mainline, vendored, "third_party/zlib")
			return vendored
		}, "systems"},
		{"a listed project may lie in any folder", func(s *story) string {
			s.projects = listedProjects
			return s.touch("emulation/jitsu/a.c", "emulation/README")
		}, "jitsu emulation/jitsu/"},
		{"of two listed namesakes, the one in an unusual folder goes by its path", func(s *story) string {
			s.projects = listedProjects
			return s.touch("bindings/fortran/hip/a.f90", "projects/hip/a.c")
		}, "bindings-fortran-hip bindings/fortran/hip/, hip projects/hip/"},
		{"a listed project is the configured repository that its url names", func(s *story) string {
			s.projects = listedProjects
			return s.touch("core/runtime/a.c")
		}, "ROCR_Runtime core/runtime/"},
		{"a list of folders that were never there makes no monorepo", func(s *story) string {
			s.projects = listedProjects
			return s.touch("projects/demo/a.c")
		}, "systems"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newStory(t)
			found, warnings := s.inMonorepo(t, test.tell(s))
			var got []string
			for _, each := range found {
				got = append(got, strings.TrimSpace(each.Component.Name+" "+each.Folder))
			}
			if strings.Join(got, ", ") != test.want || warnings != nil {
				t.Errorf("got %q and warnings %q, want %s", got, warnings, test.want)
			}
		})
	}
}

func TestAListOfProjectsThatCannotBeReadIsAWarning(t *testing.T) {
	s := newStory(t)
	s.projects = `{"repositories": [`
	found, warnings := s.inMonorepo(t, s.touch("projects/rocr-runtime/a.c"))
	if found[0].Component.Name != "ROCR_Runtime" || !strings.Contains(strings.Join(warnings, ""), "repos-config.json") {
		t.Errorf("got %s and warnings %q", found[0].Component.Name, warnings)
	}
}

func TestWhenACommitLands(t *testing.T) {
	onTopic := func(s *story) string {
		s.systems.Branch("topic", mainline)
		return s.systems.Commit("topic", "Work", sample.Write("a.c", "a\n"), sample.At("2024-02-01"))
	}
	for _, test := range []struct {
		name string
		tell func(*story) string
		want string
	}{
		{"at its committer date, whenever it was written", func(s *story) string {
			return s.systems.Commit(mainline, "Work", sample.At("2024-03-01"), sample.AuthoredAt("2020-01-01"))
		}, "2024-03-01"},
		{"never, while it is on a branch", onTopic, "never"},
		{"with the merge that brings it", func(s *story) string {
			work := onTopic(s)
			s.systems.Merge(mainline, "topic", sample.At("2024-03-01"))
			return work
		}, "2024-03-01"},
		{"with the mainline's merge, not one on the way there", func(s *story) string {
			work := onTopic(s)
			s.systems.Branch("staging", mainline)
			s.systems.Merge("staging", "topic", sample.At("2024-03-01"))
			s.systems.Merge(mainline, "staging", sample.At("2024-04-01"))
			return work
		}, "2024-04-01"},
		{"on the first of two mainlines to have it", func(s *story) string {
			work := onTopic(s)
			s.systems.Branch("amd-staging", mainline)
			s.systems.Merge("amd-staging", "topic", sample.At("2024-03-01"))
			s.systems.Merge(mainline, "topic", sample.At("2024-04-01"))
			return work
		}, "2024-03-01"},
		{"as it did in its own history, if that is imported", func(s *story) string {
			start := s.clr.SHA(mainline)
			s.systems.Subtree(mainline, start, "projects/rocr-runtime", sample.At("2025-07-01"))
			return start
		}, "2024-01-01"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newStory(t)
			found, _ := s.inMonorepo(t, test.tell(s))
			got := "never"
			if at := found[0].LandedAt; at != 0 {
				got = time.Unix(at, 0).UTC().Format(time.DateOnly)
			}
			if got != test.want {
				t.Errorf("it landed %s, want %s", got, test.want)
			}
		})
	}
}

func TestAnAbandonedDevelopGivesWayToHead(t *testing.T) {
	const day = 24 * 60 * 60
	for _, test := range []struct {
		name, head string
		daysAhead  int64
		configured []string
		want       string
	}{
		{"master went on for years", "master", 1500, nil, "master"},
		{"master got a release some months later", "master", 100, nil, "develop"},
		{"a checkout stands on a topic", "topic", 1500, nil, "develop"},
		{"the configuration insists", "master", 1500, []string{"develop"}, "develop"},
	} {
		h := history.New([]*history.Node{{CommittedAt: day}, {CommittedAt: day * test.daysAhead}}, nil, nil)
		repo := history.Repo{Mainline: test.configured, Head: "refs/heads/" + test.head, Refs: []history.Ref{
			{Name: "refs/heads/develop", Commit: 1}, {Name: "refs/heads/" + test.head, Commit: 2},
		}}
		if got := component.Mainlines(h, repo); len(got) != 1 || got[0].Short() != test.want {
			t.Errorf("%s: got %v, want %s", test.name, got, test.want)
		}
	}
}

func TestWhichBranchIsTheMainline(t *testing.T) {
	for _, test := range []struct {
		name, branches, head string
		configured           []string
		want, warning        string
	}{
		{"the configured one", "develop next", "develop", []string{"next"}, "next", ""},
		{"ROCm's usual one goes before HEAD", "amd-staging master", "master", nil, "amd-staging", ""},
		{"else HEAD", "main trunk", "trunk", nil, "trunk", ""},
		{"main, for a detached checkout", "main topic", "", nil, "main", ""},
		{"main, where HEAD names no branch", "main topic", "master", nil, "main", ""},
		{"a misspelt name is a warning", "develop", "develop", []string{"nxet"}, "develop", `no branch "nxet"`},
		{"having none is a warning", "topic", "", nil, "", "has no mainline"},
		{"even with no branch at all", "", "", nil, "", "has no mainline"},
	} {
		t.Run(test.name, func(t *testing.T) {
			repo := history.Repo{Name: "lib", Mainline: test.configured, Head: history.Detached}
			if test.head != "" {
				repo.Head = "refs/heads/" + test.head
			}
			for _, name := range strings.Fields(test.branches) {
				repo.Refs = append(repo.Refs, history.Ref{Name: "refs/heads/" + name, Commit: 1})
			}
			h := history.New([]*history.Node{{ID: 1, Summary: &history.Summary{}}}, nil, nil)
			h.Repos = []history.Repo{repo}
			layout := component.Find(h)
			got, warning := "", strings.Join(layout.Warnings, "\n")
			for _, ref := range layout.Mainlines[0] {
				got += ref.Short()
			}
			if got != test.want || !strings.Contains(warning, test.warning) || test.warning == "" && warning != "" {
				t.Errorf("got %q and warning %q, want %q and %q", got, warning, test.want, test.warning)
			}
		})
	}
}
