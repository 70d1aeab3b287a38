package inspect

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/inspect/apply"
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

	matches    []model.CodeMatch
	unreadable bool
}

// diffsPerJob keeps one file's versions with one goroutine, since a pack stores each as a delta of the next.
const diffsPerJob = 64

// SearchCode is a model.CodeSearcher.
func (s *Session) SearchCode(clues []model.Clue, commits []model.CommitPart) (model.CodeMatches, error) {
	result := model.CodeMatches{Found: map[model.CommitPart][]model.CodeMatch{}}
	if err := s.start(); err != nil {
		return result, err
	}
	diffs, byCommit, err := s.diffsOf(commits)
	if err == nil {
		err = s.searchAll(diffs, clue.NewFinder(clues))
	}
	if err != nil {
		return result, err
	}
	for _, d := range diffs {
		if d.unreadable {
			result.Unreadable++
		}
	}
	if result.Unreadable > 0 && len(s.repos) == 0 {
		return result, errAway
	}
	for _, commit := range commits {
		var found []model.CodeMatch
		for _, file := range byCommit[commit.Commit] {
			within, isOwn := strings.CutPrefix(file.path, commit.Folder)
			for _, match := range file.matches {
				if match.File, match.Class = within, paths.Of(within); isOwn {
					found = append(found, match)
				}
			}
		}
		result.Found[commit] = found
	}
	return result, nil
}

type searchedFile struct {
	*searchedDiff
	path string
}

// diffsOf returns each diff once, in the order in which packs have them, and each commit's files by path.
func (s *Session) diffsOf(commits []model.CommitPart) ([]*searchedDiff, map[int64][]searchedFile, error) {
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
	err := s.tx.Each(fields, func() {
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
	}), byCommit, err
}

func (s *Session) searchAll(diffs []*searchedDiff, finder *clue.Finder) error {
	jobs := slices.Collect(slices.Chunk(diffs, diffsPerJob))
	var taken atomic.Int64
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		worker := &searcher{reader: s.reader.Fork(), finder: finder}
		group.Go(func() error {
			for job := int(taken.Add(1) - 1); job < len(jobs); job = int(taken.Add(1) - 1) {
				s.Progress(job*diffsPerJob, len(diffs))
				for _, d := range jobs[job] {
					if err := errors.Join(s.tx.Err(), worker.search(d)); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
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

func (w *searcher) search(d *searchedDiff) error {
	if d.isSubmodule {
		d.matches = w.finder.InPin(d.path)
		return nil
	}
	after, afterErr := w.read(d.after)
	before, beforeErr := w.read(d.before)
	err := errors.Join(beforeErr, afterErr)
	isCompared := false
	if err == nil {
		d.matches, isCompared = w.finder.InEdit(d.path, before, after)
	}
	d.unreadable = !isCompared // the report says how many files were not searched
	return unlessUnreadable(err)
}

func unlessUnreadable(err error) error {
	if apply.IsUnreadable(err) {
		return nil
	}
	return err
}
