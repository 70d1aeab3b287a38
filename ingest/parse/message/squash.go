package message

import (
	"regexp"
	"strings"
)

// Range is the commits that To reaches and From, if there is one, does not. Either may be abbreviated.
type Range struct{ From, To string }

var (
	subtreeTitle = regexp.MustCompile(`^Squashed '.*' (?:content from commit |changes from ([0-9a-f]+)\.\.)[0-9a-f]+$`)
	subtreeSplit = regexp.MustCompile(`^git-subtree-split: ([0-9a-f]{40})$`)
)

// subtreeRange reads the message that "git subtree add --squash" and "pull --squash" write.
func subtreeRange(lines []string) Range {
	if title := subtreeTitle.FindStringSubmatch(lines[0]); title != nil {
		for _, line := range lines {
			if split := subtreeSplit.FindStringSubmatch(line); split != nil {
				return Range{From: title[1], To: split[1]}
			}
		}
	}
	return Range{}
}

// quotedTitles reads the bullets of a squash, each of which starts the message of a squashed commit.
func (p *Parser) quotedTitles(lines []string, isSquash bool) (keys []string) {
	for i := 1; isSquash && i < len(lines); i++ {
		if subject, isBullet := strings.CutPrefix(lines[i], "* "); isBullet && lines[i-1] == "" {
			keys = appendNew(keys, p.Key(p.clean(subject)))
		}
	}
	return keys
}
