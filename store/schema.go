package store

import (
	"cmp"
	"context"
	"regexp"
	"strings"
)

// publicMark starts the comment that explains a public view, inside its definition.
const publicMark = "-- rocaudit: "

// View describes something to query: a public view, or a table or view that the user added.
type View struct {
	Name    string       `json:"name"`
	About   string       `json:"about"`
	Yours   bool         `json:"yours"`
	Columns []ViewColumn `json:"columns"`
}

// ViewColumn describes a column of a View.
type ViewColumn struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

// Views describes the public views and then the user's own, from the comments in their definitions.
func (db *DB) Views(ctx context.Context) (all []View, err error) {
	type object struct{ name, definition string }
	var objects []object
	err = db.Transact(ctx, func(tx *Tx) (err error) {
		objects, err = Select(tx, func(o *object) []any { return []any{&o.name, &o.definition} }, `
			SELECT s.name, s.sql FROM sqlite_schema s
			WHERE s.type IN ('table', 'view') AND NOT (s.name = 'meta' OR s.name GLOB 'meta_*' OR s.name GLOB 'fact_*'
				OR s.name GLOB 'derived_*' OR s.name GLOB 'message_search_*' OR s.name GLOB 'sqlite_*')
			ORDER BY NOT instr(s.sql, ?1), s.type DESC,
				iif(instr(s.sql, ?1), instr(?2, 'CREATE VIEW ' || s.name || ' AS'), s.name)`,
			publicMark, views)
		return err
	})
	for _, o := range objects {
		all = append(all, describe(o.name, o.definition, db.columnsOf(ctx, o.name)))
	}
	return all, cmp.Or(err, ctx.Err())
}

// columnsOf finds none in a user's view that names something missing. That fails a transaction, so each has its own.
func (db *DB) columnsOf(ctx context.Context, name string) (columns []string) {
	_ = db.Transact(ctx, func(tx *Tx) (err error) {
		columns, err = Column[string](tx, `SELECT name FROM pragma_table_info(?)`, name)
		return err
	})
	return columns
}

func describe(name, definition string, columns []string) View {
	first, rest, _ := strings.Cut(definition, "\n")
	_, about, _ := strings.Cut(strings.Replace(first, publicMark, "--", 1), "--")
	isPublic := strings.Contains(first, publicMark)
	view := View{Name: name, About: strings.TrimSpace(about), Yours: !isPublic, Columns: []ViewColumn{}}
	for _, column := range columns {
		view.Columns = append(view.Columns, ViewColumn{column, columnComment(rest, column)})
	}
	return view
}

// columnComment finds a column at the end of its line, as in a view, or at the start, as in a table.
func columnComment(definition, column string) string {
	name := regexp.QuoteMeta(column)
	for _, line := range []string{`^[^-\n]*(?:-[^-\n]+)*\b` + name + `,?`, `^\s*` + name + `\s.*?`} {
		if found := regexp.MustCompile(`(?m)` + line + `[ \t]*--(.*)`).FindStringSubmatch(definition); found != nil {
			return strings.TrimSpace(found[1])
		}
	}
	return ""
}
