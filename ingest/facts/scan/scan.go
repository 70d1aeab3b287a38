// Package scan reads commits from git into the history: their files, renames, line counts and fingerprints.
package scan

import (
	"context"
	"iter"
	"slices"
	"sync"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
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
func (s *Scanner) ID(commit model.OID) history.ID {
	return s.history.WithSHA(commit.String())
}

// Job is one repository to scan.
type Job struct {
	// Repos are searched in order. The others stand in for blobs that the first lacks.
	Repos []*git.Repo
	Tips  []model.OID
	// Undiffed reads the commits alone, and no tree or file.
	Undiffed bool
	// Progress is called from several goroutines, with the share of the new commits that is done.
	Progress func(done, total int)
	Store    func(*Batch) error
	// Done is told how many commits were new, or why the repository could not be read.
	Done func(commits int, err error)
}

// Scan reads the new commits of each job in turn. A walk has work for only one core, so the next job is waited for
// and walked beside the one that is read.
func (s *Scanner) Scan(ctx context.Context, jobs iter.Seq[Job]) {
	var reading sync.WaitGroup
	defer reading.Wait()
	var coming []*git.Commit
	var failure error
	for job := range jobs {
		w := s.walk(ctx, job, coming)
		if reading.Wait(); failure != nil {
			w = s.walk(ctx, job, nil) // it left out commits that were not added after all
		}
		coming = w.commits
		reading.Go(func() {
			var count int
			count, failure = s.readAll(ctx, job, w)
			job.Done(count, failure)
		})
	}
}

// walk is the commits of a job that are new, parents first, and the workers that found them.
type walk struct {
	workers *workers
	commits []*git.Commit
	err     error
}

// walk stops at the commits that the history has, and at those that it is about to get.
func (s *Scanner) walk(ctx context.Context, job Job, coming []*git.Commit) *walk {
	isComing := make(map[model.OID]bool, len(coming))
	for _, commit := range coming {
		isComing[commit.ID] = true
	}
	isKnown := func(id model.OID) bool { return isComing[id] || s.ID(id) != 0 }
	w := &walk{workers: newWorkers(job.Repos)}
	w.workers.omitsLargeBlobs = job.Repos[0].OmitsLargeBlobs()
	w.commits, w.err = w.workers.reader().Walk(ctx, job.Tips, isKnown)
	return w
}

func (s *Scanner) readAll(ctx context.Context, job Job, w *walk) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	s.workers = w.workers
	commits := w.commits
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
	ctx context.Context, commits []*git.Commit, undiffed bool, progress func(float64),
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

func (s *Scanner) newCommit(read *git.Commit) *history.Commit {
	c := &history.Commit{
		Node: &history.Node{SHA: read.ID.String(), AuthoredAt: read.Author.At, CommittedAt: read.Committer.At},
		Tree: read.Tree, Text: read.Message,
	}
	c.Author.Name, c.Author.Email = read.Author.Name, read.Author.Email
	c.Committer.Name, c.Committer.Email = read.Committer.Name, read.Committer.Email
	for _, parent := range read.Parents {
		c.Parents = append(c.Parents, s.ID(parent))
	}
	return c
}

// editsOf reads the parents that are not among the commits from git, since they may not be stored yet.
func (s *Scanner) editsOf(commits []*git.Commit) ([]edit, error) {
	trees := make(map[model.OID]model.OID, len(commits))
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
