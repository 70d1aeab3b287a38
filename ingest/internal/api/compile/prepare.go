package compile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/api/lex"
)

// The front end bounds the tokens that it expands, but neither its own recursion nor the length of a token.
// These bounds do. Each is many times what ROCm's headers need.
const (
	maxCode      = 4 << 20  // bytes in a header, without comments
	maxDirective = 32 << 10 // bytes
	maxToken     = 4 << 10  // bytes
	maxPasted    = 128      // bytes that one ## adds to an argument
	maxNesting   = 64       // of brackets, and of conditionals
)

var (
	errTooLarge = errors.New("it is too large")
	errTooDeep  = errors.New("it nests too deeply")
	errUnpaired = errors.New("a macro's parentheses do not pair up")
)

// Words that stand in the preprocessor's output for what it would lose.
const (
	markerPrefix = "__rocaudit_"
	fileMarker   = markerPrefix + "file"  // then the index of the header that the next tokens are from
	macroMarker  = markerPrefix + "macro" // then a macro's name as a string, and its expansion
	packMarker   = markerPrefix + "pack"  // then the arguments of a #pragma pack
	pasteMarker  = markerPrefix + "paste" // between two tokens that are to be one
	// stringized stands for any #argument. Its content shapes no layout, and nesting it doubles its length.
	stringized = `"#"`
)

const loopMessage = "it includes itself, and has no guard"

// prepared is a header made safe for the preprocessor.
type prepared struct {
	text     string
	includes []int
}

// prepare has a header include others by their index, and be read once however often it is included.
func (u *unit) prepare(index int) (prepared, error) {
	header := u.headers[index]
	if err := checkBounds(header.Code); err != nil {
		return prepared{}, err
	}
	var p prepared
	var text strings.Builder
	text.Grow(len(header.Code) + 256)
	if !header.Outline.Guarded {
		fmt.Fprintf(&text, "#if defined %[1]sin%[2]d && !defined %[1]sdone%[2]d\n#error %[3]s\n#endif\n",
			markerPrefix, index, loopMessage)
	}
	fmt.Fprintf(&text, "#ifndef %[1]sin%[2]d\n#define %[1]sin%[2]d\n%[3]s %[2]d\n", markerPrefix, index, fileMarker)
	for line := range strings.Lines(header.Code) {
		if line[0] != '#' {
			text.WriteString(line)
			continue
		}
		switch name, rest := lex.SplitDirective(line); name {
		case "include":
			if other := u.resolve(header.Path, rest); other >= 0 {
				p.includes = append(p.includes, other)
				fmt.Fprintf(&text, "#include <%d>\n%s %d\n", other, fileMarker, index)
			}
		case "define":
			text.WriteString(tame(line, rest))
		case "if", "ifdef", "ifndef", "elif", "else", "endif", "undef":
			text.WriteString(line)
		case "pragma":
			if word, _ := lex.CutWord(rest); word == "pack" || word == "push_macro" || word == "pop_macro" {
				text.WriteString(line)
			}
		}
		// An #error is dropped with the rest: most only complain of a header that is included by itself.
	}
	fmt.Fprintf(&text, "#define %sdone%d\n#endif\n", markerPrefix, index)
	p.text = text.String()
	return p, nil
}

// resolve returns the header that an #include names, or -1 for one that is not the library's.
func (u *unit) resolve(from, argument string) int {
	argument = strings.TrimSpace(argument)
	name := strings.Trim(argument, `"<>`)
	if strings.HasPrefix(argument, `"`) {
		beside := path.Join(path.Dir(from), name)
		if i := slices.IndexFunc(u.headers, func(h Header) bool { return h.Path == beside }); i >= 0 {
			return i
		}
	}
	best, suffix := -1, "/"+name
	for i, h := range u.headers {
		matches := strings.HasSuffix("/"+h.Installed, suffix) || strings.HasSuffix("/"+h.Path, suffix)
		if matches && h.Path != from && (best < 0 || len(h.Path) < len(u.headers[best].Path)) {
			best = i
		}
	}
	return best
}

func checkBounds(code string) error {
	if len(code) > maxCode {
		return errTooLarge
	}
	parentheses, conditionals := 0, 0
	lexer := lex.Lexer{Code: code}
	for token := lexer.Next(); token.Kind != lex.End; token = lexer.Next() {
		switch token.Kind {
		case '(':
			parentheses++
		case ')':
			parentheses = max(parentheses-1, 0)
		case lex.Directive:
			if err := checkDirective(token.Text); err != nil {
				return err
			}
			if name, _ := lex.SplitDirective(token.Text); strings.HasPrefix(name, "if") {
				conditionals++
			} else if name == "endif" {
				conditionals--
			}
			continue
		}
		if len(token.Text) > maxToken {
			return errTooLarge
		}
		if parentheses > maxNesting || conditionals > maxNesting {
			return errTooDeep
		}
	}
	return nil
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
		case len(token.Text) > maxToken:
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
			return text.String() + "\n"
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
