package cmake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// call runs a command that opens no block. Those that bear on nothing in a Project do nothing.
func (r *run) call(name string, args []string) {
	r.noteVersionScripts(args)
	if f := r.functions[name]; f != nil && !strings.HasPrefix(name, "rocm_") {
		r.callFunction(f, args)
	} else if len(args) > 0 && !r.callOfLanguage(name, args) {
		r.callOfProject(name, args)
	}
}

func (r *run) callOfLanguage(name string, args []string) (known bool) {
	switch name {
	case "set":
		r.setCommand(args)
	case "unset":
		r.setCommand(args[:1])
	case "option":
		r.setCommand([]string{args[0], at(args, 2), "CACHE"})
	case "list":
		r.listCommand(args[0], at(args, 1), args[min(2, len(args)):])
	case "string":
		r.stringCommand(args)
	case "math":
		r.set(at(args, 1), evaluate(at(args, 2)))
	case "file":
		r.fileCommand(args[0], args[1:])
	case "get_filename_component":
		r.filenameComponent(args[0], at(args, 1), at(args, 2))
	case "cmake_parse_arguments":
		r.parseArguments(args)
	case "include":
		r.include(args[0])
	case "add_subdirectory":
		r.enterFolder(r.inSource(args[0]), r.inBinary(path.Clean(strings.TrimPrefix(args[0], r.inSource("")+"/"))))
	default:
		return false
	}
	return true
}

func (r *run) include(name string) {
	if strings.HasSuffix(name, ".cmake") || strings.Contains(name, "/") {
		r.runFile(r.inSource(name))
		return
	}
	for _, folder := range r.list("CMAKE_MODULE_PATH") {
		if r.spend(commandWork); r.runFile(r.inSource(path.Join(folder, name+".cmake"))) {
			return
		}
	}
}

func (r *run) listCommand(verb, name string, args []string) {
	if old := r.get(name); verb == "APPEND" && old != "" {
		r.set(name, append([]string{old}, args...)...)
		return
	}
	switch items := r.list(name); verb {
	case "APPEND":
		r.set(name, args...)
	case "PREPEND":
		r.set(name, append(args, items...)...)
	case "INSERT": // the order matters to nothing that is read here
		r.set(name, append(items, args[min(1, len(args)):]...)...)
	case "REMOVE_ITEM":
		r.spend(len(items) * len(args))
		r.set(name, slices.DeleteFunc(items, func(item string) bool { return slices.Contains(args, item) })...)
	case "LENGTH":
		r.set(at(args, 0), strconv.Itoa(len(items)))
	case "GET":
		index, _ := strconv.Atoi(at(args, 0))
		if index < 0 {
			index += len(items)
		}
		r.set(at(args, len(args)-1), at(items, index))
	}
}

func (r *run) stringCommand(args []string) {
	from := func(i int) string { return strings.Join(args[min(i, len(args)):], "") }
	switch args[0] {
	case "APPEND":
		r.set(at(args, 1), r.get(at(args, 1))+from(2))
	case "CONCAT":
		r.set(at(args, 1), from(2))
	case "TOLOWER":
		r.set(at(args, 2), strings.ToLower(at(args, 1)))
	case "TOUPPER":
		r.set(at(args, 2), strings.ToUpper(at(args, 1)))
	case "STRIP":
		r.set(at(args, 2), strings.TrimSpace(at(args, 1)))
	case "FIND":
		r.set(at(args, 3), strconv.Itoa(strings.Index(at(args, 1), at(args, 2))))
	case "REPLACE":
		r.spend(strings.Count(from(4), at(args, 1)) * len(at(args, 2)))
		r.set(at(args, 3), strings.ReplaceAll(from(4), at(args, 1), at(args, 2)))
	case "REGEX":
		r.regexCommand(at(args, 1), at(args, 2), args[min(3, len(args)):])
	}
}

var backReference = regexp.MustCompile(`\\(\d)`)

