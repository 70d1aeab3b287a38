package message

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Parts of the patterns, which read text in upper case.
const (
	// nextNumber goes on with a list, as in SWDEV-123456/123457. A year is too short to be one.
	nextNumber = `[,/] ?\d{5,}\b`
	// anyKey is a ticket of any project. It is one only where something says so: UTF-8 has that form too.
	anyKey = `[A-Z][A-Z0-9]*-\d+\b`
	// keyOrLink is X-1, a tracker's link to it, or a Markdown link.
	keyOrLink = linkStart + anyKey + `(?:\]\([^\s()]*\))?`
	linkStart = `(?:HTTPS?://[^\s:]*/)?`
	// afterLabel is what follows "JIRA ID": punctuation or the end of a heading, then one ticket or a list.
	afterLabel = `[^\pL\pN]*(?:(?:RESOLVE|FIXE|CLOSE)[SD]?:? +)?(` + keyList + `)`
	keyList    = keyOrLink + `(?:` + listSeparator + keyOrLink + `)*`
	// listSeparator stays on its line, unless the next one starts with a bullet.
	listSeparator = "(?:[ \\t,;/&+|\\[\\]`*]|AND |\\n[ \\t]*[-*] )+"
)

// These start with a literal, which makes them many times faster than patterns that ignore case.
var (
	swdevTickets = regexp.MustCompile(`SWDEV[-_ #]{0,3}(\d+(?:` + nextNumber + `)*)`)
	// A dot and a digit after ROCM-6 make it a version.
	rocmTicket = regexp.MustCompile(`ROCM-(\d+)(?:$|[^\w.]|\.(?:$|\s))`)
	// labelledTickets have a list in their group.
	labelledTickets = []*regexp.Regexp{
		regexp.MustCompile(`JIRA(?:[ _-]?(?:ID|TICKET)S?| ?:)` + afterLabel),
		regexp.MustCompile(`ISSUE(?:[ _-]?IDS?| TRACKING)` + afterLabel),
		regexp.MustCompile(`TICKET[ _-]?IDS?` + afterLabel),
		regexp.MustCompile(`/BROWSE/(` + anyKey + `)`),
	}
	listedKey = regexp.MustCompile(linkStart + `(` + anyKey + `)`)
)

// findTickets returns the distinct tickets of a message, sorted and in upper case.
func (p *Parser) findTickets(text string) []string {
	subject, _, _ := strings.Cut(text, "\n")
	upper := toUpperASCII(text)
	found := slices.Concat(taggedTickets(subject), findSWDEV(upper), findROCM(text, upper), findLabelled(upper))
	found = slices.DeleteFunc(found, isPlaceholder)
	for _, pattern := range p.configured {
		for _, match := range pattern.FindAllStringSubmatch(text, longestList) {
			if ticket := match[min(1, len(match)-1)]; ticket != "" { // its group, if it has one
				found = append(found, strings.ToUpper(ticket))
			}
		}
	}
	slices.Sort(found)
	return appendNew(nil, found...)
}

// isPlaceholder is true of SWDEV-000000.
func isPlaceholder(ticket string) bool { return strings.HasSuffix(strings.TrimRight(ticket, "0"), "-") }

func findSWDEV(upper string) (found []string) {
	for _, match := range swdevTickets.FindAllStringSubmatch(upper, -1) {
		for number := range strings.FieldsFuncSeq(match[1], func(r rune) bool { return !unicode.IsDigit(r) }) {
			found = append(found, "SWDEV-"+number)
		}
	}
	return found
}

// findROCM takes "ROCm-7" for a version, and "ROCM-7" and "rocm-1234" for tickets.
func findROCM(text, upper string) (found []string) {
	for _, match := range rocmTicket.FindAllStringSubmatch(upper, -1) {
		if ticket := "ROCM-" + match[1]; len(match[1]) > 1 || strings.Contains(text, ticket) {
			found = append(found, ticket)
		}
	}
	return found
}

func findLabelled(upper string) (found []string) {
	for _, pattern := range labelledTickets {
		for _, list := range pattern.FindAllStringSubmatch(upper, -1) {
			for _, key := range listedKey.FindAllStringSubmatch(list[1], -1) {
				found = append(found, key[1])
			}
		}
	}
	return found
}

// withoutComments drops each <!-- comment -->. A pull request's template has its example tickets there.
func withoutComments(text string) string {
	var kept strings.Builder
	for {
		before, comment, opened := strings.Cut(text, "<!--")
		_, after, closed := strings.Cut(comment, "-->")
		if !opened || !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// toUpperASCII is several times faster than strings.ToUpper, and every message goes through it.
func toUpperASCII(text string) string {
	upper := []byte(text)
	for i, c := range upper {
		if 'a' <= c && c <= 'z' {
			upper[i] = c - 'a' + 'A'
		}
	}
	return string(upper)
}
