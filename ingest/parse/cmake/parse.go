package cmake

import (
	"strings"
)

// Command is one call in a CMake file, as it is written.
type Command struct {
	Name string // in lower case
	Args []Argument
}

// Argument is an argument before its variables are expanded.
type Argument struct {
	Text   string
	Quoted bool
}

// Parse reads a CMake file, and passes over whatever is no command.
func Parse(source string) []Command {
	var commands []Command
	p := parser{rest: source}
	for p.skipSpace(); p.rest != ""; p.skipSpace() {
		length := strings.IndexAny(p.rest, "( \t\r\n#")
		if length <= 0 {
			p.rest = p.rest[1:]
			if length < 0 {
				break
			}
			continue
		}
		name := strings.TrimPrefix(p.rest[:length], "\ufeff")
		p.rest = p.rest[length:]
		if p.skipSpace(); strings.HasPrefix(p.rest, "(") {
			commands = append(commands, Command{strings.ToLower(name), p.arguments()})
		}
	}
	return commands
}

type parser struct{ rest string }

func (p *parser) skipSpace() {
	for p.rest != "" {
		switch c := p.rest[0]; {
		case c <= ' ':
			p.rest = p.rest[1:]
		case c != '#':
			return
		default:
			p.rest = p.rest[1:]
			if _, isBlock := p.bracket(); !isBlock {
				_, p.rest, _ = strings.Cut(p.rest, "\n")
			}
		}
	}
}

// bracket reads text of the form [==[text]==].
func (p *parser) bracket() (text string, found bool) {
	after, opens := strings.CutPrefix(p.rest, "[")
	inner := strings.TrimLeft(after, "=")
	if !opens || !strings.HasPrefix(inner, "[") {
		return "", false
	}
	text, p.rest, _ = strings.Cut(inner[1:], "]"+after[:len(after)-len(inner)]+"]")
	return text, true
}

// arguments keeps inner parentheses as arguments of their own, as conditions need them.
func (p *parser) arguments() (args []Argument) {
	p.rest = p.rest[1:]
	for depth := 1; ; {
		if p.skipSpace(); p.rest == "" {
			return args
		}
		switch p.rest[0] {
		case '(':
			depth++
			args, p.rest = append(args, Argument{Text: "("}), p.rest[1:]
		case ')':
			if p.rest, depth = p.rest[1:], depth-1; depth == 0 {
				return args
			}
			args = append(args, Argument{Text: ")"})
		case '"':
			end := quoteEnd(p.rest, 0)
			args, p.rest = append(args, Argument{p.rest[1:end], true}), p.rest[min(end+1, len(p.rest)):]
		default:
			text, isBracket := p.bracket()
			if !isBracket {
				text = p.unquoted()
			}
			args = append(args, Argument{text, isBracket})
		}
	}
}

func quoteEnd(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

var endsArgument = [256]bool{'(': true, ')': true, '#': true}

func (p *parser) unquoted() string {
	end := 0
	for ; end < len(p.rest) && p.rest[end] > ' ' && !endsArgument[p.rest[end]]; end++ {
		switch p.rest[end] {
		case '\\':
			end++
		case '"': // -DNAME="a b"
			end = quoteEnd(p.rest, end)
		}
	}
	end = min(end, len(p.rest))
	text := p.rest[:end]
	p.rest = p.rest[end:]
	return text
}
