package cmake

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Project is what the CMake files of a tree say.
type Project struct {
	Installed      []Installed
	Libraries      []Library     // the shared ones that have a version, by name
	Requirements   []Requirement // by name
	VersionScripts []Installed
	Folders        []string // those that it builds
	// Exhausted says that the run was cut short, so that nothing is known.
	Exhausted bool
}

// Installed is a file of the tree that users get.
type Installed struct {
	Source      string
	Destination string // under the prefix
	IsTemplate  bool   // it goes through Configure
	Switches    []string
	Values      []string // for a version script, each placeholder and then its value
}

// Library is a shared library.
type Library struct {
	Name    string // libamd_smi
	Version string // of its soname; empty if it comes from outside the tree
	File    string
}

// Requirement is a package that the build looks for.
type Requirement struct {
	Name     string
	Version  string // the lowest that will do
	Required bool
	File     string
}

// findings are what a run has met so far.
type findings struct {
	Project
	copies       []copied
	installs     []install
	libraries    map[string]*library // by target
	requirements map[string]Requirement
	scripts      []string // as CMake sees them
}

type library struct {
	Library
	isShared bool
	// setAt gives, by property, within how many branches that are not taken it was set. The fewest wins.
	setAt map[string]int
}

// callOfProject also knows the commands of rocm-cmake, which ROCm's libraries get from another package.
func (r *run) callOfProject(name string, args []string) {
	switch name {
	case "project":
		r.projectCommand(args)
	case "rocm_setup_version":
		r.setVersion(at(sections(args, "VERSION")["VERSION"], 0))
	case "configure_file":
		r.configureFile(args)
	case "execute_process", "add_custom_command", "add_custom_target":
		r.noteCopies(args)
	case "install", "rocm_install", "rocm_install_targets":
		r.installCommand(args)
	case "add_library":
		r.addLibrary(args[0], args[1:])
	case "set_target_properties", "set_property":
		r.setProperties(sections(args, "TARGET", "PROPERTIES", "PROPERTY", "APPEND"))
	case "rocm_set_soversion":
		major, _, _ := strings.Cut(at(args, 1), ".")
		r.setProperty(args[0], "SOVERSION", major)
	default:
		for _, needed := range RequirementsOf(name, args) {
			r.require(needed)
		}
	}
}

func (r *run) projectCommand(args []string) {
	r.set("PROJECT_NAME", args[0])
	if r.get("CMAKE_PROJECT_NAME") == "" {
		r.set("CMAKE_PROJECT_NAME", args[0])
	}
	for _, prefix := range []string{"PROJECT", args[0]} {
		r.set(prefix+"_SOURCE_DIR", r.inSource(""))
		r.set(prefix+"_BINARY_DIR", r.inBinary(""))
	}
	r.setVersion(at(sections(args, "VERSION")["VERSION"], 0))
}

func (r *run) setVersion(version string) {
	for _, prefix := range []string{"PROJECT", r.get("PROJECT_NAME")} {
		r.set(prefix+"_VERSION", version)
		for i, part := range []string{"MAJOR", "MINOR", "PATCH"} {
			r.set(prefix+"_VERSION_"+part, at(strings.SplitN(version, ".", 4), i))
		}
	}
}

func (r *run) addLibrary(target string, args []string) {
	isShared := !slices.ContainsFunc(args, func(arg string) bool {
		return arg == "STATIC" || arg == "OBJECT" || arg == "INTERFACE" || arg == "ALIAS" || arg == "IMPORTED"
	})
	if r.libraries[target] == nil {
		r.libraries[target] = &library{Library: Library{Name: "lib" + target, File: r.file}, setAt: map[string]int{}}
	}
	r.libraries[target].isShared = r.libraries[target].isShared || isShared
}

func (r *run) setProperties(parts map[string][]string) {
	properties := slices.Concat(parts["PROPERTIES"], parts["PROPERTY"])
	for _, target := range append(parts[""], parts["TARGET"]...) {
		for i := 0; i < len(properties); i++ {
			r.setProperty(target, properties[i], at(properties, i+1))
		}
	}
}

var plainVersion = regexp.MustCompile(`^\d+(\.\d+)*$`)

func (r *run) setProperty(target, property, text string) {
	l := r.libraries[target]
	if r.spend(itemWork + len(target) + len(property) + len(text)); l == nil {
		return
	}
	if untaken, isSet := l.setAt[property]; isSet && untaken < r.untaken {
		return
	}
	switch l.setAt[property] = r.untaken; property {
	case "OUTPUT_NAME":
		l.Name = "lib" + cmp.Or(text, target)
	case "SOVERSION":
		l.Version = plainVersion.FindString(text)
	case "PUBLIC_HEADER":
		for _, header := range r.split(nil, text) {
			r.installs = append(r.installs, install{from: r.inSource(header), to: "include/" + path.Base(header)})
		}
	}
}

// RequirementsOf returns the packages that a command looks for, if it is one that does.
func RequirementsOf(command string, args []string) (found []Requirement) {
	required := slices.Contains(args, "REQUIRED")
	lowest := func(versions string) string {
		version, _, _ := strings.Cut(versions, "...")
		return plainVersion.FindString(version)
	}
	switch {
	case len(args) == 0:
	case command == "cmake_minimum_required":
		found = append(found, Requirement{Name: "CMake", Version: lowest(at(args, 1)), Required: true})
	case command == "find_package":
		found = append(found, Requirement{Name: args[0], Version: lowest(at(args, 1)), Required: required})
	case command == "pkg_check_modules":
		for _, module := range args[1:] {
			if name, version, _ := strings.Cut(module, ">="); name != strings.ToUpper(name) { // no keyword
				found = append(found, Requirement{Name: name, Version: lowest(version), Required: required})
			}
		}
	}
	return found
}

// require keeps the strictest of all that is asked of one package.
func (r *run) require(needed Requirement) {
	known, found := r.requirements[needed.Name]
	if !found || CompareVersions(needed.Version, known.Version) > 0 {
		known.Name, known.Version, known.File = needed.Name, needed.Version, r.file
	}
	known.Required = known.Required || needed.Required
	r.requirements[needed.Name] = known
}

var versionScript = regexp.MustCompile(`--version-script(?:[=,]| -Wl,)"?([^\s,;">]+)`)

func (r *run) noteVersionScripts(args []string) {
	for _, arg := range args {
		if strings.Contains(arg, "--version-script") {
			for _, match := range versionScript.FindAllStringSubmatch(arg, -1) {
				r.scripts = append(r.scripts, r.inSource(match[1]))
			}
		}
	}
}

func (r *run) project() Project {
	for _, i := range r.installs {
		r.resolve(i, func(file Installed) { r.Installed = append(r.Installed, file) })
	}
	for _, script := range r.scripts {
		r.resolve(install{from: script}, func(file Installed) {
			r.VersionScripts = append(r.VersionScripts, file)
		})
	}
	for _, target := range slices.Sorted(maps.Keys(r.libraries)) {
		l := r.libraries[target]
		if _, isVersioned := l.setAt["SOVERSION"]; isVersioned && l.isShared {
			r.Libraries = append(r.Libraries, l.Library)
		}
	}
	r.Requirements = slices.SortedFunc(maps.Values(r.requirements), func(a, b Requirement) int {
		return cmp.Compare(a.Name, b.Name)
	})
	return r.Project
}
