// Package scan reads commits from git into the history: their files, renames, line counts and fingerprints.
package scan

import (
	"context"
	"slices"

	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
)

// BatchSize bounds the memory for commits that are read but not yet stored.
const BatchSize = 20_000

// Batch is what a scan added to the history, with the facts that the history does not hold.
type Batch struct {
	Commits []Commit
	Diffs   []*Diff
	Paths   []*history.Path
}

// Commit is a commit that was read, or diffed again.
type Commit struct {
	history.Commit
	ID history.ID
}

// Scanner adds to one history. Each commit and each pair of blobs is read once, in whichever repositories it stands.
type Scanner struct {
	history *history.History
	commits *index[string]
	paths   *index[string]
	diffs   *index[history.Pair]
	workers *workers
}

// New returns a scanner that continues a history.
func New(h *history.History) *Scanner {
	return &Scanner{
		history: h,
		commits: newIndex(len(h.Commits)-1, func(id int32) string { return h.Commits[id].SHA }),
		paths:   newIndex(len(h.Paths)-1, func(id int32) string { return h.Paths[id].Name }),
		diffs:   newIndex(len(h.Diffs)-1, func(id int32) history.Pair { return h.Diffs[id].Pair }),
	}
}

// ID returns a commit's number, or 0 if it has not been read.
func (s *Scanner) ID(commit gitrepo.OID) history.ID {
	return history.ID(s.commits.find(commit.String()))
}

// Job is one repository to scan.
type Job struct {
	// Repos are searched in order. The others stand in for blobs that the first lacks.
	Repos []*gitrepo.Repo
	Tips  []gitrepo.OID
	// Undiffed reads the commits alone, and no tree or file.
	Undiffed bool
	// Progress is called from several goroutines, with the share of the new commits that is done.
	Progress func(done, total int)
	Store    func(*Batch) error
}

// Scan reads the commits that are new, and returns how many there were.
func (s *Scanner) Scan(ctx context.Context, job Job) (int, error) {
	s.workers = newWorkers(job.Repos)
	commits, err := s.workers.walk(ctx, job.Tips, func(id gitrepo.OID) bool { return s.ID(id) != 0 })
	if err != nil {
		return 0, err
	}
	s.history.Commits = slices.Grow(s.history.Commits, len(commits)) // at once, since each step would copy them all
	done := 0
	for chunk := range slices.Chunk(commits, BatchSize) {
		progress := func(share float64) { job.Progress(done+int(share*float64(len(chunk))), len(commits)) }
		batch, err := s.read(ctx, chunk, job.Undiffed, progress)
		if err != nil {
			return 0, err
		}
		if err := job.Store(batch); err != nil {
			return 0, err
		}
		done += len(chunk)
	}
	return len(commits), nil
}

// read changes the history only once nothing can fail, so that a damaged repository leaves it whole.
func (s *Scanner) read(
	ctx context.Context, commits []*gitrepo.Commit, undiffed bool, progress func(float64),
) (*Batch, error) {
	var edits []edit
	if !undiffed {
		edits = s.editsOf(commits)
	}
	progress(0)
	batch, err := s.diff(ctx, edits, progress)
	if err != nil {
		return nil, err
	}
	batch.Commits = make([]Commit, 0, len(commits))
	for i, commit := range commits {
		c := history.Commit{
			SHA: commit.ID.String(), Tree: history.OID(commit.Tree), Text: commit.Message,
			AuthoredAt: commit.Author.At, CommittedAt: commit.Committer.At,
		}
		c.Author.Name, c.Author.Email = commit.Author.Name, commit.Author.Email
		c.Committer.Name, c.Committer.Email = commit.Committer.Name, commit.Committer.Email
		for _, parent := range commit.Parents {
			c.Parents = append(c.Parents, s.ID(parent))
		}
		if c.Undiffed = undiffed; !undiffed {
			s.apply(&c, edits[i], batch)
		}
		batch.Commits = append(batch.Commits, Commit{c, history.ID(len(s.history.Commits))})
		s.history.Commits = append(s.history.Commits, c)
		s.commits.addNext()
	}
	return batch, nil
}

func (s *Scanner) editsOf(commits []*gitrepo.Commit) []edit {
	trees := make(map[gitrepo.OID]gitrepo.OID, len(commits))
	edits := make([]edit, len(commits))
	for i, commit := range commits {
		trees[commit.ID], edits[i].tree = commit.Tree, commit.Tree
		for _, parent := range commit.Parents {
			tree, isNew := trees[parent]
			if !isNew {
				tree = gitrepo.OID(s.history.Commits[s.ID(parent)].Tree)
			}
			edits[i].parents = append(edits[i].parents, tree)
		}
	}
	return edits
}
