package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// demoUser has run the demo, and has its database and configuration as their own.
func demoUser(t *testing.T) *user {
	u := newUser(t)
	u.run("demo")
	u.db, u.config = u.path("cache/rocaudit-demo/demo.db"), u.path("cache/rocaudit-demo/config.toml")
	return u
}

func TestTheDemoShowsEachKindOfCase(t *testing.T) {
	u := demoUser(t)
	u.wantRows(`SELECT DISTINCT rule FROM links ORDER BY 1`, "change-id", "cherry-pick", "config", "mirror", "patch")
	u.wantRows(`SELECT DISTINCT evidence FROM release_changes ORDER BY 1`, "ancestor", "content", "copy",
		"squash")
	u.wantRows(`SELECT DISTINCT stage FROM change_components ORDER BY 1`,
		"in-progress", "landed", "release-only", "squashed")
	u.wantRows(`SELECT DISTINCT rule FROM identities WHERE rule IS NOT NULL ORDER BY 1`, "address", "handle",
		"mailmap", "name")
	u.wantRows(`SELECT (SELECT count(*) FROM reverts), (SELECT count(*) FROM relands),
			(SELECT count(*) FROM squashes)`, "3|1|4")
	contains(t, u.run("notes", "--release", "1.1.0"), "**Removed** `demoQueueFlushAll`")

	var audit struct{ Findings []struct{ Check string } }
	u.decode(&audit, "audit")
	for _, check := range strings.Fields(
		"lost forward-port backport reverted copies-differ mirror sibling rewritten changelog sign-off") {
		if !slices.Contains(audit.Findings, struct{ Check string }{check}) {
			t.Errorf("the audit has no %s finding", check)
		}
	}
}

func TestTheDemosNextCommandsWorkAsPrinted(t *testing.T) {
	u := newUser(t)
	printed := u.run("demo", "--cache", "Ada's cache")
	contains(t, printed, "made up", "Overview", "demo-runtime")
	var answers []string
	for line := range strings.Lines(printed) {
		if strings.Contains(line, " --demo ") {
			shell := exec.Command("/bin/sh", "-c", line)
			shell.Dir, shell.Env = u.home, u.prepare().command.Env
			answer, err := shell.CombinedOutput()
			if err != nil {
				t.Errorf("%s%v\n%s", line, err, answer)
			}
			answers = append(answers, string(answer))
		}
	}
	wants := []string{
		"shipped in rocm-1.0.1", "Re-landed by", "content", "squashed into",
		"shipped in therock-1.9 and in rocm-1.1.0 (demo-smi)", "shipped in rocm-1.1.0 (demo-driver)",
		"first nightly is 1.2.0rc20250523", "Add a reset of one agent",
		"upstream as", "Release notes", "same soname", "forward-port",
		"Zoë Martín", "mirror", "",
	}
	if len(answers) != len(wants) {
		t.Fatalf("%d commands in:\n%s", len(answers), printed)
	}
	for i, want := range wants {
		contains(t, answers[i], want)
	}
	page, err := os.ReadFile(u.path("demo.html"))
	u.must(err)
	contains(t, string(page), "<svg")
}

func TestTheDemoLeavesTheUsersFilesAlone(t *testing.T) {
	u := newUser(t)
	u.write(u.db, "not even a database")
	u.write(u.config, "not even TOML")
	u.try("--demo", "report").exits(1, `run "rocaudit demo" first`)
	before := append(u.fingerprint("data"), u.fingerprint(u.config)...)

	first := u.run("demo")
	if again := u.run("demo", "--db", u.db); again != first {
		t.Errorf("a second demo printed:\n%s\nthe first:\n%s", again, first)
	}
	u.run("--demo", "sync")
	u.try("--demo", "--db", u.db, "report").exits(2, "leave out --db")
	if after := append(u.fingerprint("data"), u.fingerprint(u.config)...); !slices.Equal(after, before) {
		t.Errorf("the files changed from %q to %q", before, after)
	}
}
