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
	Commits []*history.Commit // those that were read, or diffed again
	Diffs   []*Diff
	Paths   []*history.Path
}

// Stored is the paths and the diffs of earlier scans.
type Stored interface {
	// LastIDs returns the highest ids that are taken.
	LastIDs() (path, diff int32)
	// PathsNamed returns the stored ones among some paths.
	PathsNamed(names []string) ([]*history.Path, error)
	// MissingDiffs returns those whose blobs were not to be had, and AllDiffs returns the others too.
	MissingDiffs() ([]*history.Diff, error)
	AllDiffs() ([]*history.Diff, error)
	// CommitsWith returns those that have one of some diffs.
	CommitsWith(diffs []*history.Diff) ([]history.ID, error)
}

// Scanner adds to one history. Each commit is read once, in whichever repositories it stands, and within one
// sync so is each pair of blobs.
type Scanner struct {
	history *history.History
	stored  Stored
	workers *workers

	// The paths and the diffs that it has met.
	paths              map[string]*history.Path
	diffs              map[history.Pair]*history.Diff
	hasAllDiffs        bool
	lastPath, lastDiff int32
}

// New returns a scanner that continues a history.
func New(h *history.History, stored Stored) (*Scanner, error) {
	s := &Scanner{
		history: h, stored: stored, paths: map[string]*history.Path{}, diffs: map[history.Pair]*history.Diff{},
	}
	s.lastPath, s.lastDiff = stored.LastIDs()
	s.hasAllDiffs = s.lastDiff == 0
	return s, s.meetDiffs(stored.MissingDiffs) // Mend would miss a second row for one of these
}

// ID returns a commit's number, or 0 if it has not been read.
func (s *Scanner) ID(commit gitrepo.OID) history.ID {
	return s.history.WithSHA(commit.String())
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
) (_ *Batch, err error) {
	var edits []edit
	if !undiffed {
		if edits, err = s.editsOf(commits); err != nil {
			return nil, err
		}
	}
	progress(0)
	batch, err := s.diff(ctx, edits, progress)
	if err != nil {
		return nil, err
	}
	for i, commit := range commits {
		c := s.newCommit(commit)
		if c.Undiffed = undiffed; !undiffed {
			s.apply(c, edits[i], batch)
		}
		s.history.Add(c)
		batch.Commits = append(batch.Commits, c)
	}
	return batch, nil
}

func (s *Scanner) newCommit(read *gitrepo.Commit) *history.Commit {
	c := &history.Commit{
		Node: &history.Node{SHA: read.ID.String(), AuthoredAt: read.Author.At, CommittedAt: read.Committer.At},
		Tree: history.OID(read.Tree), Text: read.Message,
	}
	c.Author.Name, c.Author.Email = read.Author.Name, read.Author.Email
	c.Committer.Name, c.Committer.Email = read.Committer.Name, read.Committer.Email
	for _, parent := range read.Parents {
		c.Parents = append(c.Parents, s.ID(parent))
	}
	return c
}

// editsOf reads the parents that are not among the commits from git, since they may not be stored yet.
func (s *Scanner) editsOf(commits []*gitrepo.Commit) ([]edit, error) {
	trees := make(map[gitrepo.OID]gitrepo.OID, len(commits))
	edits := make([]edit, len(commits))
	for i, commit := range commits {
		trees[commit.ID], edits[i].tree = commit.Tree, commit.Tree
		for _, parent := range commit.Parents {
			if _, known := trees[parent]; !known {
				read, err := s.workers.reader().Commit(parent)
				if err != nil {
					return nil, err
				}
				trees[parent] = read.Tree
			}
			edits[i].parents = append(edits[i].parents, trees[parent])
		}
	}
	return edits, nil
}
