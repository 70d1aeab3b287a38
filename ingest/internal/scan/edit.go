package scan

import (
	"cmp"
	"context"

	"rocaudit/ingest/internal/history"
)

// diff reads the edits, then the pairs of blobs that are new or are to be tried again.
func (s *Scanner) diff(
	ctx context.Context, edits []edit, progress func(float64), again ...history.Pair,
) (*Batch, error) {
	if err := s.workers.readEdits(ctx, edits, progress); err != nil {
		return nil, err
	}
	isStored := func(pair history.Pair) bool { return s.storedDiff(pair) != nil }
	batch := &Batch{Diffs: newDiffs(edits, again, isStored)}
	if err := s.workers.readDiffs(ctx, batch.Diffs, progress); err != nil {
		return nil, err
	}
	for _, diff := range batch.Diffs {
		stored := s.storedDiff(diff.Pair)
		if stored == nil {
			stored = &history.Diff{ID: int32(len(s.history.Diffs)), Pair: diff.Pair}
			s.history.Diffs = append(s.history.Diffs, stored)
			s.diffs.addNext()
		}
		diff.ID = stored.ID
		*stored = diff.Diff
	}
	return batch, nil
}

// storedDiff returns nil for a pair that has not been read.
func (s *Scanner) storedDiff(pair history.Pair) *history.Diff {
	return s.history.Diffs[s.diffs.find(pair)]
}

func (s *Scanner) apply(c *history.Commit, e edit, batch *Batch) {
	c.Subtree, c.Oversized, c.Patch, c.Undiffed = e.subtree, e.oversized, 0, false
	c.Files = make([]history.File, len(e.files))
	for i, f := range e.files {
		c.Files[i] = history.File{
			Path: s.path(f.Path, batch), OldPath: s.path(f.oldPath, batch), Diff: s.storedDiff(f.pair()),
		}
		c.Patch += c.Files[i].Diff.Patch.InFile(f.oldPath, f.Path)
	}
	if len(e.files) > 0 {
		c.Patch = cmp.Or(c.Patch, 1) // 0 is kept for an empty commit
	}
}

// path returns nil for no name, and adds a path that is new.
func (s *Scanner) path(name string, batch *Batch) *history.Path {
	if id := s.paths.find(name); id != 0 || name == "" {
		return s.history.Paths[id]
	}
	p := &history.Path{ID: int32(len(s.history.Paths)), Name: name}
	s.history.Paths, batch.Paths = append(s.history.Paths, p), append(batch.Paths, p)
	s.paths.addNext()
	return p
}
