package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"rocaudit/store"
	"rocaudit/store/model"
)

// issueName is the address of an issue or a pull request, owner/name#N or name#N.
var issueName = regexp.MustCompile(`(?i)(?:([\w-]+)/)?([^/\s#]+)(?:/(issues|pull)/(\d+)| ?#(\d+)$)`)

// issue is an issue or a pull request, as somebody names it. GitHub numbers both in one sequence.
type issue struct {
	owner, repo string // the owner may be empty
	number      string
	isNoPull    bool
}

func parseIssue(name string) (issue, bool) {
	m := issueName.FindStringSubmatch(name)
	if m == nil {
		return issue{}, false
	}
	return issue{owner: m[1], repo: m[2], number: m[4] + m[5], isNoPull: m[3] == "issues"}, true
}

// lookUpIssue finds what a pull request brought in, or else the changes that quote it.
func lookUpIssue(tx *store.Tx, named issue) (Found, error) {
	var notFound error = NotFoundError{fmt.Sprintf("no commit quotes the issue %s#%s", named.repo, named.number)}
	if !named.isNoPull {
		found, err := lookUpPull(tx, named.repo, named.number)
		if _, isNotFound := errors.AsType[NotFoundError](err); !isNotFound {
			return found, err
		}
		notFound = NotFoundError{err.Error() + ", and no commit quotes its address"}
	}
	changes, err := changesQuoting(tx, named)
	if err == nil && len(changes) == 0 {
		err = notFound
	}
	return Found{Commits: changes, How: "its message quotes that address"}, err
}

// changesQuoting takes a repository's former owner and name for its present ones, and no owner for any.
func changesQuoting(tx *store.Tx, named issue) ([]int64, error) {
	number, _ := strconv.ParseInt(named.number, 10, 32) // too large a number is simply not found
	return store.Column[int64](tx, `
		SELECT DISTINCT change FROM derived_quoted_issues WHERE number = ?3
		AND (repo = ?4 OR ?1 = '' AND substr(repo, instr(repo, '/') + 1) = ?2 COLLATE NOCASE)`,
		named.owner, named.repo, number, model.IssueRepo(cmp.Or(named.owner, "ROCm")+"/"+named.repo))
}
