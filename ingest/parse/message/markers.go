package message

import (
	"regexp"
	"slices"
	"strings"
)

// Origin is the commit that a mirror names.
type Origin struct {
	Repo       string // without the organisation
	SHA        string // may be abbreviated; empty if the commit is no mirror
	PushedBack bool   // from a monorepo to a standalone repository
}

var (
	mirrorMarker   = regexp.MustCompile(`^\s*\[[\w.-]+/([\w.-]+) commit: ([0-9a-fA-F]{10,40})\]$`)
	pushBackMarker = regexp.MustCompile(`\s*\[[\w.-]+\] [\w.-]+/([\w.-]+)#\d+ \(commit ([0-9a-fA-F]{7,40})\)`)
	// pickLine is what "git cherry-pick -x" writes, or a person: "Cherry-picks commits A and B into the 7.1 branch."
	pickLine = regexp.MustCompile(`(?i)^\s*\(?(?:this (?:pr |commit )?)?cherry[ -]?pick(?:s|ed)?(?: from| of)?` +
		`(?: commits?)?:?((?:[\s,]+(?:and )?\x60?(?:https://\S+/commit/|[\w.-]+/[\w.-]+@)?[0-9a-f]{7,40}\b\x60?)+)`)
	squashedCommit = regexp.MustCompile(`^commit ([0-9a-f]{40})\b`)
	pullNumber     = regexp.MustCompile(`\s*\(#\d+\)`)
)

// readMarkers reads what the message says of other commits, and returns the lines without mirror markers.
func (m *Message) readMarkers(lines []string) []string {
	lines, origins := cutOrigins(lines)
	var picks, squashed []string
	for _, line := range lines {
		if strings.Contains(line, "herry") {
			picks = appendSHAs(picks, pickLine, line)
		} else if strings.HasPrefix(line, "commit ") {
			squashed = appendSHAs(squashed, squashedCommit, line)
		}
	}
	ids, paragraphs := m.readChangeIDs(lines)
	m.IsSquash = paragraphs > 1 || looksSquashed(lines)
	if len(origins) > 0 {
		// The tool that mirrors a commit writes its marker last.
		m.Origin, origins = origins[len(origins)-1], origins[:len(origins)-1]
	}
	if !m.IsSquash {
		m.ChangeIDs, m.Picks = ids, picks
		return lines
	}
	m.QuotedIDs, m.QuotedCommits = ids, appendNew(squashed, picks...)
	for _, origin := range origins {
		m.QuotedCommits = appendNew(m.QuotedCommits, origin.SHA)
	}
	return lines
}

func appendSHAs(list []string, pattern *regexp.Regexp, line string) []string {
	if match := pattern.FindStringSubmatch(line); match != nil {
		return appendNew(list, hexWord.FindAllString(strings.ToLower(match[1]), -1)...)
	}
	return list
}

// cutOrigins takes out both kinds of mirror marker. A push-back marker can share a line with the subject.
func cutOrigins(lines []string) (rest []string, origins []Origin) {
	rest = make([]string, 0, len(lines))
	for _, line := range lines {
		if !strings.Contains(line, "commit") {
			rest = append(rest, line)
			continue
		}
		if match := mirrorMarker.FindStringSubmatch(line); match != nil {
			origins = append(origins, Origin{Repo: match[1], SHA: strings.ToLower(match[2])})
			continue
		}
		// A revert quotes the subject of what it undoes, with that one's marker.
		if own := strings.LastIndexByte(line, '"') + 1; strings.Contains(line[own:], " (commit ") {
			if match := pushBackMarker.FindStringSubmatch(line[own:]); match != nil {
				origins = append(origins, Origin{Repo: match[1], SHA: strings.ToLower(match[2]), PushedBack: true})
				line = line[:own] + strings.Replace(line[own:], match[0], "", 1)
			}
		}
		rest = append(rest, line)
	}
	if len(rest) == 0 {
		rest = []string{""}
	}
	return rest, origins
}

// readChangeIDs returns the distinct Change-Ids, wherever they stand, and in how many separate
// trailer blocks they first appear. More than one block means more than one message.
func (m *Message) readChangeIDs(lines []string) (ids []string, blocks int) {
	for _, line := range lines[1:] {
		key, value, isTrailer := cutTrailer(line)
		switch {
		case key == "change-id" && isChangeID(value):
			id := "I" + strings.ToLower(value[1:])
			if m.ClosingID == "" && !slices.Contains(ids, id) {
				blocks++
			}
			ids, m.ClosingID = appendNew(ids, id), id
		case !isTrailer && line != "" && !strings.HasPrefix(line, "(cherry"):
			m.ClosingID = ""
		}
	}
	return ids, blocks
}

func isChangeID(value string) bool {
	const fewestDigits = 8 // Gerrit writes 40, and abbreviates to no fewer than this
	return len(value) > fewestDigits && (value[0] == 'I' || value[0] == 'i') &&
		strings.Trim(value[1:], "0123456789abcdefABCDEF") == "" && strings.Trim(value[1:], "0") != ""
}

// looksSquashed knows the messages that git and GitHub write for a squash.
func looksSquashed(lines []string) bool {
	bullets, ruled := 0, false
	for i, line := range lines {
		switch {
		case line == "Squashed commit of the following:", strings.HasPrefix(line, "# This is a combination of "):
			return true
		case line == "---------":
			ruled = true
		case i > 0 && lines[i-1] == "" && strings.HasPrefix(line, "* "):
			bullets++
		}
	}
	return bullets > 0 && (ruled || pullNumber.MatchString(lines[0]))
}
