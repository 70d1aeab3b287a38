package store

import (
	"database/sql"
	"fmt"
	"strings"
)

// rowsPerStatement is where a longer statement stops paying: about twice as fast as single rows.
const rowsPerStatement = 100

// Insert adds to a table the rows that fill passes to add. columns is a comma-separated list.
// add keeps the values until fill returns, so they must not be reused.
func (tx *Tx) Insert(table, columns string, fill func(add func(values ...any))) error {
	head := fmt.Sprintf("INSERT INTO %s (%s) VALUES ", table, columns)
	b := batch{tx: tx, head: head, width: strings.Count(columns, ",") + 1}
	fill(b.add)
	if err := b.finish(); err != nil {
		return fmt.Errorf("writing %s: %w", table, err)
	}
	return nil
}

// Replace is Insert into a table that it empties first.
func (tx *Tx) Replace(table, columns string, fill func(add func(values ...any))) error {
	if err := tx.Exec("DELETE FROM " + table); err != nil {
		return err
	}
	return tx.Insert(table, columns, fill)
}

type batch struct {
	tx      *Tx
	head    string
	width   int
	full    *sql.Stmt
	pending []any
	err     error
}

func (b *batch) add(values ...any) {
	if b.err != nil {
		return
	}
	if len(values) != b.width {
		b.err = fmt.Errorf("%d values for %d columns", len(values), b.width)
		return
	}
	if b.pending = append(b.pending, values...); len(b.pending) == b.width*rowsPerStatement {
		b.err = b.tx.inTurn(b.flush)
	}
}

func (b *batch) flush() (err error) {
	if b.full == nil {
		if b.full, err = b.tx.sql.Prepare(b.statement()); err != nil {
			return err
		}
	}
	_, err = b.full.Exec(b.pending...)
	b.pending = b.pending[:0]
	return err
}

func (b *batch) finish() error {
	if b.full != nil {
		defer b.full.Close()
	}
	if b.err != nil || len(b.pending) == 0 {
		return b.err
	}
	return b.tx.Exec(b.statement(), b.pending...)
}

func (b *batch) statement() string {
	row := "(?" + strings.Repeat(",?", b.width-1) + ")"
	return b.head + row + strings.Repeat(","+row, len(b.pending)/b.width-1)
}
