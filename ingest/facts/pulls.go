package facts

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// PullHeads is the heads of one repository's pull requests, as git has them now.
type PullHeads struct {
	Repo      int64
	Reader    *git.Reader
	Heads     map[int]model.OID
	InHistory func(model.OID) bool
}

// Save stores the heads that are new or have moved, and the graph between them and the history. It
// reads no tree. A head that cannot be read is left out, since it is only evidence.
func (p PullHeads) Save(ctx context.Context, tx *store.Tx) error {
	numbers, err := p.deleteMoved(tx)
	if err != nil || len(numbers) == 0 {
		return err
	}
	graph, err := loadPullGraph(tx, p.Repo)
	if err != nil {
		return err
	}
	var rows [][]any
	err = tx.Insert("fact_pull_commits", "repo_id, sha, parents", func(add func(...any)) {
		known := func(id model.OID) bool { return graph[id] != nil || p.InHistory(id) }
		for _, number := range numbers {
			commits, err := p.Reader.Walk(ctx, []model.OID{p.Heads[number]}, known)
			if err != nil {
				continue
			}
			for _, commit := range commits {
				graph[commit.ID] = &pullCommit{}
				add(p.Repo, slices.Clone(commit.ID[:]), joinOIDs(commit.Parents))
			}
			if row, err := p.row(number); err == nil {
				rows = append(rows, row)
			}
		}
	})
	if err != nil {
		return err
	}
	const columns = "repo_id, number, sha, tree, author_name, author_email, authored_at, subject"
	return tx.Insert("fact_pull_heads", columns, func(add func(...any)) {
		for _, row := range rows {
			add(row...)
		}
	})
}

// deleteMoved deletes the stored heads that are no longer so, and returns the numbers that are to be read.
func (p PullHeads) deleteMoved(tx *store.Tx) ([]int, error) {
	unread := maps.Clone(p.Heads)
	var moved []int
	var number int
	var sha sql.RawBytes
	err := tx.Each([]any{&number, &sha}, func() {
		if p.Heads[number] == oidOf(sha) {
			delete(unread, number)
		} else {
			moved = append(moved, number)
		}
	}, `SELECT number, sha FROM fact_pull_heads WHERE repo_id = ?`, p.Repo)
	for i := 0; i < len(moved) && err == nil; i++ {
		err = tx.Exec(`DELETE FROM fact_pull_heads WHERE repo_id = ? AND number = ?`, p.Repo, moved[i])
	}
	return slices.Sorted(maps.Keys(unread)), err
}

// row passes over the merges by which a pull request was brought up to date.
func (p PullHeads) row(number int) ([]any, error) {
	head, err := p.Reader.Commit(p.Heads[number])
	last := head
	for err == nil && len(last.Parents) > 1 {
		last, err = p.Reader.Commit(last.Parents[0])
	}
	if err != nil {
		return nil, err
	}
	return []any{
		p.Repo, number, head.ID[:], head.Tree[:],
		last.Author.Name, last.Author.Email, OrNull(last.Author.At), message.Subject(last.Message),
	}, nil
}

func joinOIDs(ids []model.OID) []byte {
	joined := []byte{}
	for _, id := range ids {
		joined = append(joined, id[:]...)
	}
	return joined
}

func oidOf(stored []byte) (id model.OID) {
	copy(id[:], stored)
	return id
}

// pullCommit is a commit that was in no history when a head led to it.
type pullCommit struct {
	parents  []model.OID
	stored   history.ID // if it has become part of the history since
	resolved bool       // stored is set
	seenBy   int        // the number of the last head that led to it
}

type pullGraph map[model.OID]*pullCommit

func loadPullGraph(tx *store.Tx, repo int64) (pullGraph, error) {
	graph := pullGraph{}
	var sha, parents sql.RawBytes
	err := tx.Each([]any{&sha, &parents}, func() {
		commit := &pullCommit{}
		for parent := range slices.Chunk(parents, len(model.OID{})) {
			commit.parents = append(commit.parents, oidOf(parent))
		}
		graph[oidOf(sha)] = commit
	}, `SELECT sha, parents FROM fact_pull_commits WHERE repo_id = ?`, repo)
	return graph, err
}

// meets returns the commits of the history that a head leads to first.
func (g pullGraph) meets(h *history.History, number int, head model.OID) (met []history.ID) {
	for stack := []model.OID{head}; len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if g[id] == nil {
			g[id] = &pullCommit{}
		}
		commit := g[id]
		if !commit.resolved {
			commit.stored, commit.resolved = h.WithSHA(id.String()), true
		}
		switch {
		case commit.seenBy == number:
		case commit.stored != 0:
			met = append(met, commit.stored)
		default:
			stack = append(stack, commit.parents...)
		}
		commit.seenBy = number
	}
	return met
}

// LoadPullHeads reads a repository's heads in the order of their numbers, unless the configuration wants none.
func LoadPullHeads(tx *store.Tx, h *history.History, repo int64) ([]history.PullHead, error) {
	graph, err := loadPullGraph(tx, repo)
	if err != nil {
		return nil, err
	}
	var heads []history.PullHead
	var head history.PullHead
	var sha, tree sql.RawBytes
	into := []any{&head.Number, &sha, &tree, &head.Author.Name, &head.Author.Email, &head.AuthoredAt, &head.Subject}
	err = tx.Each(into, func() {
		head.Meets = graph.meets(h, head.Number, oidOf(sha))
		head.Tree, head.Commit = oidOf(tree), graph[oidOf(sha)].stored
		heads = append(heads, head)
	}, `SELECT number, sha, tree, author_name, author_email, ifnull(authored_at, 0), subject
		FROM fact_pull_heads JOIN fact_repos r ON r.id = repo_id AND r.pull_heads
		WHERE repo_id = ? ORDER BY number`, repo)
	return heads, err
}
