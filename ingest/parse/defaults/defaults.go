// Package defaults finds, in the changed lines of a file, the flags and options that got another default value.
package defaults

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// MaxLines is the most changed lines that are searched. A larger diff is an import or is generated.
// What was found is stored, so to change this or the forms below takes a migration.
const MaxLines = 2000

// Unset is the value of a variable of the environment that is read with no default.
const Unset = "unset"

// Edit is what a diff does to one default. Before is "" for a new flag, and After for one that is gone.
type Edit struct{ Name, Before, After string }

// Find returns the edits by name. It leaves out a name that one side gives several values, as under #ifdef.
func Find(deleted, added [][]byte) (edits []Edit) {
	if len(deleted)+len(added) > MaxLines {
		return nil
	}
	before, after := declared(deleted), declared(added)
	if before == nil && after == nil {
		return nil
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, is := before[name], after[name]
		if len(was) > 1 || len(is) > 1 {
			continue
		}
		edit := Edit{Name: name, Before: strings.Join(was, ""), After: strings.Join(is, "")}
		if meaning(edit.Before) != meaning(edit.After) {
			edits = append(edits, edit)
		}
	}
	return edits
}

var (
	punctuation  = strings.NewReplacer(" ", "", "(", "", ")", "")
	numberSuffix = regexp.MustCompile(`\b(\d+)[ul]+\b`)
)

// meaning is the same for values that are only spelt differently: (4ul * 1024) and 4*1024, or "ON" and 1.
func meaning(value string) string {
	value = numberSuffix.ReplaceAllString(punctuation.Replace(strings.ToLower(value)), "$1")
	switch bare := strings.Trim(value, `"'`); bare {
	case "on", "true", "yes":
		return "1"
	case "off", "false", "no":
		return "0"
	case "":
		return value // an empty text is a value
	default:
		return bare
	}
}

// A form is one way to declare a default. Its last group is the value, and those before it make up the name.
type form struct {
	hints   []string // a line has one of these, which is far cheaper to test than the pattern
	pattern *regexp.Regexp
}

func newForm(hints, pattern string) form {
	return form{strings.Fields(hints), regexp.MustCompile(pattern)}
}

var forms = []form{
	// option(KILN_FANS "Build the fans" ON)
	newForm("option OPTION", `^(?i:\w*option)\s*\(\s*(\w+)\s+"[^"]*"\s+([^\s)]+)`),
	// set(KILN_FANS 2 CACHE STRING "How many")
	newForm("CACHE", `^(?i:set)\s*\(\s*(\w+)\s+("[^"]*"|\S+)\s+CACHE\s+(?:BOOL|STRING|PATH)\b`),
	// release(uint, KILN_FANS, 2, "How many")
	newForm("(bool, (int, (uint, (size_t, (cstring,", `^\w+\(\w+,\s*([A-Z][A-Z0-9_]+)\s*,\s*([^,]+),`),
	// KILN_PARAM(Fans, "FANS", 2), which is read from KILN_FANS
	newForm("_PARAM(", `^([A-Z]+_)PARAM\(\w+,\s*"(\w+)",\s*(.+)\)`),
	// DEFINE_int32(fans, 2, "How many")
	newForm("DEFINE_", `^DEFINE_(?:bool|u?int\d+|double|string)\((\w+),\s*([^,]+),`),
	// #define DEFAULT_FANS 2
	newForm("DEFAULT", `^#\s*define\s+(\w*DEFAULT\w*)\s+([^/\\]+?)\s*(?:$|//|/\*)`),
	// constexpr int kDefaultFans = 2;
	newForm("DEFAULT Default", `^(?:static )?const[\w :]* (\w*(?:DEFAULT|Default)\w*)\s*=\s*([^;]+);`),
	// parser.add_argument("--fans", default=2)
	newForm("default=", `add_argument\(.*?["'](--[\w-]+)["'].*\bdefault=("[^"]*"|'[^']*'|[\w.-]+)\s*[,)]`),
	// get_env("KILN_FANS", 2), getenv("KILN_FANS"), os.environ.get("KILN_FANS", "2"), os.environ["KILN_FANS"]
	newForm("nv( environ", `(?i:get_?env\w*|environ(?:\.get)?)[(\[]\s*["']([A-Z][A-Z0-9_]+)["']\s*`+
		`(?:,\s*("[^"]*"|'[^']*'|[\w.-]+)\s*)?[)\]]`),
}

// notAChoice names what the build computes or pins, and no user picks.
var notAChoice = regexp.MustCompile(`^CPACK_|(?i:VERSION|_TAG$|_COMMIT$|_URL$|_HASH$|_SHA\d*$)`)

func declared(lines [][]byte) (values map[string][]string) {
	for _, line := range lines {
		name, value, found := parse(line)
		if !found || notAChoice.MatchString(name) || slices.Contains(values[name], value) {
			continue
		}
		if values == nil {
			values = map[string][]string{}
		}
		values[name] = append(values[name], value)
	}
	return values
}

// mayDeclare turns away most lines of code at once, since a sync passes it every changed line. Each form has a
// quoted text, the word "default" or "env", or a call that opens with a type or follows DEFINE_.
func mayDeclare(line []byte) bool {
	const longestLine = 400 // bytes; a longer one is data or generated code
	if len(line) > longestLine {
		return false
	}
	if call, arguments, isCall := bytes.Cut(line, []byte("(")); isCall {
		first, _, _ := bytes.Cut(arguments, []byte(","))
		hasText := bytes.IndexByte(arguments, '"') >= 0
		if hasText || flagTypes[string(first)] || bytes.HasPrefix(call, []byte("DEFINE_")) {
			return true
		}
	}
	return bytes.Contains(line, []byte("fault")) || bytes.Contains(line, []byte("FAULT")) ||
		bytes.Contains(line, []byte("env"))
}

var flagTypes = map[string]bool{"bool": true, "int": true, "uint": true, "size_t": true, "cstring": true}

func parse(line []byte) (name, value string, found bool) {
	if !mayDeclare(line) {
		return "", "", false
	}
	text := string(bytes.TrimSpace(line))
	for _, f := range forms {
		if !slices.ContainsFunc(f.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
			continue
		}
		if match := f.pattern.FindStringSubmatch(text); match != nil {
			last := len(match) - 1
			value = cmp.Or(strings.ToValidUTF8(strings.TrimSpace(match[last]), "?"), Unset)
			return strings.Join(match[1:last], ""), value, true
		}
	}
	return "", "", false
}
