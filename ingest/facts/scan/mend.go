package scan

import (
	"context"
	"errors"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// Mend diffs again the commits that lacked a blob which one of the repositories now has.
func (s *Scanner) Mend(ctx context.Context, repos []*git.Repo) (*Batch, error) {
	s.workers = newWorkers(repos)
	diffs, err := s.mendableDiffs()
	if err != nil {
		return nil, err
	}
	commits, err := s.stored.CommitsWith(diffs)
	if err != nil {
		return nil, err
	}
	var again []history.Pair
	for _, diff := range diffs {
		again = append(again, diff.Pair)
	}
	return s.diffStored(ctx, commits, again...)
}

// DiffLater reads the files of commits that were stored without.
func (s *Scanner) DiffLater(ctx context.Context, repos []*git.Repo, ids []history.ID) (*Batch, error) {
	s.workers = newWorkers(repos)
	return s.diffStored(ctx, ids)
}

func (s *Scanner) diffStored(ctx context.Context, ids []history.ID, again ...history.Pair) (*Batch, error) {
	s.history.Load(ids)
	edits := make([]edit, len(ids))
	for i, id := range ids {
		edits[i] = s.editOf(id)
	}
	if err := s.history.Err(); err != nil {
		return nil, err
	}
	batch, err := s.diff(ctx, edits, func(float64) {}, again...)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		s.apply(s.history.Commit(id), edits[i], batch)
		batch.Commits = append(batch.Commits, s.history.Commit(id))
	}
	return batch, nil
}

// mendableDiffs leaves a diff missing while the trees of a commit that has it are away: that commit's
// patch and renames would not follow, and no later sync would know.
func (s *Scanner) mendableDiffs() ([]*history.Diff, error) {
	reader := s.workers.reader()
	diffs, err := s.stored.MissingDiffs()
	if err != nil {
		return nil, err
	}
	diffs = slices.DeleteFunc(diffs, func(diff *history.Diff) bool { return !Readable(reader, diff.Pair) })
	commits, err := s.stored.CommitsWith(diffs)
	heldBack := map[int32]bool{}
	for _, id := range commits {
		e := s.editOf(id)
		if _, err := reader.Changes(e.before(), e.tree); errors.Is(err, git.ErrMissing) {
			for _, file := range s.history.Commit(id).Files {
				heldBack[file.Diff.ID] = true
			}
		}
	}
	return slices.DeleteFunc(diffs, func(diff *history.Diff) bool { return heldBack[diff.ID] }), err
}

func (s *Scanner) editOf(id history.ID) edit {
	c := s.history.Commit(id)
	e := edit{tree: c.Tree}
	for _, parent := range c.Parents {
		e.parents = append(e.parents, s.history.Commit(parent).Tree)
	}
	return e
}

// Readable reports whether a reader has both blobs of a pair.
func Readable(reader *git.Reader, pair history.Pair) bool {
	has := func(id model.OID) bool { return id.IsZero() || reader.Has(id) }
	return has(pair.Old) && has(pair.New)
}
