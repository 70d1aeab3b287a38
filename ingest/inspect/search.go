package inspect

import (
	"bytes"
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
	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// searchedDiff is a pair of blobs, which any number of commits share.
type searchedDiff struct {
	path          string
	before, after git.OID
	newest        int64 // the time of its newest commit

	match      *trial.CodeMatch
	unreadable bool
}

// diffsPerJob keeps one file's versions with one goroutine, since a pack stores each as a delta of the next.
const diffsPerJob = 64

// SearchCode finds the commits whose added or deleted lines have a text, or that edit a function which has it.
func (s *Session) SearchCode(tx *store.Tx, text string, commits []trial.CommitPart) (trial.CodeMatches, error) {
	matches := trial.CodeMatches{Found: map[trial.CommitPart]trial.CodeMatch{}}
	if err := s.start(tx); err != nil {
		return matches, err
	}
	diffs, byCommit, err := s.diffsOf(commits)
	if err == nil {
		err = s.searchAll(diffs, []byte(text))
	}
	if err != nil {
		return matches, err
	}
	for _, d := range diffs {
		if d.unreadable {
			matches.Unreadable++
		}
	}
	if matches.Unreadable > 0 && len(s.repos) == 0 {
		return matches, errors.New("the repositories cannot be read where the last sync found them; " + runSync)
	}
	for _, commit := range commits {
		for _, file := range byCommit[commit.Commit] {
			within, isOwn := strings.CutPrefix(file.path, commit.Folder)
			best, isFound := matches.Found[commit]
			if m := file.match; m != nil && isOwn && (!isFound || m.InLines && !best.InLines) {
				matches.Found[commit] = trial.CodeMatch{File: within, Function: m.Function, InLines: m.InLines}
			}
		}
	}
	return matches, nil
}

type searchedFile struct {
	*searchedDiff
	path string
}

// diffsOf returns each diff once, in the order in which packs have them, and each commit's files by path.
func (s *Session) diffsOf(commits []trial.CommitPart) ([]*searchedDiff, map[int64][]searchedFile, error) {
	var ids []int64
	for _, commit := range commits {
		ids = append(ids, commit.Commit)
	}
	diffs, byCommit := map[int64]*searchedDiff{}, map[int64][]searchedFile{}
	var commit, diff int64
	var row searchedDiff
	err := s.tx.Each([]any{&commit, &diff, &row.path, &row.newest, (*oid)(&row.before), (*oid)(&row.after)}, func() {
		if diffs[diff] == nil {
			diffs[diff] = new(row)
		}
		diffs[diff].newest = max(diffs[diff].newest, row.newest)
		byCommit[commit] = append(byCommit[commit], searchedFile{diffs[diff], row.path})
	}, `SELECT c.id, d.id, p.path, ifnull(c.committed_at, 0), d.old_blob, d.new_blob FROM fact_commits c
		CROSS JOIN fact_files f ON f.commit_id = c.id
		CROSS JOIN fact_diffs d ON d.id = f.diff_id CROSS JOIN fact_paths p ON p.id = f.path_id
		WHERE c.id IN (SELECT value FROM json_each(?)) AND d.kind NOT IN ('binary', 'submodule')
			AND d.old_blob IS NOT d.new_blob
		ORDER BY p.path`, store.JSONList(ids))
	return slices.SortedFunc(maps.Values(diffs), func(a, b *searchedDiff) int {
		return cmp.Or(strings.Compare(path.Base(a.path), path.Base(b.path)), cmp.Compare(b.newest, a.newest))
	}), byCommit, err
}

func (s *Session) searchAll(diffs []*searchedDiff, text []byte) error {
	jobs := slices.Collect(slices.Chunk(diffs, diffsPerJob))
	var taken atomic.Int64
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		reader := s.reader.Fork()
		group.Go(func() error {
			for job := taken.Add(1) - 1; job < int64(len(jobs)); job = taken.Add(1) - 1 {
				for _, d := range jobs[job] {
					if err := errors.Join(s.tx.Err(), d.search(reader, text)); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (d *searchedDiff) search(reader *git.Reader, text []byte) error {
	after, afterErr := reader.Blob(d.after)
	before, beforeErr := reader.Blob(d.before)
	if err := errors.Join(beforeErr, afterErr); apply.IsUnreadable(err) {
		d.unreadable = true
		return nil //nolint:nilerr // the report says how many files were not searched
	} else if err != nil {
		return err
	}
	// A method is defined under its own name alone, where a backtrace gives its class too.
	name := code.BareName(string(text))
	name = name[strings.LastIndex(name, ":")+1:]
	mayHave := func(content []byte) bool {
		return bytes.Contains(content, text) || name != "" && name != string(text) && code.Has(content, name)
	}
	if !mayHave(before) && !mayHave(after) {
		return nil
	}
	diff, ok := diff.CompareWhole(before, after)
	d.unreadable = !ok
	var deleted, added []apply.Span
	for _, h := range diff.Hunks {
		deleted = append(deleted, apply.Span{Start: h.OldStart, End: h.OldEnd})
		added = append(added, apply.Span{Start: h.NewStart, End: h.NewEnd})
	}
	d.match = findInEdits(text, diff.New, added, code.Functions(d.path, after))
	if d.match == nil || !d.match.InLines {
		inOld := findInEdits(text, diff.Old, deleted, code.Functions(d.path, before))
		if d.match == nil || inOld != nil && inOld.InLines {
			d.match = inOld
		}
	}
	return nil
}

// findInEdits looks at one side of a diff. It prefers an edited line to an edited function.
func findInEdits(text []byte, lines [][]byte, edits []apply.Span, functions []code.Function) *trial.CodeMatch {
	hasText := func(line []byte) bool { return bytes.Contains(line, text) }
	for _, edit := range edits {
		if at := slices.IndexFunc(lines[edit.Start:edit.End], hasText); at >= 0 {
			match := &trial.CodeMatch{InLines: true}
			for _, f := range functions {
				if f.Start <= edit.Start+at && edit.Start+at < f.End {
					match.Function = f.Name
				}
			}
			return match
		}
	}
	var match *trial.CodeMatch
	for _, f := range functions {
		if !slices.ContainsFunc(edits, func(edit apply.Span) bool { return f.Start < edit.End && edit.Start < f.End }) {
			continue
		}
		if f.IsCalled(string(text)) {
			return &trial.CodeMatch{Function: f.Name}
		} else if match == nil && slices.ContainsFunc(lines[f.Start:min(f.End, len(lines))], hasText) {
			match = &trial.CodeMatch{Function: f.Name}
		}
	}
	return match
}
