package compile

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/internal/api/lex"
	"rocaudit/ingest/internal/api/outline"
)

// mender writes statements out for the front end. Public headers include others that are not in the repository:
// another library's, or one that the build generates. What those would define shows as unknown words. The mender
// drops each that stands where only an attribute can, such as LIB_EXPORT, and declares the others as types.
type mender struct {
	text     strings.Builder
	types    map[string]bool
	tags     map[string]string // the keyword of each
	standIns map[string]bool   // the types that were made up
}

// valueName names the macro by which the front end evaluates the statement at this index.
func valueName(index int) string { return fmt.Sprint(markerPrefix, "value", index) }

// linesPerStatement are one for its packing and one for itself, so that a line's number names a statement.
const linesPerStatement = 2

// write returns a program's source, and the types that it had to make up.
func write(program []*statement) (source string, standIns map[string]bool) {
	m := mender{types: map[string]bool{}, tags: map[string]string{}, standIns: map[string]bool{}}
	var pack packing
	for i, s := range program {
		if s.pack != pack {
			pack = s.pack
			m.text.WriteString("#pragma pack(" + pack.String() + ")")
		}
		if m.text.WriteByte('\n'); s.macro != "" {
			m.text.WriteString("#define " + valueName(i) + " ")
			m.write(s.tokens)
		} else {
			m.write(m.mend(s))
			m.text.WriteByte(';')
		}
		m.text.WriteByte('\n')
	}
	return m.text.String(), m.standIns
}

func (m *mender) write(tokens []lex.Token) {
	for i, token := range tokens {
		// The front end makes a token of each space, so there are no more than needed.
		if i > 0 && (token.Kind >= lex.End) == (tokens[i-1].Kind >= lex.End) && !isBracket(token) {
			m.text.WriteByte(' ')
		}
		m.text.WriteString(token.Text)
	}
}

func isBracket(token lex.Token) bool { return strings.Contains("()[]{},;", token.Text) }

func isExpression(tokens []lex.Token) bool {
	return !slices.ContainsFunc(tokens, func(t lex.Token) bool {
		return t.Kind == '{' || t.Kind == ';' || t.Kind == '#' || isAttribute(t.Text) || t.Text == stringized
	})
}

func isAttribute(word string) bool {
	switch word {
	case "__attribute__", "__attribute", "__declspec", "_Alignas", "__asm__", "__asm", "asm":
		return true
	}
	return false
}

// mend returns a statement without unknown macros, having written the stand-ins that it needs.
func (m *mender) mend(s *statement) []lex.Token {
	tokens := s.tokens
	kept := make([]lex.Token, 0, len(tokens))
	hasType, parentheses := false, 0 // in the current declaration, member or parameter
	for i := 0; i < len(tokens); i++ {
		token, end := tokens[i], i
		switch {
		case token.Kind == '[' || token.Kind == '=' || token.Kind == ':':
			end = expressionEnd(tokens, i)
		case token.Kind == '(':
			parentheses++
			hasType = lex.At(tokens, i+1).Kind == '*' || lex.At(tokens, lex.Closing(tokens, i)+1).Kind == '('
		case token.Kind == ')':
			parentheses--
			hasType = true
		case token.Kind == '}':
			hasType = true
		case token.Kind == '{' || token.Kind == ';' || token.Kind == ',' && parentheses > 0:
			hasType = false
		case token.Kind != lex.Word || lex.IsQualifier(token.Text):
		case isAttribute(token.Text):
			end = lex.Closing(tokens, i+1)
		case token.Text == "typeof" || token.Text == "__typeof__":
			end, hasType = lex.Closing(tokens, i+1), true
		case lex.IsTagKeyword(token.Text):
			end, hasType = m.tagEnd(tokens, i), true
		case m.isType(token):
			hasType = true
		case m.isUnknownMacro(tokens, i, hasType):
			if lex.At(tokens, i+1).Kind == '(' && lex.At(tokens, i+2).Kind != '*' {
				i = lex.Closing(tokens, i+1)
			}
			continue
		case !hasType:
			m.standIn(token.Text)
			hasType = true
		}
		kept, i = append(kept, tokens[i:end+1]...), end
	}
	if s.isTypedef() {
		for _, name := range outline.TypedefNames(kept) {
			m.types[name] = true
		}
	}
	return kept
}

func (m *mender) isType(token lex.Token) bool {
	return m.types[token.Text] || lex.IsTypeKeyword(token.Text)
}

// isUnknownMacro reports whether the word at an index stands where neither a type nor a name can.
func (m *mender) isUnknownMacro(tokens []lex.Token, i int, hasType bool) bool {
	next, afterNext := lex.At(tokens, i+1), lex.At(tokens, i+2)
	switch {
	case !hasType && (m.isType(next) || lex.IsTagKeyword(next.Text)):
		return true
	case !lex.LooksLikeMacro(tokens[i].Text):
		return false
	case hasType:
		return next.Kind == lex.Word && !isAttribute(next.Text) || next.Kind == '*' || tokens[i-1].Kind == ')' &&
			lex.At(tokens, i-2).Kind != ')'
	case next.Kind == '(':
		return afterNext.Kind != '*'
	}
	return next.Kind == lex.Word && (afterNext.Kind == lex.Word || afterNext.Kind == '*')
}

// tagEnd returns the last index of "struct name", or of a whole enum, which has no types in it.
func (m *mender) tagEnd(tokens []lex.Token, keyword int) int {
	tag, end, isDefined := readTag(tokens, keyword)
	if isDefined {
		m.tags[tag] = tokens[keyword].Text
	}
	if tokens[keyword].Text == "enum" && lex.At(tokens, end+1).Kind == '{' {
		end = lex.Closing(tokens, end+1)
	}
	return end
}

// expressionEnd returns the last index of an array's length, a bit-field's width or an initializer.
func expressionEnd(tokens []lex.Token, start int) int {
	if tokens[start].Kind == '[' {
		return lex.Closing(tokens, start)
	}
	for i := start; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case '(', '[', '{':
			i = lex.Closing(tokens, i)
		case ',', ';', ')', '}':
			return i - 1
		}
	}
	return len(tokens) - 1
}

func (m *mender) standIn(name string) {
	m.types[name] = true
	if keyword, isTag := m.tags[name]; isTag { // C++ lets a tag stand alone
		fmt.Fprintf(&m.text, "typedef %s %s %[2]s;", keyword, name)
		return
	}
	m.standIns[name] = true
	fmt.Fprintf(&m.text, "typedef _Decimal32 %s;", name)
}
