package facts

import (
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
	"rocaudit/store/model"
)

func TestMarksAreReadAsSavedAndAsFormat2PooledThem(t *testing.T) {
	saved := &scan.Diff{Diff: history.Diff{ID: 1}, Marks: fingerprint.Marks{0x10, 0x21}}
	inNewDatabase(t, func(tx *store.Tx) {
		must(t, saveMarks(tx, &scan.Batch{Diffs: []*scan.Diff{saved}}))
		must(t, tx.Exec(`INSERT INTO fact_mark_pools VALUES (1, x'100000002000000030000000');
			INSERT INTO fact_marks (diff_id, pool_id, marks) VALUES (3, 1, x'6e19')`))
		var reader MarkReader
		for id, want := range map[int64]fingerprint.Marks{1: saved.Marks, 2: nil, 3: {0x10, 0x21, 0x30}} {
			if got, err := reader.Read(tx, id); err != nil || !slices.Equal(got, want) {
				t.Errorf("diff %d: got %v, %v; want %v", id, got, err, want)
			}
		}
	})
}

func TestADamagedFactIsAnErrorAndNoAnswer(t *testing.T) {
	blob := model.OID{1}
	for table, read := range map[string]func(*Contents){
		"fact_contents": func(c *Contents) { c.Lines(blob) },
		"fact_marks": func(c *Contents) {
			c.Marks(&history.Diff{ID: 1, Kind: history.Text, Pair: history.Pair{New: blob}})
		},
	} {
		inNewDatabase(t, func(tx *store.Tx) {
			must(t, tx.Exec(`INSERT INTO fact_marks (diff_id, pool_id, marks) VALUES (1, 9, x'6e19');
				INSERT INTO fact_contents (oid, form, content) VALUES (?, ?, x'01')`, blob[:], packed))
			contents := NewContents(tx, nil)
			if read(contents); contents.Err() == nil || !strings.Contains(contents.Err().Error(), table) {
				t.Errorf("%s: got %v", table, contents.Err())
			}
		})
	}
}
