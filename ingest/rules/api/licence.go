package api

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"rocaudit/store/model/decl"
)

// knownLicences gives each licence's SPDX name and words that only its text has.
var knownLicences = []struct{ name, phrase string }{
	{"MIT", "to deal in the software without restriction"},
	{"NCSA", "to deal with the software without restriction"},
	{"Apache-2.0", "apache license version"},
	{"BSD", "redistribution and use in source and binary forms"},
	{"BSL-1.0", "boost software license"},
	{"GPL", "gnu general public license version"},
	{"LGPL", "gnu lesser general public license version"},
	{"MPL-2.0", "mozilla public license version"},
	{"ISC", "permission to use copy modify and or distribute this software"},
	{"Zlib", "altered source versions must be plainly marked"},
}

// licence names the licences in a file, in the order in which they stand there: the first is the
// component's own, and others are mostly those of bundled code. Years and line breaks make no difference.
func licence(file, text string) decl.Declaration {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) }
	words := strings.Join(strings.FieldsFunc(strings.ToLower(text), isGap), " ")
	var names []string
	starts := map[string]int{}
	for _, known := range knownLicences {
		if start := strings.Index(words, known.phrase); start >= 0 {
			name := known.name
			if name == "BSD" {
				name = bsdVariant(words[start:])
			}
			names, starts[name] = append(names, name), start
		}
	}
	slices.SortFunc(names, func(a, b string) int { return starts[a] - starts[b] })
	d := decl.Declaration{Key: decl.Key{Kind: decl.Licence, Name: "licence"}, File: file, Standing: decl.Exact}
	if d.Text = strings.Join(names, " and "); d.Text == "" {
		d.Text = fmt.Sprintf("an unrecognised text (%06x)", xxhash.Sum64String(words)>>40)
	}
	return d
}

// bsdVariant tells the variants apart by the third clause, which stands before the disclaimer.
func bsdVariant(words string) string {
	if terms, _, _ := strings.Cut(words, "this software is provided"); strings.Contains(terms, "endorse or promote") {
		return "BSD-3-Clause"
	}
	return "BSD-2-Clause"
}
