package query

import (
	"errors"

	"rocaudit/store"
	"rocaudit/store/model"
)

// LaterChange reverts or mends an earlier one.
type LaterChange struct {
	model.PickedCommit
	IsRevert   bool
	IsInferred bool   // from a ticket or from lines: its message does not name the earlier change
	Detail     string // what ties a fix to the earlier change, or what became of a revert
}

// laterQuery follows a table "tied" of changes. ?1 is the earlier change and ?2 its component.
const laterQuery = `
	SELECT ch.change, c.sha, ch.key, ch.title, ifnull(r.web_url, ''), tied.is_revert, tied.only_if_fix, tied.detail
	FROM tied
	CROSS JOIN derived_changes ch USING (change)
	CROSS JOIN derived_change_components cc ON cc.change = ch.change AND cc.component = ?2
	CROSS JOIN derived_change_components own ON own.change = ?1 AND own.component = ?2
	CROSS JOIN fact_commits c ON c.id = cc.commit_id CROSS JOIN fact_repos r ON r.id = cc.repo_id
	WHERE ch.change <> ?1 AND NOT ch.is_drop AND `

const (
	// A revert counts on any mainline, release branch or release, but not as work in progress.
	laterReverts = `
		WITH tied AS (
			SELECT change, 1 AS is_revert, 0 AS only_if_fix,
				iif(EXISTS (SELECT 1 FROM derived_relands WHERE original = ?1), 'it landed again since', '') AS detail
			FROM derived_reverts WHERE reverted = ?1
		)` + laterQuery + `EXISTS (SELECT 1 FROM derived_holdings h WHERE h.change = ch.change AND h.component = ?2)
		ORDER BY c.committed_at, c.sha`

	// laterFixes keeps those of the candidates ?3 that landed after the change and are in effect. A revert, a re-land
	// or a squash of the change names it without mending it; a squash counts only as a fix with other evidence.
	laterFixes = `
		WITH tied AS (
			SELECT value ->> 'Change' AS change, 0 AS is_revert, value ->> 'Detail' AS detail,
				value ->> 'OnlyIfFix' AS only_if_fix, key AS position
			FROM json_each(?3)
		)` + laterQuery + `(ch.fix IS NOT NULL OR NOT tied.only_if_fix)
		AND NOT cc.undone AND cc.landed_at >= ifnull(own.landed_at, 0)
		AND c.committed_at > (SELECT committed_at FROM derived_changes WHERE change = ?1)
		AND ch.change NOT IN (SELECT change FROM derived_reverts WHERE reverted = ?1)
		AND ch.change NOT IN (SELECT change FROM derived_relands WHERE original = ?1)
		AND (tied.only_if_fix OR ch.change NOT IN (SELECT change FROM derived_squashes WHERE contained = ?1))
		ORDER BY c.committed_at, c.sha, tied.position`
)

// Later returns a change's reverts and then its later fixes, oldest first, each once with its best evidence.
// lineFixes are the changes that rewrite one of its lines, where somebody has read them.
func (r TieRule) Later(tx *store.Tx, earlier ComponentChange, lineFixes []int64) ([]LaterChange, error) {
	type candidate struct {
		Change    int64
		Detail    string
		OnlyIfFix bool // the evidence is too weak for a change that is no fix
	}
	var candidates []candidate
	ties, tiesErr := r.FromEarlier(tx, earlier.ID)
	for _, tie := range ties {
		if tie.Ticket == "" {
			candidates = append(candidates, candidate{tie.Other, "its message names the change", false})
		} else {
			candidates = append(candidates, candidate{tie.Other, "a fix under the same ticket, " + tie.Ticket, true})
		}
	}
	for _, fix := range lineFixes {
		candidates = append(candidates, candidate{fix, "a fix to lines that the change adds", true})
	}
	var all []LaterChange
	var row LaterChange
	seen := map[int64]bool{}
	fields := []any{
		&row.Change, &row.SHA, &row.ChangeKey, &row.Title, &row.WebURL, &row.IsRevert, &row.IsInferred, &row.Detail,
	}
	add := func() {
		if !seen[row.Change] {
			all, seen[row.Change] = append(all, row), true
		}
	}
	revertsErr := tx.Each(fields, add, laterReverts, earlier.ID, earlier.Component)
	fixesErr := tx.Each(fields, add, laterFixes, earlier.ID, earlier.Component, store.JSONList(candidates))
	return all, errors.Join(tiesErr, revertsErr, fixesErr)
}
