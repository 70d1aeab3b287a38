package message

import (
	"regexp"
	"strconv"
	"strings"
)

// Title is a title, apart from the reverts around it.
type Title struct {
	Of    string // the key of the innermost title. What a revert undoes has the same Of and one Depth less
	Depth int    // 0 for an ordinary commit, 1 for a revert, 2 for a re-land
}

// Revert is what a message says that it undoes.
type Revert struct {
	Title
	// Loose marks a title that only speaks of reverting, such as "Revert to the old layout".
	Loose     bool
	Commits   []string // cited SHAs
	ChangeIDs []string // prefixes, as "Revert submission" lists them
	Listed    []Title  // the reverts that its body lists, one to a line
}

// Undoes reports whether the commit takes something out, rather than putting it in or back.
func (r Revert) Undoes() bool { return r.Depth%2 == 1 }

var (
	// revertTitle has three groups: the word "revert", the N of Revert^N, and the quoted title.
	revertTitle = regexp.MustCompile(`^(?:[\w/.-]{1,30} ?: ?|\[[\w /.-]{1,30}\] ?)?` + // such as "queue:" or "[queue]"
		`(?i:(revert)(?:\^(\d))?|re-?apply|re-?land)[: ]+["“'](.+?)["”']?\.?$`)
	looseTitle = regexp.MustCompile(
		`\b(?:revert(?:s|ed|ing)?|back(?:ed|ing)? ?out|undo|roll(?:ed|ing)? ?back)\b ?(?:of |commit )?(.*)`)
	citation = regexp.MustCompile(
		`(?i)^[\s*-]*(?:revert - )?this reverts (?:the )?commits?:?((?:[\s,]+(?:and )?[0-9a-f]{7,40}\b)+)`)
	hexWord  = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)
	listedID = regexp.MustCompile(`^(I[0-9a-f]{8,40}):`)
)

// revert reads a message whose title and markers are known.
func (p *Parser) revert(m *Message, lines []string) Revert {
	r := Revert{Title: Title{Of: m.Key}}
	depth, inner := unwrapReverts(m.Title)
	if inner != m.Title {
		r.Depth, r.Of = depth, p.Key(inner)
	}
	if r.Depth == 0 {
		if strings.Contains(r.Of, "partial") && strings.Contains(r.Of, "revert") {
			return r // the rest of the change stays in effect
		}
		r.readLooseTitle()
	}
	if !m.IsSquash || r.Depth > 0 || r.Loose { // a squash can quote a revert of one of its own steps
		r.readCitations(lines)
		r.Listed = p.listedReverts(lines[1:])
	}
	return r
}

func (p *Parser) listedReverts(body []string) (listed []Title) {
	for _, line := range body {
		if line = strings.TrimLeft(line, " \t*-"); !strings.HasPrefix(line, "Revert ") {
			continue
		}
		if depth, inner := unwrapReverts(p.clean(line)); depth > 0 {
			listed = appendNew(listed, Title{p.Key(inner), depth})
		}
	}
	return listed
}

func (r *Revert) readLooseTitle() {
	has := func(word string) bool { return strings.Contains(r.Of, word) }
	if !has("revert") && !has("back") && !has("undo") { // spares most titles the pattern
		return
	}
	if match := looseTitle.FindStringSubmatch(r.Of); match != nil {
		r.Loose = true
		if strings.HasPrefix(r.Of, "revert") {
			r.Commits = hexWord.FindAllString(match[1], -1)
		}
	}
}

// unwrapReverts peels Revert "…", Reapply "…" and Gerrit's Revert^2 "…" off a title.
func unwrapReverts(title string) (depth int, inner string) {
	for strings.ContainsAny(title, `"“'`) {
		match := revertTitle.FindStringSubmatch(title)
		if match == nil {
			break
		}
		switch times, err := strconv.Atoi(match[2]); {
		case err == nil:
			depth += times
		case match[1] != "":
			depth++
		default:
			depth += 2
		}
		title = match[3]
	}
	return depth, title
}

func (r *Revert) readCitations(lines []string) {
	submission := false
	for i, line := range lines {
		submission = submission || strings.HasPrefix(line, "Revert submission ")
		if submission {
			if match := listedID.FindStringSubmatch(line); match != nil {
				r.ChangeIDs = appendNew(r.ChangeIDs, match[1])
			}
		}
		if !strings.Contains(line, "reverts ") {
			continue
		}
		if i+1 < len(lines) { // a SHA is often wrapped onto the next line
			line += " " + lines[i+1]
		}
		if match := citation.FindStringSubmatch(line); match != nil {
			r.Commits = appendNew(r.Commits, hexWord.FindAllString(strings.ToLower(match[1]), -1)...)
		}
	}
}
