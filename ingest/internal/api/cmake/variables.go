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

// read is get for a caller that goes through all of the text. It gives nothing once the run is exhausted.
func (r *run) read(name string) string {
	text := r.get(name)
	if r.spend(len(text)); r.exhausted() {
		return ""
	}
	return text
}

func (r *run) list(name string) []string { return splitList(nil, r.read(name)) }

func (r *run) set(name string, items ...string) {
	r.assign(r.scope, name, value{strings.Join(items, ";"), true})
}

func (r *run) assign(in *scope, name string, v value) {
	if r.spend(len(name) + len(v.text)); in == nil {
		return
	}
	if r.untaken > 0 {
		r.journal = append(r.journal, assignment{in, name, in.lookUp(name)})
	}
	in.values[name] = v
}

func splitList(items []string, list string) []string {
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
			expanded = splitList(expanded, text)
		}
	}
	return expanded
}

var escapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", '\n': ""}

// expand replaces each ${NAME}, innermost first. The environment is empty.
func (r *run) expand(text string) string {
	if r.spend(len(text)); !strings.ContainsAny(text, `$\`) {
		return text
	}
	type reference struct {
		start int // of its name in out
		isEnv bool
	}
	var out []byte
	var open []reference
	for i := 0; i < len(text) && !r.exhausted(); i++ {
		switch rest := text[i:]; {
		case rest[0] == '\\' && len(rest) > 1:
			i++
			if escaped, isEscape := escapes[rest[1]]; isEscape {
				out = append(out, escaped...)
			} else {
				out = append(out, rest[1])
			}
		case strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "$ENV{"):
			open, i = append(open, reference{len(out), rest[1] == 'E'}), i+strings.IndexByte(rest, '{')
		case rest[0] == '}' && len(open) > 0:
			last, found := open[len(open)-1], ""
			if !last.isEnv {
				found = r.get(string(out[last.start:]))
			}
			r.spend(len(found))
			out, open = append(out[:last.start], found...), open[:len(open)-1]
		default:
			out = append(out, rest[0])
		}
	}
	return string(out)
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
