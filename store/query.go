//go:build cgo

package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// ErrReadOnly reports a user's statement that would do more than read.
var ErrReadOnly = errors.New(
	"only queries that read are allowed; to add tables or views of your own, use the sqlite3 shell")

// Rows yields the rows of a query as SQLite finds them, and ends after an error. A value is nil, an
// int64, a float64, a string or a []byte. A row is valid until the next one.
type Rows = iter.Seq2[[]driver.Value, error]

// Query runs a user's statement, which cannot write, and hands its result to read. Ending ctx stops it.
func (db *DB) Query(
	ctx context.Context, s Statement, params map[string]driver.Value, read func(columns []string, rows Rows) error,
) error {
	failure := db.withConnection(ctx, func(conn *sqlite3.SQLiteConn) error { return query(ctx, conn, s, params, read) })
	return cmp.Or(db.requireUnchanged(), db.explainQuery(ctx, s, failure))
}

// withConnection lends the driver's own connection, which is the pinned one if there is any.
func (db *DB) withConnection(ctx context.Context, use func(*sqlite3.SQLiteConn) error) error {
	useRaw := func(raw any) error { return use(raw.(*sqlite3.SQLiteConn)) }
	if db.pinned != nil {
		return db.pinned.conn.Raw(useRaw)
	}
	conn, err := db.sql.Conn(ctx)
	if err != nil {
		return err
	}
	return errors.Join(conn.Raw(useRaw), conn.Close())
}

func query(
	ctx context.Context, conn *sqlite3.SQLiteConn, s Statement, params map[string]driver.Value,
	read func([]string, Rows) error,
) error {
	if err := conn.RegisterFunc("regexp", newMatcher(), true); err != nil {
		return err
	}
	// Neither mode=ro nor query_only is enough: ATTACH and VACUUM INTO write other files,
	// and a pragma lifts query_only.
	attachable := conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	defer conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, attachable)
	conn.RegisterAuthorizer(allowReading)
	defer conn.RegisterAuthorizer(nil)
	if err := requireQuotedNames(conn, s); err != nil {
		return err
	}
	prepared, err := conn.Prepare(s.text)
	if err != nil {
		return err
	}
	statement := prepared.(*sqlite3.SQLiteStmt)
	defer func() { _ = statement.Close() }()
	if !statement.Readonly() {
		return ErrReadOnly
	}
	var args []driver.NamedValue
	for i, name := range s.params {
		args = append(args, driver.NamedValue{Name: name, Ordinal: i + 1, Value: params[name]})
	}
	result, err := statement.QueryContext(ctx, args)
	if err != nil {
		return err
	}
	defer func() { _ = result.Close() }()
	// The driver rewrites the values of a user's DATE or BOOLEAN column, unless it forgets the declared types.
	clear(result.(*sqlite3.SQLiteRows).DeclTypes())
	return read(result.Columns(), stream(result))
}

// requireQuotedNames fails on a "name" that names nothing, which SQLite would take for text.
func requireQuotedNames(conn *sqlite3.SQLiteConn, s Statement) error {
	strict := s.withStrictNames()
	if strict == s.text {
		return nil
	}
	prepared, err := conn.Prepare(strict)
	if err != nil {
		return err
	}
	return prepared.Close()
}

func stream(result driver.Rows) Rows {
	return func(yield func([]driver.Value, error) bool) {
		row := make([]driver.Value, len(result.Columns()))
		for {
			err := result.Next(row)
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// sqliteRecursive is SQLITE_RECURSIVE, which the driver does not export.
const sqliteRecursive = 33

var (
	describingPragmas = []string{
		"table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo", "foreign_key_list",
		"function_list", "compile_options", "integrity_check", "quick_check",
	}
	// These only read while they are given no value.
	figurePragmas = []string{
		"user_version", "application_id", "page_size", "page_count", "freelist_count", "journal_mode",
	}
	// These load code, or rewrite the full-text index.
	unsafeFunctions = []string{"load_extension", "fts3_tokenizer", "optimize"}
)

// allowReading is an authorizer that denies whatever it does not know to be harmless.
func allowReading(action int, first, second, _ string) int {
	first, second = strings.ToLower(first), strings.ToLower(second)
	switch {
	case action == sqlite3.SQLITE_SELECT, action == sqlite3.SQLITE_READ, action == sqliteRecursive,
		action == sqlite3.SQLITE_FUNCTION && !slices.Contains(unsafeFunctions, second),
		action == sqlite3.SQLITE_PRAGMA && slices.Contains(describingPragmas, first),
		action == sqlite3.SQLITE_PRAGMA && slices.Contains(figurePragmas, first) && second == "":
		return sqlite3.SQLITE_OK
	}
	return sqlite3.SQLITE_DENY
}

// newMatcher returns the REGEXP operator, which the sqlite3 shell has too. It gives NULL for NULL.
func newMatcher() func(pattern string, value any) (any, error) {
	compiled := map[string]*regexp.Regexp{}
	return func(pattern string, value any) (_ any, err error) {
		if compiled[pattern] == nil {
			if compiled[pattern], err = regexp.Compile(pattern); err != nil {
				return nil, err
			}
		}
		if blob, isBlob := value.([]byte); isBlob {
			if blob == nil { // as the driver passes NULL
				return nil, nil
			}
			return compiled[pattern].Match(blob), nil
		}
		return compiled[pattern].MatchString(fmt.Sprint(value)), nil
	}
}
