// Package facts moves facts between the database and the history in memory.
package facts

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
	"rocaudit/store"
)

// Load reads every commit, and parses the messages while it reads the files. The repositories are read apart, by LoadRepos.
func Load(tx *store.Tx, parser *message.Parser) (*history.History, error) {
	h := &history.History{Commits: make([]history.Commit, 1), Diffs: make([]*history.Diff, 1), Paths: make([]*history.Path, 1)}
	err := loadCommits(tx, h)
	var parsing sync.WaitGroup
	parsing.Go(func() { h.ParseMessages(parser) })
	for _, load := range []func(*store.Tx, *history.History) error{loadParents, loadPaths, loadDiffs, loadFiles} {
		if err == nil {
			err = load(tx, h)
		}
	}
	if parsing.Wait(); err != nil {
		return nil, fmt.Errorf("loading the history: %w", err)
	}
	return h, nil
}

// dense reads a table whose ids must count up from 1, since they are places in a slice.
func dense(tx *store.Tx, table, columns string, into []any, visit func()) error {
	var count, last int
	if err := tx.Get([]any{&count, &last}, "SELECT (SELECT count(*) FROM "+table+"), (SELECT ifnull(max(id), 0) FROM "+table+")"); err != nil {
		return err
	}
	if count != last {
		return damaged(table)
	}
	return tx.Each(into, visit, "SELECT "+columns+" FROM "+table+" ORDER BY id")
}

func damaged(table string) error {
	return fmt.Errorf("rows of %s are missing; move the database aside and sync again", table)
}

func loadCommits(tx *store.Tx, h *history.History) error {
	var c history.Commit
	var tree sql.RawBytes
	const columns = `sha, tree, author_name, author_email, ifnull(authored_at, 0),
		committer_name, committer_email, ifnull(committed_at, 0),
		ifnull(patch, 0), ifnull(subtree, ''), oversized, undiffed, message`
	into := []any{
		&c.SHA, &tree, &c.Author.Name, &c.Author.Email, &c.AuthoredAt,
		&c.Committer.Name, &c.Committer.Email, &c.CommittedAt,
		(*int64)(&c.Patch), &c.Subtree, &c.Oversized, &c.Undiffed, &c.Text,
	}
	return dense(tx, "fact_commits", columns, into, func() {
		copy(c.Tree[:], tree)
		h.Commits = append(h.Commits, c)
	})
}

func loadParents(tx *store.Tx, h *history.History) error {
	var child, parent int64
	return tx.Each([]any{&child, &parent}, func() {
		h.Commits[child].Parents = append(h.Commits[child].Parents, history.ID(parent))
	}, `SELECT commit_id, parent_id FROM fact_parents WHERE commit_id < ? ORDER BY commit_id, position`, len(h.Commits))
}

func loadPaths(tx *store.Tx, h *history.History) error {
	var name string
	return dense(tx, "fact_paths", "path", []any{&name}, func() {
		h.Paths = append(h.Paths, &history.Path{ID: int32(len(h.Paths)), Name: name})
	})
}

func loadDiffs(tx *store.Tx, h *history.History) error {
	var before, after sql.RawBytes
	var role, added, deleted, patch int64
	var kind string
	return dense(tx, "fact_diffs", "old_blob, new_blob, role, kind, ifnull(added, 0), ifnull(deleted, 0), patch",
		[]any{&before, &after, &role, &kind, &added, &deleted, &patch}, func() {
			d := &history.Diff{ID: int32(len(h.Diffs)), Added: int32(added), Deleted: int32(deleted), Kind: history.DiffKind(kind)}
			copy(d.Old[:], before)
			copy(d.New[:], after)
			d.Role, d.Patch = uint8(role), fingerprint.Patch(patch)
			h.Diffs = append(h.Diffs, d)
		})
}

func loadFiles(tx *store.Tx, h *history.History) error {
	var commit, path, oldPath, diff int64
	whole := true
	err := tx.Each([]any{&commit, &path, &oldPath, &diff}, func() {
		if whole = whole && int(commit) < len(h.Commits) && int(max(path, oldPath)) < len(h.Paths) && int(diff) < len(h.Diffs); whole {
			c := &h.Commits[commit]
			c.Files = append(c.Files, history.File{Path: h.Paths[path], OldPath: h.Paths[oldPath], Diff: h.Diffs[diff]})
		}
	}, `SELECT commit_id, path_id, ifnull(old_path_id, 0), diff_id FROM fact_files`)
	if !whole {
		return damaged("fact_commits, fact_paths or fact_diffs")
	}
	for id := range h.Commits {
		slices.SortFunc(h.Commits[id].Files, func(a, b history.File) int { return strings.Compare(a.Path.Name, b.Path.Name) })
	}
	return err
}

// LoadRepos reads the configured repositories, with their refs.
func LoadRepos(tx *store.Tx) ([]history.Repo, error) {
	var repos []history.Repo
	var repo history.Repo
	var mainline string
	into := []any{
		&repo.ID, &repo.Name, &mainline, &repo.Monorepo, &repo.Head, &repo.Mailmap, &repo.Projects, &repo.Upstream.Head,
		&repo.PartOf,
	}
	err := tx.Each(into, func() {
		repo.Mainline = strings.Fields(mainline)
		repos = append(repos, repo)
	}, `SELECT id, name, mainline, monorepo, head, mailmap, projects, upstream_head, ifnull(part_of, '')
		FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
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
