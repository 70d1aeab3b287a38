package history

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// graph takes the parents of commits 1, 2 and so on.
func graph(parents ...[]ID) *History {
	h := New(nil, nil, nil)
	for _, each := range parents {
		add(h, each...)
	}
	return h
}

func add(h *History, parents ...ID) { h.Add(&Commit{Node: &Node{Parents: parents}}) }

func parentsIn(h *History) (all [][]ID) {
	for _, n := range h.Nodes {
		all = append(all, n.Parents)
	}
	return all
}

func TestAMergeStandsForWhatItBroughtIn(t *testing.T) {
	// 1 - 2 ----- 6 - 7
	//  \   \     /
	//   3 - 4 - 5
	h := graph(nil, []ID{1}, []ID{1}, []ID{3, 2}, []ID{4}, []ID{2, 5}, []ID{6})
	for id, want := range map[ID][]ID{7: {7}, 6: {3, 5}, 4: {2}} {
		if got := h.BroughtIn(id); !slices.Equal(got, want) {
			t.Errorf("%d brought in %v, want %v", id, got, want)
		}
	}
	if got := h.Only(7, 4); !slices.Equal(got, []ID{5, 6, 7}) {
		t.Errorf("7 alone has %v", got)
	}
	if got := h.Depth(6); got != 4 {
		t.Errorf("6 is %d from the root", got)
	}
}

func TestWalksAgreeWithPlainRecursionOnRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		h, tips := graph(nil), [][]ID{nil, {1}}
		for id := ID(2); id < 20; id++ {
			parents := []ID{1 + ID(random.IntN(int(id-1))), id - 1}
			add(h, parents[:random.IntN(3)]...)
			h.Depth(id) // a sync walks while the history grows
			tips = append(tips, []ID{id})
		}
		var reaches func(tip, id ID) bool
		reaches = func(tip, id ID) bool {
			leadsThere := func(parent ID) bool { return reaches(parent, id) }
			return tip == id || slices.ContainsFunc(h.Nodes[tip].Parents, leadsThere)
		}
		reach := h.Reach(tips)
		for tip := ID(1); tip < 20; tip++ {
			for id := ID(1); id < 20; id++ {
				want := reaches(tip, id)
				if reach[id].Has(int(tip)) != want || h.Precedes(id, tip) != (want && id != tip) {
					t.Fatalf("whether %d reaches %d should be %v in %v", tip, id, want, parentsIn(h))
				}
				other := ID(random.IntN(20))
				if want = want && !reaches(other, id); slices.Contains(h.Only(tip, other), id) != want {
					t.Fatalf("whether %d..%d has %d should be %v in %v", other, tip, id, want, parentsIn(h))
				}
			}
		}
	}
}

// BenchmarkBroughtIn asks what each of 20,000 merged pull requests brought in.
func BenchmarkBroughtIn(b *testing.B) {
	h := graph(nil)
	for tip := ID(1); tip < 40_000; tip += 2 {
		add(h, tip)
		add(h, tip, tip+1)
	}
	for b.Loop() {
		for merge := ID(3); merge < 40_000; merge += 2 {
			h.BroughtIn(merge)
		}
	}
}

func TestSetsWithTheSameMembersAreEqual(t *testing.T) {
	of := func(members ...int) (set Set) {
		for _, n := range members {
			set = set.Union(SetOf(n))
		}
		return set
	}
	a, b := of(70, 0, 8), of(8, 7)
	for _, test := range []struct {
		got  Set
		want []int
	}{
		{a.Union(b), []int{0, 7, 8, 70}}, {b.Union(a), []int{0, 7, 8, 70}}, {a.Union(""), []int{0, 8, 70}},
		{a.Without(b), []int{0, 70}}, {a.Without(of(70)), []int{0, 8}}, {a.Without(a), nil},
		{a.Intersect(b), []int{8}}, {b.Intersect(of(70)), nil},
	} {
		if got := slices.Collect(test.got.All()); !slices.Equal(got, test.want) || test.got != of(test.want...) {
			t.Errorf("%v as %q, want %v", got, test.got, test.want)
		}
	}
}

func TestShortNamesOfRefs(t *testing.T) {
	for name, want := range map[string]string{
		"refs/heads/release/rocm-rel-6.1": "release/rocm-rel-6.1", "refs/tags/rocm-6.1.0": "rocm-6.1.0",
		"refs/remotes/origin/develop": "develop", "refs/remotes/fork/develop": "fork/develop",
	} {
		if got := (Ref{Name: name}).Short(); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
