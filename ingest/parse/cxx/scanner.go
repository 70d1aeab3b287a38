package cxx

import (
	"strings"

	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// scanner hands out a header's tokens, and deals with its directives on the way.
type scanner struct {
	lex.Lexer
	progress
	entries []Entry
	buffer  []lex.Token // of the current statement
	spare   []lex.Token // for writing a signature
}

// progress is what the directives and statements so far have shown.
type progress struct {
	cPlusPlus, guarded bool // as in Header

	conditions int    // how many #if are open
	guardDepth int    // 1 within the guard
	tested     string // what the last directive asked for, if it was an #ifndef
	directives int    // how many have been read, as far as that tells a guard
}

// guardDirectives are the #ifndef and the #define with which a guard starts.
const guardDirectives = 2

func (s *scanner) isConditional() bool { return s.conditions > s.guardDepth }

func (s *scanner) add(entry Entry) {
	entry.Name = strings.Clone(entry.Name) // or it would keep all of the code in memory
	entry.Conditional = s.isConditional()
	s.entries = append(s.entries, entry)
}

func (s *scanner) sawCPlusPlus() { s.cPlusPlus = s.cPlusPlus || !s.isConditional() }

func (s *scanner) next() lex.Token {
	token := s.Next()
	for ; token.Kind == lex.Directive; token = s.Next() {
		s.directive(token.Text, false)
	}
	return token
}

// readStatement returns the tokens before the next semicolon or brace. They are good until the next read.
func (s *scanner) readStatement() (head []lex.Token, end lex.Kind) {
	s.buffer = s.buffer[:0]
	for parentheses := 0; ; {
		token := s.next()
		switch token.Kind {
		case '(':
			parentheses++
		case ')':
			parentheses--
		case '{':
			if parentheses <= 0 {
				return s.buffer, token.Kind
			}
			s.skipBody() // a default argument
			token = lex.Token{Kind: lex.Number, Text: "{}"}
		case ';', '}', lex.End:
			return s.buffer, token.Kind
		}
		if len(s.buffer) < maxStatement {
			s.buffer = append(s.buffer, token)
		}
	}
}

// maxStatement is in tokens. It bounds the searches within a statement, some of which are nested.
const maxStatement = 2000

// readListItem returns the tokens before the next comma, or before the brace that ends the list.
func (s *scanner) readListItem() (item []lex.Token, more bool) {
	s.buffer = s.buffer[:0]
	for depth := 0; ; {
		token := s.next()
		switch {
		case token.Kind == '(' || token.Kind == '{':
			depth++
		case token.Kind == lex.End || token.Kind == '}' && depth <= 0:
			return s.buffer, false
		case token.Kind == ')' || token.Kind == '}':
			depth--
		case token.Kind == ',' && depth <= 0:
			return s.buffer, true
		}
		s.buffer = append(s.buffer, token)
	}
}

// mattersInBody marks the bytes at which skipBody has something to decide.
var mattersInBody = [256]bool{'{': true, '}': true, '"': true, '\'': true, '#': true}

// skipBody moves past the brace that closes the one just read.
func (s *scanner) skipBody() {
	for depth := 1; depth > 0; {
		code, at := s.Code, s.At
		for at < len(code) && !mattersInBody[code[at]] {
			at++
		}
		s.At = at
		switch token := s.Next(); token.Kind {
		case lex.End:
			return
		case '{':
			depth++
		case '}':
			depth--
		case lex.Directive:
			s.directive(token.Text, true)
		}
	}
}

// directive reads only the first branch of a conditional within a body, since each may open the same brace.
func (s *scanner) directive(line string, inBody bool) {
	name, rest := lex.SplitDirective(line)
	s.directives = min(s.directives+1, guardDirectives+1)
	tested := s.tested
	switch s.tested = ""; name {
	case "if", "ifdef", "ifndef":
		if s.conditions++; name == "ifndef" || strings.Contains(rest, "!") {
			s.tested = strings.Clone(rest)
		}
		if name == "if" && strings.TrimSpace(rest) == "0" {
			s.skipBranch(true)
		}
	case "else", "elif":
		if inBody {
			s.skipBranch(false)
		}
	case "endif":
		s.conditions = max(s.conditions-1, 0)
		s.guardDepth = min(s.guardDepth, s.conditions)
	case "define":
		s.define(rest, tested)
	case "undef":
		s.add(Entry{Key: decl.Key{Kind: Undefined, Name: strings.TrimSpace(rest)}})
	case "pragma":
		if strings.TrimSpace(rest) == "once" {
			s.guarded = true
			s.directives-- // a guard may still follow
		}
	}
}

// skipBranch moves past the #endif of the current conditional or, if toElse, to its next branch.
func (s *scanner) skipBranch(toElse bool) {
	for depth := 1; depth > 0; {
		start := strings.Index(s.Code[s.At:], "\n#")
		if start < 0 {
			s.At = len(s.Code)
			return
		}
		s.At += start
		switch name, _ := lex.SplitDirective(s.Next().Text); {
		case strings.HasPrefix(name, "if"):
			depth++
		case name == "endif":
			depth--
		case toElse && depth == 1 && strings.HasPrefix(name, "el"):
			return
		}
	}
	s.conditions = max(s.conditions-1, 0)
}

func (s *scanner) define(definition, tested string) {
	name, value := lex.CutWord(definition)
	if name == "" {
		return
	}
	if s.directives == guardDirectives && strings.Contains(tested, name) {
		s.guarded, s.guardDepth = true, 1
		return
	}
	entry := Entry{Key: decl.Key{Kind: decl.Macro, Name: name}, TakesArgs: strings.HasPrefix(value, "(")}
	if entry.Text = squeeze(value); entry.Text == "" && strings.Contains(tested, name) { // a guard of some kind
		return
	}
	start := strings.TrimLeft(entry.Text, "(-~")
	entry.Constant = !entry.TakesArgs && (start == "" || start[0] == '"' || '0' <= start[0] && start[0] <= '9')
	entry.Internal = IsReserved(name) || strings.Contains(name, "_DETAIL_") || strings.Contains(name, "_INTERNAL_")
	s.add(entry)
}

// squeeze makes code that differs only in its spaces equal.
func squeeze(code string) string { return lex.Join(lex.Tokens(code)) }
