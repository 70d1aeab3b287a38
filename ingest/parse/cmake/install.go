package cmake

import (
	"path"
	"slices"
	"strings"
)

// install is a file or a folder that is installed. It is looked for once the run is over, since the
// command that makes it may come later.
type install struct {
	from, to string
	isFolder bool
	// A folder's files are left out if their path has an excluded part, or if there are patterns and none matches.
	patterns, excluded []string
}

var installKeywords = strings.Fields(`FILES DIRECTORY TARGETS INCLUDE PROGRAMS EXPORT CODE SCRIPT DESTINATION TYPE
	COMPONENT RENAME OPTIONAL PERMISSIONS FILE_PERMISSIONS DIRECTORY_PERMISSIONS USE_SOURCE_PERMISSIONS FILES_MATCHING
	PATTERN REGEX EXCLUDE CONFIGURATIONS EXCLUDE_FROM_ALL PREFIX PRIVATE`)

func (r *run) installCommand(args []string) {
	parts := sections(args, installKeywords...)
	if _, isPrivate := parts["PRIVATE"]; isPrivate { // rocm-cmake keeps those out of the include path
		return
	}
	to := at(parts["DESTINATION"], 0)
	if at(parts["TYPE"], 0) == "INCLUDE" || slices.Contains(args, "TYPE") && parts["INCLUDE"] != nil {
		to = "include"
	}
	patterns, excluded := patternsOf(args)
	for _, file := range parts["FILES"] {
		name := at(append(parts["RENAME"], path.Base(file)), 0)
		r.installs = append(r.installs, install{from: r.inSource(file), to: r.join(to, name)})
	}
	for _, folder := range parts["DIRECTORY"] {
		i := install{from: r.inSource(folder), to: r.join(to, keptName(folder)), isFolder: true}
		i.patterns, i.excluded = patterns, excluded
		r.installs = append(r.installs, i)
	}
	for _, folder := range parts["INCLUDE"] { // of rocm_install_targets
		r.installs = append(r.installs, install{from: r.inSource(folder), to: "include", isFolder: true})
	}
}

func patternsOf(args []string) (patterns, excluded []string) {
	isMatching := slices.Contains(args, "FILES_MATCHING")
	for i, arg := range args {
		switch {
		case arg != "PATTERN":
		case at(args, i+2) == "EXCLUDE":
			excluded = append(excluded, at(args, i+1))
		case isMatching:
			patterns = append(patterns, at(args, i+1))
		}
	}
	return patterns, excluded
}

func (r *run) takes(i install, file string) bool {
	matchesAny := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return r.matches(pattern, name) })
	}
	return (len(i.patterns) == 0 || matchesAny(i.patterns, path.Base(file))) &&
		!slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return matchesAny(i.excluded, part) })
}

// resolve visits the files of the tree that an install takes, directly or from where the build has copied them.
func (r *run) resolve(i install, visit func(Installed)) {
	if source, inside := inTree(i.from); inside {
		r.resolveInTree(i, copied{source: source}, "", visit)
	}
	for _, c := range r.copies {
		r.spend(1 + (len(i.from)+len(c.to))/itemWork)
		if rest, holds := under(i.from, c.to); holds {
			c.source = r.join(c.source, rest)
			r.resolveInTree(i, c, "", visit)
		} else if below, isBelow := under(c.to, i.from); isBelow && i.isFolder {
			r.resolveInTree(i, c, below, visit)
		}
	}
}

// resolveInTree visits a file, or each in a folder. It goes below the install's destination.
func (r *run) resolveInTree(i install, c copied, below string, visit func(Installed)) {
	take := func(file string) {
		r.spend(commandWork + len(i.to) + len(c.switches))
		if r.takes(i, path.Join(below, file)) {
			visit(Installed{r.join(c.source, file), path.Join(i.to, below, file), c.isTemplate, c.switches, c.values})
		}
	}
	if len(r.tree.List(c.source)) == 0 {
		if r.exists(path.Join(sourceRoot, c.source)) {
			take("")
		}
	} else if i.isFolder && mayHoldHeaders(path.Join(i.to, below)) {
		r.walk(c.source, "", take)
	}
}

// mayHoldHeaders spares the walk through samples, tests and data that are installed too.
func mayHoldHeaders(destination string) bool {
	return !slices.ContainsFunc(strings.Split(destination, "/"), func(part string) bool {
		return part == "share" || part == "libexec" || part == "bin"
	})
}
