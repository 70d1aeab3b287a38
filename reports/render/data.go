package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// jsonSchema numbers the shape of JSON output. It changes only if a field is removed or changes its meaning.
const jsonSchema = 1

// WriteJSON writes the document's data as one object, whose first field is "schema".
func WriteJSON(w io.Writer, d *Document) error {
	object, err := encodeJSON(d.Data, "  ")
	if err != nil {
		return err
	}
	fields, isObject := bytes.CutPrefix(object, []byte("{"))
	if !isObject {
		return fmt.Errorf("the data of %q is not a JSON object", d.Title)
	}
	separator := ","
	if string(fields) == "}" {
		separator = "\n"
	}
	_, err = fmt.Fprintf(w, "{\n  \"schema\": %d%s%s\n", jsonSchema, separator, fields)
	return err
}

// encodeJSON also escapes the controls that JSON allows raw, since JSON is read on terminals too.
func encodeJSON(value any, indent string) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	rest := bytes.TrimSpace(buffer.Bytes())
	var escaped []byte
	for {
		at := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && isControl(r) })
		if at < 0 {
			return append(escaped, rest...), nil
		}
		control, size := utf8.DecodeRune(rest[at:])
		escaped = fmt.Appendf(escaped, `%s\u%04x`, rest[:at], control)
		rest = rest[at+size:]
	}
}

// WriteCSV writes the document's records under a line of column names.
func WriteCSV(w io.Writer, d *Document) error {
	out := csv.NewWriter(w)
	var fields []string
	for _, row := range append([][]string{d.Records.Columns}, d.Records.Rows...) {
		fields = fields[:0]
		for _, field := range row {
			fields = append(fields, csvText(field))
		}
		if err := out.Write(fields); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

var signedNumber = regexp.MustCompile(`^[-+]\d+(\.\d+)?$`)

// csvText puts an apostrophe before text that a spreadsheet would run as a formula.
func csvText(s string) string {
	s = CleanLines(s)
	start := strings.TrimLeft(s, " \t\n")
	if start != "" && strings.IndexByte("=+-@", start[0]) >= 0 && !signedNumber.MatchString(s) {
		return "'" + s
	}
	return s
}
