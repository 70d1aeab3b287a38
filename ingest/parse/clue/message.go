package clue

import (
	"regexp"
	"slices"

	"rocaudit/ingest/parse/code"
)

// A message is compared with the source by its words, since numbers, names and a prefix were filled in.
const (
	fewestWords   = 3
	fewestLetters = 10
	mostWords     = 0.75 // of the shorter side: either may have been cut, or have a value in it
	longestPhrase = 100  // in words; comparing is quadratic
)

var (
	literal     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|^\s*#\s*(?:error|warning)\b.*`)
	placeholder = regexp.MustCompile(`%[-+#\d.*]*[hlzjt]*[a-zA-Z]|\$?\{[^{}]*\}|\\[a-z]|^\s*#\s*\w+`)
)

func wordsOf(text []byte) (words []string) {
	for _, word := range code.Names(text) {
		if len(words) < longestPhrase {
			words = append(words, string(word))
		}
	}
	return words
}

func isPhrase(words []string) bool {
	letters := 0
	for _, word := range words {
		letters += len(word)
	}
	return len(words) >= fewestWords && letters >= fewestLetters
}

// prints reports whether a line of source could have printed a message, or a part of it.
func prints(line []byte, message []string) bool {
	text := slices.Concat(literal.FindAll(line, -1)...)
	own := wordsOf(placeholder.ReplaceAll(text, []byte(" ")))
	shared := inCommon(own, message)
	return isPhrase(shared) && float64(len(shared)) >= mostWords*float64(min(len(own), len(message)))
}

// inCommon returns the longest run of words that both have in the same order, with any others between them.
func inCommon(a, b []string) []string {
	best := make([][]string, len(b)+1) // for the words of a so far, and each start of b
	for _, word := range a {
		var diagonal []string
		for j, other := range b {
			above := best[j+1]
			if word == other {
				best[j+1] = append(slices.Clip(diagonal), word)
			} else if len(best[j]) > len(above) {
				best[j+1] = best[j]
			}
			diagonal = above
		}
	}
	return best[len(b)]
}
