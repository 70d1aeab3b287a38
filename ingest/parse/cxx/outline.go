// Package cxx lists what one C or C++ header declares, as it is written. It reads every branch of a
// conditional, expands no macro and follows no include, so it is quick and no header can make it fail.
package cxx

import (
	"cmp"
	"strings"

	"rocaudit/ingest/parse/decl"
	"rocaudit/ingest/parse/lex"
)

// Outline is what a header declares.
type Outline struct {
	Entries []Entry
	// CPlusPlus says that the header uses C++ outside any #if, so that no C compiler could read it.
	CPlusPlus bool
	// Guarded says that including the header a second time does nothing.
	Guarded bool
}

// Entry is one declaration. A name in C++ is qualified by its namespaces and classes.
type Entry struct {
	decl.Key
	// Text is a function's signature, an enumerator's or a macro's value, or a type's definition.
	// It is empty for what only C++ can declare, and for a function in a header that has shown itself to be C++.
	Text        string
	Conditional bool // it stands under an #if other than the header's guard
	Constant    bool // it is a macro whose value starts like a constant
	TakesArgs   bool // it is a function-like macro
}

// Both are far beyond any real header. Each name repeats those of its scopes, so without them a header could
// take memory by the square of its size.
const (
	maxScopes = 32
	maxName   = 512 // bytes, with its qualifiers
)

// scope is a pair of braces that holds declarations.
type scope struct {
	prefix    string // "outer::Inner::"
	cPlusPlus bool   // it is, or is within, a namespace or a class
	sealed    bool   // nothing inside is public
	private   bool   // at this point of a class

	isRecord  bool // it is a struct, a union or a class
	tag       string
	isTypedef bool
	start     int // of its body in the code, if it is a record of C
}

type reader struct {
	scanner
	scopes []scope
}

func (r *reader) scope() *scope { return &r.scopes[len(r.scopes)-1] }

func (r *reader) record(kind decl.Kind, name, text string) {
	in := r.scope()
	if name == "" || in.sealed || in.private || len(in.prefix)+len(name) > maxName {
		return
	}
	if in.cPlusPlus || in.isRecord && kind == decl.Function {
		name, text = in.prefix+name, ""
	}
	r.add(Entry{Key: decl.Key{Kind: kind, Name: name}, Text: text})
}

// readOne reads a statement or a brace, and reports whether there was one.
func (r *reader) readOne() bool {
	head, end := r.statement()
	switch end {
	case ';':
		r.declaration(head)
	case '{':
		r.openBrace(head)
	case '}':
		r.closeBrace()
	}
	return end != lex.End
}

// statement reads up to the next semicolon or brace, and follows the labels that make members private.
func (r *reader) statement() (head []lex.Token, end lex.Kind) {
	head, end = r.readStatement()
	for i := 0; i+1 < len(head); i++ {
		switch head[i].Text {
		case "public", "protected", "private":
			if head[i+1].Kind == ':' {
				r.scope().private = head[i].Text == "private"
				head, i = head[i+2:], -1
			}
		case "template", "namespace", "using", "constexpr", "decltype", "operator", "::":
			r.sawCPlusPlus()
		}
	}
	return head, end
}

func (r *reader) declaration(head []lex.Token) {
	head, isTemplate := withoutTemplate(head)
	inCRecord := r.scope().isRecord && !r.scope().cPlusPlus
	switch first := lex.At(head, 0).Text; {
	case first == "using" && lex.At(head, 2).Kind == '=' && !inCRecord:
		r.record(decl.Type, head[1].Text, "")
	case has(head, "typedef"):
		for _, name := range TypedefNames(head) {
			r.record(decl.Type, name, lex.Join(head))
		}
	case first != "using" && first != "friend":
		r.function(head, isTemplate)
	}
}

func (r *reader) function(head []lex.Token, isTemplate bool) {
	name := FunctionName(head)
	switch {
	case name < 0 || head[name].Text == r.scope().tag:
	case isTemplate || r.scope().cPlusPlus || r.cPlusPlus:
		r.record(decl.Function, head[name].Text, "")
	default:
		r.record(decl.Function, head[name].Text, r.signature(head, name))
	}
}

