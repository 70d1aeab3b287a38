package main

import (
	"errors"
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

func TestCommandsWithTwoConfigurationsEachGetTheirOwnAnswer(t *testing.T) {
	u, other := withOneRelease(t)
	for range 3 {
		answers := map[*process]string{}
		for range 2 {
			answers[u.prepare("sql", countReleases, "-f", "csv").start()] = "n\n1\n"
			answers[u.prepare("sql", countReleases, "-f", "csv", "--config", other).start()] = "n\n0\n"
		}
		for p, want := range answers {
			if got := p.wait().exits(0).stdout; got != want {
				t.Errorf("%q: got %q, want %q", p.command.Args[1:], got, want)
			}
		}
	}
}

func TestAChangedConfigurationWaitsForTheWriter(t *testing.T) {
	u, other := withOneRelease(t)
	writer, err := store.Create(t.Context(), u.db)
	u.must(err)
	waiting := u.prepare("sql", countReleases, "-f", "csv", "--config", other).start()
	contains(t, u.run("sql", countReleases, "-f", "csv"), "n\n1\n") // an unchanged one need not wait
	u.must(writer.Close())
	contains(t, waiting.wait().exits(0).stdout, "n\n0\n")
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

func TestAnEarlierFormatIsDrawnAgainOnlyIfNoSettingsAreLostByIt(t *testing.T) {
	u := releasedDatabase(t, 1) // drawn with the demo's own configuration
	u.try("report").exits(0, "an earlier rocaudit drew this database's conclusions")

	u.db = u.write("defaults.db", u.read("testdata/format-1.db"))
	db := u.connect("rw")
	_, err := db.Exec(`UPDATE meta SET value = '3:9edb60985788e9113efdf6bf4aab398da9a496d42e31598d57c7f4ea6c6cef2d'`)
	u.must(errors.Join(err, db.Close()))
	u.try("report").exits(0, "Applying")
	if again := u.try("report").exits(0); again.stderr != "" {
		t.Errorf("the second command says %q", again.stderr)
	}
}
