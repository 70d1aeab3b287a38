// Package versions finds the version numbers that the diff of one file changes.
package versions

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Bump is a version number that changed, with the name under which its file states it.
type Bump struct{ Name, From, To string }

// Find returns a file's bumps, by name. It takes the file's two contents, and the lines in which they differ.
// A version that is only introduced or dropped is no bump.
func Find(role Role, before, after []byte, deleted, added [][]byte) []Bump {
	switch role {
	case Header:
		return bumpsInLines(deleted, added, definedVersion)
	case Build:
		if from, to := wholeFileVersion(before), wholeFileVersion(after); from != "" && to != "" && from != to {
			return []Bump{{unnamed, from, to}}
		}
		return bumpsInLines(deleted, added, cmakeVersion)
	}
	return nil
}

// IsOwn tells a component's own version from that of a dependency, such as GTEST_VERSION. Its name is a general one,
// is the component's, or is that of a part of the number, since nobody pins a dependency part by part.
func IsOwn(name, component string) bool {
	owner, _, _ := strings.Cut(strings.ToLower(name), "version")
	owner, component = strings.Trim(owner, "_"), strings.ToLower(component)
	return generalName.MatchString(name) || strings.Contains(component, owner) || strings.HasPrefix(owner, component)
}

var generalName = regexp.MustCompile(`(?i)^(?:so|lib|pkg|package|project|default)\w*version|major|minor|patch`)

// unnamed is the name of a version that its file gives none.
const unnamed = "VERSION"

const number = `"?v?(\d+(?:\.\d+)*)"?`

// The first three match a name and a number, and the next two only a number.
var (
	// #define GPU_VERSION_MAJOR 1
	defineLine = regexp.MustCompile(`^\s*#\s*define\s+(\w+)\s+\(?` + number + `[uU]?\)?\s*(?:$|/[/*])`)
	// set(GPU_VERSION 1.2)
	setLine = regexp.MustCompile(`(?i)^\s*set\s*\(\s*([\w${}]+)\s+` + number + `\s*(?:\)|CACHE\b)`)
	// project(gpu VERSION 1.2), rocm_setup_version(VERSION 1.2), or a property on a line of its own
	keywordLine = regexp.MustCompile(
		`^\s*(?:(?i:project|set_target_properties|set_property|\w*setup_version)\s*\(.*?)?` +
			`\b((?:SO)?VERSION)\s+` + number + `(?:[\s)]|$)`)
	// get_version("1.2.0"), which is how ROCm's libraries state theirs
	helperLine = regexp.MustCompile(`(?i)^\s*get_\w*version\w*\s*\(\s*` + number + `[\s)]`)
	numberLine = regexp.MustCompile(`^` + number + `$`)

	// A name with one of these words holds the version of something else, or no version at all.
	foreignName = regexp.MustCompile(
		`(?i)(?:^|_)(?:cmake|min|minimum|max|required|len|length|size|mask|shift|for|build|commit|gitdate)(?:_|$)`)
)

// lineReader returns the version that a line states. The name is empty if it states none.
type lineReader func(line []byte) (name, version string)

func bumpsInLines(deleted, added [][]byte, read lineReader) (bumps []Bump) {
	if len(added) == 0 {
		return nil
	}
	old := versionsIn(deleted, read)
	if len(old) == 0 {
		return nil
	}
	now := versionsIn(added, read)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if from, had := old[name]; had && from != now[name] {
			bumps = append(bumps, Bump{name, from, now[name]})
		}
	}
	return bumps
}

func versionsIn(lines [][]byte, read lineReader) map[string]string {
	versions := map[string]string{}
	for _, line := range lines {
		// This spares nearly all lines the regular expressions.
		if !bytes.Contains(line, []byte("VERSION")) && !bytes.Contains(line, []byte("version")) {
			continue
		}
		if name, version := read(line); name != "" {
			versions[name] = version
		}
	}
	return versions
}

func definedVersion(line []byte) (name, version string) {
	return ownVersion(defineLine.FindSubmatch(line))
}

func cmakeVersion(line []byte) (name, version string) {
	if match := helperLine.FindSubmatch(line); match != nil {
		return unnamed, string(match[1])
	}
	if match := keywordLine.FindSubmatch(line); match != nil {
		return ownVersion(match)
	}
	return ownVersion(setLine.FindSubmatch(line))
}

var variableMarks = strings.NewReplacer("${", "", "}", "")

// ownVersion takes a match of a name and a number, if the name says that it is the library's own version.
func ownVersion(match [][]byte) (name, version string) {
	if match == nil {
		return "", ""
	}
	name = variableMarks.Replace(string(match[1]))
	if !strings.Contains(strings.ToUpper(name), "VERSION") || foreignName.MatchString(name) {
		return "", ""
	}
	return name, string(match[2])
}

// maxVersionFile is longer than any file that holds only a version and comments on it.
const maxVersionFile = 512

// wholeFileVersion reads a file that holds only a version, whole or a part to a line. For any other it returns "".
func wholeFileVersion(content []byte) string {
	if len(content) > maxVersionFile {
		return ""
	}
	var parts []string
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		match := numberLine.FindSubmatch(line)
		if match == nil {
			return ""
		}
		parts = append(parts, string(match[1]))
	}
	return strings.Join(parts, ".")
}
