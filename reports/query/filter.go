// Package query holds what reports share: filters, release ranges, looking up a name, and the one loader of changes.
package query

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Filter chooses changes, in the words of the command line. The zero value takes all of the configured components.
type Filter struct {
	Since, Until string // days, or weeks, months, quarters or years; both included
	Week         string // such as 2024-W38
	Month        string // such as 2024-07
	Quarter      string // such as 2024-Q3
	Timezone     string // in which days begin; UTC if empty
	Release      string // "B", "A..B" or "A..", of any versions
	Components   []string
	Author       string
	Orgs         []string // of the author, at the time; "unknown" for none
	Paths        []string
	Category     []string
	Stages       []string // none means landed and release-only; a list with no release or period takes all
	Grep         string
	Now          time.Time
}

// Scope is a filter resolved against a database.
type Scope struct {
	Filter
	Period     Period
	Components []Component
	Categories []model.Category // nil for all
	Stages     []model.Stage
	People     []string      // keys; nil for everybody
	Orgs       []string      // as the credits spell them, with "" for unknown; nil for all
	Files      *Files        // nil without Filter.Paths
	Releases   *ReleaseRange // nil without Filter.Release

	losses bool // it takes what the range has lost, and not what is new
}

// Resolve looks up the names that a filter gives, and explains one that the database lacks.
func (f Filter) Resolve(tx *store.Tx) (s *Scope, err error) {
	s = &Scope{Filter: f}
	if s.Period, err = f.Period(); err != nil {
		return nil, err
	}
	if f.Grep != "" && searchTerms(f.Grep) == "" {
		return nil, Usagef("--grep %q has no word to look for; it goes by letters and digits", f.Grep)
	}
	if s.Categories, err = parseCategories(f.Category); err != nil {
		return nil, err
	}
	if s.Stages, err = ParseStages(f.Stages); err != nil {
		return nil, err
	}
	if s.Components, err = FindComponents(tx, f.Components); err != nil {
		return nil, err
	}
	if f.Author != "" {
		if s.People, err = findAuthor(tx, f.Author); err != nil {
			return nil, err
		}
	}
	if len(f.Orgs) > 0 {
		if s.Orgs, err = findOrgs(tx, f.Orgs); err != nil {
			return nil, err
		}
	}
	if len(f.Paths) > 0 {
		if s.Files, err = findFiles(tx, f.Paths, s.Components); err != nil {
			return nil, err
		}
	}
	if f.Release != "" {
		err = s.resolveRange(tx)
	}
	return s, err
}

// With puts before a query the table "picked": the rows of derived_change_components in the scope,
// with a column "reverted" (on the mainline, or in the release). It returns the query and its arguments.
func (s *Scope) With(statement string, args ...any) (string, []any) {
	from, reverted := `derived_change_components cc`, `cc.undone`
	var where []string
	var own []any
	add := func(condition string, values ...any) { where, own = append(where, condition), append(own, values...) }
	if s.losses {
		from, own = LostInRelease+` JOIN `+from+` USING (change, component)`, []any{s.Releases.Positions()}
	} else if s.Releases != nil {
		from, reverted, own = newInRelease+` n JOIN `+from+` USING (change, component)`, `n.reverted`,
			[]any{s.Releases.Positions()}
	}
	add(`cc.component IN (SELECT value FROM json_each(?))`, store.JSONList(ComponentNames(s.Components)))
	if len(s.Stages) < len(allStages) {
		add(`instr(?, cc.stage)`, store.JSONList(s.Stages)) // no stage's name is part of another's
	}
	if s.Period.Bounded() {
		add(`cc.landed_at >= ? AND cc.landed_at < ?`, s.Period.First(), s.Period.End())
	}
	if s.People != nil {
		add(`cc.change IN (SELECT change FROM derived_changes WHERE person_key IN (SELECT value FROM json_each(?)))`,
			store.JSONList(s.People))
	}
	if s.Categories != nil {
		add(`(SELECT category FROM derived_changes WHERE change = cc.change) IN (SELECT value FROM json_each(?))`,
			store.JSONList(s.Categories))
	}
	if s.Orgs != nil {
		add(`(SELECT ifnull(org, '') FROM derived_credits WHERE change = cc.change AND role = 'author')
			IN (SELECT value FROM json_each(?))`, store.JSONList(s.Orgs))
	}
	tables := ""
	if s.Files != nil {
		var first []any
		tables, first = s.Files.tables()
		own = append(first, own...)
		add(touchesFiles)
	}
	if s.Grep != "" {
		add(`cc.change IN (SELECT change FROM derived_commits WHERE reachable
				AND commit_id IN (SELECT docid FROM message_search WHERE message MATCH ?))`, searchTerms(s.Grep))
	}
	return fmt.Sprintf("WITH %spicked AS (SELECT cc.*, %s AS reverted FROM %s WHERE %s)\n%s", tables, reverted, from,
		strings.Join(where, " AND "), statement), append(own, args...)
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

// Describe says in words what the scope holds; it is empty for everything.
func (s *Scope) Describe() string {
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	const mostNamed = 7 // more would not fit in a heading
	areChosen := len(s.Filter.Components) > 0
	add(areChosen && len(s.Components) <= mostNamed, strings.Join(ComponentNames(s.Components), ", "))
	add(areChosen && len(s.Components) > mostNamed, fmt.Sprintf("%d components", len(s.Components)))
	if s.Releases != nil {
		add(true, s.Releases.String())
	}
	add(s.Period.Bounded(), s.Period.String())
	add(s.Categories != nil, "only "+render.InWords(model.Names(s.Categories)))
	add(len(s.Filter.Stages) > 0 && len(s.Stages) == len(allStages), "at every stage")
	add(len(s.Filter.Stages) > 0 && len(s.Stages) < len(allStages), render.InWords(model.Names(s.Stages)))
	add(s.Author != "", "by "+s.Author)
	add(s.Orgs != nil, "from "+s.describeOrgs())
	add(len(s.Paths) > 0, "in "+strings.Join(s.Paths, ", "))
	add(s.Grep != "", "mentioning "+s.Grep)
	return strings.Join(parts, ", ")
}

// Title adds the scope to a report's name.
func (s *Scope) Title(name string) string { return strings.TrimSuffix(name+": "+s.Describe(), ": ") }
