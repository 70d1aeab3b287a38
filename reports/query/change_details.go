package query

import (
	"strings"

	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

const amongIDs = ` IN (SELECT value FROM json_each(?1))`

// byChange reads the rows of a query on some row ids, whose first column is such an id.
func byChange[Row any](tx *store.Tx, ids ByID, fields func(*Row) []any, query string) (map[int64][]Row, error) {
	rows := map[int64][]Row{}
	var id int64
	var row Row
	return rows, tx.Each(append([]any{&id}, fields(&row)...), func() { rows[id] = append(rows[id], row) },
		query, store.JSONList(ids))
}

// LoadOriginals returns the changes of some commits, the oldest first, with what their original commits say:
// ID, ChangeID, Title, Author and CopyAuthoredAt. A commit that is in no change stands for itself.
func LoadOriginals(tx *store.Tx, commits []int64) ([]Change, error) {
	fields := func(c *Change) []any { return []any{&c.ID, &c.ChangeID, &c.Title, &c.Author, &c.CopyAuthoredAt} }
	return store.Select(tx, fields, `
		SELECT c.id, d.gerrit_id, c.subject, ifnull(p.name, c.author_name), c.authored_at
		FROM fact_commits c
		JOIN derived_commits d ON d.commit_id = c.id
		LEFT JOIN derived_people p ON p.person_key = d.person_key
		WHERE c.id IN (SELECT ifnull(change, commit_id) FROM derived_commits WHERE commit_id`+amongIDs+`)
		ORDER BY c.committed_at, c.authored_at, c.sha`, store.JSONList(commits))
}

// CopyWithBranches is one commit of a change, and where it stands.
type CopyWithBranches struct {
	SHA         string           `json:"sha"`
	Repos       []string         `json:"repos"`
	Branches    []BranchesInRepo `json:"branches"`
	Rule        model.CopyRule   `json:"rule"` // null for the original
	Detail      model.Optional   `json:"detail"`
	CommittedAt Moment           `json:"committed_at"`
}

// BranchesInRepo are the mainlines and release branches that have a commit, or else one other ref that does.
type BranchesInRepo struct {
	Repo string   `json:"repo"`
	Refs LineList `json:"refs"`

	RepoURL model.Optional `json:"-"`
	Names   LineList       `json:"-"` // of the refs, in short
}

// Link shows the commit.
func (c CopyWithBranches) Link() render.Text {
	if len(c.Branches) == 0 {
		return CommitLink(c.SHA, "")
	}
	return CommitLink(c.SHA, c.Branches[0].RepoURL)
}

// LoadCopiesWithBranches returns the copies of each change, the original first and the mirrors last.
func LoadCopiesWithBranches(tx *store.Tx, ids ByID) (map[int64][]CopyWithBranches, error) {
	copies := map[int64][]CopyWithBranches{}
	var id int64
	var in BranchesInRepo
	c := CopyWithBranches{Repos: []string{}, Branches: []BranchesInRepo{}}
	into := []any{&id, &c.SHA, &c.Rule, &c.Detail, &c.CommittedAt, &in.Repo, &in.RepoURL, &in.Refs, &in.Names}
	return copies, tx.Each(into, func() {
		if n := len(copies[id]); n == 0 || copies[id][n-1].SHA != c.SHA {
			copies[id] = append(copies[id], c)
		}
		if last := &copies[id][len(copies[id])-1]; in.Repo != "" {
			last.Repos, last.Branches = append(last.Repos, in.Repo), append(last.Branches, in)
		}
	}, `SELECT ifnull(d.change, c.id), c.sha, d.rule,
			(SELECT min(detail) FROM derived_links l WHERE l.commit_id = c.id AND l.rule = d.rule), c.committed_at,
			ifnull(r.name, ''), r.web_url,
			(SELECT group_concat(ref, char(10) ORDER BY kind, ref) FROM derived_branch_sets b
				WHERE b.id = rc.branch_set),
			(SELECT group_concat(short_name, char(10) ORDER BY kind, ref) FROM derived_branch_sets b
				WHERE b.id = rc.branch_set)
		FROM derived_commits d
		JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits rc ON rc.commit_id = c.id
		LEFT JOIN fact_repos r ON r.id = rc.repo_id
		WHERE d.change`+amongIDs+` OR d.commit_id`+amongIDs+`
		ORDER BY d.rule IS NOT NULL, d.is_mirror, c.committed_at, c.sha, r.position`, store.JSONList(ids))
}

// Relation is what a change is to another, such as "reverts" or "reverted-by".
type Relation string

// SquashedInto leads from a change to a squash that took it in.
const SquashedInto Relation = "squashed-into"

// Label returns the relation as the start of a line: "Reverted by".
func (r Relation) Label() string {
	return render.Capitalized(strings.NewReplacer("re-", "re-", "-", " ").Replace(string(r)))
}

// Relative is a change that another reverts, re-lands or contains, or the other way round.
type Relative struct {
	Relation Relation `json:"relation"`
	Key      string   `json:"change_key"`
	Title    string   `json:"title"`
	At       Moment   `json:"committed_at"`

	IsWorkInProgress bool `json:"-"` // it is contained, and stands only on a working branch
}

// LoadRelatives returns those of each change, the oldest first. An upstream's commit has the fork's picks and reverts.
func LoadRelatives(tx *store.Tx, ids ByID) (map[int64][]Relative, error) {
	fields := func(r *Relative) []any { return []any{&r.Relation, &r.Key, &r.Title, &r.At, &r.IsWorkInProgress} }
	return byChange(tx, ids, fields, `
		WITH related (id, other, relation) AS (
			SELECT change, reverted, 'reverts' FROM derived_reverts
			UNION ALL SELECT reverted, change, 'reverted-by' FROM derived_reverts
			UNION ALL SELECT change, original, 're-lands' FROM derived_relands
			UNION ALL SELECT original, change, 're-landed-by' FROM derived_relands
			UNION ALL SELECT change, other, relation FROM derived_line_links
			UNION ALL SELECT other, change, iif(relation = 'undone-by', 'undoes', 'brings-back') FROM derived_line_links
			UNION ALL SELECT change, contained, 'contains' FROM derived_squashes
			UNION ALL SELECT contained, change, 'squashed-into' FROM derived_squashes
			UNION ALL SELECT d.commit_id, l.change, iif(l.kind = 'pick', 'picked-by', 'reverted-by')
			FROM derived_commits d CROSS JOIN derived_upstream_links l ON l.commit_id = d.upstream_id)
		SELECT DISTINCT id, relation, ch.key, ch.title, ch.committed_at, relation = 'contains' AND NOT EXISTS (
			SELECT 1 FROM derived_change_components WHERE change = other AND stage <> 'squashed')
		FROM related JOIN derived_changes ch ON ch.change = other
		WHERE id`+amongIDs+` ORDER BY ch.committed_at, ch.key, relation`)
}

// TitledPull is a pull request that brought a change.
type TitledPull struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	Title  string `json:"title"`

	RepoURL model.Optional `json:"-"`
}

