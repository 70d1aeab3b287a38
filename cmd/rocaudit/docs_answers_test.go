package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var updateDocs = flag.Bool("update-docs", false,
	"write the present answers into the manual")

var (
	// An example is a block of commands and, after it, a block with what they print.
	shellExample = regexp.MustCompile("(?s)```sh\n(.*?)```\n\n```text\n(.*?)```\n")
	dayOfSync    = regexp.MustCompile(`Synced [\d-]{10}(?: \([\w ]+\))?`) // differs from one run to the next
	tomlExample  = regexp.MustCompile("(?s)```toml\n(.*?)```\n")
)

func (u *user) read(path string) string {
	u.t.Helper()
	text, err := os.ReadFile(path)
	u.must(err)
	return string(text)
}

// wantDoc requires a page of the manual to be up to date, and names its first line that is not.
func (u *user) wantDoc(path, want string) {
	u.t.Helper()
	if *updateDocs {
		u.must(os.WriteFile(path, []byte(want), 0o644))
	}
	have := strings.Split(u.read(path)+"\x00", "\n")
	for i, line := range strings.Split(want+"\x00", "\n") {
		if have[i] != line {
			u.t.Fatalf("%s:%d has %q, but the answer is %q; if that is right, run: "+
				"go test ./cmd/rocaudit -run Docs -update-docs",
				path, i+1, have[i], line)
		}
	}
}

func TestDocsHaveTheSchema(t *testing.T) {
	u, _ := withOneChange(t)
	u.wantDoc("../../docs/schema.md", u.run("sql", "--schema", "--format", "md"))
}

func TestDocsShowTrueAnswers(t *testing.T) {
	for _, program := range []string{"sh", "sqlite3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	for _, page := range []string{"guide.md", "commands/sql.md"} {
		t.Run(page, func(t *testing.T) { newUser(t).wantAnswersOnTheDemo("../../docs/" + page) })
	}
}

func (u *user) wantAnswersOnTheDemo(path string) {
	u.run("demo")
	doc, demo := u.read(path), filepath.Join(u.cache, "rocaudit-demo")
	u.home, u.db, u.config = demo, filepath.Join(demo, "demo.db"), filepath.Join(demo, "config.toml")
	if settings := tomlExample.FindStringSubmatch(doc); settings != nil {
		u.write(u.config, u.read(u.config)+settings[1])
	}
	if examples := len(shellExample.FindAllString(doc, -1)); examples != strings.Count(doc, "```sh\n") ||
		strings.Contains(doc, "```sql") {
		u.t.Fatal("an example has no answer after it")
	}
	u.wantDoc(path, shellExample.ReplaceAllStringFunc(doc, func(example string) string {
		commands := shellExample.FindStringSubmatch(example)[1]
		answer := dayOfSync.ReplaceAllString(strings.TrimRight(u.inShell(commands), "\n"), "Synced 2025-06-20")
		return "```sh\n" + commands + "```\n\n```text\n" + answer + "\n```\n"
	}))
}

// inShell runs commands as they would be typed.
func (u *user) inShell(commands string) string {
	u.t.Helper()
	rocaudit := u.prepare().command
	shell := exec.Command("sh", "-ec", `rocaudit() { "$0" "$@"; }`+"\n"+commands, rocaudit.Path)
	shell.Dir, shell.Env = u.home, slices.Concat(rocaudit.Env, []string{"PATH=" + os.Getenv("PATH")})
	output, err := shell.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s%v: %s", commands, err, output)
	}
	return string(output)
}
