package main

import (
	"os"
	"path/filepath"
	"testing"
)

// format1Database gives a user a copy of a database that "rocaudit demo" made at format 1. Its
// repositories and people are made up. The file is never made again: every version must open it.
func format1Database(t *testing.T) *user {
	u := newUser(t)
	content, err := os.ReadFile(filepath.Join("testdata", "format-1.db"))
	u.must(err)
	u.write(u.db, string(content))
	u.env = append(u.env, "ROCAUDIT_CONFIG=")
	return u
}

func TestADatabaseOfFormat1OpensWhole(t *testing.T) {
	u := format1Database(t)
	u.run("status", "--check")
	for view, rows := range map[string]string{
		"commits": "92", "commit_parents": "89", "commit_files": "132", "trailers": "158", "repo_commits": "102",
		"refs": "23", "ref_events": "25", "components": "5", "changes": "57", "change_components": "61",
		"change_files": "97",
		"links":        "55", "squashes": "2", "reverts": "3", "relands": "1", "tickets": "31", "people": "8",
		"identities": "12",
		"credits":    "62", "releases": "11", "release_changes": "90", "pull_requests": "0",
	} {
		if got := u.run("sql", "SELECT count(*) AS n FROM "+view, "--format", "csv"); got != "n\n"+rows+"\n" {
			t.Errorf("%s: %q, want %s rows", view, got, rows)
		}
	}
	wantFormat1Answers(u)
}

func TestADatabaseOfFormat1NeedsNoRepositoryForNewConclusions(t *testing.T) {
	u := format1Database(t)
	u.env = nil
	u.configure("[[change]]\nid = \"7e019f63f0\"\nsame_as = [\"b0bcacd76a\"]\n")
	u.try("report").exits(0, "Applying the changed configuration")
	u.run("status", "--check")
	wantFormat1Answers(u)
}

func wantFormat1Answers(u *user) {
	t := u.t
	contains(t, u.run("report"), "57 from 89 commits, by 7 people",
		"26 by mirror, 3 by change-id, 1 by cherry-pick, 1 by config, 1 by patch")
	contains(t, u.run("show", "SWDEV-112"), "SWDEV-112: shipped in rocm-1.0.1 (demo-runtime).")
	contains(t, u.run("show", "557a7e9343"), "557a7e9343: shipped in rocm-1.1.0 (demo-runtime).")
	contains(t, u.run("show", "b687ea3eda", "--format", "csv"), "demo-driver,shipped,rocm-1.1.0,content")
	contains(t, u.run("notes", "--release", "1.1.0"), "15 changes in 4 components since rocm-1.0.1, by 6 people.",
		"What changed in its interface is unknown", "run sync")
	contains(t, u.run("audit", "lost", "rewritten"), "Fix loading of code objects with no symbols",
		"release/rocm-rel-1.1 was force-pushed")
}
