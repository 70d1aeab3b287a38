package query

import (
	"slices"

	"rocaudit/store"
)

// Difference is a change that one end of a range has and the other lacks.
type Difference struct {
	ComponentChange
	IsLost bool // the start has it
}

// Differing is all of a range's differences. As a Selection, "reverted" marks those that are lost.
type Differing []Difference

// With makes it a Selection.
func (d Differing) With(statement string, args ...any) (string, []any) {
	return `WITH picked AS (SELECT cc.*, value ->> 'IsLost' AS reverted FROM json_each(?)
		CROSS JOIN derived_change_components cc ON cc.change = value ->> 'ID' AND cc.component = value ->> 'Component'
	) ` + statement, append([]any{store.JSONList(d)}, args...)
}

// Differing leaves out a change that came and went within the range, together with its revert, and a commit
// of a working branch whose squash is there too.
func (s *Scope) Differing(tx *store.Tx) (Differing, error) {
	statement, args := s.With(`, own AS MATERIALIZED (SELECT change, component, reverted, stage FROM picked)
		SELECT change, component, 0 FROM own WHERE NOT reverted AND change NOT IN (
			SELECT change FROM derived_reverts WHERE change NOT IN (SELECT change FROM derived_relands)
			GROUP BY change HAVING min(reverted IN (SELECT change FROM own)))
		AND NOT (stage = 'squashed'
			AND change IN (SELECT contained FROM own CROSS JOIN derived_squashes USING (change)))
		UNION ALL SELECT change, component, 1 FROM `+LostInRelease, s.Releases.Positions())
	return store.Select(tx, func(d *Difference) []any { return []any{&d.ID, &d.Component, &d.IsLost} },
		statement, args...)
}

// Reach is what a change does that its users can notice.
type Reach struct {
	Lines    int      // added and deleted, in the product and its build
	Breaks   []string // the names whose interface it breaks
	Defaults []string // the flags whose default it changes
	Pins     []string // the submodules and the files of dependencies' versions that it moves
}

// IsEmpty is true of a change to tests, documents or CI alone.
func (r Reach) IsEmpty() bool { return r.Lines+len(r.Breaks)+len(r.Defaults)+len(r.Pins) == 0 }

// LoadReach reads the reach of the selected changes.
func LoadReach(tx *store.Tx, selection Selection) (map[ComponentChange]Reach, error) {
	all := map[ComponentChange]Reach{}
	var change ComponentChange
	var r Reach
	statement, args := selection.With(`, files AS (
			SELECT cc.change, cc.component, d.id AS diff_id, substr(p.path, length(cc.folder) + 1) AS path,
				iif(d.kind = 'submodule', 'pin', ifnull(k.class, 'code')) AS class,
				max(ifnull(d.added + d.deleted, 1), 1) AS lines
			FROM picked cc CROSS JOIN fact_files f USING (commit_id) CROSS JOIN fact_paths p ON p.id = f.path_id
			CROSS JOIN fact_diffs d ON d.id = f.diff_id LEFT JOIN derived_path_classes k USING (path_id)
			WHERE substr(p.path, 1, length(cc.folder)) = cc.folder
				AND ifnull(k.class, 'code') IN ('code', 'public-header', 'tuning', 'build', 'packaging', 'pin'))
		SELECT change, component, sum(lines),
			(SELECT group_concat(name, char(10)) FROM derived_api_edits e JOIN fact_declarations n ON n.id = e.before
				WHERE e.change = files.change AND e.component = files.component AND e.breaks),
			group_concat((SELECT group_concat(name, char(10)) FROM fact_defaults v
				WHERE v.diff_id = files.diff_id AND old_value <> new_value), char(10)),
			group_concat(path, char(10)) FILTER (WHERE class = 'pin')
		FROM files GROUP BY change, component`)
	inOrder := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	err := tx.Each([]any{
		&change.ID, &change.Component, &r.Lines, (*LineList)(&r.Breaks), (*LineList)(&r.Defaults), (*LineList)(&r.Pins),
	}, func() { all[change] = Reach{r.Lines, inOrder(r.Breaks), inOrder(r.Defaults), inOrder(r.Pins)} },
		statement, args...)
	return all, err
}

// Bisection is the two ends of a range in one repository.
type Bisection struct {
	Repo string `json:"repo"`
	Good string `json:"good"`
	Bad  string `json:"bad"`
}

// FindBisection returns where to bisect for a change. Those are the range's own ends, if one repository has both and
// the commits between them. A squashed drop has none, so then they are the first and the last of the differing
// changes on the mainline of the change's repository. It returns nil if there are no such commits.
func FindBisection(tx *store.Tx, span Span, all Differing, change int64) (*Bisection, error) {
	var b Bisection
	if from, to := span.From, span.To; from != nil && to != nil && !from.IsDrop && !to.IsDrop {
		err := tx.Get([]any{&b.Repo}, `SELECT name FROM fact_repos r
			JOIN derived_repo_commits good ON good.repo_id = r.id AND good.commit_id = ?1
			JOIN derived_repo_commits bad ON bad.repo_id = r.id AND bad.commit_id = ?2
			ORDER BY r.id = ?3 DESC, r.position`, from.Commit, to.Commit, to.Repo)
		if b.Good, b.Bad = from.SHA, to.SHA; err != nil || b.Repo != "" {
			return &b, err
		}
	}
	statement, args := all.With(`, landed AS (
			SELECT k.repo_id, k.landed_at, c.id, c.sha, c.committed_at FROM picked cc
			CROSS JOIN derived_commits d USING (change) CROSS JOIN fact_commits c ON c.id = d.commit_id
			CROSS JOIN derived_commit_components k ON k.commit_id = c.id AND k.component = cc.component
			WHERE NOT cc.reverted AND k.landed_at IS NOT NULL AND (k.component, k.repo_id)
				= (SELECT component, repo_id FROM picked WHERE change = ? AND component = ?))
		SELECT r.name, parent.sha, (SELECT sha FROM landed ORDER BY landed_at DESC, committed_at DESC, id DESC)
		FROM landed JOIN fact_repos r ON r.id = repo_id
		JOIN fact_parents p ON p.commit_id = landed.id AND p.position = 0
		JOIN fact_commits parent ON parent.id = parent_id
		ORDER BY landed_at, landed.committed_at, landed.id LIMIT 1`, change, span.Component)
	if err := tx.Get([]any{&b.Repo, &b.Good, &b.Bad}, statement, args...); err != nil || b.Repo == "" {
		return nil, err
	}
	return &b, nil
}
