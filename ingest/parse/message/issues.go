package message

import (
	"regexp"
	"strconv"
	"strings"

	"rocaudit/store/model"
)

// Issue is an issue or a pull request on GitHub, which numbers both in one sequence.
type Issue struct {
	Repo   string // owner/name, as the message spells it
	Number int
}

// CurrentRepo returns the repository under the owner that it has today.
func (i Issue) CurrentRepo() string { return model.IssueRepo(i.Repo) }

// issueMention is an address, or GitHub's short form owner/name#18. A bare #18 could be of any repository that the
// commit has passed through.
var issueMention = regexp.MustCompile(
	`(?:/([\w-]+/[\w.-]+)/(?:issues|pull)/|(?:^|[(\[,:])([\w-]+/[\w.-]+)#)(\d{1,9})\b`)

func findIssues(text string) (issues []Issue) {
	for word := range strings.FieldsSeq(text) {
		if !strings.Contains(word, "/") || !strings.ContainsAny(word, "0123456789") { // spares most words the pattern
			continue
		}
		for _, match := range issueMention.FindAllStringSubmatch(word, -1) {
			number, _ := strconv.Atoi(match[3]) // digits, and few enough
			issues = appendNew(issues, Issue{match[1] + match[2], number})
		}
	}
	return issues
}

// lastPullNumber returns the last "(#N)" of a subject, or 0. GitHub appends that one; any other came with the title.
func lastPullNumber(subject string) int {
	start := strings.LastIndex(subject, "(#")
	if start < 0 {
		return 0
	}
	digits, rest, closed := strings.Cut(subject[start+len("(#"):], ")")
	number, err := strconv.ParseUint(digits, 10, 31)
	if !closed || err != nil || strings.Contains(rest, `"`) { // a revert quotes the number of what it undoes
		return 0
	}
	return int(number)
}
