package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
)

// Tx is a transaction. It sees one state of the database from start to end. Goroutines may
// share it: their statements take turns.
type Tx struct {
	ctx      context.Context
	sql      *sql.Tx
	turn     sync.Mutex
	failure  error
	prepared map[string]*sql.Stmt // the queries of Get, which tend to be many and alike
}

func newTx(ctx context.Context, tx *sql.Tx) *Tx {
	return &Tx{ctx: ctx, sql: tx, prepared: map[string]*sql.Stmt{}}
}

// Transact runs work in one transaction, and commits it unless work fails. Only a database from
// Create accepts writes.
func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	if db.pinned != nil {
		return db.transactPinned(ctx, work)
	}
	// Given a context that can end, the driver starts a goroutine for every row. So statements get
	// none, and each checks for cancellation before it starts.
	tx, err := db.sql.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return explain(db.path, err)
	}
	if err := newTx(ctx, tx).run(append(slices.Clip(db.pending), work)); err != nil {
		_ = tx.Rollback() // SQLite has already rolled back after some failures
		return cmp.Or(db.requireUnchanged(), explain(db.path, err))
	}
	if err := tx.Commit(); err != nil {
		return explain(db.path, err)
	}
	if db.pending != nil {
		db.pending = nil
	}
	return db.requireUnchanged()
}

func (tx *Tx) run(steps []func(*Tx) error) error {
	for _, step := range steps {
		if err := step(tx); err != nil {
			return err
		}
	}
	return nil
}

// inTurn refuses every statement after one that failed.
// SQLite may have rolled back, and would then commit each by itself.
func (tx *Tx) inTurn(statement func() error) error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	tx.turn.Lock()
	defer tx.turn.Unlock()
	if tx.failure == nil {
		tx.failure = statement()
	}
	return tx.failure
}

// Exec runs statements that return no rows.
func (tx *Tx) Exec(query string, args ...any) error {
	return tx.inTurn(func() error {
		_, err := tx.sql.Exec(query, args...)
		return err
	})
}

// Each scans every row of a query into the same variables, and calls visit after each.
// visit must not use the transaction.
func (tx *Tx) Each(into []any, visit func(), query string, args ...any) error {
	return tx.inTurn(func() error {
		rows, err := tx.sql.Query(query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(into...); err != nil {
				return err
			}
			visit()
		}
		return rows.Err()
	})
}

// Get scans the one row of a query. With no row, the variables keep their values.
func (tx *Tx) Get(into []any, query string, args ...any) error {
	return tx.inTurn(func() (err error) {
		if tx.prepared[query] == nil {
			if tx.prepared[query], err = tx.sql.Prepare(query); err != nil {
				return err
			}
		}
		if err := tx.prepared[query].QueryRow(args...).Scan(into...); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		return nil
	})
}

// Select returns a query's rows. fields gives the addresses that a row's columns are scanned into.
func Select[Row any](tx *Tx, fields func(*Row) []any, query string, args ...any) ([]Row, error) {
	var row, blank Row
	rows := []Row{}
	err := tx.Each(fields(&row), func() { rows, row = append(rows, row), blank }, query, args...)
	return rows, err
}

// Column returns the values of a query that has one column.
func Column[Value any](tx *Tx, query string, args ...any) ([]Value, error) {
	return Select(tx, func(v *Value) []any { return []any{v} }, query, args...)
}

// Err returns why the transaction's context ended, or nil. Long work between two statements should ask.
func (tx *Tx) Err() error { return tx.ctx.Err() }
