package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// upstream returns the project that a fork follows, as a repository to fetch. Its name is a folder
// in the cache that no configured repository can have.
func (r Repo) upstream() Repo {
	return Repo{Name: "upstream/" + r.Name, URL: r.Upstream, PullHeads: new(bool)}
}

func (r Repo) validateUpstream() error {
	switch upstream := r.upstream(); {
	case r.Upstream == "":
		return nil
	case !upstream.hasValidURL():
		return fmt.Errorf("[[repo]] %s: its upstream is neither a valid https:// address nor a local path", r.Name)
	case r.Upstream == r.URL:
		return fmt.Errorf("[[repo]] %s: its upstream is its own url; name the project that it was forked from", r.Name)
	}
	return nil
}

// upstreamOf returns a fork's upstream as a source. Its failure is only a warning, since the fork can be read without.
func (s *syncer) upstreamOf(fork *source) *source {
	src := newSource(fork.config.upstream())
	src.fork, fork.upstream = fork, src
	if s.From != "" && src.fetched {
		src.readFrom(s.findUpstream(fork.config))
	}
	if isSameFolder(src.path, fork.path) {
		src.Err = errors.New("it is the fork itself")
	}
	return src
}

func isSameFolder(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// upstreamFolders returns the names under which --from may hold a fork's upstream. The last part of its
// address will not do where that names a fork too, as with llvm-project.
func (s *syncer) upstreamFolders(fork Repo) []string {
	name := strings.TrimSuffix(path.Base(fork.upstream().Address()), ".git")
	if slices.ContainsFunc(s.rules.Repos, func(r Repo) bool { return model.SameName(r.Name, name) }) {
		return []string{fork.Name + "-upstream"}
	}
	return []string{name, fork.Name + "-upstream"}
}

func (s *syncer) findUpstream(fork Repo) string {
	for _, name := range s.upstreamFolders(fork) {
		if found, _ := git.Find(s.From, name); found != "" { // the fork was just found there
			return found
		}
	}
	return ""
}

func (s *source) compareUpstream(tx *store.Tx) error {
	var head string
	err := tx.Get([]any{&s.id, &head}, `SELECT id, upstream_head FROM fact_repos WHERE name = ?`, s.fork.Name)
	if err != nil || !s.usable() {
		return err
	}
	stored := map[string]string{}
	var name, sha string
	err = tx.Each([]any{&name, &sha}, func() { stored[name] = sha }, `
		SELECT ref, sha FROM fact_upstream_refs JOIN fact_commits ON id = commit_id WHERE repo_id = ?`, s.id)
	s.moved = head != s.head || len(stored) != len(s.refs) ||
		slices.ContainsFunc(s.refs, func(ref git.Ref) bool { return stored[ref.Name] != ref.Commit.String() })
	return err
}

func saveUpstreamRefs(tx *store.Tx, src *source, scanner *scan.Scanner) error {
	err := tx.Exec(`DELETE FROM fact_upstream_refs WHERE repo_id = ?;
		UPDATE fact_repos SET upstream_head = ? WHERE id = ?`, src.id, src.head, src.id)
	if err != nil {
		return err
	}
	return tx.Insert("fact_upstream_refs", "repo_id, ref, commit_id", func(add func(...any)) {
		for _, ref := range src.refs {
			add(src.id, ref.Name, scanner.ID(ref.Commit))
		}
	})
}

// forgetUpstream drops what was read of a fork's upstream if the configuration now names another, or none.
func forgetUpstream(tx *store.Tx, repo Repo) error {
	const changed = `SELECT id FROM fact_repos WHERE name = ? AND upstream <> ?`
	address := repo.upstream().Address()
	return tx.Exec(`DELETE FROM fact_upstream_refs WHERE repo_id IN (`+changed+`);
		UPDATE fact_repos SET upstream = ?, upstream_head = '', upstream_synced_at = NULL, upstream_error = NULL
		WHERE id IN (`+changed+`)`, repo.Name, address, address, repo.Name, address)
}

// diffFormerUpstream reads the files of the commits that were stored as an upstream's and no longer are.
func (s *syncer) diffFormerUpstream(ctx context.Context, tx *store.Tx, scanner *scan.Scanner) (err error) {
	h := s.history
	if !slices.ContainsFunc(h.Nodes, func(n *history.Node) bool { return n.Undiffed }) {
		return nil
	}
	if h.Repos, err = facts.LoadRepos(tx); err != nil {
		return err
	}
	h.MarkReachable()
	reach := h.UpstreamReach()
	commits := h.Where(func(n *history.Node) bool {
		return n.Undiffed && n.Reachable && (reach == nil || reach[n.ID] == "")
	})
	for chunk := range slices.Chunk(commits, scan.BatchSize) {
		batch, readErr := scanner.DiffLater(ctx, s.repos, chunk)
		if readErr != nil { // their lines stay unknown until a sync finds the repositories at hand
			return errors.Join(ctx.Err(), tx.Exec(`UPDATE fact_repos SET outdated = true`))
		}
		if err := facts.SaveMended(tx, batch); err != nil {
			return err
		}
	}
	return nil
}

// saveUpstreamOutcomes warns of each upstream that could not be read. One that --from lacks is mentioned once.
func (s *syncer) saveUpstreamOutcomes(tx *store.Tx) error {
	for _, fork := range s.sources {
		if fork.upstream == nil || !fork.usable() {
			continue
		}
		if err := s.saveUpstreamOutcome(tx, fork); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncer) saveUpstreamOutcome(tx *store.Tx, fork *source) error {
	src := fork.upstream
	if src.usable() {
		return tx.Exec(`UPDATE fact_repos SET upstream_error = NULL, upstream_synced_at = ? WHERE id = ?`,
			s.Now.Unix(), fork.id)
	}
	cause := src.Err
	if src.Skipped {
		cause = fmt.Errorf("there is no %s", filepath.Join(s.From, s.upstreamFolders(fork.config)[0]))
	}
	var lastCause string
	var wasRead bool
	err := tx.Get([]any{&lastCause, &wasRead},
		`SELECT ifnull(upstream_error, ''), upstream_synced_at IS NOT NULL FROM fact_repos WHERE id = ?`, fork.id)
	if err != nil || src.Skipped && lastCause == cause.Error() {
		return err
	}
	effect := "its commits count as " + fork.Name + "'s own"
	if wasRead {
		effect = "what an earlier sync read of it is used"
	}
	s.warn(fmt.Sprintf("%s: its upstream was not read, so %s: %v", fork.Name, effect, cause))
	return tx.Exec(`UPDATE fact_repos SET upstream_error = ? WHERE id = ?`, cause.Error(), fork.id)
}
