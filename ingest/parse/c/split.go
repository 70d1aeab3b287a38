package c

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/lex"
)

// statement is one declaration at file scope, or the full expansion of an object-like macro.
type statement struct {
	header  int
	tokens  []lex.Token
	macro   string // its name, if it is one
	pack    packing
	hasBody bool // it was a function's definition

	index   int
	needs   []*statement
	key     uint64
	outcome *outcome // nil while it is open
}

// packing is the alignment that a #pragma pack asks for, or 0.
type packing int

func (p packing) String() string {
	if p == 0 {
		return ""
	}
	return strconv.Itoa(int(p))
}

// splitter reads the preprocessor's output.
type splitter struct {
	lex.Lexer
	headers int // how many there are
	header  int // the current one
	pack    packing
	packs   []packing   // those that were pushed
	tokens  []lex.Token // of all statements, one after another
}

// bytesPerToken is about what headers have, and saves growing the list of tokens.
const bytesPerToken = 8

func (u *unit) split(code string) (statements []*statement) {
	s := splitter{Lexer: lex.Lexer{Code: code}, headers: len(u.headers), header: inPrelude}
	s.tokens = make([]lex.Token, 0, len(code)/bytesPerToken)
	token := s.next()
	for ; token.Kind != lex.End && token.Text != macroMarker; token = s.next() {
		next := s.readStatement(token)
		switch {
		case next == nil:
		case isCPlusPlus(next.tokens):
			next.outcome, next.tokens = &outcome{failure: errCPlusPlus}, nil
			statements = append(statements, next)
		case !isPaired(next.tokens):
			next.outcome, next.tokens = &outcome{failure: errPartlyC}, nil
			statements = append(statements, next)
		case len(next.tokens) > 1 && next.tokens[0].Text != "_Static_assert":
			statements = append(statements, next)
		}
	}
	for token.Kind != lex.End {
		m, start := &statement{macro: strings.Trim(s.next().Text, `"`), header: s.header}, len(s.tokens)
		for token = s.next(); token.Kind != lex.End && token.Text != macroMarker; token = s.next() {
			s.tokens = append(s.tokens, token)
		}
		m.tokens = s.tokens[start:]
		isUndefined := len(m.tokens) == 1 && m.tokens[0].Text == m.macro
		if m.macro != "" && !isUndefined {
			m.outcome, statements = plainMacro(m), append(statements, m)
		}
	}
	return statements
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
		case "[":
			if !s.skipAttribute() {
				return token
			}
		default:
			if token.Kind != lex.Directive { // what is left of a stray #
				return token
			}
		}
	}
}

// skipAttribute moves past [[words]], which the front end does not know, if the bracket just read starts that.
func (s *splitter) skipAttribute() bool {
	const longest = 1000
	rest := s.Code[s.At:min(len(s.Code), s.At+longest)]
	end := strings.Index(rest, "]]")
	if end < 0 || !strings.HasPrefix(rest, "[") {
		return false
	}
	s.At += end + len("]]")
	return true
}

// nextJoined returns an operator such as << whole.
func (s *splitter) nextJoined() lex.Token {
	token := s.Next()
	if token.Kind < lex.End && strings.IndexByte(operatorBytes, byte(token.Kind)) >= 0 {
		start := s.At - 1
		for s.At < min(len(s.Code), start+len("<<=")) && strings.IndexByte(operatorBytes, s.Code[s.At]) >= 0 {
			s.At++
		}
		token.Text = s.Code[start:s.At]
	}
	return token
}

// operatorBytes are those that can follow one another within a token.
const operatorBytes = "<>=!&|+-."

// readPack follows pack(N), pack(), pack(push, N) and pack(pop).
func (s *splitter) readPack() {
	isReset := true
	for token := s.Next(); token.Kind != lex.End && token.Kind != ')'; token = s.Next() {
		switch last := len(s.packs) - 1; {
		case token.Kind == '(':
			continue
		case token.Text == "push":
			s.packs = append(s.packs, s.pack)
		case token.Text == "pop" && last >= 0:
			s.pack, s.packs = s.packs[last], s.packs[:last]
		case token.Kind == lex.Number:
			number, _ := strconv.Atoi(token.Text)
			s.pack = packing(number)
		}
		isReset = false
	}
	if isReset {
		s.pack = 0
	}
}

// readStatement reads up to a semicolon, and returns nil if there is none. It drops a function's body, and an
// extern "C" that no #if hid.
func (s *splitter) readStatement(token lex.Token) *statement {
	next, start := &statement{header: s.header, pack: s.pack}, len(s.tokens)
	for depth := 0; token.Kind != lex.End; token = s.next() {
		next.tokens = s.tokens[start:]
		switch followsExtern := lex.At(next.tokens, len(next.tokens)-1).Text == "extern"; {
		case token.Text == macroMarker:
			s.At -= len(token.Text)
			return nil
		case token.Kind == lex.Literal && followsExtern:
			continue
		case token.Kind == '{' && followsExtern, token.Kind == '}' && depth == 0:
			return nil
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
		s.tokens = append(s.tokens, token)
	}
	return nil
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
		switch s.Next().Kind {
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

// isPaired reports whether each parenthesis has its partner. The front end would look for it in all that follows.
func isPaired(tokens []lex.Token) bool {
	depth := 0
	for i := 0; i < len(tokens) && depth >= 0; i++ {
		switch tokens[i].Kind {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return depth == 0
}
