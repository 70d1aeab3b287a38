package inspect

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/trial"
)

// warnings covers the picks, and also the wanted commits that must be ported by hand or that the branch has.
func (b *backport) warnings(picks []int, wanted []int64) (warnings []trial.Warning, err error) {
	covered := map[int64]bool{} // by change
	var subjects []*pickable
	for index, p := range b.history {
		if slices.Contains(picks, index) || slices.Contains(wanted, p.id) {
			subjects, covered[p.change] = append(subjects, p), true
		}
	}
	for _, p := range subjects {
		followers, err := b.followersOf(p)
		if err != nil {
			return nil, err
		}
		warned := map[int64]bool{}
		for _, f := range followers {
			if !covered[f.change] && !warned[f.change] && (!b.held[f.change] || f.Kind == trial.RevertedLater) {
				f.Pick, warned[f.change] = p.SHA, true
				warnings = append(warnings, f.Warning)
			}
		}
	}
	missing, err := b.missingNames(picks)
	return append(missing, warnings...), err
}

// follower is a later change that has to do with a pick.
type follower struct {
	trial.Warning
	change int64
}

// laterQuery follows a table "tied" of changes. ?1 is the pick's change and ?2 its component.
const laterQuery = `
	SELECT ch.change, c.sha, ch.key, ch.title, ifnull(r.web_url, ''), tied.detail FROM tied
	CROSS JOIN derived_changes ch USING (change)
	CROSS JOIN derived_change_components cc ON cc.change = ch.change AND cc.component = ?2
	CROSS JOIN derived_change_components own ON own.change = ?1 AND own.component = ?2
	CROSS JOIN fact_commits c ON c.id = cc.commit_id CROSS JOIN fact_repos r ON r.id = cc.repo_id
	WHERE ch.change <> ?1 AND NOT ch.is_drop AND `

const (
	// A revert counts on any mainline, release branch or release, but not as work in progress.
	revertsQuery = `
		WITH tied AS (
			SELECT change, iif(EXISTS (SELECT 1 FROM derived_relands WHERE original = ?1), 'it landed again since', '')
				AS detail
			FROM derived_reverts WHERE reverted = ?1
		)` + laterQuery + `EXISTS (SELECT 1 FROM derived_holdings h WHERE h.change = ch.change AND h.component = ?2)
		ORDER BY c.committed_at, c.sha`

	// tiesQuery keeps those of the ties ?3 that landed after the pick and are in effect. A revert, a re-land or
	// a squash of the pick names it without mending it; a squash counts only as a fix with other evidence.
	tiesQuery = `
		WITH tied AS (
			SELECT value ->> 'Change' AS change, value ->> 'Detail' AS detail, value ->> 'OnlyIfFix' AS only_if_fix,
				key AS position
			FROM json_each(?3)
		)` + laterQuery + `(ch.fix IS NOT NULL OR NOT tied.only_if_fix)
		AND NOT cc.undone AND cc.landed_at >= ifnull(own.landed_at, 0)
		AND c.committed_at > (SELECT committed_at FROM derived_changes WHERE change = ?1)
		AND ch.change NOT IN (SELECT change FROM derived_reverts WHERE reverted = ?1)
		AND ch.change NOT IN (SELECT change FROM derived_relands WHERE original = ?1)
		AND (tied.only_if_fix OR ch.change NOT IN (SELECT change FROM derived_squashes WHERE contained = ?1))
		ORDER BY c.committed_at, c.sha, tied.position`
)

// followersOf returns a pick's reverts and then its later fixes, oldest first. A fix with several ties to the pick
// comes once for each, the best evidence first.
func (b *backport) followersOf(p *pickable) ([]follower, error) {
	ties, tiesErr := b.tiesOf(p.change)
	rewriting, linesErr := b.fixesToLinesOf(p)
	if err := errors.Join(tiesErr, linesErr); err != nil {
		return nil, err
	}
	for _, fix := range rewriting {
		ties = append(ties, trial.Tie{Change: fix, Detail: "a fix to lines that the pick adds", OnlyIfFix: true})
	}
	list, listErr := json.Marshal(ties)
	reverts, revertsErr := b.followers(trial.RevertedLater, revertsQuery, p.change, b.onto.Component)
	fixes, fixesErr := b.followers(trial.FixedLater, tiesQuery, p.change, b.onto.Component, string(list))
	return append(reverts, fixes...), errors.Join(listErr, revertsErr, fixesErr)
}

func (b *backport) followers(kind trial.WarningKind, query string, args ...any) ([]follower, error) {
	f := follower{Warning: trial.Warning{Kind: kind}}
	var found []follower
	err := b.tx.Each([]any{&f.change, &f.Other.SHA, &f.Other.ChangeKey, &f.Other.Title, &f.Other.WebURL, &f.Detail},
		func() { found = append(found, f) }, query, args...)
	return found, err
}

// fixesToLinesOf returns the fixes that delete or change a line which a pick adds. A line that the file had
// elsewhere already does not count.
func (b *backport) fixesToLinesOf(p *pickable) (fixes []int64, err error) {
	type row struct {
		change       int64
		before       oid
		added, later int64 // diffs
	}
	var rows []row
	var r row
	err = b.tx.Each([]any{&r.change, &r.before, &r.added, &r.later}, func() { rows = append(rows, r) }, `
		SELECT ch.change, diff.old_blob, own.diff_id, later.diff_id FROM fact_files own
		CROSS JOIN fact_diffs diff ON diff.id = own.diff_id
		CROSS JOIN fact_files later ON later.path_id = own.path_id
		CROSS JOIN fact_commits c ON c.id = later.commit_id `+commitJoins+`
		WHERE own.commit_id = ?1 AND ch.fix IS NOT NULL
			AND c.committed_at > (SELECT committed_at FROM derived_changes WHERE change = ?2)`, p.id, p.change)
	linesBefore := map[oid]fingerprint.Marks{}
	for _, r := range rows {
		added, addedErr := b.marks.Read(b.tx, r.added)
		later, laterErr := b.marks.Read(b.tx, r.later)
		err = cmp.Or(err, addedErr, laterErr)
		for _, mark := range added.Lines() {
			if _, isUndone := slices.BinarySearch(later, mark.Inverse()); mark.Removed() || mark.IsWeak() || !isUndone {
				continue
			}
			if _, isRead := linesBefore[r.before]; !isRead {
				content, readErr := b.readIfThere(r.before)
				linesBefore[r.before], err = fingerprint.OfFile(content), cmp.Or(err, readErr)
			}
			if linesBefore[r.before].Count(mark) == 0 {
				fixes = appendNew(fixes, r.change)
			}
		}
	}
	return fixes, err
}
