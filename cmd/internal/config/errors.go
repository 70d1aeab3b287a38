package config

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest/source/fetch"
	"rocaudit/store"
)

// explain names the line of each fault. It never quotes the line, which could hold a password.
func explain(path string, err error) error {
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		faults := make([]error, len(unknown.Errors))
		for i, fault := range unknown.Errors {
			line, _ := fault.Position()
			faults[i] = fmt.Errorf("%s, line %d: unknown key %q; %s", path, line,
				fetch.Redact(strings.Join(fault.Key(), ".")), hint(fault.Key()))
		}
		return errors.Join(faults...)
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return fmt.Errorf("%s, line %d: %s", path, line,
			inPlainWords(fetch.Redact(strings.TrimPrefix(malformed.Error(), "toml: "))))
	}
	return fmt.Errorf("%s: %w", path, err)
}

var wrongType = regexp.MustCompile(`^cannot decode TOML (.+?) into (?:struct field \S+ of type )?\*?(\S+)$`)

// inPlainWords says how a value is written, where the library names Go's types or a character's number.
func inPlainWords(fault string) string {
	match := wrongType.FindStringSubmatch(fault)
	switch {
	case strings.Contains(fault, "escape") || strings.Contains(fault, "unicode code point"):
		return backslashCure
	case strings.Contains(fault, "U+00E2"): // the first byte of a curly quote
		return `this looks like a word processor's curly quote or dash; type a plain one, as in "text"`
	case strings.Contains(fault, "U+00C2"): // the first byte of a no-break space
		return "this looks like a no-break space, as a web page leaves it; type a plain one"
	case match == nil:
		return fault
	}
	wanted := map[string]string{
		"[]string": `a list, as in ["a", "b"]`, "string": "text in quotes", "bool": "true or false, without quotes",
		"int": "a whole number, without quotes",
	}[match[2]]
	if wanted == "" {
		return `this key takes no ` + match[1] + `; "rocaudit config --default" shows how it is written`
	}
	return "this key takes no " + match[1] + "; write " + wanted
}

// hint finds the part of a dotted key that is unknown, and names what could stand there.
func hint(key toml.Key) string {
	table := reflect.TypeFor[Config]()
	for _, part := range key {
		names, types := keysOf(table)
		if table = types[part]; table != nil {
			continue
		}
		if nearest := store.Nearest(part, names); len(nearest) > 0 {
			return fmt.Sprintf("did you mean %q?", nearest[0])
		} else if len(names) > 0 {
			return "the keys there are " + strings.Join(names, ", ")
		}
		break
	}
	return `"rocaudit config --default" shows the keys`
}

func keysOf(table reflect.Type) (names []string, types map[string]reflect.Type) {
	for table.Kind() == reflect.Slice || table.Kind() == reflect.Pointer {
		table = table.Elem()
	}
	if table.Kind() != reflect.Struct {
		return nil, nil
	}
	types = map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(table) {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
			names, types[name] = append(names, name), field.Type
		}
	}
	return names, types
}
