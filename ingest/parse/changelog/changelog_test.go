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
		if got := p.Parse([]byte(content)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", story, got)
		}
	}
	if got := fmt.Sprint(want[0].Version(), " ", want[2].Version(), " ", want[2].Category()); got != "6.2  fixed" {
		t.Errorf("versions and category: %q", got)
	}
}

func TestCompare(t *testing.T) {
	read := func(content string) (entries []Listed) {
		for _, entry := range new(Parser).Parse([]byte(content)) {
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
		for _, edit := range Compare(read(test.before), read(test.after)) {
			got += fmt.Sprintf("%s %s;", edit.Action, edit.Text)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
