// Package savedsql runs users' queries and the saved ones, and describes the views.
package savedsql

import (
	"context"
	"database/sql/driver"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Query is a user's SQL statement with a value for each of its parameters.
type Query struct {
	statement store.Statement
	values    map[string]driver.Value
	component string // the value of :component, if that is to be spelt as the database does
	path      string // the value of :path, if that is to become the changes that --path takes
	isBuiltIn bool
	scope     *query.Scope  // of a built-in one, once it has run
	stages    []model.Stage // those that it counts, if it may leave out others
}

// parseQuery takes a parameter's default from a comment line such as "-- :limit = 20".
func parseQuery(sql string, params map[string]string) (*Query, error) {
	statement, err := store.ParseStatement(sql)
	if err != nil {
		return nil, err
	}
	names := statement.Params()
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(names, name) {
			return nil, unknownParam(name, names)
		}
	}
	texts := paramDefaults(sql)
	maps.Copy(texts, params)
	values := map[string]driver.Value{}
	for _, name := range names {
		text, given := texts[name]
		if !given {
			return nil, fmt.Errorf("the query needs a value for :%s; pass --param %s=VALUE", name, name)
		}
		values[name] = paramValue(text)
	}
	return &Query{statement: statement, values: values}, nil
}

func unknownParam(name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("the query has no parameters; write :%s where the value belongs", name)
	}
	return fmt.Errorf("the query has no parameter %q; it takes %s", name, strings.Join(names, ", "))
}

var defaultComment = regexp.MustCompile(`(?m)^[ \t]*--[ \t]*:(\w+)[ \t]*=(.*)`)

func paramDefaults(sql string) map[string]string {
	defaults := map[string]string{}
	for _, found := range defaultComment.FindAllStringSubmatch(sql, -1) {
		defaults[found[1]] = strings.TrimSpace(found[2])
	}
	return defaults
}

// paramValue takes text for a number only if nothing is lost by it, which spares 007, 6.10 and 1234e56.
func paramValue(text string) driver.Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
		return n
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") &&
		strconv.FormatFloat(x, 'f', -1, 64) == text {
		return x
	}
	if len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return text[1 : len(text)-1]
	}
	return text
}

// Run runs the query, and hands write its rows as they arrive.
func (q *Query) Run(ctx context.Context, db *store.DB, write func(render.Stream) error) error {
	if q.isBuiltIn {
		if err := db.Transact(ctx, q.resolve); err != nil {
			return err
		}
	}
	return db.Query(ctx, q.statement, q.values, func(columns []string, rows store.Rows) error {
		return write(render.Stream{Columns: columns, Rows: rows})
	})
}

// resolve reads a built-in query's component and path as the reports do, so that the two agree.
func (q *Query) resolve(tx *store.Tx) (err error) {
	var filter query.Filter
	if q.component != "" {
		filter.Components = []string{q.component}
	}
	if q.path != "" {
		filter.Paths = []string{q.path}
	}
	if q.scope, err = filter.Resolve(tx); err != nil {
		return err
	}
	if q.component != "" {
		if len(q.scope.Components) != 1 {
			return query.Usagef("--param component takes one component; leave it out for the configured ones")
		}
		q.values["component"] = q.scope.Components[0].Name
	}
	if q.path != "" {
		var changes []*query.Change
		changes, err = query.LoadChanges(tx, q.scope.AtEveryStage(), query.Summary)
		names := lists.Map(changes, func(c *query.Change) string { return c.Key + c.Component })
		q.values["path"] = store.JSONList(names)
	}
	return err
}

// Remark says what the counts of a built-in query that has run leave out for its stage, and what they take in of an
// upstream's work.
func (q *Query) Remark(tx *store.Tx) (string, error) {
	if q.scope == nil {
		return "", nil
	}
	if q.stages == nil {
		caveats, err := q.scope.AtEveryStage().Caveats(tx)
		return caveats.Forks.String(), err
	}
	q.scope.Stages = q.stages
	caveats, err := q.scope.Caveats(tx)
	return caveats.Remarks().String(), err
}
