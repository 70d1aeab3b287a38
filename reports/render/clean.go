package render

import (
	"strings"
	"unicode"
)

// Clean makes s one line that can neither drive a terminal nor reorder the text around it.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case isControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// CleanLines is Clean for text that keeps its lines and tabs.
func CleanLines(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Lines returns the code cleaned, with no line break at its end.
func (c Code) Lines() string { return strings.TrimRight(CleanLines(string(c)), "\n") }
