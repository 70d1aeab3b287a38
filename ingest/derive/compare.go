package derive

import (
	"fmt"

	"rocaudit/ingest/facts"
	"rocaudit/store"
)

// Compare derives all conclusions afresh, with no repository, and describes each table that this changed.
func Compare(tx *store.Tx, rules Rules) (differences []string, err error) {
	// Warnings are left out: one about a missing file stays until the file is back, needed or not.
	tables, err := store.Column[string](tx, `
		SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name GLOB 'derived_*' AND name <> 'derived_warnings' ORDER BY name`)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if err := tx.Exec(fmt.Sprintf(`CREATE TEMP TABLE "stored_%[1]s" AS SELECT * FROM "%[1]s"`, table)); err != nil {
			return nil, err
		}
	}
	if err := Discard(tx); err != nil {
		return nil, err
	}
	h, _, err := facts.Load(tx, rules.Parser, rules.Digest)
	if err != nil {
		return nil, err
	}
	if _, err := Update(tx, h, rules, nil); err != nil {
		return nil, err
	}
	for _, table := range tables {
		var extra, lacking int
		err := tx.Get([]any{&extra, &lacking}, fmt.Sprintf(`SELECT
			(SELECT count(*) FROM (SELECT * FROM "stored_%[1]s" EXCEPT SELECT * FROM "%[1]s")),
			(SELECT count(*) FROM (SELECT * FROM "%[1]s" EXCEPT SELECT * FROM "stored_%[1]s"))`, table))
		if err != nil {
			return nil, err
		}
		if extra+lacking > 0 {
			differences = append(differences, fmt.Sprintf("%s (rows extra: %d, lacking: %d)", table, extra, lacking))
		}
	}
	return differences, nil
}
