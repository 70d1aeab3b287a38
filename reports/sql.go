package reports

import (
	"context"
	"io"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/reports/savedsql"
	"rocaudit/store"
)

// SavedQuery is a query with a name.
type SavedQuery struct {
	Name        string `toml:"name" json:"name"`
	Description string `toml:"description" json:"description"`
	SQL         string `toml:"sql,multiline" json:"sql"`

	isBuiltIn bool
}

func (q SavedQuery) internal() savedsql.Saved {
	return savedsql.Saved{Name: q.Name, Description: q.Description, SQL: q.SQL, IsBuiltIn: q.isBuiltIn}
}

func newSavedQuery(q savedsql.Saved) SavedQuery {
	return SavedQuery{q.Name, q.Description, q.SQL, q.IsBuiltIn}
}

// Parse checks a query and its parameters, with no need of a database. A built-in one has its usual
// parameters' values checked too, where SQL would answer a slip with no rows.
func (q SavedQuery) Parse(params map[string]string) (*Query, error) {
	parsed, err := q.internal().Parse(params)
	if err != nil {
		return nil, err
	}
	return &Query{*parsed}, nil
}

// SavedQueries is a set of saved queries.
type SavedQueries []SavedQuery

func (s SavedQueries) internal() (set savedsql.Set) {
	for _, q := range s {
		set = append(set, q.internal())
	}
	return set
}

// Validate reports the first query that has no name of its own, or is not one statement.
func (s SavedQueries) Validate() error { return s.internal().Validate() }

// WithBuiltIn adds the queries that come with rocaudit, save those whose names are taken, and sorts by name.
func (s SavedQueries) WithBuiltIn() SavedQueries {
	var all SavedQueries
	for _, q := range s.internal().WithBuiltIn() {
		all = append(all, newSavedQuery(q))
	}
	return all
}

// Find returns the query of a name.
func (s SavedQueries) Find(name string) (SavedQuery, error) {
	found, err := s.internal().Find(name)
	return newSavedQuery(found), err
}

// Report lists the queries with their parameters.
func (s SavedQueries) Report() *Report { return newReport(s.internal().Document()) }

// Query is a user's SQL statement with a value for each of its parameters.
type Query struct{ parsed savedsql.Query }

// Write runs the query, and writes its rows as they arrive.
func (q *Query) Write(ctx context.Context, db *store.DB, w io.Writer, format Format, terminal Terminal) error {
	chosen, _ := findWriter(string(format)) // an unknown format cannot write rows either
	if chosen.writeRows == nil {
		able := lists.Where(formats, func(w writer) bool { return w.writeRows != nil })
		return query.Usagef("the rows of a query are written as %s; choose one with --format", choices(able))
	}
	return q.parsed.Run(ctx, db, func(rows render.Stream) error {
		return chosen.writeRows(rows, w, render.Terminal(terminal))
	})
}

// Remark returns a line on the changes that a built-in query does not count, or "".
func (q *Query) Remark(ctx context.Context, db *store.DB) (remark string, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		remark, err = q.parsed.Remark(tx)
		return err
	})
	return remark, err
}

// Schema describes the SQL views and their columns, and then the user's own tables and views.
func Schema(ctx context.Context, db *store.DB) (*Report, error) {
	doc, err := savedsql.Schema(ctx, db)
	return newReport(doc), err
}
