package message

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A title's tickets are first put between two marks, so that the patterns for taking them out need not know their
// forms. The marks are characters for private use.
const (
	markStart, markEnd = "\uE000", "\uE001"
	marked             = markStart + `[^` + markEnd + `]*` + markEnd
	markedList         = marked + `(?:(?:[\s,/&+;|]|and\b)*` + marked + `|` + nextNumber + `)*`

	// titleTicket is wider than the tickets that are recorded: it takes placeholders and retired trackers too.
	titleTicket = marked + `|(?i:SWDEV[-_ #]{0,3}(?:\d+|x{3,}|todo\b)|ROCM-\d{2,}\b|` +
		`(?:JIRA|ISSUE) ID\s*[:-]?\s*(?:\w+-|#)\d+|E[CP]R ?#\d+)`
)

// titleTicketWords are what every match of titleTicket has one of, in upper case.
var titleTicketWords = []string{"SWDEV", "ROCM-", "JIRA", "ISSUE ID", "R #", "R#"}

// A title can lose these tickets and still read well.
var (
	// SWDEV-1 - Fix it, also behind a tag or a quote. In "SWDEV-1 and others" it is a part of the sentence.
	opening = regexp.MustCompile(`(^|^(?:\[[^\[\]` + markStart + `]*\] *)+|: |")` +
		`(?:(?:\[\s*` + markedList + `\s*\]|\(` + markedList + `\)|` + markedList + `)[\s,:;|&+–—-]*(?:\.\s+)?)+` +
		`((?:and|is|are|was|has|related)\b)?`)
	// Fix it (SWDEV-1). In "A fix for [SWDEV-1]" it only loses its brackets.
	bracketed = regexp.MustCompile(`(?i)( (?:for|of|in|by|from|and) )[\[(](` + markedList + `)[\])]|` +
		`\s*[\[(] ?` + markedList + ` ?[\])]`)
	// Fix it - SWDEV-1
	trailing = regexp.MustCompile(`(?:\s+-|[,:.])\s+` + markedList + `\.?$`)

	anyMarked = regexp.MustCompile(marked)
	unmark    = strings.NewReplacer(markStart, "", markEnd, "")
)

func (p *Parser) markTickets(title string) string {
	for _, at := range slices.Backward(findTags(title)) {
		title = title[:at[0]] + tagKey.ReplaceAllString(title[at[0]:at[1]], markStart+"$0"+markEnd) + title[at[1]:]
	}
	upper := toUpperASCII(title)
	if len(p.configured) == 0 && // this spares most titles the pattern
		!slices.ContainsFunc(titleTicketWords, func(word string) bool { return strings.Contains(upper, word) }) {
		return title
	}
	return p.inTitle.ReplaceAllStringFunc(title, func(ticket string) string {
		return markStart + unmark.Replace(ticket) + markEnd
	})
}

func (p *Parser) stripTickets(title string) string {
	for title = p.markTickets(title); strings.Contains(title, markStart); {
		at := opening.FindStringSubmatchIndex(title)
		if at == nil || at[4] >= 0 || at[3] > 0 && at[1] == len(title) { // the sentence goes on from it, or ends in it
			return unmark.Replace(trailing.ReplaceAllString(bracketed.ReplaceAllString(title, "$1$2"), ""))
		}
		lead := title[:at[3]]
		if strings.HasSuffix(lead, "]") {
			lead += " "
		}
		title = p.markTickets(lead + title[at[1]:]) // a bare key may now stand at the start
	}
	return title
}

// A tag is how a title names a ticket of any project: or. In parentheses, or bare at the start,
// it must look like nothing else, which takes a long key and a long number.
const (
	tagList = anyKey + `(?:[ ,/&]+` + anyKey + `)*`
	sureKey = `[A-Z][A-Z0-9]{3,}-\d{3,}`
)

var (
	tag    = regexp.MustCompile(`\[ ?` + tagList + ` ?\]|\(` + sureKey + `\)|^` + sureKey + `[: ]`)
	tagKey = regexp.MustCompile(anyKey)
	// notProjects start tags that look like tickets: [UTF-8], [AVX-512], [PART-2].
	notProjects = []string{
		"AVX", "CUDA", "FP", "GCC", "GFX", "GPT", "IEEE", "ISO", "LLVM", "MI", "NAVI", "PART", "PATCH", "PHASE", "PR",
		"RC", "RFC", "RHEL", "SHA", "SLES", "STEP", "UTF", "WIP", "X86",
	}
)

// isTicket is false for a key that names a standard, a product or a version.
func isTicket(key string) bool {
	project, number, _ := strings.Cut(key, "-")
	return !slices.Contains(notProjects, project) && (project != "ROCM" || len(number) > 1)
}

// findTags returns where the tags of a title start and end.
func findTags(title string) [][]int {
	if strings.Count(title, "-") == strings.Count(title, "SWDEV-")+strings.Count(title, " - ") { // spares most titles
		return nil
	}
	return slices.DeleteFunc(tag.FindAllStringIndex(title, longestList), func(at []int) bool {
		previous, _ := utf8.DecodeLastRuneInString(title[:at[0]])
		isIndex := unicode.IsLetter(previous) && title[at[0]] == '[' // as in sizes[N-1]
		return isIndex || !isTicket(tagKey.FindString(title[at[0]:at[1]]))
	})
}

func taggedTickets(title string) (tickets []string) {
	for _, at := range findTags(title) {
		tickets = append(tickets, tagKey.FindAllString(title[at[0]:at[1]], -1)...)
	}
	return tickets
}
