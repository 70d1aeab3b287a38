package derive

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// saveWarnings returns those that the last run did not give.
func (k *known) saveWarnings(ofRules []string) (fresh []string, err error) {
	unread, err := k.unreadObjects()
	if err != nil {
		return nil, err
	}
	folding, err := store.Column[string](k.tx, `SELECT warning FROM meta_folding_warnings`)
	if err != nil {
		return nil, err
	}
	warnings := slices.Concat(unread, k.unknownCounts(), k.Names.IdlePatterns(k.h.Repos), folding, ofRules)
	slices.Sort(warnings)
	warnings = slices.Compact(warnings)
	given, err := store.Column[string](k.tx, `SELECT warning FROM derived_warnings`)
	if err != nil {
		return nil, err
	}
	err = k.tx.Replace("derived_warnings", "warning", func(add func(...any)) {
		for _, warning := range warnings {
			add(warning)
		}
	})
	return slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(given, w) }), err
}

// unknownCounts gives one warning for each reason why lines could not be counted.
func (k *known) unknownCounts() []string {
	return slices.Concat(
		k.warnOfCounts(history.MissingFile, "files that the repository lacks, as a partial clone does"),
		k.warnOfCounts(history.OversizedFile, "files too large to compare"),
		k.warnOfCounts(history.TooManyFiles, fmt.Sprintf("more than %d files", git.MaxFiles)))
}

func (k *known) warnOfCounts(why history.Uncounted, reason string) []string {
	counts := make([]int, len(k.h.Repos))
	for _, commit := range k.h.Nodes {
		if commit.Summary.Uncounted&why != 0 {
			for repo := range commit.Repos.All() {
				counts[repo]++
			}
		}
	}
	var each []string
	for repo, count := range counts {
		if count > 0 {
			each = append(each, fmt.Sprintf("%d of %s", count, k.h.Repos[repo].Name))
		}
	}
	if each == nil {
		return nil
	}
	return []string{"line counts are unknown for commits that change " + reason + ": " + strings.Join(each, ", ")}
}

// unreadObjects warns of the mailmaps, trees and blobs that the conclusions had to do without.
func (k *known) unreadObjects() ([]string, error) {
	return store.Column[string](k.tx, `
		SELECT name || ': its .mailmap cannot be read, so who is who may be incomplete; a sync reads it once it is back'
		FROM fact_repos WHERE mailmap_lacks IS NOT NULL AND position IS NOT NULL
		UNION ALL
		SELECT 'some files of releases cannot be read, so what depends on them is unknown; ' ||
			'a sync reads them once they are back'
		WHERE EXISTS (SELECT 1 FROM fact_missing -- but a submodule's commit is no file, and never comes
			WHERE lower(hex(oid)) NOT IN (SELECT pinned_sha FROM fact_pins WHERE pinned_sha IS NOT NULL)
			AND oid NOT IN (SELECT new_blob FROM fact_diffs WHERE kind = 'submodule' AND new_blob IS NOT NULL))`)
}
