package surface

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	number = `"?v?(\d+(?:\.\d+)*)"?`
	// No file that holds only a version number is longer.
	versionFileLimit = 512
)

var (
	definePattern = regexp.MustCompile(`^\s*#\s*define\s+(\w+)\s+\(?` + number + `[uU]?\)?\s*(?:$|/[/*])`)
	setPattern    = regexp.MustCompile(`(?i)^\s*set\s*\(\s*([\w${}]+)\s+` + number + `\s*(?:\)|CACHE\b)`)
	// project(x VERSION 1.2), rocm_setup_version(VERSION 1.2), and a property on a line of its own.
	keywordPattern = regexp.MustCompile(`^\s*(?:(?i:project|set_target_properties|set_property|\w*setup_version)\s*\(.*?)?\b((?:SO)?VERSION)\s+` + number + `(?:[\s)]|$)`)
	// get_version("1.2.0"), the way that ROCm's libraries state theirs.
	helperPattern = regexp.MustCompile(`(?i)^\s*get_\w*version\w*\s*\(\s*` + number + `[\s)]`)
	barePattern   = regexp.MustCompile(`^` + number + `$`)
	// Settings that hold the version of something else, or no version at all.
	foreignPattern = regexp.MustCompile(`(?i)(?:^|_)(?:cmake|min|minimum|max|required|len|length|size|mask|shift|for|build|commit|gitdate)(?:_|$)`)
)

// A setting is a version number with the name under which a file states it.
type setting struct{ name, value string }

// versionChanges finds the settings whose value the lines replace. One that is
// only introduced or dropped changes no version.
func versionChanges(deleted, added [][]byte, parse func([]byte) (setting, bool)) []Symbol {
	if len(deleted) == 0 || len(added) == 0 {
		return nil
	}
	old := settings(deleted, parse)
	if len(old) == 0 {
		return nil
	}
	var symbols []Symbol
	for name, now := range settings(added, parse) {
		if was, ok := old[name]; ok && was != now {
			symbols = append(symbols, replaced(name, was, now)...)
		}
	}
	return symbols
}

func replaced(name, was, now string) []Symbol {
	return []Symbol{{Version, name + "=" + was, true}, {Version, name + "=" + now, false}}
}

func settings(lines [][]byte, parse func([]byte) (setting, bool)) map[string]string {
	values := map[string]string{}
	for _, line := range lines {
		if !bytes.Contains(line, []byte("VERSION")) && !bytes.Contains(line, []byte("version")) {
			continue
		}
		if s, ok := parse(line); ok {
			values[s.name] = s.value
		}
	}
	return values
}

func definedVersion(line []byte) (setting, bool) {
	return namedVersion(definePattern.FindSubmatch(line))
}

func cmakeVersion(line []byte) (setting, bool) {
	if match := helperPattern.FindSubmatch(line); match != nil {
		return setting{"VERSION", string(match[1])}, true
	}
	if match := keywordPattern.FindSubmatch(line); match != nil {
		return namedVersion(match)
	}
	return namedVersion(setPattern.FindSubmatch(line))
}

var variableMarks = strings.NewReplacer("${", "", "}", "")

func namedVersion(match [][]byte) (setting, bool) {
	if match == nil {
		return setting{}, false
	}
	name := variableMarks.Replace(string(match[1]))
	return setting{name, string(match[2])}, strings.Contains(strings.ToUpper(name), "VERSION") && !foreignPattern.MatchString(name)
}

func versionFileChange(before, after []byte) []Symbol {
	was, now := versionFile(before), versionFile(after)
	if was == "" || now == "" || was == now {
		return nil
	}
	return replaced("VERSION", was, now)
}

// versionFile reads a file that holds only a version, whole or a part to a
// line. For any other file it returns "".
func versionFile(content []byte) string {
	if len(content) > versionFileLimit {
		return ""
	}
	var parts []string
	for line := range bytes.Lines(bytes.TrimPrefix(content, byteOrderMark)) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		match := barePattern.FindSubmatch(line)
		if match == nil {
			return ""
		}
		parts = append(parts, string(match[1]))
	}
	return strings.Join(parts, ".")
}
