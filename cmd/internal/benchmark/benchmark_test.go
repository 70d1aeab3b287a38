//go:build unix

package main

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryStepIsMeasuredOnAGeneratedHistory(t *testing.T) {
	folder := t.TempDir()
	if err := generate(folder, 600, 3); err != nil {
		t.Fatal(err)
	}
	// git would stop at this missing blob.
	const lacking = "100644 blob 1111111111111111111111111111111111111111\tlarge.bin"
	repo := filepath.Join(folder, "lib1")
	tree, treeErr := git(repo, lacking, "mktree", "--missing")
	commit, commitErr := git(repo, "", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit-tree", "-m",
		"Lack a file", tree)
	_, tagErr := git(repo, "", "update-ref", "refs/tags/partial", commit)
	if err := errors.Join(treeErr, commitErr, tagErr); err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	err := withBench(&out, "", func(b *bench) error {
		if err := b.timeFolder(folder, []string{"lib1"}, filepath.Join(folder, "lib2")); err != nil {
			return err
		}
		return withBench(&out, b.binary, func(b *bench) error { return b.timeFetches(30, 10) })
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{
		"git log --numstat", "first sync", "sync with nothing new", "report", "notes", "show", "audit",
		"range that is not stored", "first sync with pins",
		"sync of 20 commits", "git, first fetch", "git, a day's fetch", "a day's sync",
	} {
		if !regexp.MustCompile(`(?m)^` + step + `.*( +[\d.]+){5}$`).MatchString(out.String()) {
			t.Errorf("no figures for %q in:\n%s", step, &out)
		}
	}
	if err := generate(folder, 600, 3); err == nil {
		t.Error("it generated over existing repositories")
	}
}
