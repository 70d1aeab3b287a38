package main

import (
	"fmt"
	"testing"
)

// releasedDatabase gives a user a copy of a database that "rocaudit demo" made at some format. Its
// repositories and people are made up. The files are never made again: every version must open them.
func releasedDatabase(t *testing.T, format int) *user {
	u := newUser(t)
	u.write(u.db, u.read(fmt.Sprintf("testdata/format-%d.db", format)))
	u.track("demo-runtime", "gone")
	u.configure("[[change]]\nid = \"7e019f63f0\"\nsame_as = [\"b0bcacd76a\"]\n")
	return u
}

func wantWhole(u *user, rowsByView map[string]int, says ...string) {
	u.try("status", "--check").exits(0, says...)
	for view, rows := range rowsByView {
		got := u.run("sql", "SELECT count(*) AS n FROM "+view, "--format", "csv")
		if got != fmt.Sprintf("n\n%d\n", rows) {
			u.t.Errorf("%s: %q, want %d rows", view, got, rows)
		}
	}
}

func TestADatabaseOfFormat1OpensWhole(t *testing.T) {
	u := releasedDatabase(t, 1)
	wantWhole(u, map[string]int{
		"commits": 92, "commit_parents": 89, "commit_files": 132, "trailers": 158, "repo_commits": 102,
		"refs": 23, "ref_events": 25, "components": 5, "changes": 57, "change_components": 61, "change_files": 97,
		"links": 55, "squashes": 2, "reverts": 3, "relands": 1, "tickets": 31, "people": 8, "identities": 12,
		"credits": 62, "releases": 11, "release_changes": 90, "pull_requests": 0,
	}, "Upgrading the database")
	wantFormat1Answers(u)
}

func TestADatabaseOfFormat2OpensWhole(t *testing.T) {
	u := releasedDatabase(t, 2)
	wantWhole(u, map[string]int{
		"commits": 101, "commit_parents": 98, "commit_files": 142, "trailers": 170, "repo_commits": 116,
		"refs": 29, "ref_events": 31, "components": 5, "changes": 64, "change_components": 68, "change_files": 106,
		"links": 56, "squashes": 4, "reverts": 3, "relands": 1, "tickets": 31, "people": 8, "identities": 12,
		"credits": 69, "releases": 12, "release_changes": 109, "first_releases": 60, "release_deltas": 52,
		"branch_changes": 159, "pull_heads": 1, "merged_commits": 13, "lost_commits": 2,
		"fixes": 14, "path_classes": 21, "superseded": 3, "gists": 1, "changelog_edits": 5,
		"release_changelogs": 7,
	}, "Upgrading the database")
	contains(t, u.run("report"), "61 from 94 commits, by 6 people", "2 squashed, 1 in progress")
	contains(t, u.run("show", "aec21130b1"), "shipped in therock-1.9 and in rocm-1.1.0 (demo-smi).")
	contains(t, u.run("show", "5bbd0925f2"), "shipped in rocm-1.1.0 (demo-driver).")
	contains(t, u.run("notes", "--release", "1.1.0"), "17 changes in 4 components since rocm-1.0.1, by 6 people.")
	// Its declarations lack what tells a break from a compatible change, and the repositories are away.
	contains(t, u.run("api", "--release", "1.1.0"), "unknown: at rocm-1.0.1", "run sync")
	u.try("api", "--release", "1.1.0", "--strict").exits(3)
}

func TestADatabaseOfFormat3OpensWhole(t *testing.T) {
	u := newUser(t)
	u.write(u.db, u.read("testdata/format-3.db"))
	u.env = []string{"ROCAUDIT_CONFIG="} // it keeps a copy of its own
	wantWhole(u, map[string]int{
		"commits": 101, "commit_files": 142, "refs": 29, "ref_events": 31, "changes": 64, "change_components": 68,
		"links": 56, "people": 8, "releases": 12, "release_changes": 109, "release_deltas": 52, "pull_heads": 1,
		"pins": 8, "first_builds": 15, "api_declarations": 53, "api_differences": 7, "release_changelogs": 7,
	})
	contains(t, u.run("show", "SWDEV-134"), "its first nightly is 1.2.0rc20250523")
	contains(t, u.run("api", "1.1.0"), "Removed function demoQueueFlushAll")
}

func TestAnUpgradeAsksForTheSettingsThatItLacks(t *testing.T) {
	u := releasedDatabase(t, 2)
	u.env = []string{"ROCAUDIT_CONFIG="}
	u.try("report").exits(0, "Upgrading", "settings of its own", "--config")
	u.try("report").exits(0, "settings of its own")
	u.try("sync", "--from", u.home).exits(1, "--switch-config")
	u.try("report", "--config", u.config).exits(0, "Applying")
	if again := u.try("report").exits(0); again.stderr != "" {
		t.Errorf("once it has them, it says %q", again.stderr)
	}
}

func TestAnUpgradeThatFailsChangesNothing(t *testing.T) {
	u := releasedDatabase(t, 1)
	db := u.connect("rw")
	defer func() { u.must(db.Close()) }()
	exec := func(statement string) {
		_, err := db.Exec(statement)
		u.must(err)
	}
	exec("CREATE TABLE fixes (note); INSERT INTO fixes VALUES ('mine')")
	u.try("report").exits(1, `a view named "fixes"`, "nothing was changed")
	exec("ALTER TABLE fixes RENAME TO my_fixes; CREATE TABLE fact_bumps (note)")
	u.try("report").exits(1, "stays as it was", "fact_bumps")
	if got := u.rowsOf(db, "SELECT count(*), user_version FROM changes, pragma_user_version"); got[0] != "57|1" {
		t.Errorf("the old database now answers %q", got)
	}
	exec("DROP TABLE fact_bumps")
	contains(t, u.run("sql", "SELECT note FROM my_fixes"), "mine")
}

func wantFormat1Answers(u *user) {
	t := u.t
	contains(t, u.run("report"), "57 from 89 commits, by 6 people",
		"26 by mirror, 3 by change-id, 1 by cherry-pick, 1 by config, 1 by patch")
	contains(t, u.run("show", "SWDEV-112"), "SWDEV-112: shipped in rocm-1.0.1 (demo-runtime).")
	contains(t, u.run("show", "557a7e9343"), "557a7e9343: shipped in rocm-1.1.0 (demo-runtime).")
	contains(t, u.run("show", "b687ea3eda", "--format", "csv"), "demo-driver,shipped,rocm-1.1.0,content")
	contains(t, u.run("notes", "--release", "1.1.0"), "15 changes in 4 components since rocm-1.0.1, by 6 people.",
		"What changed in its interface is unknown", "run sync")
	contains(t, u.run("audit", "lost", "rewritten"), "Fix loading of code objects with no symbols",
		"release/rocm-rel-1.1 was force-pushed")
}
