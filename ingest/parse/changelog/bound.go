package changelog

import (
	"regexp"
	"strings"
)

// The bounds of one version of a changelog. ROCm's longest stay under a fifth of each.
const (
	mostBytes     = 2 << 20 // of the file, and of its entries with their headings
	entryOverhead = 100     // bytes that an entry counts for, however short
	mostWork      = 3e8     // about half a second
)

// isTooHard bounds the work of reading Markdown, which is quadratic within a block: each mark that may open a link,
// an emphasis or a nested list can make the parser look through all of it. A heading or an item at the margin ends
// every block before it.
func isTooHard(content string) bool {
	work, length, marks := 0, 0, 0
	for line := range strings.Lines(content) {
		if startsBlock.MatchString(line) {
			work, length, marks = work+length*marks, 0, 0
		}
		length += len(line)
		for _, mark := range []string{"[", "]", "*", "_", "<", ">", "`", "&", "- ", "+ ", ". ", ") ", "\t"} {
			marks += strings.Count(line, mark)
		}
	}
	return len(content) > mostBytes || work+length*marks > mostWork
}

var startsBlock = regexp.MustCompile(`^(?:#{1,6}|[-*+]) +\S`)
