package message

import "testing"

func TestATitleStillReadsWellWithoutItsTickets(t *testing.T) {
	p, err := NewParser(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ story, text, want string }{
		{"a ticket behind a tag goes", "[SDK] SWDEV-123 - Add fans", "[SDK] Add fans"},
		{"or behind an area", "fans: SWDEV-123 - Add curves", "fans: Add curves"},
		{"so does the number of an issue", "ISSUE ID #58 - Add fans", "Add fans"},
		{"one that is the subject stays", "SWDEV-123 and formatting changes", "SWDEV-123 and formatting changes"},
		{"so does one that is an object", "A fix for [SWDEV-123] on resume", "A fix for SWDEV-123 on resume"},
		{"of any project", "Work around the hang in [KILN-1234]", "Work around the hang in KILN-1234"},
		{"what GitHub cut is whole again", "Add fans to every ki… (#12)\n\n…ln\n\nWhy.", "Add fans to every kiln"},
	} {
		if got := p.Parse(test.text).Title; got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
