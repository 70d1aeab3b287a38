package message

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// titleTicket is wider than the tickets that are recorded: it takes placeholders and retired trackers too.
const titleTicket = `(?i:SWDEV[-_ #]{0,3}(?:\d+|x{3,}|todo\b)|ROCM-\d{2,}\b|` +
	`(?:JIRA|ISSUE) ID\s*[:-]?\s*(?:\w+-|#)\d+|E[CP]R ?#\d+)`

// titleTicketWords are what every match of titleTicket has one of, in upper case.
var titleTicketWords = []string{"SWDEV", "ROCM-", "JIRA", "ISSUE ID", "R #", "R#"}

// titlePatterns find tickets where a title can lose them and still read well.
type titlePatterns struct {
	leading   *regexp.Regexp // SWDEV-1 - Fix it
	quoted    *regexp.Regexp // Revert "SWDEV-1 - Fix it"
	bracketed *regexp.Regexp // Fix it (SWDEV-1)
	trailing  *regexp.Regexp // Fix it - SWDEV-1
	anywhere  *regexp.Regexp // for comparing titles, which need not read well
}

func compileTitlePatterns(configured []*regexp.Regexp) (titlePatterns, error) {
	one := titleTicket
	for _, pattern := range configured {
		one += "|(?:" + pattern.String() + ")"
	}
	one = "(?:" + one + ")"
	list := one + `(?:(?:[\s,/&+;|]|and\b)*` + one + `|` + nextNumber + `)*`
	prefix := `(?:(?:\[\s*` + list + `\s*\]|\(` + list + `\)|` + list + `)[\s,:;|&+–—-]*(?:\.\s+)?)+`
	var faults error
	compile := func(pattern string) *regexp.Regexp {
		compiled, err := regexp.Compile(pattern)
		faults = errors.Join(faults, err)
		return compiled
	}
	patterns := titlePatterns{
		leading:   compile(`^` + prefix),
		quoted:    compile(`"` + prefix),
		bracketed: compile(`\s*[\[(]` + list + `[\])]`),
		trailing:  compile(`(?:\s+-|[,:.])\s+` + list + `\.?$`),
		anywhere:  compile(one),
	}
	if faults != nil {
		return patterns, fmt.Errorf("ticket patterns: %w", faults)
	}
	return patterns, nil
}

// mayHaveTicket is a cheap test that spares most titles the patterns.
func (p *Parser) mayHaveTicket(title string) bool {
	upper := toUpperASCII(title)
	return slices.ContainsFunc(titleTicketWords, func(word string) bool { return strings.Contains(upper, word) }) ||
		slices.ContainsFunc(p.configured, func(pattern *regexp.Regexp) bool { return pattern.MatchString(title) })
}

var (
	leadingTags = regexp.MustCompile(`^(?:\[[^\[\]]*\] *)+`)
	// A ticket next to one of these words is a part of the sentence: "SWDEV-1 and others", "A fix for [SWDEV-1]".
	joinsAfter  = regexp.MustCompile(`^(?:and|is|are|was|has|related)\b`)
	joinsBefore = regexp.MustCompile(`(?i) (?:for|of|in|by|from|and) [\[(][A-Z]{2,}[A-Z\d]*-\d+[\])]`)
	unbracket   = strings.NewReplacer("[", "", "]", "", "(", "", ")", "")
)

func (p *Parser) withoutLeading(title string) string {
	if rest := title[len(p.inTitle.leading.FindString(title)):]; !joinsAfter.MatchString(rest) {
		return rest
	}
	return title
}

func (p *Parser) stripTickets(title string) string {
	if strings.ContainsAny(title, "[(") && strings.Contains(title, "-") {
		title = joinsBefore.ReplaceAllStringFunc(title, unbracket.Replace)
	}
	if !p.mayHaveTicket(title) {
		return withoutTags(title)
	}
	title = withoutTags(p.withoutLeading(title))
	if p.mayHaveTicket(title) {
		tags := leadingTags.FindString(title) // "[SDK] SWDEV-1 - Fix it"
		title = p.withoutLeading(title)
		if rest, isTagged := strings.CutPrefix(title, tags); isTagged {
			title = tags + p.withoutLeading(rest)
		}
		title = p.inTitle.quoted.ReplaceAllString(title, `"`)
		title = p.inTitle.bracketed.ReplaceAllString(title, "")
		title = p.inTitle.trailing.ReplaceAllString(title, "")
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
	if !hasKey(title) {
		return nil
	}
	return slices.DeleteFunc(tag.FindAllStringIndex(title, longestList), func(at []int) bool {
		previous, _ := utf8.DecodeLastRuneInString(title[:at[0]])
		isIndex := unicode.IsLetter(previous) && title[at[0]] == '[' // as in sizes[N-1]
		return isIndex || !isTicket(tagKey.FindString(title[at[0]:at[1]]))
	})
}

// hasKey is a cheap test for a hyphen before a digit, other than in SWDEV-1, which titlePatterns know.
func hasKey(title string) bool {
	for i := 1; i+1 < len(title); i++ {
		if title[i] == '-' && '0' <= title[i+1] && title[i+1] <= '9' && !strings.HasSuffix(title[:i], "SWDEV") {
			return true
		}
	}
	return false
}

func taggedTickets(title string) (tickets []string) {
	for _, at := range findTags(title) {
		tickets = append(tickets, tagKey.FindAllString(title[at[0]:at[1]], -1)...)
	}
	return tickets
}

// withoutTags also drops the punctuation after a tag that starts a title, follows its prefix, or starts a quote.
func withoutTags(title string) string {
	for _, at := range slices.Backward(findTags(title)) {
		before, after := title[:at[0]], title[at[1]:]
		if before == "" || strings.HasSuffix(before, ": ") || strings.HasSuffix(before, ` "`) {
			title = before + strings.TrimLeft(after, " ,:;|&-")
		} else {
			title = strings.TrimRight(before, " ") + after
		}
	}
	return title
}