// LoadTitledPulls returns those that GitHub or their heads confirm.
func LoadTitledPulls(tx *store.Tx, ids ByID) (map[int64][]TitledPull, error) {
	return byChange(tx, ids, func(p *TitledPull) []any { return []any{&p.Repo, &p.Number, &p.Title, &p.RepoURL} }, `
		WITH pulls AS (
			SELECT change, repo_id, number, title, merged_at FROM derived_pulls JOIN fact_pulls USING (repo_id, number)
			WHERE change`+amongIDs+`
			UNION ALL
			SELECT DISTINCT change, repo_id, number,
				iif(evidence IN ('lines', 'number'), '', 'by ' || author_name || ': ' || subject), 0
			FROM `+pullLandings(`SELECT commit_id FROM derived_commits WHERE change`+amongIDs)+`
			CROSS JOIN derived_commits USING (commit_id) CROSS JOIN fact_pull_heads USING (repo_id, number)
			WHERE evidence <> 'github' AND (change, repo_id, number) NOT IN (
				SELECT change, repo_id, number FROM derived_pulls WHERE change`+amongIDs+`))
		SELECT change, r.name, number, title, r.web_url FROM pulls JOIN fact_repos r ON r.id = repo_id
		ORDER BY merged_at, r.position, number`)
}
