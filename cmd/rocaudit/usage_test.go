package main

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestSyncSumsUpEachRepository(t *testing.T) {
	u := newUser(t)
	clr, smi := u.repo("clr"), u.repo("amdsmi")
	smi.Pick("develop", clr.Commit("develop", "Start", sample.Write("a.c", "a\n")))
	clr.Branch("topic", "develop")
	first := u.try("sync").exits(0, "clr: reading commits")
	wantText(t, first.stdout, `
clr           1 commit  1 newly read, 2 refs appeared
amdsmi        1 commit  1 newly read, 1 ref appeared

2 commits, merges aside, are 1 change.
`)
	if strings.ContainsAny(first.stderr, "\r\x1b") {
		t.Errorf("progress in a pipe is not plain lines: %q", first.stderr)
	}

	clr.Commit("develop", "Fix", sample.Append("a.c", "b\n"))
	clr.Delete("topic")
	wantText(t, u.run("sync"), `
clr           2 commits  1 newly read, 1 ref moved, 1 ref vanished
amdsmi        1 commit   nothing new

3 commits, merges aside, are 2 changes.
`)
	wantText(t, u.run("sync", "CLR"), `
clr        2 commits  nothing new

3 commits, merges aside, are 2 changes.
`)
	u.try("sync", "clear").exits(2, `unknown repository "clear"`, "clr, amdsmi")
}

func TestSyncFromAFolderSkipsWhatIsNotThere(t *testing.T) {
	u := newUser(t)
	u.folder.Repo("rocr-runtime.git").Commit("amd-staging", "Start", sample.Write("a.c", "a\n"))
	const others = "clr, amdsmi, rocm_smi_lib, rccl-tests, rocprofiler-sdk, rocm-systems, TheRock"
	contains(t, u.try("sync", "--from", "~/repos").exits(0, others+": skipped").stdout, "ROCR-Runtime")
	contains(t, u.run("report"), "Never synced: "+others+".")
	u.try("sync", "--from", u.home).exits(1, "holds none of clr, amdsmi")
	u.try("sync", "--from", "nowhere").exits(1, "nowhere", "name a folder")
	u.wantRows(`SELECT repo FROM repo_commits`, "ROCR-Runtime")
}

func TestAReportBeforeAnySyncSaysWhatToDo(t *testing.T) {
	u := newUser(t)
	u.try("report").exits(1, "no data yet", "rocaudit sync")
	if _, err := os.Stat(u.db); err == nil {
		t.Error("the report made a database")
	}
}

func TestADatabaseThatIsNotForThisVersionIsLeftAsItIs(t *testing.T) {
	u, _ := withOneChange(t)
	execute := func(path, statement string) string {
		db, err := sql.Open("sqlite3", path)
		u.must(err)
		_, err = db.Exec(statement)
		u.must(err)
		u.must(db.Close())
		return path
	}
	for path, words := range map[string]string{
		u.write("notes.txt", strings.Repeat("Not a database.\n", 100)): "is not a rocaudit database",
		execute(u.path("other.db"), `CREATE TABLE recipes (name)`):     "is not a rocaudit database",
		execute(u.db, `PRAGMA user_version = 999`):                     "upgrade rocaudit",
	} {
		before, err := os.ReadFile(path)
		u.must(err)
		u.try("report", "--db", path).exits(1, path, words)
		u.try("sync", "--db", path).exits(1, path, words)
		if after, _ := os.ReadFile(path); string(after) != string(before) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestAFolderIsNoDatabase(t *testing.T) {
	newUser(t).try("report", "--db", t.TempDir()).exits(1, "is a folder; name a file")
}

func TestAFaultInTheConfigurationIsNamed(t *testing.T) {
	u := newUser(t)
	for text, words := range map[string]string{
		"[[repo]]\nname = 'clr'\nurl = 'clr'\nmainlin = ['main']": "" +
			`line 4: unknown key "repo.mainlin"; did you mean "mainline"?`,
		"\n[release]\ntags = []": "" +
			`line 2: unknown key "release"; did you mean "releases"?`,
		"[releases]\ntags = 'rocm-.*'": "" +
			`line 2: this key takes no string; write a list, as in ["a", "b"]`,
		"[[repo]]\nname = 'clr'\nurl = 'clr'\nmonorepo = 'yes'": "" +
			"line 4: this key takes no string; write true or false",
		"\n\n[[repo]\n":                                       "line 3",
		"[releases]\ntags = ['(']":                            `release pattern "("`,
		"[tickets]\npatterns = ['x*']":                        "matches empty text",
		"[[repo]]\nname = 'clr'":                              "clr: it has no url",
		"[[repo]]\nname = 'clr'\nurl = 'git@example.com:clr'": "for SSH, clone with git",
		"repo = [{name='a', url='a'}, {name='A', url='b'}]":   "another has that name",
		"[[change]]\nid = 'abc'":                              `"abc" is neither a SHA`,
		"[[change]]\nid = 'abcdef1'\ncategory = 'nice'":       "nice",
	} {
		u.write(u.config, text)
		u.try("config").exits(1, u.config, words)
	}
	u.try("config", "--config", "missing.toml").exits(1, "missing.toml")
}

func TestConfigPrintsWhatIsInForceReadyToEdit(t *testing.T) {
	u := newUser(t)
	defaults := u.run("config")
	contains(t, defaults, "# rocaudit's configuration", `url = "https://github.com/ROCm/ROCR-Runtime"`)

	u.configure("[tickets]\npatterns = ['LWP-\\d+']\n[[change]]\nid = 'abcdef1'\nhide = true")
	u.track("Tensile", "src/Tensile")
	own := u.run("config")
	contains(t, own, u.path("src/Tensile"), `LWP-\d+`, "abcdef1", "therock")
	if strings.Contains(own, "rccl-tests") {
		t.Errorf("the list of repositories was not replaced:\n%s", own)
	}
	if again := u.run("config", "--config", u.write("elsewhere/copy.toml", own)); again != own {
		t.Errorf("read back, it is:\n%s\nnot:\n%s", again, own)
	}
	if u.run("config", "--default") != defaults {
		t.Error("--default heeds the user's file")
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	u := newUser(t)
	commands := func(parent ...string) (paths [][]string) {
		for line := range strings.Lines(u.run(append(append([]string{"__complete"}, parent...), "")...)) {
			if name, _, described := strings.Cut(line, "\t"); described && name != "help" && name != "completion" {
				paths = append(paths, append(parent, name))
			}
		}
		return paths
	}
	all := append(commands(), commands("report")...)
	if len(all) < 10 {
		t.Fatalf("only %q", all)
	}
	for _, path := range all {
		contains(t, u.run(append(path, "--help")...), "Examples:", "rocaudit "+strings.Join(path, " "))
	}
	contains(t, u.run(), "rocaudit demo", "Exit codes")
	contains(t, u.run("--version"), "rocaudit version ")
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	u := newUser(t)
	u.try("reprot").exits(2, "Did you mean", "report")
	u.try("report", "chnges").exits(2, `"chnges"`, "rocaudit report --help")
	u.try("report", "--after", "2024-09-16").exits(2, "--after")
	u.try("report", "--since").exits(2, "needs an argument")
}

func TestShellCompletion(t *testing.T) {
	u := newUser(t)
	u.repo("Tensile")
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		contains(t, u.run("completion", shell), "__complete", "rocaudit")
	}
	contains(t, u.run("__complete", "sync", ""), "Tensile\n")
	contains(t, u.run("__complete", "report", "changes", "--component", ""), "Tensile\n")
	contains(t, u.run("__complete", "report", "--format", ""), "md\njson\n")
}
