package compile

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/internal/api/lex"
)

// program is the preprocessor's output, in pieces that can be dropped one by one.
type program struct {
	statements []statement
	macros     []macro
}

// statement is one declaration at file scope, or a #pragma pack.
type statement struct {
	header  int
	tokens  []lex.Token
	isPack  bool
	hasBody bool // it was a function's definition
	failed  bool
}

// macro is an object-like macro with its full expansion.
type macro struct {
	header int
	name   string
	tokens []lex.Token
}

// maxRun bounds the tokens between two commas or semicolons, over which the front end may recurse.
const maxRun = 500

// splitter reads the preprocessor's output.
type splitter struct {
	lex.Lexer
	program
	headers int // how many there are
	header  int // the current one
}

func (u *unit) split(code string) *program {
	s := splitter{Lexer: lex.Lexer{Code: code}, headers: len(u.headers), header: inPrelude}
	token := s.next()
	for ; token.Kind != lex.End && token.Text != macroMarker; token = s.next() {
		next := s.readStatement(token)
		switch {
		case isTooDeep(next.tokens):
			u.leaveOut(next.header, errTooDeep)
		case len(next.tokens) > 1 && !isCPlusPlus(next.tokens) && next.tokens[0].Text != "_Static_assert":
			s.statements = append(s.statements, next)
		}
	}
	for token.Kind != lex.End {
		name := strings.Trim(s.next().Text, `"`)
		m := macro{header: s.header, name: name}
		for token = s.next(); token.Kind != lex.End && token.Text != macroMarker; token = s.next() {
			m.tokens = append(m.tokens, token)
		}
		isUndefined := len(m.tokens) == 1 && m.tokens[0].Text == name
		if !isUndefined && m.header != inPrelude && !isTooDeep(m.tokens) {
			s.macros = append(s.macros, m)
		}
	}
	return &s.program
}

// next returns the next token, and acts on the markers before it.
func (s *splitter) next() lex.Token {
	for {
		switch token := s.nextJoined(); token.Text {
		case fileMarker:
			if header, err := strconv.Atoi(s.Next().Text); err == nil && 0 <= header && header < s.headers {
				s.header = header
			}
		case packMarker:
			s.readPack()
		default:
			if token.Kind != lex.Directive { // what is left of a stray #
				return token
			}
		}
	}
}

// nextJoined returns an operator such as << whole, and does the pasting that tame put off.
func (s *splitter) nextJoined() lex.Token {
	token := s.Next()
	if token.Kind < lex.End && strings.Contains(operatorBytes, token.Text) {
		start := s.At - 1
		for s.At < len(s.Code) && strings.IndexByte(operatorBytes, s.Code[s.At]) >= 0 {
			s.At++
		}
		token.Text = s.Code[start:s.At]
	}
	for len(token.Text) < maxToken && strings.HasPrefix(strings.TrimLeft(s.Code[s.At:], " "), pasteMarker) {
		s.Next()
		token.Text += s.Next().Text
	}
	return token
}

// operatorBytes are those that can follow one another within a token.
const operatorBytes = "<>=!&|+-."

func (s *splitter) readPack() {
	pack := statement{header: inPrelude, isPack: true}
	for token := s.Next(); token.Kind != lex.End; token = s.Next() {
		if pack.tokens = append(pack.tokens, token); token.Kind == ')' {
			break
		}
	}
	s.statements = append(s.statements, pack)
}

// readStatement reads up to a semicolon. It drops a function's body, and an extern "C" that no #if hid.
func (s *splitter) readStatement(token lex.Token) statement {
	next := statement{header: s.header}
	for depth := 0; token.Kind != lex.End; token = s.next() {
		switch last := lex.At(next.tokens, len(next.tokens)-1); {
		case token.Text == macroMarker:
			s.At -= len(token.Text)
			return statement{}
		case token.Kind == lex.Literal && last.Text == "extern":
			continue
		case token.Kind == '{' && last.Text == "extern", token.Kind == '}' && depth == 0:
			return statement{}
		case token.Kind == '{' && depth == 0 && startsBody(next.tokens):
			s.skipBody()
			next.hasBody = true
			return next
		case token.Kind == ';' && depth == 0:
			return next
		case token.Kind == '{':
			depth++
		case token.Kind == '}':
			depth--
		}
		next.tokens = append(next.tokens, token)
	}
	return statement{}
}

// startsBody tells a function's or a namespace's brace from that of a type or an initializer.
func startsBody(head []lex.Token) bool {
	for i := 0; i < len(head); i++ {
		switch {
		case head[i].Text == "namespace":
			return true
		case head[i].Kind == '=':
			return false
		case head[i].Kind != '(':
		case !isAttribute(lex.At(head, i-1).Text) && !lex.LooksLikeMacro(lex.At(head, i-1).Text):
			return true
		default:
			i = lex.Closing(head, i)
		}
	}
	return false
}

func (s *splitter) skipBody() {
	for depth := 1; depth > 0; {
		switch s.next().Kind {
		case lex.End:
			return
		case '{':
			depth++
		case '}':
			depth--
		}
	}
}

func isCPlusPlus(tokens []lex.Token) bool {
	return slices.ContainsFunc(tokens, func(t lex.Token) bool {
		switch t.Text {
		case "::", "template", "namespace", "using", "operator", "constexpr", "decltype", "virtual":
			return true
		}
		return false
	})
}

func isTooDeep(tokens []lex.Token) bool {
	depth, run := 0, 0
	for _, token := range tokens {
		run++
		switch token.Kind {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',', ';':
			run = 0
		}
		if depth > maxNesting || run > maxRun {
			return true
		}
	}
	return false
}
