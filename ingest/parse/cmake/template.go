package cmake

import (
	"regexp"
	"slices"
	"strings"
)

var (
	switchLine  = regexp.MustCompile(`#[ \t]*cmakedefine(01)?[ \t]+(\w+)`)
	placeholder = regexp.MustCompile(`@\w+@|\$\{\w+\}`)
)

// Placeholder is what Configure puts for @NAME@. Such values are mostly the version or the date of one build.
const Placeholder = "__configured__"

func switchesOf(template string) (names []string) {
	for _, match := range switchLine.FindAllStringSubmatch(template, -1) {
		names = append(names, match[2])
	}
	return names
}

// Configure makes a header of a template, as configure_file would with these switches on.
func Configure(template string, switches []string) string {
	var header strings.Builder
	for line := range strings.Lines(template) {
		if strings.ContainsAny(line, "@$") {
			line = placeholder.ReplaceAllString(line, Placeholder)
		}
		if strings.Contains(line, "cmakedefine") {
			line = configureSwitch(line, switches)
		}
		header.WriteString(line)
	}
	return header.String()
}

func configureSwitch(line string, switches []string) string {
	match := switchLine.FindStringSubmatch(line)
	if match == nil {
		return line
	}
	name, isNumber := match[2], match[1] != ""
	switch isOn := slices.Contains(switches, name); {
	case isNumber && isOn:
		return "#define " + name + " 1\n"
	case isNumber:
		return "#define " + name + " 0\n"
	case isOn:
		return strings.Replace(line, "cmakedefine", "define", 1)
	}
	return ""
}
