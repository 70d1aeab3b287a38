package main

import (
	"os"
	"testing"

	"rocaudit/store"
)

const countReleases = "SELECT count(*) AS n FROM releases"

// withOneRelease returns a synced user, and a second configuration under which their tag is no release.
func withOneRelease(t *testing.T) (u *user, otherConfig string) {
	u = newUser(t)
	lib := u.repo("lib")
	lib.Tag("rocm-1.0.0", lib.Commit("develop", "Add a", routine("a")))
	u.run("sync")
	return u, u.write("other.toml", "[releases]\ntags = [\"v(.*)\"]\n"+u.repos)
}

func TestAnotherConfigurationNeverRewritesADatabaseByAccident(t *testing.T) {
	u, other := withOneRelease(t)
	for _, command := range []string{"report", "sync"} {
		u.try(command, "--config", other).exits(1, "belongs to the configuration "+u.config, "--db", "--switch-config")
	}
	u.wantRows(countReleases, "1")
	u.run("sync", "--config", u.write("copy.toml", u.read(u.config))) // the same settings do no harm

	u.run("report", "--config", other, "--switch-config")
	u.wantRows(countReleases, "0")
	u.try("sync").exits(1, "belongs to the configuration "+other)
}

func TestADatabaseOfTheDefaultsIsNoOtherFilesEither(t *testing.T) {
	u := newUser(t)
	u.repo("clr").Commit("develop", "Add a", routine("a"))
	u.env = []string{"ROCAUDIT_CONFIG="}
	u.run("sync", "--from", u.path("repos"))
	u.try("sync", "--config", u.config).exits(1, "belongs to the default configuration")

	u.write(".config/rocaudit/config.toml", "[people]\nbots = ['ada@example.com']")
	u.try("report").exits(0, "Applying the changed configuration")
}

func TestACommandThatIsGivenNoConfigurationUsesTheDatabases(t *testing.T) {
	u, other := withOneRelease(t)
	u.env = []string{"ROCAUDIT_CONFIG="}
	u.write(".config/rocaudit/config.toml", u.read(other))
	u.configure("[[query]]\nname = 'mine'\nsql = '" + countReleases + "'")
	u.run("sync")
	contains(t, u.run("sql", "--saved", "mine", "-f", "csv"), "n\n1\n")

	moved := u.path("moved.toml")
	u.must(os.Rename(u.config, moved))
	contains(t, u.run("sql", "--saved", "mine", "-f", "csv"), "n\n1\n")
	u.try("sync").exits(1, u.config, "cannot be read", "--config")
	u.write(moved, u.read(other))
	contains(t, u.run("sql", countReleases, "-f", "csv", "--config", moved), "n\n0\n")
	u.run("sync")
}

func TestAChangedConfigurationWaitsForTheWriter(t *testing.T) {
	u, other := withOneRelease(t)
	writer, err := store.Create(t.Context(), u.db)
	u.must(err)
	contains(t, u.run("sql", countReleases, "-f", "csv"), "n\n1\n") // an unchanged one need not wait
	u.write(u.config, u.read(other))
	waiting := u.prepare("sql", countReleases, "-f", "csv").start()
	u.must(writer.Close())
	contains(t, waiting.wait().exits(0).stdout, "n\n0\n")
}

func TestOutputLosesNoFile(t *testing.T) {
	u, _ := withOneRelease(t)
	kept, link := u.write("kept.csv", "old"), u.path("latest.csv")
	u.must(os.Symlink("kept.csv", link))
	u.try("sql", "SELECT titel FROM changes", "-o", link).exits(1, "titel")
	contains(t, u.read(kept), "old")
	u.run("sql", countReleases, "-o", link)
	contains(t, u.read(kept), "n\n1\n")
	u.must(os.Symlink(u.db+"-journal", u.path("dangling")))
	u.try("report", "-o", u.path("dangling")).exits(2, "would overwrite the database")

	query, template := u.write("q.sql", countReleases), u.write("mail.tmpl", "{{.Title}}")
	patch := u.write("patches/a.patch", "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-old\n+new\n")
	for file, command := range map[string][]string{
		u.db: {"report"}, u.db + "-wal": {"report"}, u.db + "-journal": {"report"}, u.db + ".lock": {"report"},
		u.config: {"report"}, query: {"sql", "--file", query}, template: {"notes", "--template", template},
		patch: {"show", "patches"},
	} {
		u.try(append(command, "-o", file)...).exits(2, "would overwrite")
	}
}

func TestOutputKeepsAFilesMode(t *testing.T) {
	u, _ := withOneRelease(t)
	for _, mode := range []os.FileMode{0o600, 0o666, 0o750} {
		file := u.write("people.csv", "old")
		u.must(os.Chmod(file, mode))
		u.run("people", "--output", file)
		info, err := os.Stat(file)
		u.must(err)
		if info.Mode() != mode || info.Size() <= int64(len("old")) {
			t.Errorf("mode %v became %v, with %d bytes", mode, info.Mode(), info.Size())
		}
	}
}
