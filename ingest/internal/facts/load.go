// Package facts moves facts between the database and the history in memory.
package facts

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
	"rocaudit/store"
)

// Load reads every commit, with its message as the rules with this digest parse it. LoadRepos reads the repositories.
func Load(tx *store.Tx, parser *message.Parser, rules string) (*history.History, error) {
	h, err := allocate(tx)
	if err == nil {
		err = tx.WithSmallCache(func() error { return fill(tx, h, parser, rules) })
	}
	if err != nil {
		return nil, fmt.Errorf("loading the history: %w", err)
	}
	return h, nil
}

// allocate returns a history of the right size, in which all is blank.
func allocate(tx *store.Tx) (*history.History, error) {
	var commits, paths, diffs int
	err := tx.Get([]any{&commits, &paths, &diffs}, `SELECT
		(SELECT ifnull(max(id), 0) FROM fact_commits),
		(SELECT ifnull(max(id), 0) FROM fact_paths),
		(SELECT ifnull(max(id), 0) FROM fact_diffs)`)
	h := &history.History{
		Commits: withRoom[history.Commit](commits),
		Paths:   withRoom[*history.Path](paths),
		Diffs:   withRoom[*history.Diff](diffs),
	}
	for i, all := 0, make([]history.Path, paths); i < paths; i++ {
		h.Paths[i+1] = &all[i]
	}
	for i, all := 0, make([]history.Diff, diffs); i < diffs; i++ {
		h.Diffs[i+1] = &all[i]
	}
	return h, err
}

// withRoom returns a list for the ids up to last, to which an ordinary sync can add without its being copied.
func withRoom[Item any](last int) []Item {
	const room = 5000
	return make([]Item, last+1, last+1+room)
}

// fill unpacks and parses the messages while it reads the rest.
func fill(tx *store.Tx, h *history.History, parser *message.Parser, rules string) error {
	if err := loadCommits(tx, h); err != nil {
		return err
	}
	packed, err := loadPacked(tx, h, rules)
	if err != nil {
		return err
	}
	var unpacking errgroup.Group
	unpacking.Go(func() error {
		for block, data := range packed {
			if err := unpackCommits(h, block, data); err != nil {
				return err
			}
		}
		h.ParseMessages(parser)
		return nil
	})
	err = cmp.Or(loadParents(tx, h), loadPaths(tx, h), loadDiffs(tx, h))
	for block := 0; block*packedBlock < len(h.Commits) && err == nil; block++ {
		if packed[block] == nil {
			err = loadFiles(tx, h, block)
		}
	}
	return cmp.Or(err, unpacking.Wait())
}

// eachRow reads a table whose ids must count up from 1 to last, since they are indexes into a list.
func eachRow(tx *store.Tx, table string, last int, columns string, into []any, visit func(id int)) error {
	id := 0
	err := tx.Each(into, func() {
		id++
		visit(id)
	}, "SELECT "+columns+" FROM "+table+" WHERE id > 0 ORDER BY id")
	if err == nil && id != last {
		return damaged(table)
	}
	return err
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
		&c.SHA, &tree, &c.Author.Name, &c.Author.Email, (*integer)(&c.AuthoredAt),
		&c.Committer.Name, &c.Committer.Email, (*integer)(&c.CommittedAt),
		(*integer)(&c.Patch), &c.Subtree, &c.Oversized, &c.Undiffed, &c.Text,
	}
	return eachRow(tx, "fact_commits", len(h.Commits)-1, columns, into, func(id int) {
		copy(c.Tree[:], tree)
		h.Commits[id] = c
	})
}

func loadParents(tx *store.Tx, h *history.History) error {
	var child, parent integer
	return tx.Each([]any{&child, &parent}, func() {
		h.Commits[child].Parents = append(h.Commits[child].Parents, history.ID(parent))
	}, `SELECT commit_id, parent_id FROM fact_parents WHERE commit_id < ? ORDER BY commit_id, position`, len(h.Commits))
}

func loadPaths(tx *store.Tx, h *history.History) error {
	var name string
	return eachRow(tx, "fact_paths", len(h.Paths)-1, "path", []any{&name}, func(id int) {
		*h.Paths[id] = history.Path{ID: int32(id), Name: name}
	})
}

// loadDiffs leaves out the usual kind, which would be a new string for each row.
func loadDiffs(tx *store.Tx, h *history.History) error {
	var before, after sql.RawBytes
	var role, added, deleted, patch integer
	var kind string
	const columns = `old_blob, new_blob, role, iif(kind = 'text', '', kind),
		ifnull(added, 0), ifnull(deleted, 0), patch`
	into := []any{&before, &after, &role, &kind, &added, &deleted, &patch}
	return eachRow(tx, "fact_diffs", len(h.Diffs)-1, columns, into, func(id int) {
		d := h.Diffs[id]
		copy(d.Old[:], before)
		copy(d.New[:], after)
		d.ID, d.Role, d.Kind = int32(id), uint8(role), cmp.Or(history.DiffKind(kind), history.Text)
		d.Added, d.Deleted, d.Patch = int32(added), int32(deleted), fingerprint.Patch(patch)
	})
}

// loadFiles reads those of a block's commits. The paths must be loaded.
func loadFiles(tx *store.Tx, h *history.History, block int) error {
	first, end := blockIDs(block)
	var commit, path, oldPath, diff integer
	whole := true
	err := tx.Each([]any{&commit, &path, &oldPath, &diff}, func() {
		whole = whole && int(commit) < len(h.Commits) && int(max(path, oldPath)) < len(h.Paths) &&
			int(diff) < len(h.Diffs)
		if whole {
			file := history.File{Path: h.Paths[path], OldPath: h.Paths[oldPath], Diff: h.Diffs[diff]}
			h.Commits[commit].Files = append(h.Commits[commit].Files, file)
		}
	}, `SELECT commit_id, path_id, ifnull(old_path_id, 0), diff_id
		FROM fact_files WHERE commit_id >= ? AND commit_id < ?`, first, end)
	if !whole {
		return damaged("fact_commits, fact_paths or fact_diffs")
	}
	byPath := func(a, b history.File) int { return strings.Compare(a.Path.Name, b.Path.Name) }
	for id := first; id < min(end, len(h.Commits)); id++ {
		slices.SortFunc(h.Commits[id].Files, byPath)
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
