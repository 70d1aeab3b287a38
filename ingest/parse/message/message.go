// Package message reads what a commit message says: its title, tickets, trailers and markers.
package message

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxParsed bounds the work on one message. A longer one is read at its head and its tail,
// where subjects and trailers stand.
const maxParsed = 256 << 10

// Identity is a name and an address, as a trailer gives them.
type Identity struct{ Name, Email string }

// Message is what a commit says of itself and of other commits.
type Message struct {
	Title        string // the real subject, without tickets and (#N)
	Key          string // the title folded for comparison; empty if it says nothing
	Tickets      []string
	Issues       []Issue // those whose address it quotes
	PullNumber   int     // the "(#N)" that ends the subject, or 0. It may be another repository's
	PerforceUser string
	CoAuthors    []Identity
	Reviewers    []Identity

	Origin    Origin   // of a mirror
	ChangeIDs []string // its own
	Picks     []string // SHAs that it was cherry-picked from

	// A squash repeats the messages of the commits that it took in. Their Change-Ids and picks are not its own.
	IsSquash      bool
	QuotedIDs     []string
	QuotedCommits []string
	QuotedTitles  []string // the keys of the subjects that GitHub lists
	QuotedRange   Range    // what "git subtree --squash" took
	ClosingID     string   // the Change-Id, own or quoted, after which only trailers follow

	Revert Revert
}

// Parser parses messages with one set of ticket patterns. It is safe for concurrent use.
type Parser struct {
	configured []*regexp.Regexp // tickets, besides the built-in ones
	inTitle    *regexp.Regexp   // any ticket that a title may lose
}

// NewParser returns a parser that knows the built-in tickets and those that match the patterns.
func NewParser(ticketPatterns []string) (*Parser, error) {
	var configured []*regexp.Regexp
	anyTicket := titleTicket
	for _, pattern := range ticketPatterns {
		one, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("ticket pattern %q: %w", pattern, err)
		}
		if one.MatchString("") {
			return nil, fmt.Errorf("ticket pattern %q matches empty text", pattern)
		}
		configured, anyTicket = append(configured, one), anyTicket+"|(?:"+pattern+")"
	}
	inTitle, err := regexp.Compile(anyTicket)
	return &Parser{configured, inTitle}, err
}

// Parse reads a commit message.
func (p *Parser) Parse(text string) Message {
	var m Message
	lines := splitLines(text)
	m.PerforceUser, lines = perforce(lines)
	lines = m.readMarkers(lines)
	m.readTrailers(lines)
	m.readAgents(lines)
	visible := withoutComments(strings.Join(lines, "\n"))
	m.Tickets, m.Issues = p.findTickets(visible), findIssues(visible)
	m.Title, m.PullNumber = p.title(lines), lastPullNumber(lines[0])
	m.Key = p.Key(m.Title)
	m.QuotedTitles, m.QuotedRange = p.quotedTitles(lines, m.IsSquash), subtreeRange(lines)
	m.Revert = p.revert(&m, lines)
	return m
}

// Subject returns the subject as git does: the first paragraph, on one line.
func Subject(text string) string {
	lines := splitLines(text)
	if end := slices.Index(lines, ""); end >= 0 {
		lines = lines[:end]
	}
	return strings.Join(lines, " ")
}

// splitLines drops the space at the end of each line and the blank lines around the text.
func splitLines(text string) []string {
	if len(text) > maxParsed {
		text = strings.ToValidUTF8(text[:maxParsed/2]+"\n\n"+text[len(text)-maxParsed/2:], "")
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
	}
	return lines
}

var perforceHeading = regexp.MustCompile(`^P4 to Git Change +\S+ +by +([^\s@]+)`)

// perforce unwraps "P4 to Git Change 1 by user@client on date": the description is indented below
// that line, and a list of files follows it.
func perforce(lines []string) (user string, description []string) {
	heading := perforceHeading.FindStringSubmatch(lines[0])
	if heading == nil {
		return "", lines
	}
	user = heading[1]
	inFiles := false
	for _, line := range lines[1:] {
		line = strings.TrimSpace(line)
		inFiles = inFiles || line == "Affected files ..."
		isList := inFiles && strings.Contains(line, "...")
		if !isList && (line != "" || len(description) > 0) {
			description = append(description, strings.ReplaceAll(line, `\"`, `"`))
		}
	}
	if len(description) == 0 {
		return user, lines[:1]
	}
	return user, description
}

// longestList keeps a hostile message from costing quadratic time. No real one has as many of anything.
const longestList = 1000

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if len(list) < longestList && !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
