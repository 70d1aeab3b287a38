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

var updateSQLDocs = flag.Bool("update-sql-docs", false,
	"write the present answers into docs/reference/sql.md and docs/reference/schema.md")

var (
	// An example is a block of commands and, after it, a block with what they print.
	sqlExample  = regexp.MustCompile("(?s)```sh\n(.*?)```\n\n```text\n(.*?)```\n")
	tomlExample = regexp.MustCompile("(?s)```toml\n(.*?)```\n")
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
	if *updateSQLDocs {
		u.must(os.WriteFile(path, []byte(want), 0o644))
	}
	have := strings.Split(u.read(path)+"\x00", "\n")
	for i, line := range strings.Split(want+"\x00", "\n") {
		if have[i] != line {
			u.t.Fatalf("%s:%d has %q, but the answer is %q; if that is right, run: "+
				"go test ./cmd/rocaudit -run SQLDocs -update-sql-docs",
				path, i+1, have[i], line)
		}
	}
}

func TestSQLDocsHaveTheSchema(t *testing.T) {
	u, _ := withOneChange(t)
	u.wantDoc("../../docs/reference/schema.md", u.run("sql", "--schema", "--format", "md"))
}

func TestSQLDocsShowTrueAnswers(t *testing.T) {
	const path = "../../docs/reference/sql.md"
	for _, program := range []string{"sh", "sqlite3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	u := newUser(t)
	u.run("demo")
	doc, demo := u.read(path), filepath.Join(u.cache, "rocaudit-demo")
	u.db, u.config = filepath.Join(demo, "demo.db"), filepath.Join(demo, "config.toml")
	u.write(u.config, u.read(u.config)+tomlExample.FindStringSubmatch(doc)[1])
	if examples := len(sqlExample.FindAllString(doc, -1)); examples != strings.Count(doc, "```sh\n") ||
		strings.Contains(doc, "```sql") {
		t.Fatal("a documented query has no answer after it")
	}
	u.wantDoc(path, sqlExample.ReplaceAllStringFunc(doc, func(example string) string {
		commands := sqlExample.FindStringSubmatch(example)[1]
		return "```sh\n" + commands + "```\n\n```text\n" + u.inShell(commands) + "```\n"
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
