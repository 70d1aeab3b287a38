package cxx

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/lex"
)

func index(tokens []lex.Token, text string) int {
	return slices.IndexFunc(tokens, func(t lex.Token) bool { return t.Text == text })
}

func has(tokens []lex.Token, text string) bool { return index(tokens, text) >= 0 }

// cutTemplate takes off "template <...>", and whatever macros stand before it. The list is nil if there is none.
func cutTemplate(head []lex.Token) (parameters, rest []lex.Token) {
	for i := 0; i+1 < len(head); i++ {
		if head[i].Text == "template" && head[i+1].Kind == '<' {
			end := max(closingAngle(head, i+1), i+2)
			parameters, head, i = head[i+2:end:end], head[min(end+1, len(head)):], -1
		}
	}
	return parameters, head
}

// afterTag returns the arguments of a specialization, the bases of a class or the type of an enum's values.
func afterTag(head []lex.Token, keyword string) []lex.Token {
	head = withoutAttributes(head[index(head, keyword):])
	if i := slices.IndexFunc(head, func(t lex.Token) bool { return t.Kind == '<' || t.Kind == ':' }); i >= 0 {
		return head[i:]
	}
	return nil
}

// isForward tells "struct name" from "struct name variable".
func isForward(head []lex.Token) bool {
	head = withoutAttributes(head)
	name := declaredName(head)
	before := lex.At(head, name-1)
	return name < 1 || lex.IsTagKeyword(before.Text) || before.Text == "class" || has(head, "enum") && has(head, ":") ||
		before.Kind == lex.Word && lex.LooksLikeMacro(before.Text)
}

// pathOf writes a qualified name without the arguments of its templates.
func pathOf(tokens []lex.Token) (name string) {
	for i := 0; i < len(tokens) && len(name) < maxName; i++ {
		switch token := tokens[i]; {
		case token.Kind == '<':
			i = closingAngle(tokens, i)
		case token.Kind == lex.Word && lex.At(tokens, i-1).Kind == lex.Colons && name != "":
			name += "::" + token.Text
		case token.Kind == lex.Word:
			name = strings.Clone(token.Text)
		}
	}
	return name
}

// joinOperator makes one word of an operator's name, such as "operator==" or "operator bool".
func joinOperator(head []lex.Token) []lex.Token {
	start := index(head, "operator")
	if start < 0 || start+2 >= len(head) || !has(head[start+2:], "(") {
		return head
	}
	open := start + 2 + index(head[start+2:], "(")
	return slices.Concat(head[:start], []lex.Token{{Kind: lex.Word, Text: lex.Join(head[start:open])}}, head[open:])
}

