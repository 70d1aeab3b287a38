package facts

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/message"
	"rocaudit/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inNewDatabase(t *testing.T, work func(*store.Tx)) {
	db, err := store.Create(t.Context(), filepath.Join(t.TempDir(), "rocaudit.db"))
	must(t, err)
	defer func() { must(t, db.Close()) }()
	must(t, db.Transact(t.Context(), func(tx *store.Tx) error {
		work(tx)
		return nil
	}))
}

// talkativeBatch is a block of commits and one more, with messages of several kinds.
func talkativeBatch() *scan.Batch {
	const ada = "Ada Example <ada@example.com>"
	texts := []string{
		"Set the version to 7\n\nReviewed-by: " + ada + "\nCo-authored-by: " + ada,
		"Fix the queue\n\n[ROCm/clr commit: " + strings.Repeat("ab", 20) + "]",
		"Tune the memory\n[rocm-systems] ROCm/rocm-systems#7 (commit abcdef1)",
		"P4 to Git Change 7 by grace@box on 2015/03/02 17:10:00\n\n\tFix it",
		"",
	}
	batch := &scan.Batch{
		Paths: []*history.Path{{ID: 1, Name: "src/b.c"}, {ID: 2, Name: "projects/clr/src/a.c"}},
		Diffs: []*scan.Diff{{Diff: history.Diff{ID: 1, Kind: history.Missing}}},
	}
	diff := &batch.Diffs[0].Diff
	for i := range history.ID(blockSize + 1) {
		c := &history.Commit{
			Node:   &history.Node{ID: i + 1, SHA: fmt.Sprintf("%040x", i), AuthoredAt: 7, CommittedAt: int64(i)},
			Author: message.Identity{Name: "Bo", Email: "bo@example.com"}, Committer: message.Identity{Name: "Cy"},
			Text: texts[int(i)%len(texts)], Files: []history.File{
				{Path: batch.Paths[1], OldPath: batch.Paths[0], Diff: diff}, {Path: batch.Paths[0], Diff: diff},
			},
		}
		if i > 1 {
			c.Parents, c.Subtree, c.Undiffed = []history.ID{i, 1}, "projects/clr/", i%7 == 0
		}
		batch.Commits = append(batch.Commits, c)
	}
	return batch
}

func describe(h *history.History) (nodes []string) {
	for _, n := range h.Nodes {
		line := fmt.Sprintln(n.SHA, n.Parents, n.AuthoredAt, n.CommittedAt, n.Subtree, n.Undiffed, n.Summary)
		nodes = append(nodes, line)
	}
	return nodes
}

func TestThePackedGraphIsThatOfTheFacts(t *testing.T) {
	parser, err := message.NewParser(nil)
	must(t, err)
	inNewDatabase(t, func(tx *store.Tx) {
		load := func(rules string) (h *history.History, unpacked int) {
			h, _, err := Load(tx, parser, rules)
			must(t, err)
			unpacked = len(h.Where(func(n *history.Node) bool { return n.Summary != nil }))
			h.Summarize()
			must(t, h.Err())
			return h, unpacked
		}
		batch := talkativeBatch()
		must(t, Save(tx, batch))
		read, _ := load("rules")
		must(t, SaveGraph(tx, read, "rules"))

		if h, unpacked := load("rules"); unpacked == 0 || !slices.Equal(describe(h), describe(read)) {
			t.Errorf("under the same rules, %d summaries were unpacked, or they came back changed", unpacked)
		}
		if _, unpacked := load("other rules"); unpacked > 0 {
			t.Error("under other rules, the summaries were not made again")
		}
		mended := batch.Commits[1]
		mended.Files = mended.Files[:1]
		must(t, SaveMended(tx, &scan.Batch{Commits: []*history.Commit{mended}}))
		if h, _ := load("rules"); len(h.Nodes[mended.ID].Summary.Folders) != 1 {
			t.Errorf("a commit that was diffed again has its old folders %q", h.Nodes[mended.ID].Summary.Folders)
		}
	})
}

func TestACommitWhoseRowsAreGoneIsAnError(t *testing.T) {
	parser, err := message.NewParser(nil)
	must(t, err)
	for _, table := range []string{"fact_commits", "fact_paths", "fact_diffs"} {
		inNewDatabase(t, func(tx *store.Tx) {
			batch := talkativeBatch()
			batch.Commits = batch.Commits[:2]
			must(t, Save(tx, batch))
			h, _, err := Load(tx, parser, "rules")
			must(t, err)
			must(t, tx.Exec(`DELETE FROM `+table+` WHERE id = 1`))
			if h.Summarize(); h.Err() == nil || !strings.Contains(h.Err().Error(), table) {
				t.Errorf("with a row of %s gone, the error is %v", table, h.Err())
			}
		})
	}
}
