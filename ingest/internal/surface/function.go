package surface

import (
	"bytes"
	"strings"
)

type nameSet map[string]struct{}

func (s nameSet) has(name string) bool {
	_, ok := s[name]
	return ok
}

// functionChanges finds the functions that a header gained and lost. Reading a
// large header is the cost, so it is read only for names that the changed lines
// suggest.
func functionChanges(before, after []byte, deleted, added [][]byte) []Symbol {
	if len(before) == 0 || len(after) == 0 || changesScope(deleted) || changesScope(added) {
		was, now := declared(before, nil), declared(after, nil)
		return append(missingFrom(now, was, true), missingFrom(was, now, false)...)
	}
	return append(onlyIn(before, after, candidates(deleted), true), onlyIn(after, before, candidates(added), false)...)
}

// onlyIn lists the functions with those names that one header declares and the other does not.
func onlyIn(header, other []byte, names nameSet, removed bool) []Symbol {
	if len(names) == 0 {
		return nil
	}
	functions := declared(header, names)
	if len(functions) == 0 {
		return nil
	}
	return missingFrom(declared(other, names), functions, removed)
}

func missingFrom(other, functions nameSet, removed bool) []Symbol {
	var symbols []Symbol
	for name := range functions {
		if !other.has(name) {
			symbols = append(symbols, Symbol{Function, name, removed})
		}
	}
	return symbols
}

// changesScope tells whether the lines can hide or rename declarations without touching them.
func changesScope(lines [][]byte) bool {
	for _, line := range lines {
		line = bytes.TrimSpace(line)
		for _, start := range []string{"#if 0", "private:", "public:", "namespace ", "class "} {
			if bytes.HasPrefix(line, []byte(start)) {
				return true
			}
		}
	}
	return false
}

// candidates gives the names that the lines might declare as functions.
func candidates(lines [][]byte) nameSet {
	names := nameSet{}
	for _, line := range lines {
		line = bytes.TrimSpace(line)
		if bytes.IndexByte(line, '(') < 0 || line[0] == '#' || line[len(line)-1] == '\\' || bytes.HasPrefix(line, []byte("* ")) {
			continue
		}
		if name := candidate(line); name != nil {
			names[string(name)] = struct{}{}
		}
	}
	return names
}

// candidate gives the first name in a line that a parenthesis follows, unless
// what stands before it shows it to be a call.
func candidate(line []byte) []byte {
	lex := lexer{source: line}
	var previous token
	for tok := lex.next(); tok.kind != end; previous, tok = tok, lex.next() {
		switch {
		case tok.kind == '(' && previous.kind == word && isFunctionName(previous.text):
			return previous.text
		case tok.kind == '(':
			lex.skipGroup('(', ')')
		case tok.kind == '.', tok.kind == '=' && !bytes.Contains(line, []byte("template")), tok.is("return"):
			return nil
		}
	}
	return nil
}

// isFunctionName rules out the keywords, attributes and macros that a parenthesis can follow.
func isFunctionName(name []byte) bool {
	switch string(name) {
	case "if", "for", "while", "switch", "return", "sizeof", "decltype", "typeof", "alignas", "alignof",
		"noexcept", "throw", "requires", "assert", "static_assert", "_Static_assert", "_Pragma",
		"__declspec", "__attribute", "asm", "operator", "explicit", "const",
		"void", "bool", "char", "short", "int", "long", "unsigned", "float", "double":
		return false
	}
	isAttribute := bytes.HasPrefix(name, []byte("__")) && bytes.HasSuffix(name, []byte("__"))
	return !isAttribute && bytes.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
}

// A scope is a pair of braces that holds declarations.
type scope struct {
	prefix  string // "outer::Inner::"
	class   string // its name, if it is a class
	sealed  bool   // nothing inside is public
	private bool   // at this point of a class
}

// A statement is what is known of the declaration being read.
type statement struct {
	last, beforeLast token
	settled          bool   // no function can follow in it
	opens            string // "namespace", "class", "struct" or "extern", if a brace would open a scope
	name             string // of that scope
	named            bool   // base classes follow
}

// A parser collects a header's public functions. It reads every branch of a
// conditional and expands no macro.
type parser struct {
	lexer
	scopes    []scope
	statement statement
	wanted    nameSet
	found     nameSet
}

