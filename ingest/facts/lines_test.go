package facts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
	"rocaudit/store/model"
)

func TestAVersionOfAStoredFileTakesLittleRoomAndNeedsNoRepository(t *testing.T) {
	var first strings.Builder
	for i := range 500 {
		fmt.Fprintf(&first, "run_step(%d);\n}\n", i)
	}
	texts := []string{first.String(), strings.Replace(first.String(), "run_step(7);\n}\n", "run_other();\n", 1)}
	written := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	sha := written.Commit("develop", "Start", sample.Write("a.c", texts[0]), sample.Write("b.c", texts[1]))
	repo, err := git.Open(written.Dir())
	must(t, err)
	defer repo.Close()
	id, err := model.ParseOID(sha)
	must(t, err)
	commit, err := git.NewReader(repo).Commit(id)
	must(t, err)

	var size int
	inNewDatabase(t, func(tx *store.Tx) {
		for _, repos := range [][]*git.Repo{{repo}, nil} {
			contents := NewContents(tx, repos)
			entries, _ := contents.Entries(commit.Tree)
			for i, text := range texts {
				if got, _ := contents.Lines(entries[i].OID); !slices.Equal(got, fingerprint.OfFile([]byte(text))) {
					t.Errorf("with %d repositories, %s has other marks than its text", len(repos), entries[i].Name)
				}
			}
		}
		must(t, tx.Get([]any{&size}, `SELECT length(content) FROM fact_contents ORDER BY rowid DESC LIMIT 1`))
	})
	if size > 100 {
		t.Errorf("the edit of one line takes %d bytes", size)
	}
}
