package changelog

import (
	"cmp"
	"hash/fnv"
	"regexp"
	"strings"
	"unicode"

	"rocaudit/store/model"
)

// Hash stands for a text. It is the same in every database.
type Hash int64

func hashOf(texts ...string) Hash {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(texts, "\x00")))
	return Hash(h.Sum64())
}

// ID tells an entry from every other, even from its own text under another heading.
func (e Entry) ID() Hash { return hashOf(e.Release, e.Heading, e.Text, e.More, e.Items) }

func (e Entry) words() []string { return wordsOf(e.Text + " " + e.More + " " + e.Items) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
}

// Category is that of the entry's heading.
func (e Entry) Category() model.Category { return cmp.Or(kindOf(e.Heading), model.Other) }

// kindOf returns "" for a heading that is none of the usual ones.
func kindOf(heading string) model.Category {
	const mostWords = 3 // "Change log for Kiln" is a title
	words := wordsOf(heading)
	if len(words) == 0 || len(words) > mostWords {
		return ""
	}
	switch words[0] {
	case "added", "additions", "addition", "new", "features":
		return model.Added
	case "changed", "changes", "updated", "updates", "breaking":
		return model.Changed
	case "removed", "removals", "deprecated", "deprecations":
		return model.Removed
	case "optimized", "optimizations", "optimization", "optimised", "improved", "improvements", "performance":
		return model.Optimized
	case "fixed", "fixes", "resolved", "bugfixes", "bug":
		return model.Fixed
	case "known", "upcoming":
		return model.Other
	case "documentation", "docs":
		return model.Docs
	case "tested", "tests":
		return model.Tests
	}
	return ""
}

var rocmVersion = regexp.MustCompile(`(?i)\bROCm[ -]v?(\d+(?:\.\d+)+)`)

// Version returns the version of ROCm that the entry's part is for, or "" if its heading names none.
func (e Entry) Version() string {
	if match := rocmVersion.FindStringSubmatch(e.Release); match != nil {
		return match[1]
	}
	return ""
}
