package inspect

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/clue"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// searchedDiff is a pair of blobs under one name, which any number of commits share.
type searchedDiff struct {
	path          string
	before, after model.OID
	isSubmodule   bool
	newest        int64 // the time of its newest commit

	matches []model.CodeMatch
	err     error
}

// diffsPerJob keeps one file's versions with one goroutine, since a pack stores each as a delta of the next.
const diffsPerJob = 64

// SearchCode is a model.CodeSearcher.
func (s *Session) SearchCode(clues []model.Clue, commits []model.CommitPart) (model.CodeMatches, error) {
	result := model.CodeMatches{Found: map[model.CommitPart][]model.CodeMatch{}}
	diffs, byCommit := s.diffsOf(commits)
	err := s.answer(func() { result.Unreadable = s.searchAll(diffs, clue.NewFinder(clues)) })
	if err == nil && result.Unreadable > 0 && len(s.repos) == 0 {
		return result, errAway
	}
	for _, commit := range commits {
		for _, file := range byCommit[commit.Commit] {
			within, isOwn := strings.CutPrefix(file.path, commit.Folder)
			for _, match := range file.matches {
				if match.File, match.Class = within, paths.Of(within); isOwn {
					result.Found[commit] = append(result.Found[commit], match)
				}
			}
		}
	}
	return result, err
}

type searchedFile struct {
	*searchedDiff
	path string
}

// diffsOf returns each diff once, in the order in which packs have them, and each commit's files by path.
func (s *Session) diffsOf(commits []model.CommitPart) ([]*searchedDiff, map[int64][]searchedFile) {
	var ids []int64
	for _, commit := range commits {
		ids = append(ids, commit.Commit)
	}
	type namedDiff struct {
		id   int64
		name string
	}
	diffs, byCommit := map[namedDiff]*searchedDiff{}, map[int64][]searchedFile{}
	var commit int64
	var key namedDiff
	var row searchedDiff
	fields := []any{&commit, &key.id, &row.path, &row.newest, (*oid)(&row.before), (*oid)(&row.after), &row.isSubmodule}
	s.each(fields, func() {
		if key.name = path.Base(row.path); diffs[key] == nil {
			diffs[key] = new(row)
		}
		diffs[key].newest = max(diffs[key].newest, row.newest)
		byCommit[commit] = append(byCommit[commit], searchedFile{diffs[key], row.path})
	}, `SELECT c.id, d.id, p.path, ifnull(c.committed_at, 0), d.old_blob, d.new_blob, d.kind = 'submodule'
		FROM fact_commits c CROSS JOIN fact_files f ON f.commit_id = c.id
		CROSS JOIN fact_diffs d ON d.id = f.diff_id CROSS JOIN fact_paths p ON p.id = f.path_id
		WHERE c.id IN (SELECT value FROM json_each(?)) AND d.kind <> 'binary' AND d.old_blob IS NOT d.new_blob
		ORDER BY p.path`, store.JSONList(ids))
	return slices.SortedFunc(maps.Values(diffs), func(a, b *searchedDiff) int {
		return cmp.Or(strings.Compare(path.Base(a.path), path.Base(b.path)), strings.Compare(a.path, b.path),
			cmp.Compare(b.newest, a.newest))
	}), byCommit
}

// searchAll returns how many diffs could not be read.
func (s *Session) searchAll(diffs []*searchedDiff, finder *clue.Finder) (unreadable int) {
	var done atomic.Int64
	parallel.Chunks(diffs, diffsPerJob, func(job []*searchedDiff) {
		worker := &searcher{reader: s.reader.Fork(), finder: finder}
		for _, d := range job {
			if s.tx.Err() == nil {
				d.matches, d.err = worker.search(d)
			}
		}
		s.Progress(int(done.Add(int64(len(job)))), len(diffs))
	})
	for _, d := range diffs {
		if apply.IsUnreadable(d.err) {
			unreadable++
		} else {
			s.fail(d.err)
		}
	}
	return unreadable
}

// searcher keeps the last blob that it read: what one diff starts from, the next mostly ends in.
type searcher struct {
	reader *git.Reader
	finder *clue.Finder
	blob   model.OID
	source clue.Source
}

func (w *searcher) read(blob model.OID) (clue.Source, error) {
	if blob != w.blob {
		content, err := w.reader.Blob(blob)
		if err != nil {
			return clue.Source{}, err
		}
		w.blob, w.source = blob, w.finder.Read(content)
	}
	return w.source, nil
}

func (w *searcher) search(d *searchedDiff) ([]model.CodeMatch, error) {
	if d.isSubmodule {
		return w.finder.InPin(d.path), nil
	}
	after, afterErr := w.read(d.after)
	before, beforeErr := w.read(d.before)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	} else if matches, isCompared := w.finder.InEdit(d.path, before, after); isCompared {
		return matches, nil
	}
	return nil, git.ErrTooLarge
}
