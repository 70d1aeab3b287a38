package sample_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// expect holds the repositories to what the git program reads in them.
func expect(t *testing.T, repo *sample.Repo, command, want string) {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", repo.Dir()}, strings.Fields(command)...)...).CombinedOutput()
	if got := strings.TrimSpace(string(out)); err != nil || got != want {
		t.Errorf("git %s: %v\n%s\nwant:\n%s", command, err, got, want)
	}
}

func TestCommitsHoldWhatTheyWereGiven(t *testing.T) {
	repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	repo.Commit("develop", "Start",
		sample.Write("a/b.c", "1\n"), sample.Write("a.c", "2\n"), sample.Write("old", "3\n"))
	repo.Commit("develop", "Caf\xe9", sample.Encoding("ISO-8859-1"), sample.By("Bo <bo@example.com>"),
		sample.CommittedBy("Cy <cy@example.com>"), sample.At("2024-09-16"),
		sample.AuthoredAt("2024-09-01T08:00:00+02:00"),
		sample.Rename("a", "src"), sample.Remove("old"), sample.Executable("a.c"), sample.Append("a.c", "more\n"),
		sample.Symlink("link", "a.c"), sample.Submodule("sub", strings.Repeat("1", 40)))

	expect(t, repo, "fsck --strict", "")
	expect(t, repo, "log --format=%s|%an|%at|%cn|%ct",
		"Café|Bo|1725170400|Cy|1726488000\nStart|Ada Example|1704103200|Ada Example|1704103200")
	expect(t, repo, "ls-tree -r --format=%(objectmode):%(path) HEAD",
		"100755:a.c\n120000:link\n100644:src/b.c\n160000:sub")
	expect(t, repo, "show HEAD:a.c", "2\nmore")
}

func TestRefsMoveAndVanish(t *testing.T) {
	repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	first := repo.Commit("develop", "One")
	repo.Commit("develop", "Two")
	repo.Branch("a/x", "develop")
	repo.Delete("a/x")
	repo.Branch("a", "develop~1")
	repo.AnnotatedTag("v1", "develop")
	repo.Tag("v2", "v1")
	repo.Branch("develop", first)
	repo.Head("a")

	expect(t, repo, "for-each-ref --format=%(HEAD)%(refname:short):%(subject)%(*subject)",
		"*a:One\n develop:One\n v1:v1Two\n v2:Two")
	if got := repo.SHA("v1~1"); got != first {
		t.Errorf("v1~1 is %s, want %s", got, first)
	}
}

func TestCopiesMakeTheSameEditOnDivergedFiles(t *testing.T) {
	repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	repo.Commit("develop", "Start", sample.Write("f", "a\nb\nc\n"))
	repo.Branch("release", "develop")
	repo.Branch("squashed", "develop")
	repo.Commit("develop", "Feature", sample.Replace("f", "a", "A"))
	fix := repo.Commit("develop", "Fix", sample.Replace("f", "c", "C"), sample.By("Bo <bo@example.com>"))

	backport := repo.Backport("release", fix)
	expect(t, repo, "show release:f", "a\nb\nC")
	expect(t, repo, "log -1 --format=%an:%B release", "Bo:Fix\n\n(cherry picked from commit "+fix+")")
	repo.Revert("release", backport)
	expect(t, repo, "show release:f", "a\nb\nc")
	repo.Commit("release", "Note", sample.Append("f", "d\n"))
	repo.Merge("release", "develop")
	expect(t, repo, "show release:f", "A\nb\nC\nd")
	repo.Squash("squashed", "develop", "All")
	expect(t, repo, "log --format=%s squashed", "All\nStart")
	repo.Drop("drops", "develop", "Drop", sample.Rename("", "src"))
	expect(t, repo, "log --format=%s --name-only drops", "Drop\n\nsrc/f")
}

func TestRepositoriesShareHistory(t *testing.T) {
	folder := sample.NewFolder(t.TempDir(), t.Fatal)
	clr, mono := folder.Repo("clr"), folder.Repo("mono")
	mono.Commit("develop", "Start")
	mono.Subtree("develop", clr.Commit("develop", "One", sample.Write("f", "1\n")), "projects/clr")
	mono.Subtree("develop", clr.Commit("develop", "Two", sample.Append("f", "2\n")), "projects/clr")
	three := clr.Commit("develop", "Three", sample.Append("f", "3\n"))
	mono.Mirror("develop", three, "projects/clr")
	expect(t, mono, "log -1 --format=%B", "Three\n\n[ROCm/clr commit: "+three+"]")

	four := mono.Commit("develop", "Four", sample.Append("projects/clr/f", "4\n"), sample.Write("other", "x\n"))
	clr.PushBack("develop", four, "projects/clr", 7)
	expect(t, clr, "log -1 --format=%B", "Four\n[mono] ROCm/mono#7 (commit "+four[:7]+")")
	expect(t, clr, "grep -h . HEAD", "1\n2\n3\n4")
	expect(t, mono, "fsck --strict", "")

	clr.Lose("develop", "f")
	expect(t, clr, "rev-list --objects --missing=print --quiet HEAD", "?94ebaf900161394059478fd88aec30e59092a1d7")
}

func TestOnlyTheFirstMistakeIsReported(t *testing.T) {
	var failures []string
	fail := func(args ...any) { failures = append(failures, fmt.Sprint(args...)) }
	repo := sample.NewFolder(t.TempDir(), fail).Repo("clr")
	repo.Commit("develop", "Start", sample.Write("f", "a\n"))
	repo.Branch("release", "develop")
	repo.Commit("release", "One way", sample.Write("f", "b\n"))
	other := repo.Commit("develop", "Another way", sample.Write("f", "c\n"))
	repo.Pick("release", other)
	repo.Tag("v1", "nowhere")
	if len(failures) != 1 || !strings.Contains(failures[0], "conflict in f") {
		t.Errorf("failures: %q", failures)
	}
}
