package code

import (
	"bytes"
	"regexp"

	"rocaudit/ingest/parse/lex"
)

// ownVersion is a line in which a project states its version. One that it asks of another is code.
var ownVersion = regexp.MustCompile(`^(\s*(?:(?:(?i:project|rocm_setup_version)\s*\([^)]*?\b)?VERSION\s|` +
	`(?i:set)\s*\(\s*VERSION_(?:STRING|MAJOR|MINOR|PATCH)\s|#\s*define\s+\w*VERSION_(?:MAJOR|MINOR|PATCH)\s|` +
	`__version__\s*=)\s*["']?)\d[\w.]*`)

// WithoutComments returns what a program reads of a file, less the project's version. Outside C, only a whole line
// or a docstring counts as a comment.
func WithoutComments(language Language, content []byte) string {
	kept := make([]byte, 0, len(content))
	for line := range bytes.Lines(content) {
		if bytes.Contains(line, []byte("VERSION")) || bytes.HasPrefix(line, []byte("__version__")) {
			line = ownVersion.ReplaceAll(line, []byte("$1"))
		}
		// "#!" and a directive have no space after the sign.
		rest := bytes.TrimLeft(bytes.TrimSpace(line), "#")
		if language == C || len(rest) > 0 && rest[0] != ' ' && rest[0] != '\t' {
			kept = append(kept, line...)
		}
	}
	switch language {
	case C:
		return new(lex.Stripper).Strip(kept)
	case Python:
		return withoutDocstrings(kept)
	}
	return string(kept)
}

// opensBody is the end of the code before a docstring: nothing, or the head of a class or a function.
var opensBody = regexp.MustCompile(`(?:\A|[\w)\]]:\r?\n)\s*r?\z`)

func withoutDocstrings(content []byte) string {
	const longestIndent = 200
	var kept []byte
	parts := bytes.Split(content, []byte(`"""`))
	for i, part := range parts {
		if i%2 == 1 {
			before := parts[i-1]
			end := before[max(0, len(before)-longestIndent):]
			if (i == 1 || len(bytes.TrimSpace(end)) > 0) && opensBody.Match(end) {
				kept = bytes.TrimRight(bytes.TrimSuffix(kept, []byte("r")), " \t\r\n")
				continue
			}
		}
		kept = append(kept, part...)
	}
	return string(kept)
}