func closingAngle(tokens []lex.Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case '(':
			i = lex.Closing(tokens, i)
		case '<':
			if next := lex.At(tokens, i+1).Kind; next == '<' || next == '=' { // an operator
				if i++; depth == 0 {
					return i
				}
			} else {
				depth++
			}
		case '>':
			if tokens[i-1].Kind == '-' {
				continue
			}
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

// opening tells what the brace after these tokens opens: a namespace, an extern "C", a struct, a union, a class
// or an enum. The keyword is empty for a function's body or an initializer.
func opening(head []lex.Token) (keyword, name string) {
	if lex.At(head, len(head)-2).Text == "extern" && lex.At(head, len(head)-1).Kind == lex.Literal {
		return "extern", ""
	}
	for i := 0; i < len(head); i++ {
		switch token := head[i]; {
		case token.Kind == '=' || token.Text == "operator" || token.Kind == '(' && isFunctionName(lex.At(head, i-1)):
			return "", ""
		case token.Kind == '(' || token.Kind == '[':
			i = lex.Closing(head, i)
		case keyword == "":
			if lex.IsTagKeyword(token.Text) || token.Text == "class" || token.Text == "namespace" {
				keyword = token.Text
			}
		case token.Kind == ':' || token.Kind == '<': // base classes, or a specialization
			return keyword, name
		case token.Kind != lex.Word || lex.At(head, i+1).Kind == '(':
		case head[i-1].Kind == lex.Colons && len(name) <= maxName:
			name += "::" + token.Text
		case lex.LooksLikeMacro(token.Text) && !lex.LooksLikeMacro(name): // it stands for "final"
		case token.Text != "final" && token.Text != "class" && token.Text != "struct":
			name = token.Text
		}
	}
	return keyword, name
}

// isFunctionName rules out the keywords, attributes and macros that a parenthesis can follow.
func isFunctionName(token lex.Token) bool {
	switch token.Text {
	case "if", "for", "while", "switch", "return", "sizeof", "decltype", "typeof", "alignas", "alignof", "_Alignas",
		"noexcept", "throw", "requires", "assert", "static_assert", "_Static_assert", "_Pragma",
		"__declspec", "__attribute", "asm", "explicit", "const":
		return false
	}
	return token.Kind == lex.Word && !lex.IsTypeKeyword(token.Text) && !lex.LooksLikeMacro(token.Text)
}

// FunctionName returns the index of the name of the function that a statement declares, or -1.
func FunctionName(head []lex.Token) int { return functionName(head, "") }

// functionName also finds the constructors of a class.
func functionName(head []lex.Token, class string) int {
	for i := 0; i < len(head); i++ {
		switch token := head[i]; {
		case token.Kind == '=' || token.Text == "operator":
			return -1
		case token.Kind == '<':
			i = closingAngle(head, i)
		case token.Kind == '[':
			i = lex.Closing(head, i)
		case token.Kind != '(':
		case pointerName(head, i) >= 0 && lex.At(head, i-1).Text != "decltype":
			return -1
		case lex.At(head, i-2).Kind == '~':
			return -1
		case i > 0 && (head[i-1].Text == class || strings.HasPrefix(head[i-1].Text, "operator ")) &&
			lex.At(head, i-2).Kind != lex.Colons:
			return i - 1
		case isFunctionName(lex.At(head, i-1)):
			// Only after a return type is it no call and no definition of a member.
			if slices.Contains([]lex.Kind{lex.Word, '*', '&', '>', ')', ']'}, lex.At(head, i-2).Kind) {
				return i - 1
			}
			return -1
		default:
			i = lex.Closing(head, i)
		}
	}
	return -1
}

// pointerName returns the index of the name in "(*name)" or "(CALL *name)(", given that of the parenthesis, or -1.
func pointerName(tokens []lex.Token, open int) int {
	star := open + 1
	if first := lex.At(tokens, star); first.Kind == lex.Word && lex.LooksLikeMacro(first.Text) {
		if star++; lex.At(tokens, star+3).Kind != '(' {
			return -1
		}
	}
	if lex.At(tokens, star).Kind != '*' {
		return -1
	}
	for i := star; i < len(tokens) && tokens[i].Kind != ')'; i++ {
		if tokens[i].Kind == lex.Word && !lex.IsQualifier(tokens[i].Text) {
			return i
		}
	}
	return -1
}

// declaredName returns the index of the name in one declarator and the type before it, or -1.
func declaredName(tokens []lex.Token) int {
	name := -1
	for i := 0; i < len(tokens); i++ {
		switch token := tokens[i]; {
		case token.Kind == '(' && pointerName(tokens, i) >= 0:
			return pointerName(tokens, i)
		case token.Kind == '(' && lex.At(tokens, i+2).Kind == ')' && lex.At(tokens, i+3).Kind == '(':
			return i + 1 // typedef int (name)(void)
		case token.Kind == '(' || token.Kind == '[' || token.Kind == '{':
			i = lex.Closing(tokens, i)
		case token.Kind == '<':
			i = closingAngle(tokens, i)
		case token.Kind == ':' && name >= 0: // the width of a bit-field
			return name
		case token.Kind != lex.Word || lex.IsQualifier(token.Text):
		case name < 0 || lex.At(tokens, i+1).Kind != '(' || isFunctionName(token):
			name = i
		}
	}
	return name
}

// splitList splits tokens at the commas that are in no brackets.
func splitList(tokens []lex.Token) (items [][]lex.Token) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case '(', '[', '{':
			i = lex.Closing(tokens, i)
		case '<':
			i = closingAngle(tokens, i)
		case ',':
			items, start = append(items, tokens[start:i]), i+1
		}
	}
	return append(items, tokens[start:])
}

// maxDeclarators bounds the names of one typedef, each of which has all of its text. Real ones have one or two.
const maxDeclarators = 16

// TypedefNames returns the names that a typedef declares, given all of it or what follows its closing brace.
func TypedefNames(tokens []lex.Token) (names []string) {
	declarators := splitList(tokens)
	for _, declarator := range declarators[:min(len(declarators), maxDeclarators)] {
		if name := declaredName(declarator); name >= 0 {
			names = append(names, declarator[name].Text)
		}
	}
	return names
}

// enumeratorName takes a macro that makes enumerators, as in BITS(NAME, 0, 1), to name them by its first argument.
func enumeratorName(item []lex.Token) string {
	name := lex.At(item, 0)
	if lex.At(item, 1).Kind == '(' {
		name = lex.At(item, 2)
	}
	if name.Kind != lex.Word {
		return ""
	}
	return name.Text
}

// counter follows the values of an enum: each is the last one that was written out, plus one for each since.
type counter struct {
	base   string // empty if it was a plain number
	offset int64
}

func (c *counter) next(item []lex.Token) string {
	if lex.At(item, 1).Kind == '(' {
		return lex.Join(item)
	}
	if equals := slices.IndexFunc(item, func(t lex.Token) bool { return t.Kind == '=' }); equals >= 0 {
		*c = counter{base: lex.Join(item[equals+1:])}
		if number, err := strconv.ParseInt(strings.TrimRight(c.base, "uUlL"), 0, 64); err == nil {
			*c = counter{offset: number}
		}
	}
	value := strconv.FormatInt(c.offset, 10)
	c.offset++
	switch {
	case c.base == "":
		return value
	case value == "0":
		return c.base
	}
	return c.base[:min(len(c.base), maxRepeated)] + " + " + value
}

// maxRepeated is how much of a value is repeated in those that count on from it. Without a bound, one long
// value followed by many enumerators would take memory by their product.
const maxRepeated = 200
