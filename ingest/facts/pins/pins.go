// Package pins reads and stores what repositories pin by their submodules. It keeps its own small graph of first
// parents, since a repository that is read for its pins alone has no commits among the other facts.
package pins

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/submodules"
	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// commit is a row of fact_pin_commits, with its rows of fact_pins.
type commit struct {
	SHA, Parent string // the first parent, or ""
	CommittedAt int64
	Version     string
	Moves       []history.Pin // those that differ from its parent's
}

// ref is a row of fact_pin_refs.
type ref struct {
	Name, SHA string
	TaggedAt  int64
}

// InHistory reports whether a commit that the tips reach has touched a list of submodules.
func InHistory(tx *store.Tx, h *history.History, tips []history.ID) (bool, error) {
	touching, err := store.Column[history.ID](tx, `
		SELECT commit_id FROM fact_files WHERE path_id = (SELECT id FROM fact_paths WHERE path = ?)`,
		submodules.ModulesFile)
	if err != nil || len(touching) == 0 {
		return false, err
	}
	reach := h.Reach([][]history.ID{tips})
	return slices.ContainsFunc(touching, func(id history.ID) bool { return reach[id] != "" }), nil
}

// RefsMoved reports whether a repository differs from what Read last stored.
func RefsMoved(tx *store.Tx, repo int64, refs []git.Ref, head string) (bool, error) {
	stored, err := loadRefs(tx, repo)
	if err != nil {
		return false, err
	}
	var sameHead bool
	err = tx.Get([]any{&sameHead}, `SELECT head = ? FROM fact_repos WHERE id = ?`, head, repo)
	return !sameHead || !slices.Equal(stored, refsOf(refs)), err
}

func refsOf(listed []git.Ref) (refs []ref) {
	for _, each := range listed {
		refs = append(refs, ref{each.Name, each.Commit.String(), each.TaggedAt})
	}
	slices.SortFunc(refs, func(a, b ref) int { return cmp.Compare(a.Name, b.Name) })
	return refs
}

// Forget makes a repository one that pins nothing.
func Forget(tx *store.Tx, repo int64) error {
	return tx.Exec(`DELETE FROM fact_pin_refs WHERE repo_id = ?`, repo)
}

func saveRefs(tx *store.Tx, repo int64, refs []git.Ref, head string) error {
	return cmp.Or(
		Forget(tx, repo),
		tx.Exec(`UPDATE fact_repos SET head = ? WHERE id = ?`, head, repo),
		tx.Insert("fact_pin_refs", "repo_id, ref, sha, tagged_at", func(add func(...any)) {
			for _, ref := range refsOf(refs) {
				add(repo, ref.Name, ref.SHA, ref.TaggedAt)
			}
		}))
}

func saveCommits(tx *store.Tx, repo int64, commits []commit) error {
	slices.SortFunc(commits, func(a, b commit) int { return cmp.Compare(a.SHA, b.SHA) }) // as the tables are
	const columns = "repo_id, sha, parent, committed_at, version"
	return cmp.Or(
		tx.Insert("fact_pin_commits", columns, func(add func(...any)) {
			for _, c := range commits {
				add(repo, c.SHA, c.Parent, c.CommittedAt, c.Version)
			}
		}),
		tx.Insert("fact_pins", "repo_id, sha, path, url, pinned_sha", func(add func(...any)) {
			for _, c := range commits {
				for _, pin := range c.Moves {
					add(repo, c.SHA, pin.Path, fetch.Redact(pin.URL), facts.OrNull(pin.SHA))
				}
			}
		}))
}

func loadRefs(tx *store.Tx, repo int64) ([]ref, error) {
	return store.Select(tx, func(r *ref) []any { return []any{&r.Name, &r.SHA, &r.TaggedAt} },
		`SELECT ref, sha, tagged_at FROM fact_pin_refs WHERE repo_id = ? ORDER BY ref`, repo)
}
