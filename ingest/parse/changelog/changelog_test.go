package changelog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sample = `# Change log for Kiln

## Kiln 2.1 for ROCm 6.2

### Added

- **Fan curves**
They follow the [sensor](https://example.com).

~~~shell
- not an entry
~~~

- New calls in 'kiln.h', for vector<int>
  and more:
  - 'kiln_open'
  - 'kiln_shut' <!-- soon -->

### Known issues

- N/A

## 2.0
## Fixes:
* A hang \& a leak
`

func TestParse(t *testing.T) {
	const release = "Kiln 2.1 for ROCm 6.2"
	want := []Entry{
		{release, "Added", "Fan curves", "They follow the sensor.", ""},
		{release, "Added", "New calls in `kiln.h`, for vector<int> and more:", "", "`kiln_open`\n`kiln_shut`"},
		{"2.0", "Fixes", "A hang & a leak", "", ""},
	}
	clean := strings.ReplaceAll(sample, "'", "`")
	var p Parser
	for story, content := range map[string]string{
		"a clean file":         clean,
		"one saved on Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"one with no last EOL": strings.TrimSpace(clean),
	} {
		if got, _ := p.Parse([]byte(content)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", story, got)
		}
	}
	if got := fmt.Sprint(want[0].Version(), " ", want[2].Version(), " ", want[2].Category()); got != "6.2  fixed" {
		t.Errorf("versions and category: %q", got)
	}
}

func TestCompare(t *testing.T) {
	read := func(content string) (entries []Listed) {
		parsed, _ := new(Parser).Parse([]byte(content))
		for _, entry := range parsed {
			entries = append(entries, List(entry))
		}
		return entries
	}
	for _, test := range []struct{ story, before, after, want string }{
		{"a new entry", "- Fans", "- Quiet mode\n- Fans", "wrote Quiet mode;"},
		{"a release gets its name", "## Unreleased\n- Fans", "## 2.1\n- Fans", ""},
		{"punctuation is no edit", "- Added kiln_open", "* added `kiln_open`.", ""},
		{"an editor's work", "- Add support for two fans", "- Support for two fans", "reworded Support for two fans;"},
		{"a list grows", "- Calls\n  - a", "- Calls\n  - a\n  - b\n  - c\n  - d\n  - e\n  - f", "reworded Calls;"},
		{"one entry gives way to another", "- Fans", "- Quiet mode", "wrote Quiet mode;removed Fans;"},
	} {
		got := ""
		edits, _ := compare(read(test.before), read(test.after))
		for _, edit := range edits {
			got += fmt.Sprintf("%s %s;", edit.Action, edit.Text)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}

func TestPastItsBoundsAChangelogIsUnknown(t *testing.T) {
	for _, test := range []struct {
		story, content string
		known          bool
	}{
		{"ordinary entries", strings.Repeat("- Add `kiln_open` ([#1](https://example.com))\n", 5000), true},
		{"links that never close", "- x" + strings.Repeat("[a](b", 60000), false},
		{"the same over many lines", "- x" + strings.Repeat("*a_\n", 75000), false},
		{"many, each just bearable", strings.Repeat("- "+strings.Repeat("[a](b", 1000)+"\n", 50), false},
		{"lists in lists", strings.Repeat("- ", 20000) + "x", false},
		{"a long heading over many entries", "## " + strings.Repeat("a", 50000) + strings.Repeat("\n- x", 100), false},
	} {
		if _, known := new(Parser).Parse([]byte(test.content)); known != test.known {
			t.Errorf("%s: known is %v", test.story, known)
		}
	}
}

func TestHistory(t *testing.T) {
	list := func(texts ...string) (entries []Listed) {
		for _, text := range texts {
			entries = append(entries, List(Entry{Text: text}))
		}
		return entries
	}
	first, second := list("Add support for two fans"), list("Support for two fans", "Quiet mode")
	h := NewHistory()
	h.AddChange(1, first, second)
	if h.Topic(first[0]) != h.Topic(second[0]) || h.Topic(second[0]) == h.Topic(second[1]) || h.IsPartial {
		t.Error("only the reworded entry should share the topic")
	}
	for position, entries := range [][]Listed{first, first, nil, first} {
		h.AddRef(position, entries)
	}
	if len(h.Runs) != 2 || h.Runs[0].Last != 1 || h.Runs[1].First != 3 {
		t.Errorf("an entry that goes and comes back has the runs %+v", h.Runs)
	}
	var before, after []string
	for i := range 600 {
		before, after = append(before, fmt.Sprint("old", i)), append(after, fmt.Sprint("new", i))
	}
	if h.AddChange(2, list(before...), list(after...)); !h.IsPartial {
		t.Error("a rewrite of everything should be too large to follow")
	}
}
