// Package facts moves facts between the database and the history in memory.
package facts

import (
	"fmt"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/store"
)

// Load reads the graph of all commits, with the summaries that the rules with this digest made. The history loads the
// rest as it is asked for, from what is returned beside it. LoadRepos reads the repositories.
func Load(tx *store.Tx, parser *message.Parser, rules string) (*history.History, *Stored, error) {
	var lastCommit int
	stored := &Stored{tx: tx, paths: map[int32]*history.Path{}}
	err := tx.Get([]any{&lastCommit, &stored.lastPath, &stored.lastDiff}, `SELECT
		(SELECT ifnull(max(id), 0) FROM fact_commits),
		(SELECT ifnull(max(id), 0) FROM fact_paths),
		(SELECT ifnull(max(id), 0) FROM fact_diffs)`)
	if err != nil {
		return nil, nil, err
	}
	nodes, err := loadGraph(tx, lastCommit, rules)
	if err != nil {
		return nil, nil, fmt.Errorf("loading the history: %w", err)
	}
	return history.New(nodes, stored, parser), stored, nil
}

// LoadRepos reads the configured repositories with their refs, but for those that are read for their pins alone.
func LoadRepos(tx *store.Tx) ([]history.Repo, error) {
	var repos []history.Repo
	var repo history.Repo
	var mainline string
	into := []any{
		&repo.ID, &repo.Name, &mainline, &repo.Monorepo, &repo.Head, &repo.Mailmap, &repo.Projects, &repo.Upstream.Head,
		&repo.PartOf, &repo.Narrow,
	}
	err := tx.Each(into, func() {
		repo.Mainline = strings.Fields(mainline)
		repos = append(repos, repo)
	}, `SELECT id, name, mainline, monorepo, head, mailmap, projects, upstream_head,
			ifnull(part_of, ''), ifnull(partial, '')
		FROM fact_repos WHERE position IS NOT NULL AND NOT pins_only ORDER BY position`)
	for i := 0; i < len(repos) && err == nil; i++ {
		err = loadRefs(tx, &repos[i])
	}
	return repos, err
}

func loadRefs(tx *store.Tx, repo *history.Repo) (err error) {
	fields := func(r *history.Ref) []any { return []any{&r.Name, &r.Commit, &r.TaggedAt} }
	repo.Refs, err = store.Select(tx, fields,
		`SELECT ref, commit_id, ifnull(tagged_at, 0) FROM fact_refs WHERE repo_id = ? ORDER BY ref`, repo.ID)
	if err != nil {
		return err
	}
	repo.Upstream.Refs, err = store.Select(tx, fields,
		`SELECT ref, commit_id, 0 FROM fact_upstream_refs WHERE repo_id = ? ORDER BY ref`, repo.ID)
	return err
}
