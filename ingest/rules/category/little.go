package category

import (
	"path"
	"strings"
)

// namesOnlyAFile finds the title that GitHub's editor proposes, whatever the kind of file.
func namesOnlyAFile(change Change) bool {
	return len(change.Files) == 1 && strings.EqualFold(change.Title, "Update "+path.Base(change.Files[0].Path))
}

// SaysLittle reports whether a title leaves a reader to guess, as "Fix powercap set" and "Update queue.cpp" do.
func SaysLittle(title string) bool {
	const mostWords = 3 // a verb, and two words that name an area at best
	s := readSubject(title)
	return s.words <= mostWords && !s.reverts
}

// IsForUsers reports whether a line of a message tells users something. Most lines of a squash do not:
// they are about tests, formatting or a review.
func IsForUsers(line string) bool {
	const leastWords = 3 // fewer, as in "Small fix", tell nothing
	s := readSubject(line)
	isChore := s.has(testware|prose|cosmetic|pipeline|tidying) || s.does(bumping|reverting)
	return s.words >= leastWords && !isChore && !s.reverts
}
