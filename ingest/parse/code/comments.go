package code

import (
	"bytes"
	"regexp"

	"rocaudit/ingest/parse/lex"
)

var (
	docstring = regexp.MustCompile(`(?s)(\A|[\w)\]]:\r?\n)\s*r?""".*?"""`)
	// ownVersion is where a project states its version. One that it asks of another is code.
	ownVersion = regexp.MustCompile(`(?m)^(\s*(?:(?i:project|rocm_setup_version)\s*\([^)]*?\bVERSION\s|` +
		`(?i:set)\s*\(\s*VERSION_(?:STRING|MAJOR|MINOR|PATCH)\s|#\s*define\s+\w*VERSION_(?:MAJOR|MINOR|PATCH)\s|` +
		`__version__\s*=)\s*["']?)\d[\w.]*`)
)

// WithoutComments returns what a program reads of a file, less the project's version. Outside C, only a whole line
// or a docstring counts as a comment.
func WithoutComments(language Language, content []byte) string {
	if bytes.Contains(content, []byte("VERSION")) || language == Python {
		content = ownVersion.ReplaceAll(content, []byte("$1"))
	}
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
	if language == Python {
		kept = docstring.ReplaceAll(kept, []byte("$1"))
	}
	return string(kept)
}
