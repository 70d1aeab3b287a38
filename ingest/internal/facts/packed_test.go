package facts

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
	"rocaudit/ingest/internal/scan"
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

// talkativeBatch is a block of commits and one more, whose messages fill most fields.
func talkativeBatch() *scan.Batch {
	sha, changeID := strings.Repeat("ab", 20), "I"+strings.Repeat("cd", 20)
	texts := []string{
		"SWDEV-12 - Fix the queue (#7)\n\nReviewed-by: Ada Example <ada@example.com>\nChange-Id: " + changeID,
		"Revert \"Fix the queue\"\n\nThis reverts commit " + sha + ".\n\n[ROCm/clr commit: " + sha + "]",
		"Tune the memory\n\nSee https://github.com/example/kiln/issues/3\n\n(cherry picked from commit " + sha + ")",
		"",
	}
	batch := &scan.Batch{
		Paths: []*history.Path{{ID: 1, Name: "src/b.c"}, {ID: 2, Name: "src/a.c"}},
		Diffs: []*scan.Diff{{Diff: history.Diff{ID: 1, Kind: history.Text, Added: 3}}},
	}
	diff := &batch.Diffs[0].Diff
	for i := range packedBlock + 1 {
		c := history.Commit{SHA: fmt.Sprintf("%040x", i), Text: texts[i%len(texts)], Files: []history.File{
			{Path: batch.Paths[1], OldPath: batch.Paths[0], Diff: diff}, {Path: batch.Paths[0], Diff: diff},
		}}
		batch.Commits = append(batch.Commits, scan.Commit{Commit: c, ID: history.ID(i + 1)})
	}
	return batch
}

func TestPackedCommitsAreThoseOfTheFacts(t *testing.T) {
	parser, err := message.NewParser(nil)
	must(t, err)
	otherParser, err := message.NewParser([]string{"memory"})
	must(t, err)
	inNewDatabase(t, func(tx *store.Tx) {
		load := func(parser *message.Parser, rules string) *history.History {
			h, err := Load(tx, parser, rules)
			must(t, err)
			return h
		}
		describe := func(h *history.History) (commits []string) {
			for _, c := range h.Commits {
				text := fmt.Sprintf("%+v", c.Message)
				for _, file := range c.Files {
					text += fmt.Sprint(file.From(), *file.Path, *file.Diff)
				}
				commits = append(commits, text)
			}
			return commits
		}
		batch := talkativeBatch()
		must(t, Save(tx, batch))
		parsed := load(parser, "rules")
		must(t, SavePacked(tx, parsed, "rules"))

		if !reflect.DeepEqual(describe(load(otherParser, "rules")), describe(parsed)) {
			t.Error("under the same rules, the messages were parsed again or came back changed")
		}
		if reflect.DeepEqual(describe(load(otherParser, "other rules")), describe(parsed)) {
			t.Error("under other rules, the messages were not parsed again")
		}
		mended := batch.Commits[packedBlock-1]
		mended.Files = mended.Files[:1]
		must(t, SaveMended(tx, &scan.Batch{Commits: []scan.Commit{mended}}))
		if files := load(parser, "rules").Commits[mended.ID].Files; len(files) != 1 {
			t.Errorf("a commit that was diffed again has its old %d files", len(files))
		}
	})
}
