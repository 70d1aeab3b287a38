package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"rocaudit/store"
)

// ErrUsage matches an error in what a report was asked for, such as an impossible date or an unknown component.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Filter chooses changes, in the words of the command line. The zero value takes all of the configured components.
type Filter struct {
	Since, Until string // days, both included
	Week         string // such as 2024-W38
	Timezone     string // in which days begin; UTC if empty
	Release      string // "B", "A..B" or "A.."
	Components   []string
	Author       string
	Paths        []string
	Grep         string
	Now          time.Time
}

// scope is a filter resolved against a database.
type scope struct {
	Filter
	period     period
	components []component
	people     []string      // keys; nil for everybody
	releases   *releaseRange // nil without Filter.Release
}

type component struct {
	name       string
	configured bool
	isMonorepo bool
}

func (f Filter) resolve(tx *store.Tx) (s *scope, err error) {
	s = &scope{Filter: f}
	if s.period, err = f.parsePeriod(); err != nil {
		return nil, err
	}
	if f.Grep != "" && searchTerms(f.Grep) == "" {
		return nil, usagef("--grep %q has no word to look for; it goes by letters and digits", f.Grep)
	}
	if s.components, err = findComponents(tx, f.Components); err != nil {
		return nil, err
	}
	if f.Author != "" {
		if s.people, err = findAuthor(tx, f.Author); err != nil {
			return nil, err
		}
	}
	if f.Release != "" {
		s.releases, err = findReleaseRange(tx, f.Release, s.components)
	}
	return s, err
}

// foldName reduces a component's name to what its spellings share.
func foldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// findComponents returns components in the order of the configuration. No names means the configured ones.
func findComponents(tx *store.Tx, names []string) ([]component, error) {
	all, err := store.Select(tx, func(c *component) []any { return []any{&c.name, &c.configured, &c.isMonorepo} },
		`SELECT name, position IS NOT NULL, is_monorepo FROM derived_components ORDER BY position NULLS LAST, name`)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[foldName(name)] = true
		if foldName(name) != "all" && !slices.ContainsFunc(all, func(c component) bool { return foldName(c.name) == foldName(name) }) {
			return nil, usagef("unknown component %q; the components are %s", name, strings.Join(componentNames(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(c component) bool {
		return !wanted["all"] && !wanted[foldName(c.name)] && (len(names) > 0 || !c.configured)
	}), nil
}

func componentNames(components []component) []string {
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = c.name
	}
	return names
}

// jsonList passes a list to json_each, so that a query's text never holds a user's.
func jsonList[T any](values []T) string {
	text, _ := json.Marshal(append([]T{}, values...)) // plain data
	return string(text)
}

// with puts before a query the table "picked": the rows of derived_change_components in the scope,
// with a column "reverted" (on the mainline, or in the release). It returns the query and its arguments.
func (s *scope) with(query string, args ...any) (string, []any) {
	from, reverted := `derived_change_components cc`, `cc.undone`
	var where []string
	var own []any
	add := func(condition string, values ...any) { where, own = append(where, condition), append(own, values...) }
	if s.releases != nil {
		from, reverted, own = newInRelease+` n JOIN `+from+` USING (change, component)`, `n.reverted`, []any{s.releases.ranks()}
	}
	add(`cc.component IN (SELECT value FROM json_each(?))`, jsonList(componentNames(s.components)))
	if s.period.bounded() {
		add(`cc.landed_at >= ? AND cc.landed_at < ?`, s.period.first(), s.period.end())
	}
	if s.people != nil {
		add(`cc.change IN (SELECT change FROM derived_changes WHERE person_key IN (SELECT value FROM json_each(?)))`, jsonList(s.people))
	}
	if len(s.Paths) > 0 {
		add(`EXISTS (SELECT 1 FROM fact_files f JOIN fact_paths p ON p.id IN (f.path_id, f.old_path_id), json_each(?) g
			WHERE f.commit_id = cc.commit_id AND (p.path GLOB g.value OR p.path GLOB cc.folder || g.value))`, jsonList(pathPatterns(s.Paths)))
	}
	if s.Grep != "" {
		add(`cc.change IN (SELECT change FROM derived_commits WHERE reachable AND commit_id IN (SELECT docid FROM message_search WHERE message MATCH ?))`, searchTerms(s.Grep))
	}
	return fmt.Sprintf("WITH picked AS (SELECT cc.*, %s AS reverted FROM %s WHERE %s)\n%s", reverted, from, strings.Join(where, " AND "), query), append(own, args...)
}

// pathPatterns makes each path match itself and all below it. Only * and ? are wildcards.
func pathPatterns(paths []string) (patterns []string) {
	for _, p := range paths {
		if p = strings.Trim(path.Clean("/"+strings.ReplaceAll(p, "[", "[[]")), "/"); p == "" {
			p = "*"
		}
		patterns = append(patterns, p, p+"/*")
	}
	return patterns
}

// searchTerms quotes each word, so that none is taken for an operator of the full-text search.
// It leaves out bare punctuation, which is not indexed and so would match nothing.
func searchTerms(text string) string {
	var terms []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, `"`, " ")) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			terms = append(terms, `"`+word+`"`)
		}
	}
	return strings.Join(terms, " ")
}

// describe says in words what the scope holds; it is empty for everything.
func (s *scope) describe() string {
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(len(s.Components) > 0 && len(s.components) <= 7, strings.Join(componentNames(s.components), ", "))
	add(len(s.Components) > 0 && len(s.components) > 7, fmt.Sprintf("%d components", len(s.components)))
	if s.releases != nil {
		add(true, s.releases.String())
	}
	add(s.period.bounded(), s.period.String())
	add(s.Author != "", "by "+s.Author)
	add(len(s.Paths) > 0, "in "+strings.Join(s.Paths, ", "))
	add(s.Grep != "", "mentioning "+s.Grep)
	return strings.Join(parts, ", ")
}

// title adds the scope to a report's name.
func (s *scope) title(name string) string { return strings.TrimSuffix(name+": "+s.describe(), ": ") }
