package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
	"rocaudit/store/model"
)

func oneCommit(t *testing.T) *sample.Repo {
	repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	repo.Commit("develop", "Start", sample.Write("a.c", "one\n"))
	return repo
}

func open(t *testing.T, repo *sample.Repo) *git.Repo {
	t.Helper()
	opened, err := git.Open(repo.Dir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	return opened
}

func writeFile(t *testing.T, repo *sample.Repo, name, content string) {
	t.Helper()
	path := filepath.Join(repo.Dir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestFilesThatOtherProgramsLeaveAreNeitherRefsNorPacks(t *testing.T) {
	repo := oneCommit(t)
	for name, content := range map[string]string{
		"refs/heads/develop.lock":    "",
		"refs/heads/next.lock":       repo.SHA("develop") + "\n",
		"refs/heads/develop 2":       repo.SHA("develop") + "\n",
		"refs/.DS_Store":             "\x00\x00\x00\x01Bud1",
		"refs/heads/._develop":       "\x00\x05\x16\x07",
		"refs/heads/@eaDir/develop":  "\x00\x05\x16\x07",
		"refs/tags/Icon\r":           "",
		"refs/tags/desktop.ini":      "[.ShellClassInfo]\r\n",
		"objects/pack/._pack-1.pack": "\x00\x05\x16\x07",
		"objects/pack/._pack-1.idx":  "\x00\x05\x16\x07",
	} {
		writeFile(t, repo, name, content)
	}
	if refs, _, err := open(t, repo).Refs(); err != nil || len(refs) != 1 || refs[0].Name != "refs/heads/develop" {
		t.Errorf("read %v, %v", refs, err)
	}
}

func TestADamagedBranchIsNotTakenForDeleted(t *testing.T) {
	for _, content := range []string{"", "junk"} {
		repo := oneCommit(t)
		writeFile(t, repo, "refs/heads/develop", content)
		if refs, _, err := open(t, repo).Refs(); err == nil || !strings.Contains(err.Error(), "git fsck") {
			t.Errorf("with %q in the ref: read %v, %v", content, refs, err)
		}
	}
}

func TestACommitIsReadWhateverEncodingItNames(t *testing.T) {
	repo := oneCommit(t)
	for encoding, want := range map[string]string{
		"ISO-8859-1": "Zoë", "no-such": "Zo\uFFFD", "ISO-2022-KR": "Zo\uFFFD", "UTF-16": "Zo\uFFFD",
	} {
		const tree, zoe = "4b825dc642cb6eb9a060e54bf8d69288fbee4904", "Zo\xeb <zoe@example.com> 1704800000 +0000"
		write := exec.Command("git", "--git-dir", repo.Dir(), "hash-object", "-t", "commit", "-w", "--stdin")
		write.Stdin = strings.NewReader(
			"tree " + tree + "\nauthor " + zoe + "\ncommitter " + zoe + "\nencoding " + encoding + "\n\nBy Zo\xeb")
		sha, err := write.Output()
		if err != nil {
			t.Fatal(err)
		}
		id, _ := model.ParseOID(strings.TrimSpace(string(sha)))
		commit, err := git.NewReader(open(t, repo)).Commit(id)
		if err != nil || commit.Author.Name != want || commit.Message != "By "+want {
			t.Errorf("%s: read %+v, %v", encoding, commit, err)
		}
	}
}
