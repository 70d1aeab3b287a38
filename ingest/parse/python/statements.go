package python

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
)

// Python itself refuses more.
const (
	maxBrackets = 200
	maxIndents  = 100
)

var errSyntax = errors.New("it does not parse")

// statements visits each statement at the top of a module, with "..." for the bodies of its functions. Those are
// nine tenths of a module and declare nothing, and the parser reads only 3 MB a second.
func statements(source []byte, visit func(statement []byte) error) error {
	var statement []byte
	indents, function, isDecorated := []int{0}, -1, false // function is the indent of the def that is open
	for rest := bytes.TrimPrefix(source, []byte("\ufeff")); len(rest) > 0; {
		length, colon, err := logicalLine(rest)
		if err != nil {
			return err
		}
		line := rest[:length]
		code := bytes.TrimLeft(line, " \t\f")
		indent := len(line) - len(code)
		if rest = rest[length:]; len(code) == 0 || bytes.IndexByte([]byte("#\r\n"), code[0]) >= 0 {
			continue
		}
		if indent > indents[len(indents)-1] {
			indents = append(indents, indent)
		}
		if indents = indents[:slices.Index(indents, indent)+1]; len(indents) == 0 || len(indents) > maxIndents {
			return errSyntax
		}
		if function >= 0 && indent > function {
			continue
		}
		if indent == 0 && !isDecorated && !startsWith(code, "else", "elif", "except", "finally") {
			if err := visit(statement); err != nil {
				return err
			}
			statement = statement[:0]
		}
		if function, isDecorated = -1, code[0] == '@'; startsWith(code, "def", "async def") && colon > 0 {
			function, statement = indent, append(append(statement, line[:colon]...), ": ...\n"...)
		} else if start := longTable(line); start != nil {
			statement = append(append(statement, start...), " ...\n"...)
		} else {
			statement = append(statement, line...)
		}
	}
	return visit(statement)
}

var assignment = regexp.MustCompile(`^[\w.]+ ?= ?[(\[{]`)

// longTable returns "name =" if a top-level line assigns a long list or dictionary, whose items declare nothing.
func longTable(line []byte) []byte {
	if len(line) <= maxText || bytes.HasPrefix(line, []byte(All)) || !assignment.Match(line[:maxText]) {
		return nil
	}
	return line[:bytes.IndexByte(line, '=')+1]
}

func startsWith(code []byte, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool {
		rest, starts := bytes.CutPrefix(code, []byte(keyword))
		return starts && len(rest) > 0 && bytes.IndexByte([]byte(" \t:(*"), rest[0]) >= 0
	})
}

var matters = func() (table [256]bool) {
	for _, c := range []byte("\n#\\'\"()[]{}:") {
		table[c] = true
	}
	return table
}()

// logicalLine returns the length of the first line with those that continue it, and where its first colon outside
// any brackets is.
func logicalLine(code []byte) (length, colon int, err error) {
	depth := 0
	for i := 0; i < len(code); i++ {
		if !matters[code[i]] {
			continue
		}
		switch code[i] {
		case '\n':
			if depth == 0 {
				return i + 1, colon, nil
			}
		case '#':
			comment, _, _ := bytes.Cut(code[i:], []byte("\n"))
			i += len(comment) - 1
		case '\\':
			i = escapeEnd(code, i)
		case '\'', '"':
			i = stringEnd(code, i)
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ':':
			if depth == 0 && colon == 0 {
				colon = i
			}
		}
		if i < 0 || depth < 0 || depth > maxBrackets {
			return 0, 0, errSyntax
		}
	}
	if depth > 0 {
		err = errSyntax
	}
	return len(code), colon, err
}

func escapeEnd(code []byte, backslash int) int {
	if bytes.HasPrefix(code[backslash+1:], []byte("\r\n")) {
		return backslash + 2
	}
	return backslash + 1
}

// stringEnd returns the index of the last closing quote, or -1.
func stringEnd(code []byte, start int) int {
	quote := code[start : start+1]
	if start+2 < len(code) && code[start+1] == code[start] && code[start+2] == code[start] {
		quote = code[start : start+3]
	}
	for i := start + len(quote); i < len(code); i++ {
		if code[i] == '\\' {
			i = escapeEnd(code, i)
		} else if code[i] == quote[0] && bytes.HasPrefix(code[i:], quote) {
			return i + len(quote) - 1
		}
	}
	return -1
}
