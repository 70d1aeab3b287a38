package message

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxTitle, in bytes, cuts only a whole description that was pasted on one line.
	maxTitle = 400
	// titleLines is how far down a title is looked for: past a line of tickets, a blank one, and one more.
	titleLines = 4
	// A first line this long that stops in mid-sentence was wrapped by an editor.
	wrappedLength = 50
)

// title is the first line that says something once its tickets are gone.
func (p *Parser) title(lines []string) string {
	for i, line := range lines[:min(len(lines), titleLines)] {
		if _, _, isTrailer := cutTrailer(line); isTrailer && i > 0 {
			break
		}
		if rest, isCut := strings.CutPrefix(firstSentence(lines[i+1:]), "…"); isCut && strings.Contains(line, "…") {
			line = line[:strings.LastIndex(line, "…")] + rest // GitHub cuts a long title so
		} else if i+1 < len(lines) && continues(line, lines[i+1]) {
			line += " " + lines[i+1]
		} else if strings.HasSuffix(line, "]") && tagsAlone.MatchString(line) {
			line += " " + firstSentence(lines[i+1:])
		}
		if title := p.clean(line); title != "" {
			return title
		}
	}
	return shorten(lines[0])
}

// tagsAlone is a subject such as "fix: [owner/name]", which leaves it to the body to say what.
var tagsAlone = regexp.MustCompile(`^\w+:(?: *\[[^\[\]]+\])* *\[[\w-]+/[\w-]+\]$`)

// firstSentence returns the first line of a body, unless that is a trailer or introduces a list.
func firstSentence(body []string) string {
	for _, line := range body {
		if _, _, isTrailer := cutTrailer(line); isTrailer || strings.HasSuffix(line, ":") {
			break
		}
		if strings.TrimSpace(line) != "" {
			return line
		}
	}
	return ""
}

func continues(line, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	_, _, isTrailer := cutTrailer(next)
	return len(line) >= wrappedLength && !strings.HasSuffix(line, ".") && unicode.IsLower(first) && !isTrailer
}

func (p *Parser) clean(line string) string {
	line = shorten(strings.TrimSpace(line))
	if before, _, has := strings.Cut(line, "(#"); has { // the pattern is slow over all that comes before
		before = strings.TrimRight(before, " \t")
		line = before + pullNumber.ReplaceAllString(line[len(before):], "")
	}
	if strings.Contains(line, " (commit ") {
		line = pushBackMarker.ReplaceAllString(line, "")
	}
	line = strings.TrimPrefix(p.stripTickets(line), ": ") // as where a template's ticket was left out
	return strings.Join(strings.Fields(line), " ")
}

func shorten(line string) string {
	if len(line) <= maxTitle {
		return line
	}
	return strings.ToValidUTF8(line[:maxTitle], "") + "…"
}

// Key folds a title to its words, without tickets, so that copies compare equal.
func (p *Parser) Key(title string) string {
	title = anyMarked.ReplaceAllString(p.markTickets(title), " ")
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(title, isSeparator), " "))
}
