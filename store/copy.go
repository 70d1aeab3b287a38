package store

import (
	"context"
	"errors"
	"fmt"
)

// CopyTo writes the database, as one transaction sees it, to a file that does not yet exist.
func (db *DB) CopyTo(ctx context.Context, path string) error {
	conn, err := db.sql.Conn(ctx)
	if err != nil {
		return explain(db.path, err)
	}
	defer func() { _ = conn.Close() }() // goes back to the pool
	var queryOnly int
	if err := conn.QueryRowContext(ctx, `PRAGMA query_only`).Scan(&queryOnly); err != nil {
		return explain(db.path, err)
	}
	// query_only would refuse, though this database is only read.
	_, err = conn.ExecContext(ctx, `PRAGMA query_only = 0; VACUUM INTO ?`, path)
	_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf(`PRAGMA query_only = %d`, queryOnly))
	if err := errors.Join(err, restoreErr); err != nil {
		return fmt.Errorf("copying database %s to %s: %w", db.path, path, err)
	}
	return nil
}
