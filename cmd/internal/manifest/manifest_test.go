package manifest

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
)

func repoManifestOf(projects string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?>
		<manifest><remote name="org" fetch="https://example.com/org/"/>
		<remote name="ssh" fetch="ssh://git@example.com:29418/lab"/>
		<default remote="org" revision="refs/tags/rocm-1.0.0"/>` + projects + `</manifest>`
}

func submodule(name, url string) string {
	return fmt.Sprintf("[submodule %q]\r\n\tpath = x/%[1]s\r\n\turl = %s\r\n\t# a note\r\n", name, url)
}

func TestRead(t *testing.T) {
	for _, test := range []struct{ story, text, want string }{
		{"projects take the default remote, and a comment lists none",
			repoManifestOf(`<project name="a"/><!-- <project name="b"/> -->
				<project groups="math" name="c.git" path="x/y"/>`),
			"a https://example.com/org/a, c https://example.com/org/c"},
		{"an SSH remote is fetched by https, and a taken name gains its owner's",
			repoManifestOf(`<project name="a"/><project name="A" remote="ssh"/>`),
			"a https://example.com/org/a, lab-A https://example.com/lab/A"},
		{"a repository that is checked out twice is listed once, and a removed one not at all",
			repoManifestOf(`<project name="a"/><project name="a" path="b"/>
				<project name="c"/><remove-project name="c"/>`),
			"a https://example.com/org/a"},
		{"a project that is removed and listed again is replaced",
			repoManifestOf(`<project name="a"/><remove-project name="a"/><project name="a" remote="ssh"/>`),
			"a https://example.com/lab/a"},
		{"a project is removed by its path, and moved to another remote",
			repoManifestOf(`<project name="a" path="x"/><project name="b"/>
				<remove-project path="x"/><extend-project name="b" remote="ssh"/>`),
			"b https://example.com/lab/b"},
		{"a project's submodule goes on from its name",
			repoManifestOf(`<project name="a"><project name="b"/></project>`),
			"a https://example.com/org/a, b https://example.com/org/a/b"},
		{"a submodule is named for its address, and loses its credentials",
			submodule("mesa", "https://me:secret@example.com/org/fork.git") +
				submodule("b", "git@example.com:org/b.git"),
			"fork https://example.com/org/fork, b https://example.com/org/b"},
		{"a local path stays one", submodule("a", "file:///src/a"), "a /src/a"},

		{"a configuration is neither", "[[repo]]\nname = 'a'\n", "it is neither a repo manifest"},
		{"nor is a web page about one", "<!DOCTYPE html><html><body><manifest>", "it is neither a repo manifest"},
		{"nor an empty file", "", "it is neither a repo manifest"},
		{"a cut manifest names the line", "<manifest>\n<project name=", "line 2"},
		{"a manifest with no project says so", repoManifestOf(""), "it lists no repository"},
		{"an include is not passed over",
			repoManifestOf(`<project name="a"/><include name="more.xml"/>`), "includes more.xml"},
		{"a remote must be defined", repoManifestOf(`<project name="a" remote="gone"/>`), `a needs the remote "gone"`},
		{"a relative address cannot be resolved", submodule("a", "../a.git"), `"../a.git" is relative`},
		{"a submodule needs an address", "[submodule \"a\"]\npath = a\n", "the submodule a has no url"},
	} {
		repos, err := Read([]byte(test.text))
		var got []string
		for _, repo := range repos {
			got = append(got, repo.Name+" "+repo.URL)
		}
		if err != nil && !strings.Contains(err.Error(), test.want) ||
			err == nil && strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, %v; want %s", test.story, got, err, test.want)
		}
	}
}

func TestComplete(t *testing.T) {
	for _, test := range []struct{ story, listed, want string }{
		{"any manifest gains the monorepo", "rocBLAS", "rocBLAS rocm-systems(monorepo) TheRock"},
		{"a component gains its predecessors, and a listed one is marked",
			"ROCT-Thunk-Interface ROCR-Runtime",
			"ROCT-Thunk-Interface(ROCR-Runtime) ROCR-Runtime rocm-systems(monorepo) TheRock"},
		{"without its successor, a predecessor is a component", "ROCclr", "ROCclr rocm-systems(monorepo) TheRock"},
		{"forks gain their upstreams, in any letter case",
			"ROCgdb rccl-tests", "ROCgdb(binutils-gdb.git) rccl-tests(nccl-tests) rocm-systems(monorepo) TheRock"},
		{"a listed monorepo brings the components that it took in", "rocm-systems",
			"rocm-systems(monorepo) clr amdsmi rocm_smi_lib rccl-tests(nccl-tests) rocprofiler-sdk ROCR-Runtime " +
				"TheRock ROCclr(clr) hipamd(clr) ROCm-OpenCL-Runtime(clr) ROCT-Thunk-Interface(ROCR-Runtime)"},
	} {
		var listed []ingest.Repo
		for name := range strings.FieldsSeq(test.listed) {
			listed = append(listed, ingest.Repo{Name: name, URL: "https://example.com/" + name})
		}
		repos := Complete(listed, config.Default().Repos)
		var got []string
		for _, repo := range repos {
			note := repo.PartOf + repo.Upstream[strings.LastIndex(repo.Upstream, "/")+1:]
			if isMonorepo(repo) {
				note = "monorepo"
			}
			got = append(got, strings.TrimSuffix(repo.Name+"("+note+")", "()"))
		}
		if strings.Join(got, " ") != test.want || repos[0].URL != listed[0].URL {
			t.Errorf("%s: got %q at %s, want %s", test.story, got, repos[0].URL, test.want)
		}
	}
}
