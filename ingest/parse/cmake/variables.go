package cmake

import (
	"strings"
)

// scope holds the variables that one folder or one call of a function has set.
type scope struct {
	parent *scope
	values map[string]value
}

type value struct {
	text    string
	defined bool
}

func newScope(parent *scope) *scope { return &scope{parent, map[string]value{}} }

func (s *scope) lookUp(name string) value {
	for ; s != nil; s = s.parent {
		if v, found := s.values[name]; found {
			return v
		}
	}
	return value{}
}

// assignment is what a variable was before a branch that is not taken set it.
type assignment struct {
	in   *scope
	name string
	was  value
}

func (r *run) get(name string) string { return r.scope.lookUp(name).text }

// read is get for a caller that goes through all of the text.
func (r *run) read(name string) string {
	text := r.get(name)
	r.spend(len(text))
	return text
}

func (r *run) list(name string) []string { return r.split(nil, r.read(name)) }

func (r *run) set(name string, items ...string) {
	r.assign(r.scope, name, value{strings.Join(items, ";"), true})
}

func (r *run) assign(in *scope, name string, v value) {
	if r.spend(itemWork + len(name) + len(v.text)); in == nil {
		return
	}
	if r.untaken > 0 {
		r.journal = append(r.journal, assignment{in, name, in.lookUp(name)})
	}
	in.values[name] = v
}

func (r *run) split(items []string, list string) []string {
	r.spend(len(list) + itemWork*strings.Count(list, ";"))
	for item := range strings.SplitSeq(list, ";") {
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// expandAll gives a command its arguments: an unquoted one is as many as the list that it expands to has items.
func (r *run) expandAll(args []Argument) []string {
	expanded := make([]string, 0, len(args))
	for _, arg := range args {
		if text := r.expand(arg.Text); arg.Quoted {
			expanded = append(expanded, text)
		} else {
			expanded = r.split(expanded, text)
		}
	}
	return expanded
}

var escapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", '\n': ""}

// expand replaces each ${NAME}, innermost first. The environment is empty.
func (r *run) expand(text string) string {
	r.spend(itemWork + len(text))
	if plainLength(text) == len(text) {
		return text
	}
	type reference struct {
		start int // of its name in out
		isEnv bool
	}
	out, open := make([]byte, 0, 2*len(text)), make([]reference, 0, 4)
	for rest := text; rest != ""; {
		length := 1
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			out, length = appendEscaped(out, rest[1]), 2
		case strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "$ENV{"):
			open, length = append(open, reference{len(out), rest[1] == 'E'}), strings.IndexByte(rest, '{')+1
		case rest[0] == '}' && len(open) > 0:
			last, found := open[len(open)-1], ""
			if !last.isEnv {
				found = r.read(string(out[last.start:]))
			}
			out, open = append(out[:last.start], found...), open[:len(open)-1]
		default:
			length += plainLength(rest[1:])
			out = append(out, rest[:length]...)
		}
		rest = rest[length:]
	}
	return string(out)
}

// plainLength returns how many bytes at the start of a text mean nothing to expand.
func plainLength(text string) (length int) {
	for length < len(text) && text[length] != '$' && text[length] != '\\' && text[length] != '}' {
		length++
	}
	return length
}

func appendEscaped(text []byte, c byte) []byte {
	if escaped, isEscape := escapes[c]; isEscape {
		return append(text, escaped...)
	}
	return append(text, c)
}

// setCommand takes a cache entry for a default, as it is in a fresh build folder.
func (r *run) setCommand(args []string) {
	name, items := args[0], args[1:]
	for i, item := range items {
		switch item {
		case "CACHE":
			if !r.scope.lookUp(name).defined || items[len(items)-1] == "FORCE" || at(items, i+1) == "INTERNAL" {
				r.assign(r.cache, name, value{strings.Join(items[:i], ";"), true})
			}
			return
		case "PARENT_SCOPE":
			r.assign(r.scope, name, r.scope.lookUp(name)) // this scope must not see it
			r.assign(r.scope.parent, name, value{strings.Join(items[:i], ";"), true})
			return
		}
	}
	r.assign(r.scope, name, value{strings.Join(items, ";"), len(items) > 0})
}

// at returns an argument, or "" for one that is missing.
func at(args []string, i int) string {
	if i < 0 || i >= len(args) {
		return ""
	}
	return args[i]
}
