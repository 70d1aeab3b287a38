package fetch_test

import (
	"cmp"
	"testing"

	"rocaudit/ingest/source/fetch"
)

func TestNoSpellingOfAnAddressShowsItsSecret(t *testing.T) {
	type kind int
	const (
		path kind = iota
		mistyped
		valid
	)
	for _, c := range []struct {
		text, shown string // shown is empty where it is the text
		kind        kind
	}{
		{"https://example.com/a/b", "", valid},
		{"https://example.com:8443/@team/a", "", valid},
		{"https://ada:pw@example.com/a", "https://example.com/a", valid},
		{"https://token@example.com:8443/a", "https://example.com:8443/a", valid},
		{"https://ada@corp:pw@example.com/a", "https://example.com/a", valid},
		{"https://ada:p/w#?@x@example.com/a", "https://example.com/a", mistyped},
		{"https://ada:12/34@example.com/a", "https://example.com/a", mistyped},
		{"https://ada:p w@example.com/a", "https://example.com/a", mistyped},
		{"https://s3/cret@example.com/a", "https://example.com/a", mistyped},
		{"https://ada pw@localhost:8443/a", "https://localhost:8443/a", mistyped},
		{"https://example.com/ada:pw@team/a", "https://team/a", mistyped},
		{" https://ada:pw@example.com/a", " https://example.com/a", mistyped},
		{"<https://ada:pw@example.com/a>", "<https://example.com/a>", mistyped},
		{"git clone https://ada:pw@example.com/a", "git clone https://example.com/a", mistyped},
		{"/home/ada/https:/ada:pw@example.com/a", "/home/ada/https:/example.com/a", mistyped},
		{"https//ada:pw@example.com/a", "https//example.com/a", mistyped},
		{`https:\\ada:pw@example.com\a`, `https:\\example.com\a`, mistyped},
		{"htps:/ada:pw@example.com/a", "htps:/example.com/a", mistyped},
		{"//ada:pw@example.com/a", "//example.com/a", mistyped},
		{"ada:pw@example.com/a", "example.com/a", mistyped},
		{"\u200bada:pw@example.com/a", "\u200bexample.com/a", mistyped},
		{"s3cret@example.com/a", "example.com/a", mistyped},
		{"https://example.com/a?private_token=s3cret", "https://example.com/a", mistyped},
		{"https://ghp_s3crets3cret.example.com/a", "https://***.example.com/a", mistyped},
		{"https://ada:pw.example.com/a", "https://***/a", mistyped},
		{"git@example.com:a/b", "", mistyped},
		{"/home/ada@example.com/my clones/clr", "", path},
		{"./ada@example.com/clr", "", path},
		{`C:\Users\ada@example.com\clr`, "", path},
		{"C:/Users/ada@example.com/clr", "", path},
		{"clr: nobody is ada@example.com", "", path},
	} {
		shown, isAddress, isValid := fetch.Redact(c.text), fetch.IsAddress(c.text), fetch.IsValid(c.text)
		if shown != cmp.Or(c.shown, c.text) || isAddress != (c.kind != path) || isValid != (c.kind == valid) {
			t.Errorf("%q is shown as %q; address: %t, valid: %t", c.text, shown, isAddress, isValid)
		}
	}
}
