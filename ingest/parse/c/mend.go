package c

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
)

// mender writes statements out for the front end. Public headers include others that are not in the repository:
// another library's, or one that the build generates. What those would define shows as unknown words. The mender
// drops each that stands where only an attribute can, such as LIB_EXPORT, and declares the others as types.
type mender struct {
	text        strings.Builder
	types       map[string]bool
	enumerators map[string]bool
	tags        map[string]string // the keyword of each
	standIns    map[string]bool
}

// standInPrefix keeps a type that is made up apart from a real one of that name, which a later header may define.
const standInPrefix = markerPrefix + "type_"

// valueName names the macro by which the front end evaluates the statement at this index.
func valueName(index int) string { return fmt.Sprint(markerPrefix, "value", index) }

// linesPerStatement are one for a pragma and one for itself, so that a line's number names a statement.
const linesPerStatement = 2

// finish has a name in it, which a parser that has lost its way would look for until it runs into a bound.
const finish = ";;;; int " + markerPrefix + "end(void);\n"

// write returns a program's source.
func write(program []*statement) string {
	m := mender{
		types: map[string]bool{}, enumerators: map[string]bool{},
		tags: map[string]string{}, standIns: map[string]bool{},
	}
	var pack packing
	for i, s := range program {
		if s.pack != pack {
			pack = s.pack
			m.text.WriteString("#pragma pack(" + pack.String() + ")")
		}
		if m.text.WriteByte('\n'); s.macro != "" {
			m.text.WriteString("#define " + valueName(i) + " (")
			m.write(s.tokens)
			m.text.WriteByte(')')
		} else {
			m.write(m.mend(s))
			m.text.WriteByte(';')
		}
		m.text.WriteByte('\n')
	}
	m.text.WriteString(finish)
	return m.text.String()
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

const bracketsAndSeparators = "()[]{},;"

func isBracket(token lex.Token) bool { return strings.Contains(bracketsAndSeparators, token.Text) }

func isExpression(tokens []lex.Token) bool {
	return isPaired(tokens) && !slices.ContainsFunc(tokens, func(t lex.Token) bool {
		return t.Kind == '{' || t.Kind == ';' || t.Kind == '#' || isAttribute(t.Text) || t.Text == undated
	})
}

func isAttribute(word string) bool {
	switch word {
	case "__attribute__", "__attribute", "__declspec", "_Alignas", "__asm__", "__asm", "asm":
		return true
	}
	return false
}

// progress is how much of a declaration, a member or a parameter has been read.
type progress int

const (
	beforeType progress = iota
	afterType
	afterName
)

// mend returns a statement without unknown macros, having written the stand-ins that it needs.
func (m *mender) mend(s *statement) []lex.Token {
	tokens, kept := s.tokens, make([]lex.Token, 0, len(s.tokens))
	at, parentheses, memberStart := beforeType, 0, 0
	for i := 0; i < len(tokens); i++ {
		token, end := tokens[i], i
		switch {
		case token.Kind == '[' || token.Kind == '=' || token.Kind == ':':
			end, at = expressionEnd(tokens, i), afterName
		case token.Kind == ';' && at != afterName && memberStart >= 0:
			// A member with no name declares nothing, and the front end would write of it on the terminal.
			kept, at = kept[:memberStart], beforeType
			continue
		case token.Kind != lex.Word:
			memberStart = nextMemberStart(token, memberStart, len(kept))
			at, parentheses = afterPunctuation(tokens, i, at, parentheses)
		case lex.IsQualifier(token.Text):
		case isAttribute(token.Text):
			end = lex.Closing(tokens, i+1)
		case token.Text == "typeof" || token.Text == "__typeof__":
			end, at = lex.Closing(tokens, i+1), afterType
		case lex.IsTagKeyword(token.Text):
			kept, i = m.appendTagged(kept, tokens, i)
			at = afterType
			continue
		case lex.IsTypeKeyword(token.Text), at == beforeType && m.types[token.Text]:
			at = afterType
		case m.isUnknownMacro(tokens, i, at):
			if lex.At(tokens, i+1).Kind == '(' && lex.At(tokens, i+2).Kind != '*' {
				i = lex.Closing(tokens, i+1)
			}
			continue
		case at == beforeType:
			kept, at = append(kept, m.standIn(token.Text)), afterType
			continue
		default:
			at = afterName
		}
		kept, i = append(kept, tokens[i:end+1]...), end
	}
	if s.isTypedef() {
		for _, name := range cxx.TypedefNames(kept) {
			m.types[name] = true
		}
	}
	return kept
}

// nextMemberStart returns where the current member starts, or -1 if it is a struct, which needs no name.
func nextMemberStart(token lex.Token, start, index int) int {
	switch token.Kind {
	case '{', ';':
		return index + 1
	case '}':
		return -1
	}
	return start
}

func afterPunctuation(tokens []lex.Token, i int, at progress, parentheses int) (progress, int) {
	switch tokens[i].Kind {
	case '(':
		isAroundName := lex.At(tokens, i+1).Kind == '*' || lex.At(tokens, lex.Closing(tokens, i)+1).Kind == '('
		if isAroundName && at == afterType {
			return afterType, parentheses + 1
		}
		return beforeType, parentheses + 1
	case ')':
		return afterName, parentheses - 1
	case '{', ';':
		return beforeType, parentheses
	case ',':
		if parentheses > 0 {
			return beforeType, parentheses
		}
		return afterType, parentheses
	case '}':
		return afterType, parentheses
	}
	return at, parentheses
}

func (m *mender) isType(token lex.Token) bool {
	return m.types[token.Text] || lex.IsTypeKeyword(token.Text)
}

// isUnknownMacro reports whether the word at an index stands where neither a type nor a name can.
func (m *mender) isUnknownMacro(tokens []lex.Token, i int, at progress) bool {
	next, afterNext := lex.At(tokens, i+1), lex.At(tokens, i+2)
	switch {
	case at == afterName, at == beforeType && (m.isType(next) || lex.IsTagKeyword(next.Text)):
		return true
	case !lex.LooksLikeMacro(tokens[i].Text):
		return false
	case at == afterType:
		return next.Kind == lex.Word && !isAttribute(next.Text) || next.Kind == '*'
	case next.Kind == '(':
		return afterNext.Kind != '*'
	}
	return next.Kind == lex.Word && (afterNext.Kind == lex.Word || afterNext.Kind == '*')
}

// appendTagged adds "struct name" or a whole enum, and returns the last index of that.
func (m *mender) appendTagged(kept, tokens []lex.Token, keyword int) ([]lex.Token, int) {
	tag, end, isDefined := readTag(tokens, keyword)
	if isDefined {
		m.tags[tag] = tokens[keyword].Text
	}
	kept = append(kept, tokens[keyword:end+1]...)
	if tokens[keyword].Text != "enum" || lex.At(tokens, end+1).Kind != '{' {
		return kept, end
	}
	last := lex.Closing(tokens, end+1)
	return append(m.appendEnumerators(append(kept, tokens[end+1]), tokens[:last], end+2), tokens[last]), last
}

// appendEnumerators leaves out each whose value is another library's, and those that count on from it.
func (m *mender) appendEnumerators(kept, tokens []lex.Token, start int) []lex.Token {
	isUnknown := func(t lex.Token) bool {
		isKeyword := t.Text == "sizeof" || lex.IsTagKeyword(t.Text) || m.tags[t.Text] != ""
		return t.Kind == lex.Word && !m.enumerators[t.Text] && !m.isType(t) && !isKeyword
	}
	before, isKnown := len(kept), true
	for start < len(tokens) {
		item := tokens[start : max(expressionEnd(tokens, start), start)+1]
		if equals := slices.IndexFunc(item, func(t lex.Token) bool { return t.Kind == '=' }); equals >= 0 {
			isKnown = !slices.ContainsFunc(item[equals:], isUnknown)
		}
		if isKnown {
			m.enumerators[item[0].Text] = true
			kept = append(append(kept, item...), lex.Token{Kind: ',', Text: ","})
		}
		start += len(item) + 1
	}
	if len(kept) == before { // an enum cannot be empty
		name := fmt.Sprint(markerPrefix, len(m.enumerators))
		m.enumerators[name], kept = true, append(kept, lex.Token{Kind: lex.Word, Text: name})
	}
	return kept
}

// expressionEnd returns the last index of an array's length, a bit-field's width or an initializer.
func expressionEnd(tokens []lex.Token, start int) int {
	if lex.At(tokens, start).Kind == '[' {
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

// standIn returns what to write for an unknown type. It is a built-in one that no header for x86-64 uses.
func (m *mender) standIn(name string) lex.Token {
	if keyword, isTag := m.tags[name]; isTag { // C++ lets a tag stand alone
		return lex.Token{Kind: lex.Word, Text: keyword + " " + name}
	}
	if !m.standIns[name] {
		m.standIns[name] = true
		m.text.WriteString("typedef _Decimal32 " + standInPrefix + name + ";")
	}
	return lex.Token{Kind: lex.Word, Text: standInPrefix + name}
}
