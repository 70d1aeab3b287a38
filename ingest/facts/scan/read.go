package scan

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/versions"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// treeShare is roughly how much of a scan's time goes into reading the edits. The rest goes into the diffs.
const treeShare = 0.3

// edit is what a commit does to its parent's tree.
type edit struct {
	tree    model.OID
	parents []model.OID // their trees

	files     []file
	subtree   string
	oversized bool
}

type file struct {
	git.FileChange
	oldPath string // of a rename
}

func (f file) pair() history.Pair {
	return history.Pair{Old: f.Old, New: f.New, Role: uint8(versions.RoleOf(f.Path))}
}

func (e *edit) before() model.OID {
	if len(e.parents) == 0 {
		return model.OID{}
	}
	return e.parents[0]
}

func (e *edit) read(reader *git.Reader) (err error) {
	if len(e.parents) > 1 {
		e.subtree, err = reader.Subtree(e.tree, e.parents[0], e.parents[1])
		return err
	}
	changes, err := reader.Changes(e.before(), e.tree)
	if e.oversized = errors.Is(err, git.ErrTooLarge); err != nil && !e.oversized {
		return err
	}
	e.files, err = pairRenames(reader, changes)
	return err
}

// readEdits fills in what each edit does, given its trees.
func (w *workers) readEdits(ctx context.Context, edits []edit, progress func(float64)) error {
	return w.each(ctx, len(edits), func(done float64) { progress(treeShare * done) },
		func(one *worker, i int) error { return edits[i].read(one.reader) })
}

// newDiffs sorts by file name and then newest first, as packs order their deltas.
func newDiffs(edits []edit, again []history.Pair, isStored func(history.Pair) bool) []*Diff {
	var diffs []*Diff
	queued := map[history.Pair]bool{}
	for _, pair := range again {
		diffs, queued[pair] = append(diffs, &Diff{Diff: history.Diff{Pair: pair}}), true
	}
	for _, e := range slices.Backward(edits) {
		for _, f := range e.files {
			if pair := f.pair(); !queued[pair] && !isStored(pair) {
				diff := &Diff{Diff: history.Diff{Pair: pair}, name: path.Base(f.Path), submodule: f.Submodule}
				diffs, queued[pair] = append(diffs, diff), true
			}
		}
	}
	slices.SortStableFunc(diffs, func(a, b *Diff) int { return strings.Compare(a.name, b.name) })
	return diffs
}

// readDiffs fills in the diffs that newDiffs returned.
func (w *workers) readDiffs(ctx context.Context, diffs []*Diff, progress func(float64)) error {
	return w.each(ctx, len(diffs), func(done float64) { progress(treeShare + (1-treeShare)*done) },
		func(one *worker, i int) error { return diffs[i].read(one, w.omitsLargeBlobs) })
}
