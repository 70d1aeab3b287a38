package store

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// sqlToken splits SQL just far enough to tell semicolons and parameters from text, names and comments.
// The driver cannot: it either runs every statement of a string or drops all but the first in silence.
var sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|'[^']*'?|"(?:[^"]|"")*"?|` + "`[^`]*`?" +
	`|\[[^\]]*\]?|[:@$]?[\pL\pN_][\pL\pN_$]*|\S`)

// Statement is one SQL statement that a user wrote.
type Statement struct {
	text   string
	params []string
}

// ParseStatement accepts one statement, with any comments and semicolons around it.
func ParseStatement(text string) (Statement, error) {
	var s Statement
	start, end, ended := -1, 0, false
	for _, at := range sqlToken.FindAllStringIndex(text, -1) {
		switch token := text[at[0]:at[1]]; {
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
			continue
		case token == ";":
			ended = start >= 0
			continue
		case ended:
			line := 1 + strings.Count(text[:at[0]], "\n")
			return s, fmt.Errorf("there are several statements, the second on line %d; run one at a time", line)
		case token == "?":
			return s, errors.New(
				`the query has a "?"; name the parameter, as in :since, and pass it with --param since=2024-01-01`)
		case len(token) > 1 && strings.ContainsAny(token[:1], ":@$") && !slices.Contains(s.params, token[1:]):
			s.params = append(s.params, token[1:])
		}
		if start < 0 {
			start = at[0]
		}
		end = at[1]
	}
	if start < 0 {
		return s, errors.New(`the query is empty; try "SELECT * FROM changes LIMIT 5", or see --list and --schema`)
	}
	s.text = text[start:end]
	return s, nil
}

// Params returns the names of the statement's parameters, in order of appearance.
func (s Statement) Params() []string { return slices.Clone(s.params) }

// withStrictNames puts each double-quoted name between backticks, in which SQLite takes it for a name or fails.
func (s Statement) withStrictNames() string {
	return sqlToken.ReplaceAllStringFunc(s.text, func(token string) string {
		if len(token) < 2 || token[0] != '"' || token[len(token)-1] != '"' {
			return token
		}
		return "`" + strings.NewReplacer(`""`, `"`, "`", "``").Replace(token[1:len(token)-1]) + "`"
	})
}
