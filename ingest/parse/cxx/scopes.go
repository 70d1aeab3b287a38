package cxx

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

func (r *reader) openBrace(head []lex.Token) {
	template, head := cutTemplate(head)
	keyword, name := opening(head)
	switch {
	case len(r.scopes) >= maxScopes || len(name) > maxName || len(r.scope().outer) > maxOuter:
		r.skipBody()
	case keyword == "":
		// What starts with a comma goes on with a constructor's initializers.
		if lex.At(head, 0).Kind != ',' && !r.function(template, head, true) && !has(cutInitializer(head), "(") {
			r.variable(template, head)
		}
		r.skipBody()
	case keyword == "enum":
		r.enumeration(head, name)
	case keyword == "extern":
		r.enter("").externC = true
	case keyword == "namespace":
		r.enterNamespace(name, has(head, "inline"))
		r.scope().internal = r.scope().internal || name == ""
	default:
		r.enterRecord(template, head, keyword, name)
	}
}

func (r *reader) enter(name string) *scope {
	outer := r.scope()
	inner := scope{
		prefix: outer.prefix, outer: outer.outer, cPlusPlus: outer.cPlusPlus, externC: outer.externC,
		internal: outer.internal || IsReserved(name), sealed: outer.sealed || outer.private,
	}
	if name != "" {
		inner.prefix += name + "::"
	}
	r.scopes = append(r.scopes, inner)
	return r.scope()
}

func (r *reader) enterNamespace(name string, isInline bool) {
	if isInline { // users do not write its name
		name = ""
	}
	inner := r.enter(name)
	inner.cPlusPlus = true
	inner.internal = inner.internal || slices.ContainsFunc(strings.Split(name, "::"), isInternalNamespace)
	r.sawCPlusPlus()
}

func (r *reader) enterRecord(template, head []lex.Token, keyword, name string) {
	inner := r.enter(name)
	inner.isRecord, inner.tag, inner.isTypedef = true, strings.Clone(name), has(head, "typedef")
	inner.private, inner.start = keyword == "class", len(r.members)
	rest := afterTag(head, keyword)
	inner.head = templateText(template) + keyword + lex.Join(rest)
	if template != nil {
		inner.outer += strings.Join(parameterNames(template), " ") + ";"
	}
	if inner.cPlusPlus = inner.cPlusPlus || inner.private || template != nil || len(rest) > 0; inner.cPlusPlus {
		r.sawCPlusPlus()
	}
	if colon := index(rest, ":"); colon >= 0 {
		for _, base := range splitList(rest[colon+1:]) {
			if has(base, "public") || keyword != "class" && !has(base, "private") {
				r.takeIn(pathOf(base))
			}
		}
	}
}

func (r *reader) closeBrace() {
	if len(r.scopes) == 1 {
		return
	}
	closed := *r.scope()
	r.scopes = r.scopes[:len(r.scopes)-1]
	if !closed.isRecord || r.scope().isRecord && closed.tag == "" && !closed.isTypedef && !closed.sealed {
		return // the members of a nameless record are those of the one around it
	}
	body := strings.Join(append(r.members[closed.start:], "}"), "; ")
	r.members = r.members[:closed.start]
	r.recordType(closed.tag, closed.isTypedef, closed.head+" { "+body)
}

// recordType goes by the typedef names that follow a closing brace, or else by the tag.
func (r *reader) recordType(tag string, isTypedef bool, text string) {
	if !isTypedef {
		r.record(decl.Type, tag, Entry{Text: text})
		return
	}
	tail, _ := r.readStatement()
	for _, name := range TypedefNames(tail) {
		r.record(decl.Type, name, Entry{Text: text})
	}
}

func (r *reader) enumeration(head []lex.Token, tag string) {
	isTypedef, prefix, text := has(head, "typedef"), "", "enum"
	if has(head, "class") || has(head, "struct") {
		prefix, text = tag+"::", "enum class"
		r.sawCPlusPlus()
	}
	text += lex.Join(afterTag(head, "enum"))
	var values counter
	before := len(r.entries)
	for more := true; more; {
		var item []lex.Token
		item, more = r.readListItem()
		if name := enumeratorName(item); name != "" {
			r.record(decl.Enumerator, prefix+name, Entry{Text: values.next(item)})
		}
	}
	if len(r.entries) > before {
		r.entries[len(r.entries)-1].EndsList = true
	}
	if !r.scope().isRecord || r.scope().cPlusPlus {
		r.recordType(tag, isTypedef, text)
	}
}

// IsReserved reports whether the language keeps a name from its users.
func IsReserved(name string) bool { return strings.HasPrefix(name, "__") }

// IsInternal knows the names of namespaces and folders that are by custom no part of an interface.
func IsInternal(name string) bool {
	return name == "detail" || name == "details" || name == "internal" || name == "impl" || name == "private"
}

func isInternalNamespace(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), IsInternal)
}
