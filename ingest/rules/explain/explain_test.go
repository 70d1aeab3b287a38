package explain

import (
	"strings"
	"testing"

	"rocaudit/ingest/parse/message"
)

func TestTitle(t *testing.T) {
	parser, err := message.NewParser(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ story, title, body, want string }{
		{"a clear title stands alone", "Keep the second fan on after resume", "It stopped when the kiln woke.", ""},
		{"prose gives its first sentence", "Better log", "Show the speed of each\nfan. That was hard.",
			"Show the speed of each fan"},
		{"a list gives the bullets that say something", "Fix fan set",
			"Updates:\n  * Speeds are now in rpm,\n    not in percent\n  * Added tests for the speeds\n  * CLI\n" +
				"  * The limit includes MIN_SPEED",
			"Speeds are now in rpm, not in percent|The limit includes MIN_SPEED"},
		{"a squash's chores say nothing", "Update fan.c", "* Update fan.c\n\n* clang format of all files", ""},
		{"a title that ends in a colon goes on", "Add a query for each of the following fans:", "(1) LEFT\n(2) RIGHT",
			"LEFT|RIGHT"},
		{"the title again says nothing", "Fix fan speed", "Fix the fan speed.", ""},
		{"trailers are no prose", "Fix fans", "Signed-off-by: Ada Example of Kiln Works <ada@example.com>", ""},
		{"tickets go, as from a title", "Fix fans", "SWDEV-123 - Stop both motors before sleep",
			"Stop both motors before sleep"},
	} {
		got := strings.Join(Title(parser, test.title, test.title+"\n\n"+test.body), "|")
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
