package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// tamper changes the database behind rocaudit's back.
func (u *user) tamper(statements string) {
	u.t.Helper()
	db := u.connect("rw")
	_, err := db.Exec(statements)
	u.must(err)
	u.must(db.Close())
}

func (u *user) repoStates() string {
	u.t.Helper()
	var status struct {
		Repos []struct {
			Name, State string
			Commits     int
		}
	}
	u.decode(&status, "status")
	return fmt.Sprint(status.Repos)
}

func TestStatusBeforeTheFirstSyncNamesTheStandardPlaces(t *testing.T) {
	u := newUser(t)
	u.db, u.config, u.cache = "", "", ""
	contains(t, u.run("status"), u.home, "rocaudit.db (no data yet)", "config.toml (no file",
		"https://github.com/ROCm/clr", "rocaudit sync")
	u.try("status", "--check").exits(1, "no data yet")
}

func TestStatusFollowsEachRepository(t *testing.T) {
	u := newUser(t)
	zlib := u.repo("zlib")
	zlib.Commit("develop", "Start", sample.Write("a.c", "one\n"), sample.At("2024-03-05"))
	zlib.Commit("develop", "Go on", sample.Write("a.c", "two\n"))
	zlib.Lose("develop", "a.c")
	onlyZlib := u.repos
	u.repo("clr").Commit("main", "Start too")
	u.track("gone", u.path("nowhere"))
	u.try("sync").exits(1)
	u.repo("new")

	if got, want := u.repoStates(),
		"[{zlib synced 2} {clr synced 1} {gone failed 0} {new never-synced 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	contains(t, u.run("status"), "just now", "2024-03-05", "develop", "gone: the last sync failed",
		"line counts are unknown", " of zlib")

	u.write(u.config, onlyZlib)
	u.tamper(`UPDATE fact_repos SET synced_at = synced_at - 3 * 86400`)
	contains(t, u.run("status"), "3 days ago", "clr: no longer configured")
	u.run("sync")
	if got, want := u.repoStates(), "[{zlib synced 2} {clr removed 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCheckFindsEachKindOfDamage(t *testing.T) {
	u := newUser(t)
	u.run("demo")
	contains(t, u.run("--demo", "status", "--check"), "The database is sound.")
	contains(t, u.run("--demo", "status"), "pins only")
	sound, err := os.ReadFile(u.path("cache/rocaudit-demo/demo.db"))
	u.must(err)

	for damage, claim := range map[string]string{
		`DELETE FROM fact_paths WHERE id = 2`:                         "No commit, path or diff is missing",
		`UPDATE fact_parents SET parent_id = commit_id`:               "Every commit has its parents",
		`DELETE FROM fact_files WHERE commit_id = 1`:                  "Every commit with a patch has its files",
		`UPDATE fact_files SET diff_id = -1`:                          "Every file has its path and its diff",
		`UPDATE fact_refs SET commit_id = -1`:                         "Every ref names a commit",
		`DELETE FROM derived_repo_commits WHERE commit_id = 1`:        "A repository holds the parents",
		`DELETE FROM derived_commits WHERE commit_id = 1`:             "A commit is reachable if",
		`DELETE FROM derived_changes WHERE change = 1`:                "Every reachable commit but a merge",
		`UPDATE derived_changes SET copies = 1`:                       "A change has its original's SHA",
		`UPDATE OR IGNORE derived_links SET other_id = 1`:             "Links join copies",
		`UPDATE derived_reverts SET reverted = change`:                "Reverts, re-lands and squashes",
		`DELETE FROM derived_components`:                              "Every change is in a known component",
		`DELETE FROM derived_credits WHERE change = 1`:                "Every change credits one author",
		`DELETE FROM derived_people`:                                  "Every credit and identity",
		`UPDATE derived_holdings SET last_position = 99`:              "A release holds a change at most once",
		`UPDATE derived_change_components SET first_release = 'none'`: "A shipped change is in effect",
	} {
		u.write(u.db, string(sound))
		u.tamper(damage)
		contains(t, u.try("status", "--check").exits(1, "is damaged; sync into a new file").stdout, "FAILED  "+claim)
	}

	third := len(sound) / 3
	u.write(u.db, string(sound[:third])+strings.Repeat("x", third)+string(sound[2*third:]))
	u.try("status", "--check").exits(1, "sync into a new file")
}

func TestCheckComparesTheConclusionsWithARebuild(t *testing.T) {
	const claim = "The conclusions are those of a full rebuild"
	u := newUser(t)
	smallHistory(u.repo("clr"))
	u.run("sync")
	contains(t, u.run("status", "--check"), claim, "The database is sound.")

	u.tamper(`UPDATE derived_changes SET title = 'Altered' WHERE change = 1`)
	contains(t, u.try("status", "--check").exits(1, "is damaged").stdout, "FAILED  "+claim, "derived_changes")

	u.write(u.config, u.repos+"[tickets]\npatterns = ['queue']\n")
	u.try("status", "--check").exits(0, "not compared with a rebuild")
}
