package code

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// ScopeKind is what a scope is.
type ScopeKind int

// The kinds of scopes.
const (
	Function  ScopeKind = iota
	Type                // a struct, a class, a union or an enum
	Condition           // from an #if to its #endif
	namespace
	unnamed // any other pair of braces
)

// Scope is a stretch of a file whose lines belong together.
type Scope struct {
	Kind       ScopeKind
	Name       string // with its namespaces and classes, as in amd::Device::init; of a condition, its first line
	Start, End int    // its lines from 0, without End
	Heads      []int  // the lines up to a definition's body, or a condition's #if, #elif and #else
}

// Has reports whether a line is in the scope.
func (s Scope) Has(line int) bool { return s.Start <= line && line < s.End }

// IsNamed takes a name as a compiler or a debugger gives it. Macros hide namespaces from both sides, so where the
// two part, it is enough that one has the other's next owner further out.
func (s Scope) IsNamed(name string) bool {
	own, other := strings.Split(s.Name, "::"), strings.Split(name, "::")
	slices.Reverse(own)
	slices.Reverse(other)
	for i := range min(len(own), len(other)) {
		if own[i] != other[i] {
			return i > 0 && (slices.Contains(own[i:], other[i]) || slices.Contains(other[i:], own[i]))
		}
	}
	return s.Kind != Condition
}

var templateArguments = regexp.MustCompile(`<[^<>]*>|\(anonymous namespace\)::|\[abi:\w+\]`)

// WithoutTemplates drops what a compiler adds to the names that the source has.
func WithoutTemplates(text string) string {
	for strings.ContainsAny(text, "<([") && templateArguments.MatchString(text) {
		text = templateArguments.ReplaceAllString(text, "")
	}
	return text
}

// Scopes returns a file's conditions, types and outermost functions, each before those within it. Reading names is
// most of the work, so it passes over the definitions whose lines are not wanted.
func Scopes(file string, content []byte, isWanted func(start, end int) bool) []Scope {
	switch LanguageOf(file) {
	case C:
		text := withoutProse(content)
		conditions := blankDirectives(text)
		return append(conditions, bracedScopes(text, isWanted)...)
	case Python:
		return indentedScopes(content)
	case CMake:
		return cmakeScopes(content)
	}
	return nil
}

