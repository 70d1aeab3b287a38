package c

import (
	"errors"
	"strings"

	"rocaudit/ingest/parse/lex"
)

// The front end bounds the tokens that it expands, but neither its own recursion nor the length of a token.
// These bounds do. Each is many times what ROCm's headers need.
const (
	maxCode      = 4 << 20  // bytes in a header, without comments
	maxDirective = 32 << 10 // bytes
	maxToken     = 4 << 10  // bytes
	maxWord      = 256      // bytes in a name
	maxPasted    = 128      // bytes that one ## adds to an argument
	maxNesting   = 64       // of brackets, and of conditionals
)

var (
	errTooLarge = errors.New("it is too large")
	errTooDeep  = errors.New("it nests too deeply")
	errUnpaired = errors.New("a macro's parentheses do not pair up")
)

// nesting is how deep a header is in parentheses and in conditionals.
type nesting struct{ parentheses, conditionals int }

// check takes each token of a header in turn.
func (n *nesting) check(token lex.Token) error {
	switch token.Kind {
	case '(':
		n.parentheses++
	case ')':
		n.parentheses = max(n.parentheses-1, 0)
	case lex.Directive:
		if name, _ := lex.SplitDirective(token.Text); strings.HasPrefix(name, "if") {
			n.conditionals++
		} else if name == "endif" {
			n.conditionals--
		}
	}
	switch {
	case n.parentheses > maxNesting || n.conditionals > maxNesting:
		return errTooDeep
	case token.Kind == lex.Directive:
		return checkDirective(token.Text)
	case isTooLong(token):
		return errTooLarge
	}
	return nil
}

func isTooLong(token lex.Token) bool {
	return len(token.Text) > maxToken || token.Kind == lex.Word && len(token.Text) > maxWord
}

// checkDirective refuses a macro that opens more parentheses than it closes, as a few such can nest without end.
func checkDirective(line string) error {
	if len(line) > maxDirective {
		return errTooLarge
	}
	depth := 0
	lexer := lex.Lexer{Code: line, At: 1}
	for token := lexer.Next(); token.Kind != lex.End; token = lexer.Next() {
		switch {
		case isTooLong(token):
			return errTooLarge
		case token.Kind == ')':
			depth = max(depth-1, 0)
		case token.Kind == '(':
			if depth++; depth > maxNesting {
				return errTooDeep
			}
		}
	}
	if name, _ := lex.SplitDirective(line); name == "define" && depth > 0 {
		return errUnpaired
	}
	return nil
}

// tame rewrites the two operators with which a macro can double the length of a token. A ## that joins two
// arguments is put off until the preprocessor is done, when its result can no longer be an argument itself.
func tame(line, definition string) string {
	name, rest := lex.CutWord(definition)
	list, body, closed := strings.Cut(rest, ")")
	if !strings.HasPrefix(rest, "(") || !closed || !strings.Contains(body, "#") {
		return line
	}
	parameters := map[string]bool{"__VA_ARGS__": true}
	for _, token := range lex.Tokens(list) {
		parameters[token.Text] = token.Kind == lex.Word
	}
	var text strings.Builder
	text.WriteString("#define " + name + list + ") ")
	hasArgument, pasted := false, 0 // of the token being pasted together
	for lexer := (lex.Lexer{Code: " " + body}); ; {
		start := lexer.At
		switch token := lexer.Next(); {
		case token.Kind == lex.End:
			return text.String()
		case token.Kind != '#':
			hasArgument, pasted = parameters[token.Text], len(token.Text)
			text.WriteString(lexer.Code[start:lexer.At])
		case !strings.HasPrefix(lexer.Code[lexer.At:], "#"):
			lexer.Next()
			text.WriteString(" " + stringized)
		default:
			lexer.At++
			right := lexer.Next()
			operator := "##"
			if pasted += len(right.Text); hasArgument && parameters[right.Text] || pasted > maxPasted {
				operator = pasteMarker
			}
			hasArgument = hasArgument || parameters[right.Text]
			text.WriteString(" " + operator + " " + right.Text)
		}
	}
}
