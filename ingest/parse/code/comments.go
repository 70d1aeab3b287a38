package code

import (
	"bytes"

	"rocaudit/ingest/parse/lex"
)

// WithoutComments returns what a program reads of a file. Outside C, only a whole line counts as a comment.
func WithoutComments(language Language, content []byte) string {
	if language == C {
		return new(lex.Stripper).Strip(content)
	}
	kept := make([]byte, 0, len(content))
	for line := range bytes.Lines(content) {
		// "#!" and a directive have no space after the sign.
		rest := bytes.TrimLeft(bytes.TrimSpace(line), "#")
		if len(rest) > 0 && rest[0] != ' ' && rest[0] != '\t' {
			kept = append(kept, line...)
		}
	}
	return string(kept)
}
