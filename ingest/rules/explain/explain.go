// Package explain picks from a commit's body what a title that says little has left out.
package explain

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/category"
)

const (
	mostBullets = 5       // more would be a second set of notes
	longestLine = 240     // bytes; a longer one is a log or a paragraph with no full stop
	longestBody = 8 << 10 // bytes; what matters is near the top, and the rest can be a whole log
)

// Title returns the body's first sentence that says something or, where it opens with a list, the bullets that do.
// It returns nothing if the title can stand alone.
func Title(parser *message.Parser, title, text string) (lines []string) {
	_, body, _ := strings.Cut(text[:min(len(text), longestBody)], "\n")
	leadsOn := strings.HasSuffix(title, ":") // to the body, which has the rest of its sentence
	if strings.TrimSpace(body) == "" || !leadsOn && !category.SaysLittle(title) {
		return nil
	}
	said := []string{parser.Key(title)}
	for _, p := range paragraphs(body) {
		if !p.isBullet && len(lines) > 0 || len(lines) == mostBullets {
			break
		}
		line := strings.TrimPrefix(firstSentence(p.text), "This PR ")
		if len(line) > longestLine || isNoProse(line) || !leadsOn && !category.IsForUsers(line) {
			continue
		}
		line = strings.TrimRight(parser.Parse(line).Title, ".")
		key := parser.Key(line)
		if strings.Contains(said[0], key) { // a wrapped title goes on in the body
			continue
		}
		if slices.ContainsFunc(said, func(earlier string) bool { return repeats(key, earlier) }) && !leadsOn {
			continue
		}
		if said, lines = append(said, key), append(lines, line); !p.isBullet {
			break
		}
	}
	return lines
}

// repeats reports whether a line has hardly a word that an earlier one lacks.
func repeats(key, earlier string) bool {
	const leastNewWords = 3 // one or two only reword it
	known := strings.Fields(earlier)
	return len(slices.DeleteFunc(strings.Fields(key), func(word string) bool {
		return slices.Contains(known, word)
	})) < leastNewWords
}

// A paragraph is a bullet with the lines that continue it, or lines of prose.
type paragraph struct {
	text     string
	isBullet bool
}

var (
	bullet = regexp.MustCompile(`^(?:[-*+]|\(?\d{1,2}[.)-])\s+`)
	// Trailers, the marks of mirrors, picks and reviews, and the headings of a pull request's template.
	apparatus = regexp.MustCompile(`^(?:\w+(?:-\w+)+:\s|\[\S+ commit: |\(cherry picked|This reverts|` +
		`Review(?:Board)?\w*(?: URL)? ?[=:]|#|---|\.\.\. )`)
)

// paragraphs reads up to the first block of code.
func paragraphs(body string) (list []paragraph) {
	isOpen := false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			break
		}
		switch mark := bullet.FindString(line); {
		case line == "" || apparatus.MatchString(line):
			isOpen = false
		case mark != "" || !isOpen:
			list, isOpen = append(list, paragraph{line[len(mark):], mark != ""}), true
		default:
			list[len(list)-1].text += " " + line
		}
	}
	return list
}

func firstSentence(text string) string {
	const shortest = 20 // bytes; an earlier full stop ends an abbreviation
	for end := shortest; end+2 < len(text); end++ {
		if text[end:end+2] == ". " && 'A' <= text[end+2] && text[end+2] <= 'Z' {
			return text[:end]
		}
	}
	return text
}

// isNoProse finds what only introduces a list, and pasted output.
func isNoProse(line string) bool {
	return strings.HasSuffix(line, ":") || strings.ContainsAny(line, "{}$") || strings.Contains(line, "://") ||
		strings.Contains(line, " commit: ")
}