// declared gives the public functions of a header: those with the wanted names, or all if wanted is nil.
func declared(header []byte, wanted nameSet) nameSet {
	if wanted != nil {
		header = header[:reach(header, wanted)]
	}
	p := parser{lexer: lexer{source: bytes.TrimPrefix(header, byteOrderMark)}, scopes: []scope{{}}, wanted: wanted, found: nameSet{}}
	for tok := p.next(); tok.kind != end; tok = p.next() {
		p.read(tok)
	}
	return p.found
}

// reach gives the length of the part of a header that can declare any of the names.
func reach(header []byte, names nameSet) int {
	const fewNames = 4 // searching for more costs as much as parsing
	if len(names) > fewNames {
		return len(header)
	}
	length := 0
	for name := range names {
		for {
			at := bytes.Index(header[length:], []byte(name))
			if at < 0 {
				break
			}
			length += at + len(name)
		}
	}
	if rest := bytes.IndexByte(header[length:], ';'); length > 0 && rest >= 0 {
		return length + rest
	} else if length > 0 {
		return len(header)
	}
	return 0
}

func (p *parser) scope() *scope { return &p.scopes[len(p.scopes)-1] }

func (p *parser) read(tok token) {
	s := &p.statement
	switch tok.kind {
	case word:
		s.readWord(tok.text)
	case '(':
		p.readParentheses()
		tok.kind = ')'
	case '<':
		if s.last.is("template") {
			p.skipGroup('<', '>')
			tok = token{}
		} else if !s.last.is("operator") && s.opens == "" && !s.settled {
			p.skipGroup('<', '>')
			tok.kind = '>'
		}
	case literal:
		if s.last.is("extern") {
			s.opens = "extern"
		}
	case '=':
		s.settled, s.opens = true, ""
	case ':':
		if s.last.is("public") || s.last.is("protected") || s.last.is("private") {
			p.scope().private = s.last.is("private")
			*s = statement{}
			return
		}
		s.named = true
	case '{', '}', ';':
		p.endStatement(tok.kind)
		return
	}
	s.beforeLast, s.last = s.last, tok
}

func (s *statement) readWord(text []byte) {
	switch string(text) {
	case "typedef", "using", "friend", "operator", "enum":
		s.settled, s.opens = true, ""
	case "namespace":
		s.opens = "namespace"
	case "class", "struct":
		if !s.settled {
			s.opens = string(text)
		}
	case "final":
	default:
		switch {
		case s.opens == "" || s.named:
		case s.last.kind == colons:
			s.name += "::" + string(text)
		default:
			s.name = string(text)
		}
	}
}

func (p *parser) readParentheses() {
	s := &p.statement
	isPointer := p.startsWithPointer()
	p.skipGroup('(', ')')
	if s.settled || s.last.kind != word || !isFunctionName(s.last.text) {
		return
	}
	switch s.beforeLast.kind {
	case word, '*', '&', '>', ')':
		// A return type stands before it, so it is no call, constructor or definition of a member.
		if name := s.last.text; !isPointer && string(name) != p.scope().class {
			p.record(name)
		}
		s.settled, s.opens = true, ""
	case colons, '~':
		s.settled, s.opens = true, ""
	default:
		s.settled = string(s.last.text) == p.scope().class
	}
}

func (p *parser) record(name []byte) {
	in := p.scope()
	if _, wanted := p.wanted[string(name)]; (wanted || p.wanted == nil) && !in.sealed && !in.private {
		p.found[in.prefix+string(name)] = struct{}{}
	}
}

func (p *parser) endStatement(by kind) {
	switch {
	case by == '{' && p.statement.opens == "":
		p.skipGroup('{', '}')
	case by == '{':
		p.scopes = append(p.scopes, p.scope().enter(p.statement.opens, p.statement.name))
	case by == '}' && len(p.scopes) > 1:
		p.scopes = p.scopes[:len(p.scopes)-1]
	}
	p.statement = statement{}
}

func (s scope) enter(keyword, name string) scope {
	inner := scope{prefix: s.prefix + name + "::", sealed: s.sealed || s.private}
	switch keyword {
	case "extern":
		inner.prefix = s.prefix
	case "namespace":
		inner.sealed = inner.sealed || isInternal(name)
	default:
		inner.class, inner.private = name, keyword == "class"
		inner.sealed = inner.sealed || name == ""
	}
	return inner
}

// isInternal knows the namespaces that are by custom no part of an interface.
func isInternal(namespace string) bool {
	for part := range strings.SplitSeq(namespace, "::") {
		if part == "" || strings.HasSuffix(part, "impl") || strings.HasSuffix(part, "internal") || strings.HasPrefix(part, "detail") {
			return true
		}
	}
	return false
}
