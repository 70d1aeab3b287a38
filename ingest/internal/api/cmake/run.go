// Package cmake tells what a project's CMake files install, require and call their libraries. It runs as much of
// the language as that takes, as for a fresh build on x86-64 Linux, on the files of one tree: it starts no program
// and opens nothing else. A packager may turn any option on, so it also looks into the branches that are not taken.
package cmake

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Tree is a component's files at one commit. Paths are relative to it, and "" is its top.
type Tree interface {
	// Commands returns a CMake file as Parse reads it.
	Commands(file string) ([]Command, bool)
	// Text returns a file's content.
	Text(file string) (string, bool)
	// List returns the names in a folder, those of folders with a slash at the end.
	List(folder string) []string
	// IsOwn reports whether a folder builds the product, and not its tests or a bundled dependency.
	IsOwn(folder string) bool
}

// Where the tree and its build folder seem to be.
const (
	sourceRoot = "/source"
	binaryRoot = "/build"
)

const (
	// maxWork bounds a run, in bytes handled. ROCm's projects need a fraction of it.
	maxWork = 128 << 20
	// commandWork is what any command counts for, so that an empty loop ends too.
	commandWork = 256
	// maxDepth bounds the nesting of blocks, calls and files together.
	maxDepth = 100
	// maxLoops is how deep loops are followed. Deeper ones generate sources, by the thousand.
	maxLoops = 2
)

// flow is how a list of commands ended.
type flow int

const (
	carryOn flow = iota
	continueLoop
	breakLoop
	returnNow
)

type function struct {
	parameters []string
	body       []Command
	isMacro    bool
	file       string
}

// run is the state of one reading of a project.
type run struct {
	findings
	tree      Tree
	scope     *scope
	cache     *scope // under all others
	functions map[string]*function
	patterns  map[string]*regexp.Regexp
	idleWords map[string]bool // what concernsNoPackager said
	file      string          // of the command being run

	untaken            int // how many of the enclosing branches are not taken
	journal            []assignment
	work, depth, loops int
}

// Read runs the CMakeLists.txt in each of the folders.
func Read(tree Tree, folders []string) Project {
	r := &run{
		findings: newFindings(), tree: tree,
		functions: map[string]*function{}, patterns: map[string]*regexp.Regexp{}, idleWords: map[string]bool{},
	}
	for _, folder := range folders {
		r.cache = newScope(nil)
		r.scope = r.cache
		for name, text := range presets {
			r.set(name, text)
		}
		r.set("CMAKE_SOURCE_DIR", path.Join(sourceRoot, folder))
		r.enterFolder(path.Join(sourceRoot, folder), binaryRoot)
	}
	return r.project()
}

var presets = map[string]string{
	"CMAKE_BINARY_DIR": binaryRoot, "CMAKE_VERSION": "3.28.0", "CMAKE_COMMAND": "cmake",
	"UNIX": "1", "LINUX": "1", "CMAKE_HOST_UNIX": "1", "CMAKE_SYSTEM_NAME": "Linux", "CMAKE_HOST_SYSTEM_NAME": "Linux",
	"CMAKE_SYSTEM_PROCESSOR": "x86_64", "CMAKE_SIZEOF_VOID_P": "8", "CMAKE_BUILD_TYPE": "Release",
	"BUILD_SHARED_LIBS": "ON", "CMAKE_INSTALL_INCLUDEDIR": "include", "CMAKE_INSTALL_LIBDIR": "lib",
	"CMAKE_INSTALL_BINDIR": "bin", "CMAKE_INSTALL_LIBEXECDIR": "libexec",
	"CMAKE_INSTALL_DATADIR": "share", "CMAKE_INSTALL_DATAROOTDIR": "share",
}

func (r *run) spend(work int) { r.work += work }

func (r *run) exhausted() bool { return r.work > maxWork }

func (r *run) enterFolder(source, binary string) {
	folder, inside := inTree(source)
	if !inside || !r.tree.IsOwn(folder) {
		return
	}
	r.Folders = append(r.Folders, folder)
	r.scope = newScope(r.scope)
	r.set("CMAKE_CURRENT_SOURCE_DIR", source)
	r.set("CMAKE_CURRENT_BINARY_DIR", binary)
	r.runFile(path.Join(source, "CMakeLists.txt"))
	r.scope = r.scope.parent
}

func (r *run) runFile(absolute string) (found bool) {
	file, inside := inTree(absolute)
	commands, found := r.tree.Commands(file)
	if !inside || !found {
		return false
	}
	outerFile, outerFolder := r.file, r.get("CMAKE_CURRENT_LIST_DIR")
	r.file = file
	r.set("CMAKE_CURRENT_LIST_DIR", path.Dir(absolute))
	r.runAll(commands)
	r.file = outerFile
	r.set("CMAKE_CURRENT_LIST_DIR", outerFolder)
	return true
}

func (r *run) runAll(commands []Command) (ended flow) {
	r.depth++
	defer func() { r.depth-- }()
	for i := 0; i < len(commands) && ended == carryOn && r.depth < maxDepth && !r.exhausted(); i++ {
		r.spend(commandWork)
		switch command := commands[i]; command.Name {
		case "if", "foreach", "while", "function", "macro":
			end := r.blockEnd(commands, i)
			ended, i = r.runBlock(command, commands[i+1:end]), end
		case "return":
			ended = returnNow
		case "break":
			ended = breakLoop
		case "continue":
			ended = continueLoop
		default:
			if r.matters(command) {
				r.call(command.Name, r.expandAll(command.Args))
			}
		}
	}
	return ended
}

// matters spares expanding the commonest commands that bear on nothing in a Project.
func (r *run) matters(command Command) bool {
	isIdle := command.Name == "message" || command.Name == "add_executable" || command.Name == "add_dependencies" ||
		command.Name == "set_source_files_properties" || strings.HasPrefix(command.Name, "target_")
	return !isIdle || slices.ContainsFunc(command.Args, func(arg Argument) bool {
		return strings.Contains(arg.Text, "--version-script")
	})
}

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
	is, known := r.idleWords[arg.Text]
	if !known {
		text := strings.ToUpper(arg.Text)
		is = slices.ContainsFunc(noPackagerWords, func(word string) bool { return strings.Contains(text, word) })
		r.idleWords[arg.Text] = is
	}
	return is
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
		if r.spend(commandWork); r.exhausted() {
			break
		}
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
		case areLists && !r.exhausted():
			r.spend(len(r.get(arg)))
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
