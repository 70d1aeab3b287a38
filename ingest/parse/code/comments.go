package code

import (
	"regexp"

	"rocaudit/ingest/parse/lex"
)

// commentLine is a blank line or a comment in a script or a configuration file. It is no "#!" and no directive.
var commentLine = regexp.MustCompile(`(?m)^[ \t]*(?:#+(?:[ \t].*)?)?\r?(?:\n|\z)`)

// WithoutComments returns what a program reads of a file. Outside C, only a whole line counts as a comment.
func WithoutComments(language Language, content []byte) string {
	if language == C {
		return new(lex.Stripper).Strip(content)
	}
	return string(commentLine.ReplaceAll(content, nil))
}
