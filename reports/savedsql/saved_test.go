package savedsql

import (
	"fmt"
	"strings"
	"testing"
)

func TestBuiltInQueriesCheckTheirUsualParameters(t *testing.T) {
	for _, c := range []struct{ story, name, value, want string }{
		{"a month starts on its first day", "since", "2024-9", "2024-09-01"},
		{"a word is no date", "since", "May", "since=May is not a date"},
		{"nor a number", "limit", "ten", "limit=ten is not a whole number"},
		{"stages are spelt as the views do", "stage", "Release_Only", `["release-only"]`},
		{"a path must be given", "path", "", "path is empty"},
		{"a slip in a name", "snce", "2024", `no parameter "snce"`},
	} {
		saved, _ := Set{}.WithBuiltIn().Find("who-knows")
		params := map[string]string{"path": "src"}
		params[c.name] = c.value
		parsed, err := saved.Parse(params)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(parsed.values[c.name])
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.story, got, c.want)
		}
	}
}
