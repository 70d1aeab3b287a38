package savedsql

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

//go:embed queries/*.sql
var builtInQueries embed.FS

// Saved is a query with a name.
type Saved struct {
	Name        string `toml:"name" json:"name"`
	Description string `toml:"description" json:"description"`
	SQL         string `toml:"sql,multiline" json:"sql"`
	isBuiltIn   bool
}

// Parse checks a query and its parameters, with no need of a database. A built-in one has its usual
// parameters' values checked too, where SQL would answer a slip with no rows.
func (q Saved) Parse(params map[string]string) (*Query, error) {
	parsed, err := parseQuery(q.SQL, params)
	if err != nil || !q.isBuiltIn {
		return parsed, err
	}
	for _, name := range []string{"limit", "days"} {
		if _, isNumber := parsed.values[name].(int64); parsed.values[name] != nil && !isNumber {
			return nil, fmt.Errorf("--param %s=%s is not a whole number", name, params[name])
		}
	}
	if since := params["since"]; since != "" {
		day, err := time.Parse("2006-1-2", since+strings.Repeat("-1", max(0, 2-strings.Count(since, "-"))))
		if err != nil {
			return nil, fmt.Errorf("--param since=%s is not a date; "+
				"write a day, a month or a year, as 2024-09-16, 2024-09 or 2024", since)
		}
		parsed.values["since"] = day.Format(time.DateOnly)
	}
	parsed.isBuiltIn, parsed.component = true, params["component"]
	if strings.Contains(q.SQL, "json_each(:path)") {
		if parsed.path = params["path"]; parsed.path == "" {
			return nil, errors.New("--param path is empty; name a file, a folder or a pattern")
		}
	}
	if text, takesStage := parsed.values["stage"]; takesStage {
		stages, err := query.ParseStages(strings.Split(fmt.Sprint(text), ","))
		if err != nil {
			return nil, err
		}
		parsed.values["stage"] = store.JSONList(stages)
		if params["since"] == "" { // a period has only what landed
			parsed.stages = stages
		}
	}
	return parsed, nil
}

// Set is a set of saved queries.
type Set []Saved

// Validate reports the first query that has no name of its own, or is not one statement.
func (s Set) Validate() error {
	for i, saved := range s {
		if saved.Name == "" {
			return errors.New("a [[query]] has no name; give it one")
		}
		if slices.ContainsFunc(s[:i], func(other Saved) bool { return other.Name == saved.Name }) {
			return fmt.Errorf("two queries are named %q; rename one", saved.Name)
		}
		if _, err := store.ParseStatement(saved.SQL); err != nil {
			return fmt.Errorf("query %q: %w", saved.Name, err)
		}
	}
	return nil
}

// WithBuiltIn adds the queries that come with rocaudit, save those whose names are taken, and sorts by name.
func (s Set) WithBuiltIn() Set {
	byName := map[string]Saved{}
	files, _ := fs.Glob(builtInQueries, "queries/*.sql") // embedded files cannot fail to be read
	for _, file := range files {
		sql, _ := builtInQueries.ReadFile(file)
		name := strings.TrimSuffix(path.Base(file), ".sql")
		comment, _, _ := strings.Cut(string(sql), "\n")
		byName[name] = Saved{name, strings.Trim(comment, "- \r"), string(sql), true}
	}
	for _, saved := range s {
		byName[saved.Name] = saved
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Saved) int { return strings.Compare(a.Name, b.Name) })
}

// Find returns the query of a name.
func (s Set) Find(name string) (Saved, error) {
	var names []string
	for _, saved := range s {
		if saved.Name == name {
			return saved, nil
		}
		names = append(names, saved.Name)
	}
	hint := ""
	if near := store.Nearest(name, names); len(near) > 0 {
		hint = fmt.Sprintf("did you mean %s? ", strings.Join(near, " or "))
	}
	return Saved{}, query.Usagef(`no saved query is named %q; %s"rocaudit sql --list" lists them all`, name, hint)
}

// Document lists the queries with their parameters.
func (s Set) Document() *render.Document {
	type listed struct {
		Saved
		Params []savedParam `json:"params"`
	}
	var data struct {
		Queries []listed `json:"queries"`
	}
	doc := render.Document{Title: "Saved queries", Data: &data}
	doc.Records.Columns = []string{"name", "description", "params", "sql"}
	var facts render.Facts
	for _, saved := range s {
		params := saved.params()
		data.Queries = append(data.Queries, listed{saved, params})
		doc.Records.Add(saved.Name, saved.Description, usageOf(params).String(), saved.SQL)
		facts.Add(saved.Name, render.Join(" ", render.Plain(saved.Description), usageOf(params)))
	}
	doc.Add(facts, render.Paragraph(render.Line(
		render.Plain("Run one with "), render.Mono("rocaudit sql --saved NAME --param KEY=VALUE"),
		render.Plain(". Parameters in brackets are optional."))))
	return &doc
}

type savedParam struct {
	Name    string  `json:"name"`
	Default *string `json:"default"` // nil if a value must be given
}

// params returns the parameters that need a value, and then the others.
func (q Saved) params() []savedParam {
	statement, _ := store.ParseStatement(q.SQL) // Validate reports the error
	defaults := paramDefaults(q.SQL)
	required, optional := []savedParam{}, []savedParam{}
	for _, name := range statement.Params() {
		if value, found := defaults[name]; found {
			optional = append(optional, savedParam{name, &value})
		} else {
			required = append(required, savedParam{Name: name})
		}
	}
	return append(required, optional...)
}

func usageOf(params []savedParam) render.Text {
	var parts []render.Text
	for _, param := range params {
		switch {
		case param.Default == nil:
			parts = append(parts, render.Mono(param.Name+"=…"))
		case *param.Default == "":
			parts = append(parts, render.Dim("["+param.Name+"]"))
		default:
			parts = append(parts, render.Dim("["+param.Name+"="+*param.Default+"]"))
		}
	}
	return render.Join(" ", parts...)
}
