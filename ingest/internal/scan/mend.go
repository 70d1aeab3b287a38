package scan

import (
	"context"
	"errors"
	"slices"

	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
)

// Mend diffs again the commits that lacked a blob which one of the repositories now has.
func (s *Scanner) Mend(ctx context.Context, repos []*gitrepo.Repo) (*Batch, error) {
	s.workers = newWorkers(repos)
	diffs := s.mendableDiffs()
	var again []history.Pair
	for _, diff := range s.history.Diffs[1:] {
		if diffs[diff] {
			again = append(again, diff.Pair)
		}
	}
	return s.diffStored(ctx, s.commitsWith(diffs), again...)
}

// DiffLater reads the files of commits that were stored without.
func (s *Scanner) DiffLater(ctx context.Context, repos []*gitrepo.Repo, ids []history.ID) (*Batch, error) {
	s.workers = newWorkers(repos)
	return s.diffStored(ctx, ids)
}

func (s *Scanner) diffStored(ctx context.Context, ids []history.ID, again ...history.Pair) (*Batch, error) {
	edits := make([]edit, len(ids))
	for i, id := range ids {
		edits[i] = s.editOf(id)
	}
	batch, err := s.diff(ctx, edits, func(float64) {}, again...)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		s.apply(&s.history.Commits[id], edits[i], batch)
		batch.Commits = append(batch.Commits, Commit{Commit: s.history.Commits[id], ID: id})
	}
	return batch, nil
}

// mendableDiffs leaves a diff missing while the trees of a commit that has it are away: that commit's
// patch and renames would not follow, and no later sync would know.
func (s *Scanner) mendableDiffs() map[*history.Diff]bool {
	diffs := map[*history.Diff]bool{}
	for _, diff := range s.history.Diffs[1:] {
		if diff.Kind == history.Missing && Readable(s.workers.reader(), diff.Pair) {
			diffs[diff] = true
		}
	}
	for _, id := range s.commitsWith(diffs) {
		e := s.editOf(id)
		if _, err := s.workers.reader().Changes(e.before(), e.tree); errors.Is(err, gitrepo.ErrMissing) {
			for _, file := range s.history.Commits[id].Files {
				delete(diffs, file.Diff)
			}
		}
	}
	return diffs
}

func (s *Scanner) commitsWith(diffs map[*history.Diff]bool) (ids []history.ID) {
	for id := range s.history.Commits {
		if slices.ContainsFunc(s.history.Commits[id].Files, func(f history.File) bool { return diffs[f.Diff] }) {
			ids = append(ids, history.ID(id))
		}
	}
	return ids
}

func (s *Scanner) editOf(id history.ID) edit {
	e := edit{tree: gitrepo.OID(s.history.Commits[id].Tree)}
	for _, parent := range s.history.Commits[id].Parents {
		e.parents = append(e.parents, gitrepo.OID(s.history.Commits[parent].Tree))
	}
	return e
}

// Readable reports whether a reader has both blobs of a pair.
func Readable(reader *gitrepo.Reader, pair history.Pair) bool {
	has := func(id gitrepo.OID) bool { return id.IsZero() || reader.Has(id) }
	return has(gitrepo.OID(pair.Old)) && has(gitrepo.OID(pair.New))
}