func (r *run) regexCommand(verb, expression string, args []string) {
	input := func(from int) string { return strings.Join(args[min(from, len(args)):], "") }
	pattern := r.pattern(expression, len(input(1)))
	switch {
	case pattern == nil:
	case verb == "MATCH":
		r.set(at(args, 0), at(r.match(expression, input(1)), 0))
	case verb == "MATCHALL":
		r.spendOnAll(pattern, input(1))
		r.set(at(args, 0), pattern.FindAllString(input(1), -1)...)
	case verb == "REPLACE":
		r.spendOnAll(pattern, input(2))
		r.spend(len(input(2)) * len(at(args, 0)))
		r.set(at(args, 1), pattern.ReplaceAllString(input(2), backReference.ReplaceAllString(at(args, 0), "$${$1}")))
	}
}

// rescanDiscount allows for real expressions, which read little beyond the end of a match.
const rescanDiscount = 16

// spendOnAll charges for finding every match. The search for each may read on to the end of the input.
func (r *run) spendOnAll(pattern *regexp.Regexp, input string) {
	each := len(pattern.String())*len(input)/rescanDiscount + pathWork
	r.spend(each * len(pattern.FindAllStringIndex(input, (maxWork-r.work)/each+1)))
}

// pattern returns nil for an expression that Go does not take.
func (r *run) pattern(expression string, inputLength int) *regexp.Regexp {
	r.spend(len(expression)*inputLength + commandWork)
	if _, known := r.patterns[expression]; !known {
		r.spend(len(expression) * commandWork)
		// In CMake a brace counts nothing, and a dot matches a line break too.
		r.patterns[expression], _ = regexp.Compile("(?s)" + strings.ReplaceAll(expression, "{", "[{]"))
	}
	return r.patterns[expression]
}

func (r *run) match(expression, input string) (groups []string) {
	if pattern := r.pattern(expression, len(input)); pattern != nil {
		groups = pattern.FindStringSubmatch(input)
	}
	for i, group := range groups {
		r.set("CMAKE_MATCH_"+strconv.Itoa(i), group)
	}
	return groups
}

// evaluate knows sums and products, which is how projects make one number of a version. For all else it returns "".
func evaluate(expression string) string {
	if len(expression) > maxConditionLength {
		return ""
	}
	if open := strings.LastIndexByte(expression, '('); open >= 0 {
		inner, rest, _ := strings.Cut(expression[open+1:], ")")
		return evaluate(expression[:open] + cmp.Or(evaluate(inner), "unknown") + rest)
	}
	sum := 0
	for term := range strings.SplitSeq(expression, "+") {
		product := 1
		for factor := range strings.SplitSeq(term, "*") {
			number, err := strconv.Atoi(strings.TrimSpace(factor))
			if err != nil {
				return ""
			}
			product *= number
		}
		sum += product
	}
	return strconv.Itoa(sum)
}

func (r *run) parseArguments(args []string) {
	if args[0] == "PARSE_ARGV" {
		skipped, _ := strconv.Atoi(at(args, 1))
		given := r.list("ARGV")
		args = slices.Concat(args[min(2, len(args)):], given[min(max(skipped, 0), len(given)):])
	}
	const fixed = 4 // the prefix and three lists of keywords
	if len(args) < fixed {
		return
	}
	prefix, flags := args[0]+"_", r.split(nil, args[1])
	keywords := slices.Concat(flags, r.split(nil, args[2]), r.split(nil, args[3]))
	r.spend(len(keywords) * len(args))
	found := sections(args[fixed:], keywords...)
	r.set(prefix+"UNPARSED_ARGUMENTS", found[""]...)
	for i, keyword := range keywords {
		values, given := found[keyword]
		if i < len(flags) {
			values = []string{strconv.FormatBool(given)}
		}
		r.setCommand(append([]string{prefix + keyword}, values...))
	}
}

// sections returns the arguments that follow each keyword, and under "" those before the first.
func sections(args []string, keywords ...string) map[string][]string {
	found, current := map[string][]string{}, ""
	for _, arg := range args {
		if !slices.Contains(keywords, arg) {
			found[current] = append(found[current], arg)
		} else if current = arg; found[current] == nil {
			found[current] = []string{}
		}
	}
	return found
}
