package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

const (
	// formatVersion is the number of the last migration. A change to the views needs a new one too.
	formatVersion = 2
	applicationID = 0x524f4341 // "ROCA"
)

//go:embed schema/migrations/*.sql
var migrations embed.FS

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

// initialize marks an empty file as a rocaudit database.
func (db *DB) initialize(ctx context.Context, mode journalMode) error {
	const pragmas = "PRAGMA page_size = 8192; PRAGMA application_id = %d; PRAGMA journal_mode = %s"
	_, err := db.sql.ExecContext(ctx, fmt.Sprintf(pragmas, applicationID, mode))
	return err
}

// migrate sets the format version last, so that a run that is killed is taken up again by the next.
func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "schema/migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.sql, files, goose.WithTableName("meta_migrations"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	return db.Transact(ctx, func(tx *Tx) error {
		if err := db.requireViewNames(tx); err != nil {
			return err
		}
		return tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", views, formatVersion))
	})
}

// requireViewNames refuses to replace a user's table or view that has the name of a new public view.
func (db *DB) requireViewNames(tx *Tx) error {
	taken, err := Column[string](tx, `SELECT name FROM sqlite_schema WHERE type != 'trigger' AND NOT instr(sql, ?)
		AND instr(?, 'CREATE VIEW ' || lower(name) || ' AS')`, publicMark, views)
	if err != nil || len(taken) == 0 {
		return err
	}
	return fmt.Errorf("database %s: this version of rocaudit has a view named %q, and so have you; "+
		"rename yours with sqlite3 and try again", db.path, taken[0])
}
