// Package historytest reads sample repositories into a history with no database, for the tests of the rules.
package historytest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
)

// History is a history with the marks of its diffs. It has no other contents.
type History struct {
	*history.History
	history.Contents
	marks map[int32]fingerprint.Marks
}

// Marks returns a diff's hunk fingerprints.
func (h *History) Marks(diff *history.Diff) fingerprint.Marks { return h.marks[diff.ID] }

// Read returns the history of some repositories, with its messages parsed and its reach marked.
func Read(t *testing.T, repos ...*sample.Repo) *History {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parser, err := message.NewParser(nil)
	must(err)
	h := &History{marks: map[int32]fingerprint.Marks{}, History: history.New(nil, nil, parser)}
	scanner, err := scan.New(h.History, nothingStored{})
	must(err)
	for _, repo := range repos {
		must(h.add(t, scanner, repo.Dir()))
	}
	h.Summarize()
	h.MarkReachable()
	return h
}

func (h *History) add(t *testing.T, scanner *scan.Scanner, dir string) error {
	repo, err := git.Open(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	refs, head, err := repo.Refs()
	if err != nil {
		return err
	}
	job := scan.Job{Repos: []*git.Repo{repo}, Progress: func(int, int) {}, Store: h.keepMarks}
	for _, ref := range refs {
		job.Tips = append(job.Tips, ref.Commit)
	}
	job.Done = func(_ int, scanErr error) { err = scanErr }
	if scanner.Scan(t.Context(), slices.Values([]scan.Job{job})); err != nil {
		return err
	}
	read := history.Repo{Name: strings.TrimSuffix(filepath.Base(dir), ".git"), Head: head}
	for _, ref := range refs {
		read.Refs = append(read.Refs, history.Ref{Name: ref.Name, Commit: scanner.ID(ref.Commit)})
	}
	h.Repos = append(h.Repos, read)
	return nil
}

func (h *History) keepMarks(batch *scan.Batch) error {
	for _, diff := range batch.Diffs {
		h.marks[diff.ID] = diff.Marks
	}
	return nil
}

// nothingStored has what a first scan asks for.
type nothingStored struct{ scan.Stored }

func (nothingStored) LastIDs() (path, diff int32)                  { return 0, 0 }
func (nothingStored) PathsNamed([]string) ([]*history.Path, error) { return nil, nil }
func (nothingStored) MissingDiffs() ([]*history.Diff, error)       { return nil, nil }
