package pull

import (
	"slices"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/history/historytest"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/source/sample"
	"rocaudit/store/model"
)

// unreadHeads has no head's files, so that only GitHub's word can show a squash.
type unreadHeads struct{ Contents }

func (unreadHeads) Edits(_, _ model.OID, _ int) []history.Edit { return nil }

func TestGitHubConfirmsASquash(t *testing.T) {
	r := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
	start := r.Commit("develop", "Start", sample.Write("queue.c", "int queue;\n"))
	r.Branch("topic", "develop")
	first := r.Commit("topic", "Add a pool", sample.Write("pool.c", "int pool;\n"))
	second := r.Commit("topic", "Grow the pool", sample.Append("pool.c", "int size;\n"))
	squash := r.Commit("develop", "Pool the buffers", sample.Write("buffers.c", "int buffers;\n"))
	h := historytest.Read(t, r)
	parser, err := message.NewParser(nil)
	if err != nil {
		t.Fatal(err)
	}
	id := h.WithSHA
	landedAt := make([]int64, len(h.Nodes))
	landedAt[id(start)], landedAt[id(squash)] = 1, 2
	tip := id(second)
	head := history.PullHead{Number: 7, Tree: h.Commit(tip).Tree, Commit: tip, Meets: []history.ID{tip}}

	for _, c := range []struct {
		story  string
		merged map[int]history.ID
		want   Found
	}{
		{"GitHub names a commit that has neither the number nor the lines", map[int]history.ID{7: id(squash)}, Found{
			Landings: []Landing{{Number: 7, Commit: id(squash), Evidence: GitHub}},
			Squashed: []Squashed{{id(squash), id(first)}, {id(squash), id(second)}},
		}},
		{"GitHub was not asked", nil, Found{}},
		{"GitHub names it for another pull request", map[int]history.ID{8: id(squash)}, Found{}},
		{"GitHub names the head itself", map[int]history.ID{7: tip}, Found{}},
	} {
		got := Find(h.History, unreadHeads{}, parser, Repo{
			Commits: h.CommitsByRepo()[0], LandedAt: landedAt, Heads: []history.PullHead{head}, Merged: c.merged,
		})
		if !slices.Equal(got.Landings, c.want.Landings) || !slices.Equal(got.Squashed, c.want.Squashed) {
			t.Errorf("%s: got %+v, want %+v", c.story, got, c.want)
		}
	}
}
