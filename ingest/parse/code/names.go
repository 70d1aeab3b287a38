package code

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
)

func isNameByte(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// Lines returns the lines of a file without their comments and literals.
func Lines(file string, content []byte) [][]byte {
	if LanguageOf(file) == C {
		return slices.Collect(bytes.Lines(withoutProse(content)))
	}
	return slices.Collect(bytes.Lines(scriptProse.ReplaceAllFunc(content, func(prose []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(prose, []byte("\n")))
	})))
}

var scriptProse = regexp.MustCompile(`#.*|"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

// Names yields the identifiers in a text, with their offsets.
func Names(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isNameByte(text[end]) {
				end++
			}
			if end > start && text[start] > '9' && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// Has reports whether a text has a name as a whole word.
func Has(text []byte, name string) bool {
	for from := 0; ; {
		at := bytes.Index(text[from:], []byte(name))
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || !isNameByte(text[start-1])) && (end == len(text) || !isNameByte(text[end])) {
			return true
		}
		from = end
	}
}

var (
	// A name is declared after a type, after "#define", "def", "for" and the like, or in a list of those.
	beforeDeclared = regexp.MustCompile(`(?:(\w+)|[^-\s]>)(?:\s+[*&]*|[*&]+\s+)$`)
	// An enumerator, or a variable of a script, stands first in its line.
	afterDeclared = regexp.MustCompile(`^\s*(?:=[^=][^;]*|,\s*)?$`)
	beforeUsed    = []string{
		"return", "else", "case", "new", "delete", "throw", "const", "static", "if", "ifdef", "elif", "while", "not",
		"and", "or", "in", "is", "assert", "raise", "yield", "await", "public", "private", "protected",
	}
)

// Declares reports whether a line looks as if it declared the name that it has at an offset.
func Declares(line []byte, offset int, name []byte) bool {
	before, after := line[:offset], bytes.TrimSpace(line[offset+len(name):])
	if len(bytes.TrimSpace(before)) == 0 {
		return afterDeclared.Match(after)
	}
	match := beforeDeclared.FindSubmatch(before)
	return match != nil && !slices.Contains(beforeUsed, string(match[1]))
}
