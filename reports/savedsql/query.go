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

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Query is a user's SQL statement with a value for each of its parameters.
type Query struct {
	statement store.Statement
	values    map[string]driver.Value
	component string        // the value of :component, if that is to be spelt as the database does
	stages    []query.Stage // those that it counts, if it may leave out others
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
	if q.component != "" {
		if err := db.Transact(ctx, q.spellComponent); err != nil {
			return err
		}
	}
	return db.Query(ctx, q.statement, q.values, func(columns []string, rows store.Rows) error {
		return write(render.Stream{Columns: columns, Rows: rows})
	})
}

// Remark says how many of the components' changes a built-in query leaves out for their stage, or nothing.
func (q *Query) Remark(tx *store.Tx) (string, error) {
	if q.stages == nil {
		return "", nil
	}
	var filter query.Filter
	if q.component != "" {
		filter.Components = []string{q.component}
	}
	scope, err := filter.Resolve(tx)
	if err != nil {
		return "", err
	}
	scope.Stages = q.stages
	uncounted, err := scope.Uncounted(tx)
	return uncounted.Sentence().String(), err
}

func (q *Query) spellComponent(tx *store.Tx) error {
	found, err := query.FindComponents(tx, []string{q.component})
	if err != nil {
		return err
	}
	if len(found) != 1 {
		return query.Usagef("--param component takes one component; leave it out for the configured ones")
	}
	q.values["component"] = found[0].Name
	return nil
}
