package derive

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// quotedIssuesStage ties changes to the issues and pull requests that their messages quote.
var quotedIssuesStage = stage{saves: []step{(*drawing).saveQuotedIssues}}

func (c *drawing) saveQuotedIssues() error {
	return c.writeRefolded("derived_quoted_issues", "change, number, repo, quoted_repo", func(add func(...any)) {
		for _, id := range c.refolded {
			for _, issue := range c.issuesQuotedBy(c.changes.Copies[id]) {
				add(int64(id), issue.Number, issue.CurrentRepo(), issue.Repo)
			}
		}
	})
}

// issuesQuotedBy keeps the first spelling of each, since GitHub ignores letter case.
func (c *drawing) issuesQuotedBy(copies []history.ID) (issues []message.Issue) {
	for _, commit := range copies {
		for _, issue := range c.h.Commit(commit).Message.Issues {
			isSame := func(other message.Issue) bool {
				return other.Number == issue.Number && strings.EqualFold(other.Repo, issue.Repo)
			}
			if !slices.ContainsFunc(issues, isSame) {
				issues = append(issues, issue)
			}
		}
	}
	return issues
}
