package conclude

import (
	"fmt"
	"slices"

	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/store"
)

// saveWarnings returns those that the last run did not give.
func (c *drawing) saveWarnings() (fresh []string, err error) {
	unread, err := c.unreadObjects()
	if err != nil {
		return nil, err
	}
	warnings := slices.Concat(unread, c.unknownCounts(), c.Names.IdlePatterns(c.h.Repos),
		c.layout.Warnings, c.changes.Warnings, c.people.Warnings)
	slices.Sort(warnings)
	warnings = slices.Compact(warnings)
	given, err := store.Column[string](c.tx, `SELECT warning FROM derived_warnings`)
	if err != nil {
		return nil, err
	}
	err = c.tx.Replace("derived_warnings", "warning", func(add func(...any)) {
		for _, warning := range warnings {
			add(warning)
		}
	})
	return slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(given, w) }), err
}

// unknownCounts gives one warning for each repository and each reason why lines could not be counted.
func (c *drawing) unknownCounts() []string {
	hasDiff := func(kind history.DiffKind) func(*history.Commit) bool {
		return func(commit *history.Commit) bool {
			return slices.ContainsFunc(commit.Files, func(f history.File) bool { return f.Diff.Kind == kind })
		}
	}
	isOversized := func(commit *history.Commit) bool { return commit.Oversized }
	return slices.Concat(
		c.warnOfCounts(hasDiff(history.Missing), "files that the repository lacks, as a partial clone does"),
		c.warnOfCounts(hasDiff(history.Oversized), "files too large to compare"),
		c.warnOfCounts(isOversized, fmt.Sprintf("more than %d files", gitrepo.MaxFiles)))
}

func (c *drawing) warnOfCounts(applies func(*history.Commit) bool, reason string) (warnings []string) {
	counts := make([]int, len(c.h.Repos))
	for id := range c.h.Commits {
		if commit := &c.h.Commits[id]; applies(commit) {
			for repo := range commit.Repos.All() {
				counts[repo]++
			}
		}
	}
	for repo, count := range counts {
		if count > 0 {
			warnings = append(warnings,
				fmt.Sprintf("%s: line counts are unknown for %d of its commits, which change %s",
					c.h.Repos[repo].Name, count, reason))
		}
	}
	return warnings
}

// unreadObjects warns of the mailmaps, trees and blobs that the conclusions had to do without.
func (c *drawing) unreadObjects() ([]string, error) {
	return store.Column[string](c.tx, `
		SELECT name || ': its .mailmap cannot be read, so who is who may be incomplete; a sync reads it once it is back'
		FROM fact_repos WHERE mailmap_lacks IS NOT NULL AND position IS NOT NULL
		UNION ALL
		SELECT 'some files of releases cannot be read, so what depends on them is unknown; ' ||
			'a sync reads them once they are back'
		WHERE EXISTS (SELECT 1 FROM fact_missing)`)
}