func (r *reader) openBrace(head []lex.Token) {
	head, isTemplate := withoutTemplate(head)
	keyword, name := opening(head)
	switch {
	case len(r.scopes) == maxScopes || len(name) > maxName:
		r.skipBody()
	case keyword == "":
		r.function(head, isTemplate)
		r.skipBody()
	case keyword == "enum":
		r.enumeration(head, name)
	default:
		r.enter(head, keyword, name, isTemplate)
	}
}

func (r *reader) enter(head []lex.Token, keyword, name string, isTemplate bool) {
	outer := r.scope()
	inner := scope{prefix: outer.prefix, cPlusPlus: outer.cPlusPlus, sealed: outer.sealed || outer.private}
	if name != "" {
		inner.prefix += name + "::"
	}
	switch keyword {
	case "extern":
	case "namespace":
		inner.cPlusPlus, inner.sealed = true, inner.sealed || isInternal(name)
		if has(head, "inline") { // users do not write its name
			inner.prefix = outer.prefix
		}
	default:
		inner.isRecord, inner.tag, inner.isTypedef = true, strings.Clone(name), has(head, "typedef")
		inner.private = keyword == "class"
		inner.cPlusPlus = inner.cPlusPlus || inner.private || isTemplate
	}
	if inner.cPlusPlus {
		r.sawCPlusPlus()
	} else if inner.isRecord {
		inner.start = r.At
	}
	r.scopes = append(r.scopes, inner)
}

func (r *reader) closeBrace() {
	if len(r.scopes) == 1 {
		return
	}
	closed, end := *r.scope(), r.At
	r.scopes = r.scopes[:len(r.scopes)-1]
	if !closed.isRecord || r.scope().isRecord && closed.tag == "" {
		return
	}
	body := ""
	if !closed.cPlusPlus {
		body = "{ " + squeeze(r.Code[closed.start:end])
	}
	r.recordType(closed.tag, closed.isTypedef, body)
}

// recordType goes by the typedef names that follow a closing brace, or else by the tag.
func (r *reader) recordType(tag string, isTypedef bool, text string) {
	if !isTypedef {
		r.record(decl.Type, tag, text)
		return
	}
	tail, _ := r.readStatement()
	for _, name := range TypedefNames(tail) {
		r.record(decl.Type, name, text)
	}
}

func (r *reader) enumeration(head []lex.Token, tag string) {
	isTypedef, prefix := has(head, "typedef"), ""
	if has(head, "class") || has(head, "struct") {
		prefix = tag + "::"
		r.sawCPlusPlus()
	}
	var values counter
	for more := true; more; {
		var item []lex.Token
		item, more = r.readListItem()
		if name := enumeratorName(item); name != "" {
			r.record(decl.Enumerator, prefix+name, values.next(item))
		}
	}
	if !r.scope().isRecord || r.scope().cPlusPlus {
		r.recordType(tag, isTypedef, "enum")
	}
}

// isInternal knows the namespaces that are by custom no part of an interface.
func isInternal(namespace string) bool {
	for part := range strings.SplitSeq(cmp.Or(namespace, "detail"), "::") {
		if strings.HasSuffix(part, "impl") || strings.HasSuffix(part, "internal") || strings.HasPrefix(part, "detail") {
			return true
		}
	}
	return false
}

// squeeze makes code that differs only in its spaces equal.
func squeeze(code string) string {
	text := make([]byte, 0, len(code))
	for i := 0; i < len(code); i++ {
		c := code[i]
		switch {
		case c > ' ':
			text = append(text, c)
			if c == ';' {
				text = append(text, ' ')
			}
		case len(text) > 0 && lex.IsWordByte(text[len(text)-1]) && i+1 < len(code) && lex.IsWordByte(code[i+1]):
			text = append(text, ' ')
		}
	}
	return string(text)
}
