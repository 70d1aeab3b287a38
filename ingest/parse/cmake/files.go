package cmake

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/paths"
)

// inTree turns a path as CMake sees it into one within the tree.
func inTree(absolute string) (relative string, inside bool) {
	return under(path.Clean(absolute), sourceRoot)
}

// under returns the part of a path below a folder, which is "" for the folder itself.
func under(file, folder string) (rest string, inside bool) {
	if file == folder {
		return "", true
	}
	return strings.CutPrefix(file, folder+"/")
}

func (r *run) absolute(folder, file string) string {
	r.spend(pathWork + len(file))
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(folder, file)
}

func (r *run) inSource(file string) string {
	return r.absolute(r.read("CMAKE_CURRENT_SOURCE_DIR"), file)
}

func (r *run) inBinary(file string) string {
	return r.absolute(r.read("CMAKE_CURRENT_BINARY_DIR"), file)
}

func (r *run) exists(file string) bool {
	relative, inside := inTree(r.inSource(file))
	if !inside || file == "" {
		return false
	}
	folder, name := path.Split(relative)
	names := r.tree.List(strings.TrimSuffix(folder, "/"))
	r.spend(len(names))
	return relative == "" || slices.Contains(names, name) || slices.Contains(names, name+"/")
}

// walk visits the files under a folder of the tree, by their paths below it.
func (r *run) walk(folder, below string, visit func(file string)) {
	for _, name := range r.tree.List(strings.Trim(folder+"/"+below, "/")) {
		r.spend(len(folder) + len(below) + commandWork)
		if strings.HasSuffix(name, "/") {
			r.walk(folder, below+name, visit)
		} else {
			visit(below + name)
		}
	}
}

func (r *run) fileCommand(verb string, args []string) {
	switch verb {
	case "READ", "STRINGS":
		r.readFile(verb, args)
	case "GLOB", "GLOB_RECURSE":
		r.glob(verb == "GLOB_RECURSE", at(args, 0), args[min(1, len(args)):])
	case "COPY":
		parts := sections(args, "DESTINATION", "FILES_MATCHING", "PATTERN", "REGEX", "FILE_PERMISSIONS")
		to := r.inBinary(at(parts["DESTINATION"], 0))
		for _, source := range parts[""] {
			r.copy(r.inSource(source), r.join(to, keptName(source)))
		}
	}
}

func (r *run) join(folder, file string) string {
	r.spend(pathWork + len(folder) + len(file))
	return path.Join(folder, file)
}

func (r *run) matches(pattern, name string) bool {
	r.spend(len(pattern) * (1 + len(name)*strings.Count(pattern, "*")/itemWork))
	matches, _ := path.Match(pattern, name)
	return matches
}

// keptName returns what a copy or an install keeps of a folder's name: nothing, if a slash ends it.
func keptName(source string) string {
	if strings.HasSuffix(source, "/") {
		return ""
	}
	return path.Base(source)
}

func (r *run) readFile(verb string, args []string) {
	var text string
	if file, inside := inTree(r.inSource(at(args, 0))); inside {
		text, _ = r.tree.Text(file)
	}
	if verb == "READ" {
		r.set(at(args, 1), text)
		return
	}
	r.spend(len(text))
	lines := strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' })
	if i := slices.Index(args, "REGEX"); i >= 0 {
		pattern := r.pattern(at(args, i+1), len(text))
		lines = slices.DeleteFunc(lines, func(line string) bool { return pattern == nil || !pattern.MatchString(line) })
	}
	r.set(at(args, 1), lines...)
}

// glob looks only for headers: listing a project's sources would read most of its folders for nothing.
func (r *run) glob(recursive bool, name string, args []string) {
	var found []string
	relativeTo := at(sections(args, "RELATIVE")["RELATIVE"], 0)
	for _, arg := range args {
		parent, pattern := path.Split(r.inSource(arg))
		folder, inside := inTree(parent)
		if !inside || !strings.Contains(pattern, "*") || !strings.Contains(pattern, ".h") && pattern != "*" {
			continue
		}
		add := func(file string) {
			if r.matches(pattern, path.Base(file)) {
				file = r.join(parent, file)
				rest, _ := under(file, r.join(cmp.Or(relativeTo, "/nowhere"), ""))
				found = append(found, rest)
			}
		}
		if recursive {
			r.walk(folder, "", add)
			continue
		}
		for _, file := range r.tree.List(folder) {
			r.spend(commandWork)
			add(file)
		}
	}
	r.set(name, found...)
}

func (r *run) filenameComponent(name, file, mode string) {
	switch mode {
	case "DIRECTORY", "PATH":
		r.set(name, strings.TrimSuffix(path.Dir(file), "."))
	case "NAME":
		r.set(name, path.Base(file))
	case "NAME_WE":
		stem, _, _ := strings.Cut(path.Base(file), ".")
		r.set(name, stem)
	case "ABSOLUTE", "REALPATH":
		r.set(name, r.inSource(file))
	}
}

// copied is a file or a folder that the build makes from one in the tree.
type copied struct {
	to, source       string
	isTemplate       bool
	switches, values []string
}

func (r *run) copy(from, to string) {
	if source, inside := inTree(from); inside {
		r.copies = append(r.copies, copied{to: to, source: source})
	}
}

// configureFile keeps which of a header's #cmakedefine are on, and the values in a version script, as the variables
// are when it is called.
func (r *run) configureFile(args []string) {
	source, inside := inTree(r.inSource(args[0]))
	if !inside {
		return
	}
	c := copied{to: r.inBinary(at(args, 1)), source: source, isTemplate: !slices.Contains(args, "COPYONLY")}
	if strings.HasPrefix(path.Ext(c.to), ".h") && c.isTemplate {
		text, _ := r.tree.Text(source)
		r.spend(len(text))
		for _, name := range switchesOf(text) {
			if IsTrue(r.get(name)) {
				c.switches = append(c.switches, name)
			}
		}
	}
	if paths.MayListExports(source) || paths.MayListExports(c.to) {
		text, _ := r.tree.Text(source)
		r.spend(len(text))
		for _, name := range placeholder.FindAllString(text, -1) {
			// One with no value comes from outside the tree.
			c.values = append(c.values, name, cmp.Or(r.read(strings.Trim(name, "@${}")), name))
		}
	}
	r.copies = append(r.copies, c)
}

// noteCopies finds "cmake -E copy FROM TO" and its like among the arguments of a command.
func (r *run) noteCopies(args []string) {
	for i, arg := range args {
		if at(args, i-1) == "-E" && strings.HasPrefix(arg, "copy") {
			r.copy(r.inSource(at(args, i+1)), r.inBinary(at(args, i+2)))
		}
	}
}
