// Package cxx lists what one C or C++ header declares, as it is written. It reads every branch of a
// conditional, expands no macro and follows no include, so it is quick and no header can make it fail.
package cxx

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// Header is what a header declares.
type Header struct {
	Entries []Entry
	// CPlusPlus says that the header uses C++ outside any #if, so that no C compiler could read it.
	CPlusPlus bool
	// Guarded says that including the header a second time does nothing.
	Guarded bool
}

// Entry is one declaration. A name in C++ is qualified by its namespaces and classes.
type Entry struct {
	decl.Key
	// Text is a signature, a value or a type's definition, without macros and the names of a function's parameters.
	Text string
	// Outer names the parameters of the templates that it is a member of, with a semicolon after each template's.
	Outer       string
	Linkage     Linkage
	Conditional bool // it stands under an #if other than the header's guard
	Internal    bool // it has a reserved name, or is in a namespace such as detail
	Constant    bool // it is a macro that has no value, or one that starts like a constant
	TakesArgs   bool // it is a function-like macro
	EndsList    bool // it is the last enumerator
}

// Linkage is the kind of symbol that a library has for a name. It is empty for what callers compile themselves.
type Linkage string

// The kinds of symbol. That of C++ holds the types of a function's parameters.
const (
	C         Linkage = "C"
	CPlusPlus Linkage = "C++"
)

// The kinds of entry that only bear on others.
const (
	// Using gives its name to what its text names. If its name ends in "::", that scope takes in all the names of
	// the other, as through a base class or "using namespace".
	Using decl.Kind = "using"
	// Undefined takes back a macro.
	Undefined decl.Kind = "undefined"
)

// All are far beyond any real header. Each name repeats those of its scopes, so without them a header could
// take memory by the square of its size.
const (
	maxScopes = 32
	maxName   = 512 // bytes, with its qualifiers
	maxOuter  = 4096
)

// scope is a pair of braces that holds declarations.
type scope struct {
	prefix    string // "outer::Inner::"
	outer     string // as in Entry
	cPlusPlus bool   // it is, or is within, a namespace or a class
	externC   bool
	byMacro   bool // a macro opened it
	internal  bool
	sealed    bool // it is within a private part of a class
	private   bool // at this point of a class

	isRecord  bool // it is a struct, a union or a class
	tag, head string
	isTypedef bool
	start     int // of its members in the reader's
}

type reader struct {
	scanner
	scopes  []scope
	members []string // of the records that are open
}

func (r *reader) scope() *scope { return &r.scopes[len(r.scopes)-1] }

