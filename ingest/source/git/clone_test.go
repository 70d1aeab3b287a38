package git_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rocaudit/ingest/source/git"
)

func TestTheAdviceForACloneGetsItAllBranchesAndTags(t *testing.T) {
	origin := oneCommit(t)
	origin.Branch("release/rocm-rel-6.2", "develop")
	origin.Commit("release/rocm-rel-6.2", "Set the version")
	origin.Tag("rocm-6.2.0", "release/rocm-rel-6.2")
	origin.Commit("develop", "Go on")
	for _, flags := range []string{
		"--depth 1", "--single-branch", "--no-tags", "--bare --depth 1", "--depth 1 -o amd",
		"--single-branch -o upstream -c remote.fork.url=elsewhere",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			clone := filepath.Join(t.TempDir(), "clr")
			run := func(dir, command string) {
				shell := exec.Command("sh", "-c", command, "sh", "file://"+origin.Dir(), clone)
				shell.Dir = dir
				if out, err := shell.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v: %s", command, err, out)
				}
			}
			advice := func() (string, []git.Ref) {
				repo, err := git.Open(clone)
				if err != nil {
					return err.Error(), nil
				}
				defer repo.Close()
				_, cure := repo.Narrowness()
				refs, _, _ := repo.Refs()
				return cure, refs
			}
			run(".", "git clone "+flags+` "$1" "$2"`)
			cure, _ := advice()
			for _, command := range regexp.MustCompile(`"git [^"]*"`).FindAllString(cure, -1) {
				run(clone, strings.Trim(command, `"`))
			}
			if left, refs := advice(); left != "" || len(refs) != 3+strings.Count(flags, "upstream") { // listed apart
				t.Errorf("after %s it has %v, and the advice is %q", cure, refs, left)
			}
		})
	}
}
