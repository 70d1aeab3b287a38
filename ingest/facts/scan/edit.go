package scan

import (
	"cmp"
	"context"

	"rocaudit/ingest/facts/history"
)

// manyCommits is from how many a scan loads all stored diffs, so as not to read them again: a monorepo's are mostly
// those of its projects. For fewer, that would take longer than reading the few that are stored already.
const manyCommits = 2000

// diff reads the edits, then the pairs of blobs that are new or are to be tried again.
func (s *Scanner) diff(
	ctx context.Context, edits []edit, progress func(float64), again ...history.Pair,
) (*Batch, error) {
	if err := s.workers.readEdits(ctx, edits, progress); err != nil {
		return nil, err
	}
	if err := s.meetStored(edits); err != nil {
		return nil, err
	}
	batch := &Batch{Diffs: newDiffs(edits, again, func(pair history.Pair) bool { return s.diffs[pair] != nil })}
	if err := s.workers.readDiffs(ctx, batch.Diffs, progress); err != nil {
		return nil, err
	}
	for _, diff := range batch.Diffs {
		if stored := s.diffs[diff.Pair]; stored != nil {
			diff.ID = stored.ID
		} else {
			s.lastDiff++
			diff.ID = s.lastDiff
		}
		s.diffs[diff.Pair] = new(diff.Diff) // a copy, which does not hold on to the marks
	}
	return batch, nil
}

// meetStored loads the stored paths that some edits have, and the stored diffs if that pays.
func (s *Scanner) meetStored(edits []edit) error {
	var unmet []string
	for _, e := range edits {
		for _, f := range e.files {
			for _, name := range []string{f.Path, f.oldPath} {
				if _, met := s.paths[name]; !met {
					unmet, s.paths[name] = append(unmet, name), nil
				}
			}
		}
	}
	paths, err := s.stored.PathsNamed(unmet)
	for _, path := range paths {
		s.paths[path.Name] = path
	}
	if err != nil || s.hasAllDiffs || len(edits) < manyCommits {
		return err
	}
	s.hasAllDiffs = true
	return s.meetDiffs(s.stored.AllDiffs)
}

func (s *Scanner) meetDiffs(load func() ([]*history.Diff, error)) error {
	diffs, err := load()
	for _, diff := range diffs {
		s.diffs[diff.Pair] = cmp.Or(s.diffs[diff.Pair], diff)
	}
	return err
}

func (s *Scanner) apply(c *history.Commit, e edit, batch *Batch) {
	c.Subtree, c.Oversized, c.Patch, c.Undiffed, c.Summary = e.subtree, e.oversized, 0, false, nil
	c.Files = make([]history.File, len(e.files))
	for i, f := range e.files {
		c.Files[i] = history.File{
			Path: s.path(f.Path, batch), OldPath: s.path(f.oldPath, batch), Diff: s.diffs[f.pair()],
		}
		c.Patch += c.Files[i].Diff.Patch.InFile(f.oldPath, f.Path)
	}
	if len(e.files) > 0 {
		c.Patch = cmp.Or(c.Patch, 1) // 0 is kept for an empty commit
	}
}

// path returns nil for no name, and adds a path that is new.
func (s *Scanner) path(name string, batch *Batch) *history.Path {
	if s.paths[name] == nil && name != "" {
		s.lastPath++
		s.paths[name] = &history.Path{ID: s.lastPath, Name: name}
		batch.Paths = append(batch.Paths, s.paths[name])
	}
	return s.paths[name]
}
