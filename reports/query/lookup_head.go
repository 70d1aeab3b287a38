package query

import (
	"fmt"
	"strings"

	"rocaudit/store"
)

// pullLandings is a table of the pull requests that some commits came from, as their heads show: commit_id, repo_id,
// number and evidence. It takes a query for the commits' row ids.
//
// A sync stores no landing for a squash whose branch is gone, as it has no commits to fold. The head of the number in
// its subject confirms it by having its tree, or by coming before it with an author or a subject that it names.
func pullLandings(commits string) string {
	return `(WITH wanted (commit_id) AS MATERIALIZED (` + commits + `)
		SELECT commit_id, repo_id, number, evidence FROM derived_pull_landings WHERE commit_id IN wanted
		UNION ALL
		SELECT c.id, h.repo_id, h.number, 'number' FROM fact_commits c
		CROSS JOIN derived_repo_commits rc ON rc.commit_id = c.id
		CROSS JOIN fact_pull_heads h ON h.repo_id = rc.repo_id
			AND h.number = CAST(substr(c.subject, length(rtrim(c.subject, '0123456789)')) + 1) AS INTEGER)
		WHERE c.id IN wanted AND c.subject GLOB '*(#[0-9]*)' AND NOT c.is_merge
			AND NOT EXISTS (SELECT 1 FROM derived_pull_landings l WHERE l.repo_id = h.repo_id AND l.number = h.number)
			AND (h.tree = c.tree
				OR h.authored_at BETWEEN unixepoch(c.committed_at, 'auto', '-1 year') AND c.committed_at
				AND (h.author_name = c.author_name OR h.subject <> '' AND instr(c.message, h.subject)
					OR h.author_email <> '' AND instr(c.author_email || c.message, h.author_email))))`
}

// byEvidence says how a head was tied to a commit. The author is that of the pull request.
var byEvidence = map[string]string{
	"lines":  "its squash has its number and the lines of its head, whose last commit is by %s",
	"number": "its squash has its number and agrees with its head, whose last commit is by %s",
	"patch":  "a commit with the same patch landed in place of this pull request by %s",
	"title":  "a commit with the same title and most of its lines landed in place of this pull request by %s",
}

// lookUpHead finds the commit that a pull request became, where only a comparison with its head showed that.
func lookUpHead(tx *store.Tx, repo, number int64) (f Found, err error) {
	const candidates = `SELECT commit_id FROM derived_pull_landings WHERE repo_id = ?1 AND number = ?2
		UNION SELECT docid FROM message_search WHERE message MATCH CAST(?2 AS TEXT)`
	var commit int64
	var evidence, author string
	err = tx.Each([]any{&commit, &evidence, &author}, func() {
		f.Commits, f.How = append(f.Commits, commit), fmt.Sprintf(byEvidence[evidence], author)
	}, `SELECT commit_id, evidence, author_name FROM `+pullLandings(candidates)+`
		JOIN fact_pull_heads USING (repo_id, number) WHERE repo_id = ?1 AND number = ?2 AND evidence <> 'github'`,
		repo, number)
	return f, err
}

// lookUpHeadSHA is the last resort for a SHA: it may be that of a pull request's head, which no branch has.
func lookUpHeadSHA(tx *store.Tx, prefix string) (Found, error) {
	var repo, number string
	err := tx.Get([]any{&repo, &number}, `
		SELECT name, number FROM fact_pull_heads JOIN fact_repos ON id = repo_id AND pull_heads AND position IS NOT NULL
		WHERE `+store.StartsWith("lower(hex(sha))", "?1")+` ORDER BY position, number DESC LIMIT 1`, prefix)
	if err != nil {
		return Found{}, err
	}
	if repo == "" || len(prefix) < shortestSHA {
		return Found{}, NotFoundError{"no commit starts with " + prefix}
	}
	found, err := lookUpPull(tx, repo, number)
	found.How = strings.TrimSuffix("it is the head of "+repo+"#"+number+"; "+found.How, "; ")
	return found, err
}

// lookUpOpenPull answers for a pull request with no sign of a merge: by its last commit if a branch
// has that, and else by saying what is known of it.
func lookUpOpenPull(tx *store.Tx, repo, number int64, name string) (Found, error) {
	var sha, author, subject string
	var isOutdated bool
	err := tx.Get([]any{&isOutdated, &sha, &author, &subject}, `
		SELECT outdated AND pull_heads, lower(hex(sha)), ifnull(author_name, ''), ifnull(subject, '') FROM fact_repos
		LEFT JOIN fact_pull_heads ON repo_id = id AND number = ? AND pull_heads WHERE id = ?`, number, repo)
	switch {
	case err != nil:
		return Found{}, err
	case sha == "" && isOutdated:
		return Found{}, NotFoundError{"what became of " + name + ` is unknown; run "rocaudit sync"`}
	case sha == "":
		return Found{}, NotFoundError{"no merged pull request " + name + " is known"}
	}
	heads, err := candidates(tx, `c.sha = ? AND d.reachable AND NOT c.is_merge`, sha)
	if err != nil {
		return Found{}, err
	}
	if len(heads) > 0 {
		return Found{Commits: []int64{heads[0].id}, How: "as the last commit of its head"}, nil
	}
	return Found{}, NotFoundError{fmt.Sprintf(
		"%s (%q, by %s) shows no sign of a merge, and no commit was found in its place", name, subject, author)}
}

// CommitsWithSHAs returns the row ids of commits. That of a change's key is the change's own.
func CommitsWithSHAs(tx *store.Tx, shas []string) ([]int64, error) {
	return store.Column[int64](tx,
		`SELECT id FROM fact_commits WHERE sha IN (SELECT value FROM json_each(?))`, store.JSONList(shas))
}
