package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

const (
	// formatVersion goes up once in each release that changes a table or a view.
	formatVersion = 3
	applicationID = 0x524f4341 // "ROCA"
)

// migrations/N.sql brings the facts to format N, and drops the conclusions of the format before. conclusions/ has the
// tables that a rebuild fills, and views/ the public views. Both are created afresh after the migrations.
//
// SQLite stores the comments inside each statement. "rocaudit sql --schema" and the manual's page of views are made
// from them, and the word "rocaudit:" tells these views from a user's. Keep each column and its explanation on one
// line. Times are cast so that they compare as text with anything: landed_at >= 2024 means what it says.
//
//go:embed schema
var schema embed.FS

var views = script("views/*.sql")

// script joins the files of the schema that match a pattern.
func script(pattern string) string {
	names, _ := fs.Glob(schema, "schema/"+pattern) // embedded files cannot fail to be read
	var all strings.Builder
	for _, name := range names {
		text, _ := schema.ReadFile(name)
		all.Write(text)
	}
	return all.String()
}

// format returns the format version, and refuses a file that this version must not touch.
func (db *DB) format(ctx context.Context) (int, error) {
	var application, version, objects int
	err := db.sql.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && (application != 0 || version != 0 || objects > 0):
		return 0, notOurs(db.path)
	case version > formatVersion:
		return 0, fmt.Errorf(
			"database %s was written by a newer rocaudit (format %d; this one reads up to %d); upgrade rocaudit",
			db.path, version, formatVersion)
	}
	return version, nil
}

func notOurs(path string) error {
	return fmt.Errorf("%s is not a rocaudit database, and was left as it is; name another file with --db", path)
}

// initialize gives an empty file the schema.
func (db *DB) initialize(ctx context.Context, mode journalMode) error {
	const pragmas = "PRAGMA page_size = 8192; PRAGMA application_id = %d; PRAGMA journal_mode = %s"
	if _, err := db.sql.ExecContext(ctx, fmt.Sprintf(pragmas, applicationID, mode)); err != nil {
		return err
	}
	return db.Transact(ctx, db.migrate)
}

// migrate leaves the conclusions empty. It runs in the transaction that fills them, so an upgrade is all or nothing.
func (db *DB) migrate(tx *Tx) error {
	from, err := factsFormat(tx)
	if err != nil {
		return err
	}
	if err := db.requireViewNames(tx); err != nil {
		return err
	}
	steps, err := Column[string](tx,
		`SELECT printf('DROP VIEW "%w";', name) FROM sqlite_schema WHERE type = 'view' AND instr(sql, ?)`, publicMark)
	if err != nil {
		return err
	}
	for format := from + 1; format <= formatVersion; format++ {
		steps = append(steps, script(fmt.Sprintf("migrations/%d.sql", format)))
	}
	steps = append(steps, script("conclusions/*.sql"), views, fmt.Sprintf("PRAGMA user_version = %d", formatVersion))
	if err := tx.Exec(strings.Join(steps, "\n")); err != nil {
		return fmt.Errorf("upgrading database %s, which stays as it was: %w", db.path, err)
	}
	return nil
}

// factsFormat is the format version, unless the upgrade to format 1 or 2 stopped after it had moved the facts.
func factsFormat(tx *Tx) (format int, err error) {
	var hasLog bool
	err = tx.Get([]any{&format, &hasLog}, `SELECT user_version,
		EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'meta_migrations') FROM pragma_user_version`)
	if err == nil && hasLog {
		err = tx.Each([]any{&format}, func() {}, `SELECT ifnull(max(version_id), 0) FROM meta_migrations`)
	}
	return format, err
}

// requireViewNames refuses to replace a user's table or view that has the name of a new public view.
func (db *DB) requireViewNames(tx *Tx) error {
	taken, err := Column[string](tx, `SELECT name FROM sqlite_schema WHERE type != 'trigger' AND NOT instr(sql, ?)
		AND instr(?, 'CREATE VIEW ' || lower(name) || ' AS')`, publicMark, views)
	if err != nil || len(taken) == 0 {
		return err
	}
	return fmt.Errorf("database %s: this version of rocaudit has a view named %q, and so have you; "+
		"nothing was changed, so rename yours with sqlite3 and try again", db.path, taken[0])
}
