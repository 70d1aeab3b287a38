package cmake

import (
	"slices"
	"strconv"
	"strings"
)

// blockEnd returns the index of the command that closes a block, or the length of the list.
func (r *run) blockEnd(commands []Command, start int) int {
	opener, closer, depth := commands[start].Name, "end"+commands[start].Name, 0
	for i := start; i < len(commands); i++ {
		switch r.spend(1); commands[i].Name {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(commands)
}

// runBlock passes over a while(), whose end would often depend on what is not known here.
func (r *run) runBlock(opener Command, body []Command) flow {
	if opener.Name == "if" {
		return r.runIf(opener, body)
	}
	switch args := r.expandAll(opener.Args); {
	case len(args) == 0 || opener.Name == "while":
	case opener.Name == "foreach":
		return r.runLoop(args, body)
	default:
		r.functions[strings.ToLower(args[0])] = &function{args[1:], body, opener.Name == "macro", r.file}
	}
	return carryOn
}

type branch struct {
	opener Command
	body   []Command
}

func (r *run) runIf(opener Command, body []Command) flow {
	var branches []branch
	start := 0
	for i := 0; i < len(body); i++ {
		switch body[i].Name {
		case "if":
			i = r.blockEnd(body, i)
		case "elseif", "else":
			branches, opener, start = append(branches, branch{opener, body[start:i]}), body[i], i+1
		}
	}
	branches = append(branches, branch{opener, body[start:]})
	taken := slices.IndexFunc(branches, func(b branch) bool {
		return b.opener.Name == "else" || r.holds(b.opener.Args)
	})
	for i, b := range branches {
		decisive := b.opener
		if decisive.Name == "else" && i > 0 {
			decisive = branches[i-1].opener
		}
		if i != taken && !slices.ContainsFunc(decisive.Args, r.concernsNoPackager) {
			r.lookInto(b.body)
		}
	}
	if taken < 0 {
		return carryOn
	}
	return r.runAll(branches[taken].body)
}

// noPackagerWords mark a condition under which nothing is built that users of a Linux package get.
var noPackagerWords = []string{
	"WIN32", "MSVC", "SIZEOF_VOID_P", "APPLE", "UNIX", "WINDOWS", "CUDA", "NVIDIA",
	"SHARED_LIBS", "STATIC", "BACKWARD_COMPAT",
	"TEST", "BENCHMARK", "CLIENT", "SAMPLE", "EXAMPLE", "_DOC", "SANITIZ", "ASAN", "COVERAGE", "CODECOV", "TIDY",
}

func (r *run) concernsNoPackager(arg Argument) bool {
	r.spend(itemWork + len(arg.Text))
	text := strings.ToUpper(arg.Text)
	return slices.ContainsFunc(noPackagerWords, func(word string) bool { return strings.Contains(text, word) })
}

// lookInto runs a branch that is not taken, for what it installs and requires, and then undoes what it has set.
func (r *run) lookInto(body []Command) {
	start := len(r.journal)
	r.untaken++
	r.runAll(body)
	r.untaken--
	for _, a := range slices.Backward(r.journal[start:]) {
		a.in.values[a.name] = a.was
	}
	r.journal = r.journal[:start]
}

func (r *run) runLoop(args []string, body []Command) flow {
	if r.loops == maxLoops {
		return carryOn
	}
	r.loops++
	defer func() { r.loops-- }()
	for _, item := range r.loopItems(args[1:]) {
		r.spend(commandWork)
		r.set(args[0], item)
		if ended := r.runAll(body); ended == returnNow {
			return ended
		} else if ended == breakLoop {
			break
		}
	}
	return carryOn
}

// loopItems gives none for a RANGE, which counts and so names no files.
func (r *run) loopItems(args []string) (items []string) {
	if at(args, 0) == "RANGE" {
		return nil
	} else if at(args, 0) != "IN" {
		return args
	}
	areLists := false
	for _, arg := range args[1:] {
		switch {
		case arg == "LISTS" || arg == "ITEMS":
			areLists = arg == "LISTS"
		case areLists:
			items = append(items, r.list(arg)...)
		default:
			items = append(items, arg)
		}
	}
	return items
}

// callFunction gives a macro its arguments as variables, which differs from CMake only where it tests for them.
func (r *run) callFunction(f *function, args []string) {
	r.spend(commandWork)
	outerScope, outerFile := r.scope, r.file
	if r.file = f.file; !f.isMacro {
		r.scope = newScope(r.scope)
	}
	for i, parameter := range f.parameters {
		r.set(parameter, at(args, i))
	}
	const numbered = 4 // no project here refers to a later one by its number
	for i := range numbered {
		r.set("ARGV"+strconv.Itoa(i), at(args, i))
	}
	r.set("ARGC", strconv.Itoa(len(args)))
	r.set("ARGV", args...)
	r.set("ARGN", args[min(len(f.parameters), len(args)):]...)
	r.runAll(f.body)
	r.scope, r.file = outerScope, outerFile
}