// blankDirectives returns the conditions. It blanks the preprocessor's lines and, since the branches of an #if often
// open the same brace, every branch but the first, unless its braces pair up.
func blankDirectives(text []byte) (conditions []Scope) {
	type openIf struct{ index, elseStart int } // elseStart is 0 in the first branch
	var open []openIf
	number, offset, continues := 0, 0, false
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimSpace(line)
		directive, isDirective := bytes.CutPrefix(trimmed, []byte("#"))
		directive, last := bytes.TrimSpace(directive), len(open)-1
		switch {
		case !isDirective || continues:
		case bytes.HasPrefix(directive, []byte("if")):
			open = append(open, openIf{index: len(conditions)})
			conditions = append(conditions, Scope{Condition, string(trimmed), number, number + 1, []int{number}})
		case last >= 0 && (bytes.HasPrefix(directive, []byte("el")) || bytes.HasPrefix(directive, []byte("endif"))):
			if open[last].elseStart > 0 {
				blankIfUnpaired(text[open[last].elseStart:offset])
			}
			condition := &conditions[open[last].index]
			if open[last].elseStart = offset; directive[1] == 'n' {
				condition.End, open = number+1, open[:last]
			} else {
				condition.Heads = append(condition.Heads, number)
			}
		}
		if isDirective || continues {
			continues = bytes.HasSuffix(trimmed, []byte(`\`))
			blank(line)
		}
		number, offset = number+1, offset+len(line)
	}
	return conditions
}

func blankIfUnpaired(text []byte) {
	if bytes.Count(text, []byte("{")) != bytes.Count(text, []byte("}")) {
		blank(text)
	}
}

var (
	// What takes parentheses in front of a function, and is not its name.
	attribute = regexp.MustCompile(`\b(?:__attribute__|__declspec|__launch_bounds__|alignas|decltype)\s*` +
		`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`)
	// A macro that stands on a line of its own needs no semicolon, and so seems to start the next declaration.
	macroLines = regexp.MustCompile(`^\s*(?:[A-Z]+_[A-Z\d_]*\(.*\)\s*\n\s*)+(\w)`)
	typeHead   = regexp.MustCompile(
		`\b(inline\s+)?(namespace|class|struct|union|enum)\b([\w:\s]*?)\s*(?:final\s*)?(?::[^:][^(]*)?$`)
	typedefName  = regexp.MustCompile(`^\}\s*(\w+)`)
	functionName = regexp.MustCompile(`((?:\w+::)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))\s*\(`)
)

// deepestScope keeps the work linear in a file of nothing but braces.
const deepestScope = 32

func bracedScopes(text []byte, isWanted func(start, end int) bool) (scopes []Scope) {
	var owners []string // "" for a block that has no name
	head := 0           // where the current declaration starts
	lines := lineCounter{text: text}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			first := lines.at(i - len(bytes.TrimLeft(text[head:i], " \t\r\n")))
			body, closing := lines.at(i), bodyEnd(text, i)
			end := body + bytes.Count(text[i:closing], []byte("\n")) + 1
			if !isWanted(first, end) || len(owners) == deepestScope {
				i = closing
				break
			}
			kind, name := readHead(string(text[head:i]), text[closing:])
			if name != "" && kind != namespace {
				named := slices.DeleteFunc(append(slices.Clone(owners), name), func(s string) bool { return s == "" })
				scopes = append(scopes, Scope{kind, strings.Join(named, "::"), first, end, upTo(first, body)})
			}
			if kind == Function {
				i = closing
			} else {
				owners = append(owners, name)
			}
		case '}':
			owners = owners[:max(len(owners)-1, 0)]
		case ';':
		default:
			continue
		}
		head = i + 1
	}
	return scopes
}

func upTo(first, last int) (lines []int) {
	for line := first; line <= last; line++ {
		lines = append(lines, line)
	}
	return lines
}

// readHead names what a brace opens. A typedef has its name after the brace that closes it.
func readHead(head string, closing []byte) (ScopeKind, string) {
	head = WithoutTemplates(attribute.ReplaceAllString(macroLines.ReplaceAllString(head, "$1"), " "))
	if match := typeHead.FindStringSubmatch(head); match != nil {
		words := append([]string{""}, strings.Fields(match[3])...) // a macro may stand before the name
		switch after := typedefName.FindSubmatch(closing); {
		case match[2] == "namespace" && match[1] != "": // users never write an inline one
			return namespace, ""
		case match[2] == "namespace":
			return namespace, words[len(words)-1]
		case after != nil && strings.Contains(head, "typedef"):
			return Type, string(after[1])
		}
		return Type, words[len(words)-1]
	}
	if at := functionName.FindStringSubmatchIndex(head); at != nil && !strings.Contains(head[:at[0]], "=") {
		return Function, head[at[2]:at[3]]
	}
	return unnamed, ""
}

// bodyEnd returns the index of the brace that ends a block. Braces in a constructor's initialisers do not.
func bodyEnd(text []byte, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			next := bytes.TrimLeft(text[i+1:], ") \t\r\n")
			if depth--; depth == 0 && (len(next) == 0 || next[0] != ',' && next[0] != '{') {
				return i
			}
		}
	}
	return len(text) - 1
}

// lineCounter numbers the lines at rising offsets.
type lineCounter struct {
	text         []byte
	offset, line int
}

func (c *lineCounter) at(offset int) int {
	c.line, c.offset = c.line+bytes.Count(c.text[c.offset:offset], []byte("\n")), offset
	return c.line
}

var pythonBlock = regexp.MustCompile(`^(?:async +)?(def|class) +(\w+)`)

func indentedScopes(content []byte) (scopes []Scope) {
	type block struct{ index, indent int }
	var open []block
	for number, line := range strings.Split(string(content), "\n") {
		text := strings.TrimLeft(line, " \t")
		if strings.TrimSpace(text) == "" || text[0] == '#' {
			continue
		}
		indent, owner := len(line)-len(text), Scope{Kind: unnamed}
		open = slices.DeleteFunc(open, func(b block) bool { return indent <= b.indent && text[0] != ')' })
		for _, b := range open {
			scopes[b.index].End = number + 1
			owner = scopes[b.index]
		}
		if match := pythonBlock.FindStringSubmatch(text); match != nil && owner.Kind != Function {
			name := strings.TrimPrefix(owner.Name+"::"+match[2], "::")
			scope := Scope{Function, name, number, number + 1, []int{number}}
			if match[1] == "class" {
				scope.Kind = Type
			}
			open, scopes = append(open, block{len(scopes), indent}), append(scopes, scope)
		}
	}
	return scopes
}

var cmakeBlock = regexp.MustCompile(`(?i)^\s*(end)?(?:function|macro)\s*\(\s*(\w*)`)

func cmakeScopes(content []byte) (scopes []Scope) {
	for number, line := range strings.Split(string(content), "\n") {
		switch match := cmakeBlock.FindStringSubmatch(line); {
		case match != nil && match[1] == "":
			scopes = append(scopes, Scope{Function, match[2], number, number + 1, []int{number}})
		case match != nil && len(scopes) > 0:
			scopes[len(scopes)-1].End = number + 1
		}
	}
	return scopes
}
