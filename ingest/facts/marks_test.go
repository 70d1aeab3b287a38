package facts

import (
	"slices"
	"testing"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
)

func TestMarksAreReadAsSavedByEachSyncAndByFormat1(t *testing.T) {
	const marksEach = 100
	want := map[int64]fingerprint.Marks{1: {0x10, 0x21}, 2: nil}
	var batches [2]scan.Batch
	for i := range 6 * poolSize / marksEach { // some pools in each batch
		diff := &scan.Diff{}
		diff.ID = int32(3 + i)
		for j := range marksEach {
			diff.Marks = append(diff.Marks, fingerprint.Mark(i*marksEach*8+j*9))
		}
		batches[i%2].Diffs, want[int64(diff.ID)] = append(batches[i%2].Diffs, diff), diff.Marks
	}
	inNewDatabase(t, func(tx *store.Tx) {
		must(t, tx.Exec(`INSERT INTO fact_marks (diff_id, marks) VALUES (1, x'1000000021000000')`))
		must(t, saveMarks(tx, &batches[0]))
		must(t, saveMarks(tx, &batches[1]))
		var reader MarkReader
		for id, marks := range want {
			if got, err := reader.Read(tx, id); err != nil || !slices.Equal(got, marks) {
				t.Fatalf("diff %d: got %v, %v; want %v", id, got, err, marks)
			}
		}
	})
}
