package refold_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/change"
)

// To search further: go test ./ingest/derive/refold -run Dirty -graphs 100000
var graphs = flag.Uint64("graphs", 30, "how many seeded graphs to fold part by part")

// madeUp is a commit of a random graph.
type madeUp struct {
	parents []history.ID
	text    string
	patch   fingerprint.Patch
	path    string
	at      int64
}

func shaOf(id history.ID) string { return strings.Repeat(fmt.Sprintf("%04x", int(id)+0xa000), 10) }

// randomGraph uses few titles, patches and Change-Ids, but on enough that most commits share none with a given one.
// A message may name a later commit, as a mirror does that is synced before its origin.
func randomGraph(r *rand.Rand, size int) (commits []madeUp) {
	for id := range history.ID(size) {
		c := madeUp{
			patch: fingerprint.Patch((1 + r.IntN(size)) * (1 - 2*r.IntN(2))),
			path:  fmt.Sprint("file", r.IntN(3)), at: 1 + r.Int64N(6), text: randomMessage(r, size),
		}
		for range []int{1, 1, 1, 1, 2}[r.IntN(5)] {
			if id > 0 {
				c.parents = append(c.parents, id-history.ID(r.IntN(min(int(id), 3))))
			}
		}
		commits = append(commits, c)
	}
	return commits
}

func randomMessage(r *rand.Rand, size int) string {
	title := func() string { return fmt.Sprint("Tune the queue of size ", r.IntN(size/4)) }
	sha := func() string { return shaOf(history.ID(1 + r.IntN(size))) }
	id := func() string { return "\nChange-Id: I" + shaOf(history.ID(r.IntN(size/3))) }
	pick := func() string { return "\n(cherry picked from commit " + sha() + ")" }
	messages := []string{
		title(), title(), title(),
		title() + "\n" + id(),
		title() + "\n" + id() + id(),
		title() + "\n" + pick(),
		title() + "\n" + pick() + pick(),
		title() + "\n\n[ROCm/clr commit: " + sha() + "]",
		title() + "\n[systems] ROCm/systems#7 (commit " + sha()[:7] + ")",
		"Promote (#9)\n\n* " + title() + "\n\n* " + title(),
		"Promote (#9)\n\n* " + title() + "\n" + id(),
		"Squashed commit of the following:\n\ncommit " + sha(),
		`Revert "` + title() + `"`,
		`Revert "` + title() + "\"\n\nThis reverts commit " + sha() + ".",
		"Revert two\n\n- Revert \"" + title() + "\"\n- Revert \"" + title() + `"`,
		"Port it\n\nCherry-picks commit " + sha()[:7] + " into the release branch.",
		`Reapply "` + title() + `"`,
	}
	return messages[r.IntN(len(messages))]
}

// linesOfPatch makes near patches of those whose numbers are near.
type linesOfPatch struct{ history.Contents }

func (linesOfPatch) Marks(diff *history.Diff) (marks fingerprint.Marks) {
	for line := range int64(4) {
		marks = append(marks, fingerprint.OfFile(fmt.Appendf(nil, "run_step(%d);\n", int64(diff.Patch)+line))...)
	}
	slices.Sort(marks)
	return marks
}

// historyOf has two repositories, with the given tips.
func historyOf(parser *message.Parser, commits []madeUp, tips [2][]history.ID) *history.History {
	h := history.New(nil, nil, parser)
	for i, made := range commits {
		node := &history.Node{SHA: shaOf(history.ID(i + 1)), Parents: made.parents, AuthoredAt: made.at, CommittedAt: 9}
		c := &history.Commit{Node: node, Text: made.text}
		if !c.IsMerge() {
			c.Patch = made.patch
			c.Files = []history.File{{Path: &history.Path{Name: made.path}, Diff: &history.Diff{Patch: made.patch}}}
		}
		h.Add(c)
	}
	for i, name := range []string{"clr", "systems"} {
		repo := history.Repo{Name: name}
		for _, tip := range tips[i] {
			repo.Refs = append(repo.Refs, history.Ref{Commit: tip})
		}
		h.Repos = append(h.Repos, repo)
	}
	h.Summarize()
	h.MarkReachable()
	return h
}

type keysInMemory map[change.Key][]history.ID

func (k keysInMemory) CommitsWith(keys ...change.Key) (commits []history.ID, _ error) {
	for _, key := range keys {
		commits = append(commits, k[key]...)
	}
	return commits, nil
}

func (k keysInMemory) keep(keys []refold.CommitKey) {
	for _, each := range keys {
		if !slices.Contains(k[each.Key], each.Commit) {
			k[each.Key] = append(k[each.Key], each.Commit)
		}
	}
}

// evidence is by commit what a database keeps of the runs that folded it.
type evidence map[history.ID]string

func (e evidence) keep(changes *refold.Result) evidence {
	for _, id := range changes.Refolded {
		e[id] = fmt.Sprint(changes.JoinedBy[id], slices.Contains(changes.Absent, id))
	}
	for _, link := range changes.Links {
		e[link.Commit] += fmt.Sprint(link)
	}
	return e
}

func run(t *testing.T, h *history.History, overrides []change.Override, earlier *refold.Earlier) *refold.Result {
	inFirstRepo := func(id history.ID) bool { return h.Nodes[id].Repos.Has(0) }
	in := change.Input{History: h, Contents: linesOfPatch{}, Overrides: overrides, IsDelivered: inFirstRepo}
	result, err := refold.Run(in, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFoldingTheDirtyCommitsEqualsFoldingAll(t *testing.T) {
	parser, err := message.NewParser(nil)
	if err != nil {
		t.Fatal(err)
	}
	var refolded, all int
	for seed := range *graphs {
		r := rand.New(rand.NewPCG(seed, 0))
		const size = 48
		commits := randomGraph(r, size)
		override := change.Override{ID: shaOf(3), SameAs: []string{shaOf(40)}, ApartFrom: []string{shaOf(7)}}
		overrides := []change.Override{override}[:seed%2]
		keys, kept := keysInMemory{}, evidence{}
		var before *history.History
		var earlier *refold.Earlier
		var tips [2][]history.ID
		for count := size / 2; count <= size; count += 1 + r.IntN(3) {
			moved := &tips[r.IntN(2)]
			*moved = append((*moved)[:r.IntN(len(*moved)+1)], history.ID(count-r.IntN(4)))
			h := historyOf(parser, commits[:count], tips)
			if earlier != nil {
				earlier.Dirty = h.Where(func(n *history.Node) bool {
					return int(n.ID) >= len(before.Nodes) || n.Repos != before.Nodes[n.ID].Repos
				})
			}
			got := run(t, h, overrides, earlier)
			want := run(t, historyOf(parser, commits[:count], tips), overrides, nil)
			gotText := fmt.Sprint(got.Of, got.Copies, got.Relations, kept.keep(got))
			wantText := fmt.Sprint(want.Of, want.Copies, want.Relations, evidence{}.keep(want))
			if gotText != wantText {
				t.Fatalf("seed %d, at %d commits:\n got %s\nwant %s", seed, count, gotText, wantText)
			}
			keys.keep(got.Keys)
			before, earlier = h, &refold.Earlier{Relations: got.Relations, Of: got.Of, Keys: keys}
			refolded, all = refolded+len(got.Refolded), all+count
		}
	}
	if 4*refolded > 3*all {
		t.Errorf("%d of %d commits were folded again, which leaves too few out to prove much", refolded, all)
	}
}
