package patch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Header is what stands above a patch's diff.
type Header struct {
	Title     string
	Message   string   // the title and what follows it
	SHAs      []string // of the commits that it says it is, perhaps cut short
	WrittenAt int64    // 0 if it does not say
}

var (
	subjectField     = regexp.MustCompile(`(?m)^Subject:`)
	dateField        = regexp.MustCompile(`(?m)^Date: +(.*\S)`)
	descriptionField = regexp.MustCompile(`(?mi)^Description:[ \t]*(\S.*)$`)

	// The lines that say where a patch comes from: the fields of DEP-3 and of Yocto, the wordings of stable trees,
	// and an address that stands alone, as in Gentoo. "Fixes:" and "This reverts" name other commits, and are not here.
	originLine = regexp.MustCompile(`(?mi)^[#\s\[(]*(?:` +
		`(?:origin|applied-upstream|forwarded|upstream(?:[- ](?:status|commit|patch|fix))?|source|git-commit):.*` +
		`|(?:upstream commit|(?:backport(?:ed)?|taken) (?:of|from))\b.*` +
		`|commit \w+ upstream.*` +
		`|(?:from:? +)?https?://\S+\s*$)`)
	// In an address only what follows "commit" is a SHA: the number of a comment would pass for one.
	citedSHA = regexp.MustCompile(`(?i)(?:/commits?/|commit/?\?id=|[\s:,\[(])([0-9a-f]{7,40})\b`)
)

func readHeader(preamble string) Header {
	h := Header{Message: "\n" + preamble}
	if match := startLine.FindStringSubmatch(preamble); match != nil && match[1]+match[2] != "" {
		h.SHAs = append(h.SHAs, match[1]+match[2])
	}
	for _, line := range originLine.FindAllString(preamble, -1) {
		for _, match := range citedSHA.FindAllStringSubmatch(line, -1) {
			h.SHAs = append(h.SHAs, strings.ToLower(match[1]))
		}
	}
	h.SHAs = slices.Compact(h.SHAs)
	if match := dateField.FindStringSubmatch(preamble); match != nil {
		if date, err := gitdiff.ParsePatchDate(match[1]); err == nil {
			h.WrittenAt = date.Unix()
		}
	}

	if at := subjectField.FindStringIndex(preamble); at != nil {
		// Archives write the author and the date in ways for which the parser would refuse the whole header.
		preamble = "From: author@example.com\n" + preamble[at[0]:]
	}
	if parsed, err := gitdiff.ParsePatchHeader(preamble); err == nil && parsed.Title != "" {
		h.Title, h.Message = parsed.Title, parsed.Message()
	} else if match := descriptionField.FindStringSubmatch(preamble); match != nil {
		h.Title, h.Message = match[1], match[1]+"\n"+h.Message
	}
	return h
}
