package scan

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/versions"
)

// edit is what a commit does to its parent's tree.
type edit struct {
	tree    gitrepo.OID
	parents []gitrepo.OID // their trees

	files     []file
	subtree   string
	oversized bool
}

type file struct {
	gitrepo.FileChange
	oldPath string // of a rename
}

func (f file) pair() history.Pair {
	return history.Pair{Old: history.OID(f.Old), New: history.OID(f.New), Role: uint8(versions.RoleOf(f.Path))}
}

func (e *edit) before() gitrepo.OID {
	if len(e.parents) == 0 {
		return gitrepo.OID{}
	}
	return e.parents[0]
}

func (e *edit) read(reader *gitrepo.Reader) (err error) {
	if len(e.parents) > 1 {
		e.subtree, err = reader.Subtree(e.tree, e.parents[0], e.parents[1])
		return err
	}
	changes, err := reader.Changes(e.before(), e.tree)
	if e.oversized = errors.Is(err, gitrepo.ErrTooLarge); err != nil && !e.oversized {
		return err
	}
	e.files, err = pairRenames(reader, changes)
	return err
}

// diff reads the edits, then the pairs of blobs that are new or are to be tried again.
func (s *Scanner) diff(
	ctx context.Context, edits []edit, progress func(float64), again ...history.Pair,
) (*Batch, error) {
	const treeShare = 0.3 // of the time, roughly
	err := s.each(ctx, len(edits), func(done float64) { progress(treeShare * done) },
		func(reader *gitrepo.Reader, i int) error { return edits[i].read(reader) })
	if err != nil {
		return nil, err
	}
	batch := &Batch{Diffs: s.newDiffs(edits, again)}
	err = s.each(ctx, len(batch.Diffs), func(done float64) { progress(treeShare + (1-treeShare)*done) },
		func(reader *gitrepo.Reader, i int) error { return batch.Diffs[i].read(reader) })
	if err != nil {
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

// newDiffs sorts by file name and then newest first, as packs order their deltas.
func (s *Scanner) newDiffs(edits []edit, again []history.Pair) []*Diff {
	var diffs []*Diff
	queued := map[history.Pair]bool{}
	for _, pair := range again {
		diffs, queued[pair] = append(diffs, &Diff{Diff: history.Diff{Pair: pair}}), true
	}
	for _, e := range slices.Backward(edits) {
		for _, f := range e.files {
			if pair := f.pair(); s.storedDiff(pair) == nil && !queued[pair] {
				diff := &Diff{Diff: history.Diff{Pair: pair}, name: path.Base(f.Path), submodule: f.Submodule}
				diffs, queued[pair] = append(diffs, diff), true
			}
		}
	}
	slices.SortStableFunc(diffs, func(a, b *Diff) int { return strings.Compare(a.name, b.name) })
	return diffs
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