func (r *reader) record(kind decl.Kind, name string, e Entry) {
	in := r.scope()
	if name == "" || in.sealed || in.private || len(in.prefix)+len(name) > maxName {
		return
	}
	e.Key, e.Outer, e.Internal = decl.Key{Kind: kind, Name: name}, in.outer, in.internal || IsReserved(name)
	// The types and enumerators within a struct of C belong to the file.
	if in.cPlusPlus || in.isRecord && kind != decl.Type && kind != decl.Enumerator {
		e.Name = in.prefix + name
	}
	r.add(e)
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

// statement reads up to the next semicolon or brace. It follows the labels that make members private, and the
// macros that open and close a namespace.
func (r *reader) statement() (head []lex.Token, end lex.Kind) {
	head, end = r.readStatement()
	for i := 0; i < len(head); i++ {
		switch word := head[i].Text; word {
		case "public", "protected", "private":
			if lex.At(head, i+1).Kind == ':' {
				r.scope().private = word == "private"
				head, i = head[i+2:], -1
			}
		case "template", "namespace", "using", "constexpr", "decltype", "operator", "::":
			r.sawCPlusPlus()
		default:
			isOperand := i > 0 && head[i-1].Kind != lex.Word && head[i-1].Kind != ')' || lex.At(head, i+1).Kind == '='
			if head[i].Kind == lex.Word && !isOperand && r.followNamespaceMacro(word) {
				head, i = head[i+1:], -1
			}
		}
	}
	return head, end
}

// followNamespaceMacro takes a macro such as THRUST_NAMESPACE_BEGIN to open the namespace that it is named after.
// So it does THRUST_BEGIN around a whole header of C++. In C that would stand for extern "C".
func (r *reader) followNamespaceMacro(word string) bool {
	if !lex.LooksLikeMacro(word) || !strings.Contains(word, "BEGIN") && !strings.Contains(word, "END") {
		return false
	}
	parts := strings.Split(strings.ToLower(strings.Trim(word, "_")), "_")
	opens := slices.Contains(parts, "begin")
	isShort := r.cPlusPlus && len(parts) == 2 && !slices.Contains(parts, "decls") && (!opens || len(r.scopes) == 1)
	switch {
	case !isShort && !slices.Contains(parts, "namespace") && !slices.Contains(parts, "ns"):
		return false
	case opens && len(r.scopes) < maxScopes && len(word) < maxName:
		parts = slices.DeleteFunc(parts, func(p string) bool { return p == "begin" || p == "namespace" || p == "ns" })
		r.enterNamespace(strings.Join(parts, "_"), false)
		r.scope().byMacro = true
	case !slices.Contains(parts, "end"):
		return false
	case r.scope().byMacro:
		r.scopes = r.scopes[:len(r.scopes)-1]
	}
	return true
}

func (r *reader) declaration(head []lex.Token) {
	template, head := cutTemplate(head)
	keyword, tag := opening(head)
	switch using := index(head, "using"); {
	case using >= 0:
		r.using(template, head[using:])
	case has(head, "typedef"):
		for _, name := range TypedefNames(head) {
			r.record(decl.Type, name, Entry{Text: lex.Join(head[index(head, "typedef"):])})
		}
	case has(head, "template") && template == nil && lex.At(head, index(head, "template")-1).Kind != lex.Colons:
		// An explicit instantiation declares no name.
	case r.function(template, head, false), has(head, "friend"), keyword == "namespace":
	case keyword != "" && isForward(head):
		if template != nil { // it may hold the defaults, and often only specializations are defined
			r.record(decl.Type, tag, Entry{Text: templateText(template) + keyword})
		}
	default:
		r.variable(template, head)
	}
}

func (r *reader) using(template, head []lex.Token) {
	switch last := head[len(head)-1].Text; {
	case has(head, "="):
		r.record(decl.Type, lex.At(head, 1).Text, Entry{Text: templateText(template) + withInitializer(head)})
	case lex.At(head, 1).Text == "namespace":
		r.takeIn(pathOf(head[2:]))
	default:
		r.record(Using, last, Entry{Text: pathOf(head[1:])})
	}
}

// takeIn gives the current scope the names of another.
func (r *reader) takeIn(other string) {
	if in := r.scope(); other != "" && in.prefix != "" && !in.sealed {
		r.add(Entry{Key: decl.Key{Kind: Using, Name: in.prefix}, Text: other, Internal: in.internal})
	}
}

// PureVirtual is the type of a member that stands for a method which derived classes must define.
const PureVirtual = "pure virtual"

// function reports whether the statement declares one.
func (r *reader) function(template, head []lex.Token, hasBody bool) bool {
	in := r.scope()
	head = joinOperator(head)
	name := functionName(head, in.tag)
	if name < 0 {
		return has(head, "~") && !has(head, "=") || has(head, "operator")
	}
	isCPlusPlus := template != nil || in.cPlusPlus || in.isRecord
	e := Entry{Text: templateText(template) + r.signature(head, name, isCPlusPlus)}
	switch isFriend := has(head, "friend"); {
	case head[len(head)-1].Text == "delete", isFriend && (!hasBody || !in.isRecord):
		return true
	case isFriend: // it belongs to the namespace
		friends := r.scopes[len(r.scopes)-2]
		friends.outer = in.outer
		r.scopes = append(r.scopes, friends)
		defer func() { r.scopes = r.scopes[:len(r.scopes)-1] }()
	case !hasBody && template == nil && !has(head[min(lex.Closing(head, name+1), len(head)):], "="):
		e.Linkage = r.linkage(head[:name])
	}
	if strings.HasSuffix(e.Text, "=0") { // the table of virtual functions is part of the layout
		r.members = append(r.members, PureVirtual+" "+head[name].Text)
	} else if has(head, "virtual") && !slices.ContainsFunc(head, isOverride) {
		r.members = append(r.members, "virtual "+head[name].Text)
	}
	r.record(decl.Function, head[name].Text, e)
	return true
}

func isOverride(t lex.Token) bool {
	return t.Text == "override" || strings.HasSuffix(t.Text, "_OVERRIDE")
}

func (r *reader) linkage(specifiers []lex.Token) Linkage {
	in := r.scope()
	isCompiledByCallers := slices.ContainsFunc(specifiers, func(t lex.Token) bool {
		return t.Text == "inline" || t.Text == "constexpr" || t.Text == "__device__" ||
			t.Text == "static" && !in.isRecord ||
			lex.LooksLikeMacro(t.Text) && (strings.HasSuffix(t.Text, "INLINE") || strings.HasSuffix(t.Text, "DEVICE"))
	})
	switch {
	case isCompiledByCallers || in.outer != "":
		return ""
	case !in.isRecord && (in.externC || has(specifiers, `"C"`) || !in.cPlusPlus && !r.cPlusPlus):
		return C
	}
	return CPlusPlus
}

// variable takes a data member too, which is part of its type's text.
func (r *reader) variable(template, head []lex.Token) {
	in := r.scope()
	declarators := splitList(withoutAttributes(head))
	first := cutInitializer(declarators[0])
	start := declaredName(first)
	switch {
	case start < 0 || lex.At(first, start-1).Kind == lex.Colons || has(first, "static_assert"):
	case in.isRecord && !has(first, "static"):
		for _, declarator := range declarators[:min(len(declarators), maxDeclarators)] {
			if declarator = cutInitializer(declarator); len(declarator) > 0 && &declarator[0] != &first[0] {
				declarator = slices.Concat(first[:start], declarator)
			}
			if !in.private && len(declarator) > 0 {
				r.members = append(r.members, lex.Join(declarator))
			}
		}
	case start > 0:
		var e Entry
		if has(first, "extern") && template == nil {
			e.Linkage = r.linkage(first[:start])
		}
		e.Text = templateText(template) + withInitializer(append(appendTypeWords(nil, first[:start]),
			declarators[0][start:]...))
		r.record(decl.Variable, first[start].Text, e)
	}
}
