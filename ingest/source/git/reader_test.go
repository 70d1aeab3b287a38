package git_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
	"rocaudit/store/model"
)

// packed commits each text as a version of one file, has git pack them, and returns the pack's path.
func packed(t *testing.T, texts []string, byOffset bool) (*sample.Repo, string) {
	t.Helper()
	repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	for _, text := range texts {
		repo.Commit("develop", "Tune", sample.Write("table.yaml", text))
	}
	setting := fmt.Sprint("repack.useDeltaBaseOffset=", byOffset)
	if out, err := exec.Command("git", "-C", repo.Dir(), "-c", setting, "repack", "-adf").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	packs, _ := filepath.Glob(filepath.Join(repo.Dir(), "objects/pack/*.pack"))
	return repo, packs[0]
}

// driftingVersions each differ least from their neighbours, so that their deltas form chains.
func driftingVersions() (texts []string, ids []model.OID) {
	for version := range 12 {
		var text strings.Builder
		for line := range 60 {
			fmt.Fprintln(&text, git.BlobID(fmt.Append(nil, 3*version+line)))
		}
		texts, ids = append(texts, text.String()), append(ids, git.BlobID([]byte(text.String())))
	}
	return texts, ids
}

func TestEachReaderGivesEachVersionInAnyOrder(t *testing.T) {
	texts, ids := driftingVersions()
	random := rand.New(rand.NewPCG(1, 2))
	for _, byOffset := range []bool{true, false} {
		written, _ := packed(t, texts, byOffset)
		repo := open(t, written)
		first := git.NewReader(repo)
		for story, reader := range map[string]*git.Reader{"first": first, "forked": first.Fork()} {
			for _, i := range slices.Concat(random.Perm(len(ids)), random.Perm(len(ids))) {
				if got, err := reader.Blob(ids[i]); err != nil || string(got) != texts[i] {
					t.Fatalf("%s, bases by offset %t: version %d is %.50q, %v", story, byOffset, i, got, err)
				}
			}
		}
	}
}

func TestADamagedBlobIsNeverGivenNorBuiltUpon(t *testing.T) {
	texts, ids := driftingVersions()
	written, path := packed(t, texts, true)
	pack, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	refused := 0
	for at := 0; at < len(pack); at += 13 {
		damaged := bytes.Clone(pack)
		damaged[at] ^= 1 << (at % 8)
		if err := errors.Join(os.Remove(path), os.WriteFile(path, damaged, 0o644)); err != nil {
			t.Fatal(err)
		}
		repo, err := git.Open(written.Dir())
		if err != nil {
			t.Fatal(err)
		}
		reader := git.NewReader(repo)
		for i := range 2 * len(ids) { // the second time, from whatever the first left in the cache
			if got, err := reader.Blob(ids[i%len(ids)]); errors.Is(err, git.ErrCorrupt) {
				refused++
			} else if string(got) != texts[i%len(ids)] {
				t.Fatalf("byte %d of the pack: version %d is %.50q, %v", at, i%len(ids), got, err)
			}
		}
		repo.Close()
	}
	if refused == 0 {
		t.Error("no damage was met")
	}
}

func TestABlobPastTheLimitIsRefusedWholeOrAsADelta(t *testing.T) {
	large := strings.Repeat("0,\n", git.MaxBlob/3+1)
	texts := []string{large, large + "1,\n"}
	written, _ := packed(t, texts, true)
	reader := git.NewReader(open(t, written))
	for i, text := range texts {
		if _, err := reader.Blob(git.BlobID([]byte(text))); !errors.Is(err, git.ErrTooLarge) {
			t.Errorf("version %d: %v", i, err)
		}
	}
}
