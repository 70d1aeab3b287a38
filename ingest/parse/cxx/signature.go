package cxx

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/lex"
)

// signature writes a function's declaration without the macros around it and the names of its parameters.
func (r *reader) signature(head []lex.Token, name int, isCPlusPlus bool) string {
	tokens := appendTypeWords(r.spare[:0], head[:name])
	defer func() { r.spare = tokens }()
	if head[name].Text == r.scope().tag || strings.HasPrefix(head[name].Text, "operator ") { // it has no result
		tokens = slices.DeleteFunc(tokens, func(t lex.Token) bool { return !slices.Contains(specifiers, t.Text) })
	}
	tokens = append(tokens, head[name], head[name+1])
	end := max(lex.Closing(head, name+1), name+2)
	for i, parameter := range splitList(head[name+2 : end]) {
		if i > 0 {
			tokens = append(tokens, lex.Token{Kind: ',', Text: ","})
		}
		tokens = appendParameter(tokens, parameter)
	}
	if !isCPlusPlus && tokens[len(tokens)-1].Kind == '(' {
		tokens = append(tokens, lex.Token{Kind: lex.Word, Text: "void"})
	}
	tokens = append(tokens, lex.Token{Kind: ')', Text: ")"})
	for i := end + 1; i < len(head) && head[i].Kind != ':'; i++ {
		switch token := head[i]; {
		case token.Kind == '-' || token.Text == "requires":
			return lex.Join(append(tokens, head[i:]...))
		case token.Kind == '(' || token.Kind == '[':
			i = lex.Closing(head, i)
		case token.Kind == '=' && lex.At(head, i+1).Text != "0":
		case slices.Contains(specifiers, token.Text):
			tokens = append(tokens, token)
		}
	}
	return lex.Join(tokens)
}

var equals = lex.Token{Kind: '=', Text: " = "}

func appendParameter(tokens, parameter []lex.Token) []lex.Token {
	typed := cutInitializer(parameter)
	value := parameter[min(len(typed)+1, len(parameter)):]
	typed = withoutAttributes(typed)
	name := declaredName(typed)
	if name >= 0 && !lex.IsTypeKeyword(typed[name].Text) && typed[max(name-1, 0)].Kind != lex.Colons &&
		slices.ContainsFunc(typed[:name], isTypeWord) {
		tokens = append(appendTypeWords(tokens, typed[:name]), typed[name+1:]...)
	} else {
		tokens = appendTypeWords(tokens, typed)
	}
	if len(value) > 0 {
		tokens = append(append(tokens, equals), value...)
	}
	return tokens
}

func isTypeWord(t lex.Token) bool {
	return t.Kind == lex.Word && !lex.IsQualifier(t.Text) && !lex.IsTagKeyword(t.Text) && t.Text != "typename" &&
		t.Text != "friend" && !slices.Contains(specifiers, t.Text)
}

// appendTypeWords adds what stands before a declared name, less the macros and the words that no user notices.
// A word in capitals is a macro if the type has another name.
func appendTypeWords(tokens, words []lex.Token) []lex.Token {
	words = withoutAttributes(words)
	name := -1
	for i := 0; i < len(words) && words[i].Kind != '<' && (name < 0 || words[i].Kind != '*'); i++ {
		if isTypeWord(words[i]) && (name < 0 || lex.LooksLikeMacro(words[name].Text) && words[i-1].Kind != lex.Colons) {
			name = i
		}
	}
	for i := 0; i < len(words); i++ {
		token := words[i]
		isMacro := token.Kind == lex.Word && i != name && lex.LooksLikeMacro(token.Text) &&
			lex.At(words, i-1).Kind != lex.Colons
		isIdle := lex.IsQualifier(token.Text) && !slices.Contains(specifiers, token.Text) || token.Text == "friend"
		switch {
		case token.Kind == '<':
			end := closingAngle(words, i)
			tokens, i = append(tokens, words[i:end+1]...), end
		case token.Kind == '(':
			end := lex.Closing(words, i)
			tokens, i = append(tokens, words[i:end+1]...), end
		case !isMacro && !isIdle && token.Kind != lex.Literal:
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// withoutAttributes leaves out [[words]], __words__ and the calls of macros, up to any initializer.
func withoutAttributes(tokens []lex.Token) (kept []lex.Token) {
	start := 0 // of what is still to be kept
	for i := 0; i < len(tokens) && tokens[i].Kind != '='; i++ {
		token, next, end := tokens[i], lex.At(tokens, i+1), i
		isMacro := token.Kind == lex.Word && lex.LooksLikeMacro(token.Text)
		switch {
		case token.Kind == '<':
			i = closingAngle(tokens, i)
			continue
		case token.Kind == '[' && next.Kind == '[':
			end = lex.Closing(tokens, i)
		case isMacro && next.Kind == '(' && lex.At(tokens, i+2).Kind != '*':
			end = lex.Closing(tokens, i+1)
		case !isMacro || !strings.HasSuffix(token.Text, "__"):
			continue
		}
		kept, start, i = append(kept, tokens[start:i]...), end+1, end
	}
	if kept == nil {
		return tokens[start:]
	}
	return append(kept, tokens[start:]...)
}

// cutInitializer returns what stands before an equals sign that is in no brackets.
func cutInitializer(tokens []lex.Token) []lex.Token {
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case '=':
			return tokens[:i]
		case '(', '[':
			i = lex.Closing(tokens, i)
		case '<':
			i = closingAngle(tokens, i)
		}
	}
	return tokens
}

func withInitializer(tokens []lex.Token) string {
	declared := cutInitializer(tokens)
	if len(declared)+1 >= len(tokens) {
		return lex.Join(declared)
	}
	return lex.Join(declared) + equals.Text + lex.Join(tokens[len(declared)+1:])
}

func templateText(template []lex.Token) string {
	if template == nil {
		return ""
	}
	var items []string
	for _, item := range splitList(template) {
		items = append(items, withInitializer(item))
	}
	return "template<" + strings.Join(items, ", ") + "> "
}
