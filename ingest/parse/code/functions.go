package code

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Function is a definition in a file.
type Function struct {
	Name       string // with its namespaces and classes: amd::Device::init
	Start, End int    // its lines from 0, without End
}

// IsCalled takes a name as a backtrace gives it: perhaps with some of its namespaces, and with its arguments.
func (f Function) IsCalled(name string) bool {
	return strings.HasSuffix("::"+f.Name, "::"+BareName(name))
}

var templateArguments = regexp.MustCompile(`<[^<>]*>|\(anonymous namespace\)::`)

// BareName drops the arguments from a name in a backtrace, and those of its templates.
func BareName(name string) string {
	for templateArguments.MatchString(name) {
		name = templateArguments.ReplaceAllString(name, "")
	}
	name, _, _ = strings.Cut(name, "(")
	return strings.TrimSpace(name)
}

// Functions returns the outermost functions of a file, in order.
func Functions(file string, content []byte) []Function {
	switch LanguageOf(file) {
	case C:
		return bracedFunctions(withoutDirectives(withoutProse(content)))
	case Python:
		return indentedFunctions(content)
	case CMake:
		return cmakeFunctions(content)
	}
	return nil
}

// withoutDirectives blanks the preprocessor's lines and, since the branches of an #if often open the same brace,
// the braces in every branch but the first, unless they pair up there.
func withoutDirectives(text []byte) []byte {
	var elseStarts []int // for each open #if: where its current #else or #elif began, or -1
	offset, continues := 0, false
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimSpace(line)
		directive, isDirective := bytes.CutPrefix(trimmed, []byte("#"))
		directive, last := bytes.TrimSpace(directive), len(elseStarts)-1
		switch {
		case !isDirective || continues:
		case bytes.HasPrefix(directive, []byte("if")):
			elseStarts = append(elseStarts, -1)
		case last >= 0 && (bytes.HasPrefix(directive, []byte("el")) || bytes.HasPrefix(directive, []byte("endif"))):
			if elseStarts[last] >= 0 {
				blankIfUnpaired(text[elseStarts[last]:offset])
			}
			if elseStarts[last] = offset; directive[1] == 'n' {
				elseStarts = elseStarts[:last]
			}
		}
		if isDirective || continues {
			continues = bytes.HasSuffix(trimmed, []byte(`\`))
			blank(line)
		}
		offset += len(line)
	}
	return text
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
	scopeName = regexp.MustCompile(
		`\b(?:namespace|class|struct|union)\s+([\w:\s]*?)\s*(?:final\s*)?(?::[^:][^(]*)?$`)
	functionName = regexp.MustCompile(`((?:\w+::)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))\s*\(`)
)

func bracedFunctions(text []byte) (functions []Function) {
	var scopes []string // "" for a block that has no name
	head := 0           // where the current declaration starts
	lines := lineCounter{text: text}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			scope, function := readHead(string(text[head:i]))
			if function == "" {
				scopes = append(scopes, scope)
				break
			}
			named := slices.DeleteFunc(append(slices.Clone(scopes), function), func(s string) bool { return s == "" })
			first := lines.at(i - len(bytes.TrimLeft(text[head:i], " \t\r\n")))
			i = bodyEnd(text, i)
			functions = append(functions, Function{strings.Join(named, "::"), first, lines.at(i) + 1})
		case '}':
			scopes = scopes[:max(len(scopes)-1, 0)]
		case ';':
		default:
			continue
		}
		head = i + 1
	}
	return functions
}

// readHead names what a brace opens: a scope, a function, or neither.
func readHead(head string) (scope, function string) {
	head = attribute.ReplaceAllString(head, " ")
	for templateArguments.MatchString(head) {
		head = templateArguments.ReplaceAllString(head, "")
	}
	if match := scopeName.FindStringSubmatch(head); match != nil {
		words := append([]string{""}, strings.Fields(match[1])...) // a macro may stand before the name
		return words[len(words)-1], ""
	}
	if at := functionName.FindStringSubmatchIndex(head); at != nil && !strings.Contains(head[:at[0]], "=") {
		return "", head[at[2]:at[3]]
	}
	return "", ""
}

// bodyEnd returns the index of the brace that ends a function. Braces in a constructor's initialisers do not.
func bodyEnd(text []byte, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			next := bytes.TrimLeft(text[i+1:], " \t\r\n")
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

func indentedFunctions(content []byte) (functions []Function) {
	const none = -1
	indent := none // of the function that is open
	for index, line := range strings.Split(string(content), "\n") {
		text := strings.TrimLeft(line, " \t")
		if strings.TrimSpace(text) == "" || text[0] == '#' {
			continue
		}
		if indent != none && (len(line)-len(text) > indent || text[0] == ')') {
			functions[len(functions)-1].End = index + 1
		} else if match := pythonBlock.FindStringSubmatch(text); match != nil && match[1] == "def" {
			functions, indent = append(functions, Function{match[2], index, index + 1}), len(line)-len(text)
		} else {
			indent = none
		}
	}
	return functions
}

var cmakeBlock = regexp.MustCompile(`(?i)^\s*(end)?(?:function|macro)\s*\(\s*(\w*)`)

func cmakeFunctions(content []byte) (functions []Function) {
	for index, line := range strings.Split(string(content), "\n") {
		switch match := cmakeBlock.FindStringSubmatch(line); {
		case match != nil && match[1] == "":
			functions = append(functions, Function{match[2], index, index + 1})
		case match != nil && len(functions) > 0:
			functions[len(functions)-1].End = index + 1
		}
	}
	return functions
}
