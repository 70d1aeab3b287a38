package facts

import (
	"cmp"
	"context"
	"database/sql"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/defaults"
	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

func saveDefaults(tx *store.Tx, batch *scan.Batch) error { return insertDefaults(tx, batch.Diffs) }

func insertDefaults(tx *store.Tx, diffs []*scan.Diff) error {
	return tx.Insert("fact_defaults", "diff_id, name, old_value, new_value", func(add func(...any)) {
		for _, d := range diffs {
			for _, edit := range d.Defaults {
				add(int64(d.ID), edit.Name, OrNull(edit.Before), OrNull(edit.After))
			}
		}
	})
}

// ReadSkippedDefaults searches the diffs that an earlier format stored with none of their defaults, or only some.
// Those of a repository that is away wait for a later sync.
func ReadSkippedDefaults(ctx context.Context, tx *store.Tx, repos []*git.Repo) error {
	diffs, err := skippedDiffs(tx)
	if err != nil || len(diffs) == 0 {
		return err
	}
	reader := git.NewReader(repos...)
	var read, unread []int64
	for _, d := range diffs {
		if err := ctx.Err(); err != nil {
			return err
		}
		after, afterErr := reader.Blob(d.New)
		before, beforeErr := reader.Blob(d.Old)
		if afterErr != nil || beforeErr != nil {
			unread = append(unread, int64(d.ID))
		} else if lines, ok := diff.Compare(before, after); ok {
			d.Defaults, read = defaults.Find(lines.Changed()), append(read, int64(d.ID))
		}
	}
	// What an earlier search found stays only where the files are away.
	err = tx.Exec(`DELETE FROM fact_defaults WHERE diff_id IN (SELECT value FROM json_each(?))`, store.JSONList(read))
	if err := cmp.Or(err, insertDefaults(tx, diffs)); err != nil {
		return err
	}
	return tx.Replace("fact_diffs_without_defaults", "diff_id", func(add func(...any)) {
		for _, id := range unread {
			add(id)
		}
	})
}

// skippedDiffs keeps the order in which they were first read, which suits the packs.
func skippedDiffs(tx *store.Tx) (diffs []*scan.Diff, err error) {
	var id int32
	var before, after sql.RawBytes
	err = tx.Each([]any{&id, &before, &after}, func() {
		d := &scan.Diff{}
		d.ID = id
		copy(d.Old[:], before)
		copy(d.New[:], after)
		diffs = append(diffs, d)
	}, `SELECT id, old_blob, new_blob FROM fact_diffs_without_defaults CROSS JOIN fact_diffs ON id = diff_id
		ORDER BY diff_id`)
	return diffs, err
}
