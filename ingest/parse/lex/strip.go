package lex

import "bytes"

var byteOrderMark = []byte("\ufeff")

// endsPlainText marks the bytes at which Strip has something to decide.
var endsPlainText = [256]bool{'/': true, '"': true, '\'': true, '\\': true, '\n': true, '\r': true}

// Stripper strips one source after another. The zero value is ready for use.
type Stripper struct{ buffer []byte }

// Strip returns source without comments, blank lines and indentation, and with continued lines joined.
// Most of a public header is comments, so all later work is done on what is left.
func (s *Stripper) Strip(source []byte) string {
	rest := bytes.TrimPrefix(source, byteOrderMark)
	code := s.buffer[:0]
	for len(rest) > 0 {
		if len(code) == 0 || code[len(code)-1] == '\n' {
			rest = skipBlanks(rest)
		}
		plain := 0
		for plain < len(rest) && !endsPlainText[rest[plain]] {
			plain++
		}
		code, rest = append(code, rest[:plain]...), rest[plain:]
		if len(rest) > 0 {
			code, rest = stripOne(code, rest)
		}
	}
	s.buffer = endLine(code)
	return string(s.buffer)
}

// stripOne deals with the comment, literal or line break at the start of rest.
func stripOne(code, rest []byte) (longer, shorter []byte) {
	switch c := rest[0]; {
	case c == '\n' || c == '\r':
		return endLine(code), rest[1:]
	case c == '"' || c == '\'':
		length := literalLength(rest)
		return append(code, bytes.TrimSuffix(rest[:length], []byte("\r"))...), rest[length:]
	case c == '\\' && continuation(rest) > 0:
		return code, rest[continuation(rest):]
	case bytes.HasPrefix(rest, []byte("//")):
		return code, skipLineComment(rest)
	case bytes.HasPrefix(rest, []byte("/*")):
		if len(code) > 0 && code[len(code)-1] != '\n' {
			code = append(code, ' ')
		}
		return code, skipBlockComment(rest)
	}
	return append(code, rest[0]), rest[1:]
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func endLine(code []byte) []byte {
	for len(code) > 0 && (code[len(code)-1] == ' ' || code[len(code)-1] == '\t') {
		code = code[:len(code)-1]
	}
	if len(code) > 0 && code[len(code)-1] != '\n' {
		code = append(code, '\n')
	}
	return code
}

// continuation returns the length of the backslash and line break at the start of text, or 0.
func continuation(text []byte) int {
	after := bytes.TrimLeft(text[1:], " \t\r")
	if len(after) == 0 || after[0] != '\n' {
		return 0
	}
	return len(text) - len(after) + 1
}

// literalLength ends at the line's end at the latest, since a quote may be a digit separator or in an #error.
func literalLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case text[0]:
			return i + 1
		case '\n':
			return i
		case '\\':
			if i++; i+1 < len(text) && text[i] == '\r' {
				i++
			}
		}
	}
	return len(text)
}

func skipLineComment(text []byte) []byte {
	for {
		end := bytes.IndexByte(text, '\n')
		if end < 0 {
			return nil
		}
		if !bytes.HasSuffix(bytes.TrimSuffix(text[:end], []byte("\r")), []byte(`\`)) {
			return text[end:]
		}
		text = text[end+1:]
	}
}

func skipBlockComment(text []byte) []byte {
	// Slashes are rarer in a comment than stars.
	for at := len("/*."); at < len(text); at++ {
		slash := bytes.IndexByte(text[at:], '/')
		if slash < 0 {
			break
		}
		if at += slash; text[at-1] == '*' {
			return text[at+1:]
		}
	}
	return nil
}
