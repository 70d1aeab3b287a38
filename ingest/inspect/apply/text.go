package apply

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/patch"
)

// Text is a file's lines, ready for hunks to be looked for.
type Text struct {
	lines        []string         // with their ends
	indexes      map[string][]int // by a line without the space around it
	hasFunctions bool
}

// NewText splits the content of the file at a path.
func NewText(filePath string, content []byte) *Text {
	language := code.LanguageOf(filePath)
	return newText(slices.Collect(strings.Lines(string(content))), language == code.C || language == code.Python)
}

func newText(lines []string, hasFunctions bool) *Text {
	t := &Text{lines, make(map[string][]int, len(lines)), hasFunctions}
	for i, line := range lines {
		t.indexes[bare(line)] = append(t.indexes[bare(line)], i)
	}
	return t
}

// bare is a line as context is compared once it has moved: without its indentation.
func bare(line string) string { return strings.TrimSpace(line) }

// withoutEnd is a line as it is usually compared, since mail and editors add and drop the space at its end.
func withoutEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

func (t *Text) has(line string) bool { return len(t.indexes[bare(line)]) > 0 }

// significant returns the lines that are long enough to tell one spot from another.
func significant(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), fingerprint.IsWeakLine)
}

// Share returns how much of some lines the text has anywhere, from 0 to 1.
func (t *Text) Share(lines []string) float64 {
	found, all := 0, 0
	for _, line := range lines {
		if fingerprint.IsWeakLine(line) {
			continue
		}
		if all++; t.has(line) {
			found++
		}
	}
	return float64(found) / float64(max(all, 1))
}

// Lines returns the text's lines, which the caller must not change.
func (t *Text) Lines() []string { return t.lines }

// comparison tells whether two lines are the same.
type comparison func(a, b string) bool

func exactly(a, b string) bool       { return a == b }
func ignoringEnds(a, b string) bool  { return withoutEnd(a) == withoutEnd(b) }
func ignoringSpace(a, b string) bool { return bare(a) == bare(b) }

// comparisonFor is exact for a hunk that changes only the end of some line.
func comparisonFor(h patch.Hunk) comparison {
	for _, edit := range h.Edits {
		deleted := map[string]string{}
		for _, line := range edit.Deleted {
			deleted[withoutEnd(line)] = line
		}
		for _, line := range edit.Added {
			if was, isThere := deleted[withoutEnd(line)]; isThere && was != line {
				return exactly
			}
		}
	}
	return ignoringEnds
}

// starts returns where the text has the first of some lines.
func (t *Text) starts(lines []string) []int {
	if len(lines) == 0 {
		return nil
	}
	return t.indexes[bare(lines[0])]
}

// find returns where the text has some lines in a row.
func (t *Text) find(lines []string, same comparison) (spans []Span) {
	for _, start := range t.starts(lines) {
		if end := start + len(lines); end <= len(t.lines) && slices.EqualFunc(t.lines[start:end], lines, same) {
			spans = append(spans, Span{start, end})
		}
	}
	return spans
}

// A line that git puts after "@@" starts with a letter. It starts a function if a name and "(" follow.
var functionStart = regexp.MustCompile(`^(?:[A-Za-z_$][^(=;]*?)??([A-Za-z_$][\w:~]*)\s*\(`)

func functionOf(line string) string {
	if match := functionStart.FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// isInOtherFunction reports whether a line is outside the function that a hunk names, while the text has that function.
func (t *Text) isInOtherFunction(h patch.Hunk, index int) bool {
	wanted := functionOf(h.Heading)
	startsFunction := func(line string) bool { return functionOf(line) != "" }
	first := h.Edits[0]
	// A heading names what stands above the hunk, which says nothing of a function that starts within it.
	if !t.hasFunctions || wanted == "" ||
		slices.ContainsFunc(slices.Concat(first.Above, first.Deleted, first.Added), startsFunction) {
		return false
	}
	for _, line := range slices.Backward(t.lines[:index]) {
		if name := functionOf(line); name != "" {
			return name != wanted && slices.ContainsFunc(t.lines, func(line string) bool {
				return strings.Contains(line, wanted) && functionOf(line) == wanted
			})
		}
	}
	return false
}

// Equals reports whether the text is just these lines, the space at their ends aside.
func (t *Text) Equals(lines []string) bool { return slices.EqualFunc(t.lines, lines, ignoringEnds) }

// HasSignificant reports whether any of some lines is long enough to tell one file from another.
func HasSignificant(lines []string) bool { return len(significant(lines)) > 0 }
