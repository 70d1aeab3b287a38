// Package code finds the functions and the names in source text. It goes by braces and indentation and parses
// nothing, so it reads any file, whatever its includes and macros, and is sometimes wrong.
package code

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/paths"
)

// Language is a family of source files.
type Language int

// The languages.
const (
	Other Language = iota
	C              // and C++, HIP, CUDA and OpenCL
	Python
	CMake
)

var (
	fragmentEndings = []string{".inl", ".inc"} // included like headers, though they make no interface
	sourceEndings   = []string{".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".cl"}
)

func ending(file string) string { return path.Ext(strings.TrimSuffix(file, ".in")) }

// LanguageOf goes by a file's name.
func LanguageOf(file string) Language {
	switch {
	case IsIncluded(file) || slices.Contains(sourceEndings, ending(file)):
		return C
	case ending(file) == ".py":
		return Python
	case paths.IsCMake(file) || ending(file) == ".cmake": // or the template of such a file
		return CMake
	}
	return Other
}

// IsIncluded reports whether a file is one that other C files include.
func IsIncluded(file string) bool {
	return paths.IsHeader(file) || slices.Contains(fragmentEndings, ending(file))
}

// IsBlankOrComment goes by how a line starts. A block comment's lines mostly have a star.
func (l Language) IsBlankOrComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	starts := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(line, []byte(mark)) })
	}
	switch l {
	case C:
		return len(line) == 0 || string(line) == "*" || starts("//", "/*", "* ", "*/")
	case Python, CMake:
		return len(line) == 0 || starts("#")
	}
	return len(line) == 0
}

// withoutProse returns C text with spaces in place of its comments and literals. Lines keep their numbers.
func withoutProse(text []byte) []byte {
	out := bytes.Clone(text)
	for i := 0; i < len(text); {
		length := proseLength(text, i)
		blank(out[i : i+length])
		i += max(length, 1)
	}
	return out
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// proseLength returns the length of the comment or the literal that starts at an index, or 0.
func proseLength(text []byte, start int) int {
	rest := text[start:]
	through := func(end string, from int) int {
		if at := bytes.Index(rest[from:], []byte(end)); at >= 0 {
			return from + at + len(end)
		}
		return len(rest)
	}
	switch c := rest[0]; {
	case c == '/' && bytes.HasPrefix(rest, []byte("//")):
		return through("\n", 0)
	case c == '/' && bytes.HasPrefix(rest, []byte("/*")):
		return through("*/", len("/*"))
	case c == '"' && start > 0 && text[start-1] == 'R': // R"tag(...)tag"
		if tag, _, isRaw := bytes.Cut(rest[1:through("\n", 0)], []byte("(")); isRaw {
			return through(")"+string(tag)+`"`, 1)
		}
	case c == '"' || c == '\'':
		for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case c:
				return i + 1
			case '\\':
				i++
			}
		}
	}
	return 0
}
