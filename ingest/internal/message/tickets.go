package message

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// These run on upper-cased text and start with a literal, which makes them many times faster than
// case-insensitive patterns. A dot after ROCM-6 makes it a version, and no ticket.
var builtInTickets = []*regexp.Regexp{
	regexp.MustCompile(`(SWDEV)[-_ #]{0,3}(\d+(?:` + nextNumber + `)*)`),
	regexp.MustCompile(`(ROCM)-(\d+)(?:$|[^\w.]|\.(?:$|\s))`),
	regexp.MustCompile(`JIRA ID\s*:?\s*\[?([A-Z][A-Z0-9]+)-(\d+)`),
}

// nextNumber goes on with a list, as in SWDEV-123456/123457. A year is too short to be one.
const nextNumber = `[,/] ?\d{5,}\b`

// titleTicket is wider than the tickets that are recorded: it takes placeholders and retired trackers too.
const titleTicket = `(?i:SWDEV[-_ #]{0,3}(?:\d+|x{3,}|todo\b)|ROCM-\d{2,}\b|JIRA ID\s*:?\s*\w+-\d+|E[CP]R ?#\d+)`

type tickets struct {
	extra []*regexp.Regexp
	// Where a title can lose tickets and still read well: at its start, in a quoted title, in brackets, at its end.
	leading, quoted, bracketed, trailing, anywhere *regexp.Regexp
}

func compileTickets(patterns []string) (tickets, error) {
	var t tickets
	one := titleTicket
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return t, fmt.Errorf("ticket pattern %q: %w", pattern, err)
		}
		if compiled.MatchString("") {
			return t, fmt.Errorf("ticket pattern %q matches empty text", pattern)
		}
		t.extra = append(t.extra, compiled)
		one += "|(?:" + compiled.String() + ")"
	}
	one = "(?:" + one + ")"
	list := one + `(?:(?:[\s,/&+;|]|and\b)*` + one + `|` + nextNumber + `)*`
	prefix := `(?:(?:\[\s*` + list + `\s*\]|\(` + list + `\)|` + list + `)[\s,:;|&+–—-]*(?:\.\s+)?)+`
	var err error
	for target, pattern := range map[**regexp.Regexp]string{
		&t.leading: `^` + prefix, &t.quoted: `"` + prefix, &t.anywhere: one,
		&t.bracketed: `\s*[\[(]` + list + `[\])]`, &t.trailing: `(?:\s+-|[,:.])\s+` + list + `\.?$`,
	} {
		if *target, err = regexp.Compile(pattern); err != nil {
			return t, fmt.Errorf("ticket patterns: %w", err)
		}
	}
	return t, nil
}

// find returns the distinct tickets of a text, sorted and in upper case.
func (t tickets) find(text string) []string {
	var found []string
	upper := strings.ToUpper(text)
	for _, pattern := range builtInTickets {
		for _, match := range pattern.FindAllStringSubmatch(upper, -1) {
			isVersion := match[1] == "ROCM" && len(match[2]) == 1 && !strings.Contains(text, "ROCM-"+match[2])
			for number := range strings.FieldsFuncSeq(match[2], func(r rune) bool { return !unicode.IsDigit(r) }) {
				if !isVersion && strings.Trim(number, "0") != "" {
					found = appendNew(found, match[1]+"-"+number)
				}
			}
		}
	}
	for _, pattern := range t.extra {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if ticket := match[min(1, len(match)-1)]; ticket != "" {
				found = appendNew(found, strings.ToUpper(ticket))
			}
		}
	}
	slices.Sort(found)
	return found
}

// mayBeIn is a cheap test that spares most titles the patterns.
func (t tickets) mayBeIn(title string) bool {
	upper := strings.ToUpper(title)
	return slices.ContainsFunc([]string{"SWDEV", "ROCM-", "JIRA", "R #", "R#"}, func(s string) bool { return strings.Contains(upper, s) }) ||
		slices.ContainsFunc(t.extra, func(p *regexp.Regexp) bool { return p.MatchString(title) })
}

func (t tickets) strip(title string) string {
	if t.mayBeIn(title) {
		title = title[len(t.leading.FindString(title)):]
	}
	if t.mayBeIn(title) {
		title = t.quoted.ReplaceAllString(title, `"`)
		title = t.bracketed.ReplaceAllString(title, "")
		title = t.trailing.ReplaceAllString(title, "")
	}
	return title
}
