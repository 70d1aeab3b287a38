package derive

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// saveQuotedIssues ties changes to the issues and pull requests that their messages quote.
func (f *folded) saveQuotedIssues(w *writer) {
	w.commits("derived_quoted_issues", "change, number, repo, quoted_repo", func(add func(...any)) {
		for _, id := range f.refolded {
			for _, issue := range f.issuesQuotedBy(f.changes.Copies[id]) {
				add(int64(id), issue.Number, issue.CurrentRepo(), issue.Repo)
			}
		}
	})
}

// issuesQuotedBy keeps the first spelling of each, since GitHub ignores letter case.
func (f *folded) issuesQuotedBy(copies []history.ID) (issues []message.Issue) {
	for _, commit := range copies {
		for _, issue := range f.h.Commit(commit).Message.Issues {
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
