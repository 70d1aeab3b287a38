// Package cmake tells what a project's CMake files install, require and call their libraries. It runs as much of
// the language as that takes, as for a fresh build on x86-64 Linux, on the files of one tree: it starts no program
// and opens nothing else. A packager may turn any option on, so it also looks into the branches that are not taken.
package cmake

import (
	"path"
	"regexp"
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
	// itemWork is what an item of a list counts for, and pathWork what a path does, besides their bytes.
	itemWork = 16
	pathWork = 64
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
	file      string // of the command being run

	untaken            int // how many of the enclosing branches are not taken
	journal            []assignment
	work, depth, loops int
}

// Read runs the CMakeLists.txt in each of the folders.
func Read(tree Tree, folders []string) (project Project) {
	defer func() {
		if cause := recover(); cause == (pastBound{}) {
			project = Project{Exhausted: true}
		} else if cause != nil {
			panic(cause)
		}
	}()
	r := &run{
		findings: findings{libraries: map[string]*library{}, requirements: map[string]Requirement{}}, tree: tree,
		functions: map[string]*function{}, patterns: map[string]*regexp.Regexp{},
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

// pastBound is what a run panics with, wherever it is, once it has done all the work that it may.
type pastBound struct{}

// spend is called by the few functions through which any command must go to make a text, a list or a path, or to
// look at the tree. So the bound holds for the run as a whole.
func (r *run) spend(work int) {
	if r.work += work; r.work > maxWork {
		panic(pastBound{})
	}
}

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
	r.spend(len(absolute) + len(commands))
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
	for i := 0; i < len(commands) && ended == carryOn && r.depth < maxDepth; i++ {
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
			r.call(command.Name, r.expandAll(command.Args))
		}
	}
	return ended
}
