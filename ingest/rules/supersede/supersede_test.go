package supersede

import (
	"fmt"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

const (
	wait  = "wait_for_signal(queue->doorbell);\n"
	spin  = "spin_on_signal(queue->doorbell);\n"
	sleep = "sleep_until_signal(queue->doorbell);\n"
	drain = "drain_all_packets(queue->ring);\n"
)

// story makes changes whose diffs are given by their deleted and added lines.
type story map[*history.Diff]fingerprint.Marks

func (s story) file(path, deleted, added string) File {
	lines, _ := diff.Compare([]byte(deleted), []byte(added))
	diff := &history.Diff{Deleted: int32(len(lines.Old)), Added: int32(len(lines.New))}
	_, s[diff] = fingerprint.OfDiff(lines)
	return File{Path: path, OldPath: path, Diff: diff}
}

func landed(kind model.Category, files ...File) Change {
	return Change{Category: kind, OnMainline: true, Files: files}
}

func TestFind(t *testing.T) {
	s := story{}
	edit := func(kind model.Category, deleted, added string) Change {
		return landed(kind, s.file("a.c", deleted, added))
	}
	const changed, fixed = model.Changed, model.Fixed
	rename := landed(model.Cleanup, File{Path: "b.c", OldPath: "a.c", Diff: &history.Diff{}})
	backport := edit(changed, spin, drain)
	backport.OnMainline = false
	for _, test := range []struct {
		story   string
		changes []Change
		want    string // pairs of indexes
	}{
		{"a line is written anew", []Change{edit(changed, wait, spin), edit(changed, spin, sleep)}, "[{0 1}]"},
		{"half of an edit stays", []Change{edit(changed, "", spin+drain), edit(changed, spin, sleep)}, "[]"},
		{"a removal is put back", []Change{edit(changed, wait, ""), edit(fixed, "", wait+drain)}, "[{0 1}]"},
		{"a cleanup keeps the purpose", []Change{edit(changed, wait, spin), edit(model.Cleanup, spin, sleep)}, "[]"},
		{"so does more work on a fix", []Change{edit(fixed, wait, spin), edit(changed, spin, sleep)}, "[]"},
		{"unless the old line is back", []Change{edit(fixed, wait, spin), edit(changed, spin, wait+drain)}, "[{0 1}]"},
		{"the same line in another file is another", []Change{
			edit(changed, wait, spin), landed(changed, s.file("b.c", spin, sleep)),
		}, "[]"},
		{"a renamed file is followed", []Change{
			edit(changed, wait, spin), rename, landed(changed, s.file("b.c", spin, sleep)),
		}, "[{0 2}]"},
		{"code moves in one change", []Change{
			edit(changed, wait, spin), landed(changed, s.file("a.c", spin, ""), s.file("b.c", "", spin)),
		}, "[]"},
		{"or in two", []Change{
			edit(changed, wait, spin), landed(changed, s.file("b.c", "", spin)), edit(changed, spin, ""),
		}, "[]"},
		{"a release branch and the mainline each replace it", []Change{
			edit(changed, wait, spin), backport, edit(changed, spin, sleep),
		}, "[{0 1} {0 2}]"},
	} {
		for i := range test.changes {
			test.changes[i].ID = history.ID(i)
		}
		got := Find(test.changes, func(diff *history.Diff) fingerprint.Marks { return s[diff] })
		if fmt.Sprint(got) != test.want {
			t.Errorf("%s: got %v, want %s", test.story, got, test.want)
		}
	}
}
