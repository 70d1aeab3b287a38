package c

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/lex"
)

// Words that stand in the preprocessor's output for what it would lose.
const (
	markerPrefix = "__rocaudit_"
	fileMarker   = markerPrefix + "file"  // then the index of the header that the next tokens are from
	macroMarker  = markerPrefix + "macro" // then a macro's name as a string, and its expansion
	plainMarker  = markerPrefix + "plain" // with the name of a stretch of code that has no macro
	packMarker   = markerPrefix + "pack"  // then the arguments of a #pragma pack
	// undated stands for the date and the time.
	undated = `"#"`
)

const loopMessage = "it includes itself, and has no guard"

// preparer makes headers short for the preprocessor, which is slow for each token that it passes on.
type preparer struct {
	*unit
	macros             map[string]bool   // every name that some header defines
	plain              map[string]string // the stretches of code that were taken out, because no macro is in them
	included, includes map[int]bool      // the headers that others include, and those that include others
}

func (u *unit) newPreparer() *preparer {
	p := &preparer{
		unit: u, macros: map[string]bool{}, plain: map[string]string{},
		included: map[int]bool{}, includes: map[int]bool{},
	}
	for _, name := range strings.Fields("_Pragma __FILE__ __LINE__ __COUNTER__ __DATE__ __TIME__ __STDC_VERSION__") {
		p.macros[name] = true
	}
	for _, header := range append([]Header{{Code: prelude()}}, u.headers...) {
		for line := range strings.Lines(header.Code) {
			if line[0] != '#' {
				continue
			}
			if directive, rest := lex.SplitDirective(line); directive == "define" {
				name, _ := lex.CutWord(rest)
				p.macros[name] = true
			}
		}
	}
	return p
}

// prepare has a header include others by their index, and be read once however often it is included.
func (p *preparer) prepare(index int) string {
	header := p.headers[index]
	var text strings.Builder
	if !header.Guarded {
		fmt.Fprintf(&text, "#if defined %[1]sin%[2]d && !defined %[1]sdone%[2]d\n#error %[3]s\n#endif\n",
			markerPrefix, index, loopMessage)
	}
	fmt.Fprintf(&text, "#ifndef %[1]sin%[2]d\n#define %[1]sin%[2]d\n%[3]s %[2]d\n", markerPrefix, index, fileMarker)
	p.shorten(&text, index, header.Code)
	fmt.Fprintf(&text, "\n#define %sdone%d\n#endif\n", markerPrefix, index)
	return text.String()
}

// shorten writes the directives, the macros and their arguments, and a marker for each stretch between those.
func (p *preparer) shorten(text *strings.Builder, index int, code string) {
	lexer, plainStart := lex.Lexer{Code: code}, 0
	followsMacro, arguments := false, 0 // how deep within a macro's parentheses
	for {
		start := lexer.At
		token := lexer.Next()
		isMacro := token.Kind == lex.Word && p.macros[token.Text]
		isKept := isMacro || arguments > 0 || followsMacro && token.Kind == '('
		if followsMacro = isMacro || isKept && token.Kind == ')'; !isKept && token.Kind != lex.Directive &&
			token.Kind != lex.End {
			continue
		}
		if plainStart < start {
			// A name that goes by nothing outside the header lets the front end know it again in the next release.
			name := strconv.Itoa(index-inPrelude) + "_" + strconv.Itoa(plainStart)
			p.plain[name] = code[plainStart:start]
			text.WriteString(" " + plainMarker + name + " ")
		}
		switch plainStart = lexer.At; token.Kind {
		case lex.End:
			return
		case lex.Directive:
			text.WriteString("\n" + p.directive(index, token.Text) + "\n")
			continue
		case '(':
			arguments++
		case ')':
			arguments--
		}
		text.WriteString(code[start:lexer.At])
	}
}

// directive drops an #error with the rest: most only complain of a header that is included by itself.
func (p *preparer) directive(index int, line string) string {
	switch name, rest := lex.SplitDirective(line); name {
	case "include":
		if other := p.resolve(p.headers[index].Path, rest); other >= 0 {
			p.included[other], p.includes[index] = true, true
			return fmt.Sprintf("#include <%d>\n%s %d", other, fileMarker, index)
		}
	case "define", "if", "ifdef", "ifndef", "elif", "else", "endif", "undef":
		return line
	case "pragma":
		if word, _ := lex.CutWord(rest); word == "pack" || word == "push_macro" || word == "pop_macro" {
			return line
		}
	}
	return ""
}

// restore puts the stretches that were taken out back into the preprocessor's output.
func (p *preparer) restore(output string) string {
	var code strings.Builder
	code.Grow(len(output))
	for i, piece := range strings.Split(output, plainMarker) {
		if name, rest := lex.CutWord(piece); i > 0 {
			code.WriteString(p.plain[name])
			code.WriteByte(' ')
			piece = rest
		}
		code.WriteString(piece)
	}
	return code.String()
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
		source := strings.TrimSuffix(h.Path, ".in")
		matches := strings.HasSuffix("/"+h.Installed, suffix) || strings.HasSuffix("/"+source, suffix)
		if matches && h.Path != from && (best < 0 || len(h.Path) < len(u.headers[best].Path)) {
			best = i
		}
	}
	return best
}
