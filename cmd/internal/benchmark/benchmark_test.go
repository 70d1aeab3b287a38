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
	if err := generate(folder, 600, 8); err != nil {
		t.Fatal(err)
	}
	// git would stop at this missing blob.
	const lacking = "100644 blob 1111111111111111111111111111111111111111\tlarge.bin"
	alpha := filepath.Join(folder, "alpha")
	tree, treeErr := git(alpha, lacking, "mktree", "--missing")
	commit, commitErr := git(alpha, "", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit-tree", "-m",
		"Lack a file", tree)
	_, tagErr := git(alpha, "", "update-ref", "refs/tags/partial", commit)
	if err := errors.Join(treeErr, commitErr, tagErr); err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	if err := measure(&out, "", folder, nil); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		`8 repositories, \d{3} commits`, `git log --numstat .* 1\.000`, `first sync .* 0\.700`,
		`sync with nothing new .* 0\.020`,
		`report .* 0\.020`, `notes .* 0\.010`, `show .* 0\.005`, `audit .* 0\.060`,
		`sync of a day \(\d+ commits\) .* 0\.015`, `A day takes \d`,
	} {
		if !regexp.MustCompile("(?m)^" + line).MatchString(out.String()) {
			t.Errorf("no line like %q in:\n%s", line, &out)
		}
	}
	if err := generate(folder, 600, 8); err == nil {
		t.Error("it generated over existing repositories")
	}
}
