package surface

import "bytes"

var byteOrderMark = []byte("\ufeff")

// kind is the kind of a token. Punctuation is its own byte.
type kind int

const (
	end kind = 256 + iota
	word
	literal
	colons
)

type token struct {
	kind kind
	text []byte // of a word
}

func (t token) is(text string) bool { return string(t.text) == text }

// A lexer splits C or C++ into tokens, without comments, directives and code under "#if 0".
type lexer struct {
	source []byte
	at     int
	// Within skipGroup only the first branch of a conditional is read: each
	// branch may open the same brace.
	skipping bool
}

var wordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func (l *lexer) next() token {
	for l.at < len(l.source) {
		start, c := l.at, l.source[l.at]
		l.at++
		switch {
		case c <= ' ':
		case wordByte[c]:
			at := l.at
			for at < len(l.source) && wordByte[l.source[at]] {
				at++
			}
			l.at = at
			return token{word, l.source[start:at]}
		case c == '"' || c == '\'':
			l.skipLiteral(c)
			return token{kind: literal}
		case c == '#':
			l.skipDirective()
		case c == '/' && l.skipComment():
		case c == ':' && l.accept(':'):
			return token{kind: colons}
		default:
			return token{kind: kind(c)}
		}
	}
	return token{kind: end}
}

func (l *lexer) accept(c byte) bool {
	if l.at < len(l.source) && l.source[l.at] == c {
		l.at++
		return true
	}
	return false
}

// startsWithPointer tells "(*name)" from a list of parameters.
func (l *lexer) startsWithPointer() bool {
	ahead := *l
	tok := ahead.next()
	if tok.kind == word && !isFunctionName(tok.text) { // a calling convention, or a built-in type
		for _, want := range []kind{'*', word, ')', '('} {
			if ahead.next().kind != want {
				return false
			}
		}
		return true
	}
	return tok.kind == '*'
}

// skipGroup moves past the byte that closes a group just opened.
func (l *lexer) skipGroup(opener, closer byte) {
	l.skipping = true
	for depth := 1; depth > 0 && l.at < len(l.source); {
		c := l.source[l.at]
		l.at++
		switch c {
		case opener:
			depth++
		case closer:
			depth--
		case '"', '\'':
			l.skipLiteral(c)
		case '/':
			l.skipComment()
		case '#':
			l.skipDirective()
		case ';':
			if opener != '{' { // the group was a comparison, or a macro closes it
				l.at--
				depth = 0
			}
		}
	}
	l.skipping = false
}

// skipLiteral ends at the line's end at the latest, since a quote may be a digit separator.
func (l *lexer) skipLiteral(quote byte) {
	for l.at < len(l.source) {
		c := l.source[l.at]
		l.at++
		if c == quote || c == '\n' {
			return
		}
		if c == '\\' && l.at < len(l.source) {
			l.at++
		}
	}
}

// skipComment moves past the comment that the slash just read begins, if it begins one.
func (l *lexer) skipComment() bool {
	switch {
	case l.accept('/'):
		l.line()
	case l.accept('*'):
		for start := l.at; ; {
			// Slashes are rarer in a comment than stars.
			slash := bytes.IndexByte(l.source[l.at:], '/')
			if slash < 0 {
				l.at = len(l.source)
				break
			}
			if l.at += slash + 1; l.at-2 >= start && l.source[l.at-2] == '*' {
				break
			}
		}
	default:
		return false
	}
	return true
}

// line returns the rest of the line, with its continuations.
func (l *lexer) line() []byte {
	start := l.at
	for {
		length := bytes.IndexByte(l.source[l.at:], '\n')
		if length < 0 {
			l.at = len(l.source)
			break
		}
		text := bytes.TrimSuffix(l.source[l.at:l.at+length], []byte("\r"))
		if l.at += length + 1; !bytes.HasSuffix(text, []byte(`\`)) {
			break
		}
	}
	return l.source[start:l.at]
}

func (l *lexer) skipDirective() {
	start := l.at
	text := l.line()
	if open := bytes.Index(text, []byte("/*")); open >= 0 && !bytes.Contains(text[open:], []byte("*/")) && !bytes.Contains(text[:open], []byte("//")) {
		l.at = start + open // the comment runs on past the line
		return
	}
	switch text = bytes.TrimSpace(text); {
	case bytes.HasPrefix(text, []byte("if 0")):
		l.skipBranch(true)
	case l.skipping && bytes.HasPrefix(text, []byte("el")):
		l.skipBranch(false)
	}
}

// skipBranch moves past the "#endif" of the current conditional or, if toElse, to its next branch.
func (l *lexer) skipBranch(toElse bool) {
	for depth := 1; depth > 0 && l.at < len(l.source); {
		text, ok := bytes.CutPrefix(bytes.TrimSpace(l.line()), []byte("#"))
		switch text = bytes.TrimSpace(text); {
		case !ok:
		case bytes.HasPrefix(text, []byte("if")):
			depth++
		case bytes.HasPrefix(text, []byte("endif")), toElse && depth == 1 && bytes.HasPrefix(text, []byte("el")):
			depth--
		}
	}
}
