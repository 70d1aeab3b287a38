package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/store/model"
)

func TestCutRange(t *testing.T) {
	for text, want := range map[string]string{
		"6.2":                          "6.2",
		"6.1..6.2":                     "6.1|6.2",
		"6.1...6.2":                    "6.1|6.2",
		"6.1..":                        "6.1|",
		"..6.2":                        "|6.2",
		"../good.json":                 "../good.json",
		"../../a/../good.json..b.json": "../../a/../good.json|b.json",
		"good.json..../bad.json":       "good.json|../bad.json",
		"good.json.../bad.json":        "good.json|./bad.json",
		"/tmp/good.json../tmp/b.json":  "/tmp/good.json|/tmp/b.json",
	} {
		got, last, isRange := CutRange(text)
		if isRange {
			got += "|" + last
		}
		if got != want {
			t.Errorf("%s is cut as %s, want %s", text, got, want)
		}
	}
}

func TestWhatANumberMeans(t *testing.T) {
	ref := func(kind model.RefKind, stream, name, version string) TrackedRef {
		return TrackedRef{
			Component: "suite", Kind: kind, Stream: stream, Name: name, Version: model.Optional(version),
			SortKey: model.Optional(version), IsSide: strings.Contains(name, "bkc"),
		}
	}
	refs := []TrackedRef{
		ref(model.Release, "own", "v1.5.0", "1.5.0"),
		ref(model.Release, "own", "v1.5.0.post1", "1.5.0.post1"),
		ref(model.Release, "own", "v9.0.0", "9.0.0"),
		ref(model.Release, "rocm", "roc-1.5.0", "1.5.0"),
		ref(model.Release, "rocm", "roc-1.6.0", "1.6.0"),
		ref(model.Release, "therock", "therock-7.9.0", "7.9.0"),
		ref(model.ReleaseBranch, "therock", "release/bkc/therock-8.1-20260811", "8.1"),
		ref(model.ReleaseBranch, "therock", "release/bkc/therock-8.2-20260901", "8.2"),
		ref(model.ReleaseBranch, "therock", "release/therock-8.1", "8.1"),
	}
	for _, c := range []struct{ story, name, want string }{
		{"a bare number prefers ROCm's release", "1.5", "roc-1.5.0"},
		{"and falls back on the library's own", "9.0", "v9.0.0"},
		{"a v means the library's own", "v1.5", "v1.5.0"},
		{"and never ROCm's", "v1.6.0", ""},
		{"nor its branch", "v8.1", ""},
		{"as ROCm's word never means the library's", "rocm-9.0", ""},
		{"a post-release has its own number", "1.5.0.post1", "v1.5.0.post1"},
		{"one stream's word finds another's release", "ROCm 7.9", "therock-7.9.0"},
		{"the latest is ROCm's, however high the library counts", "latest", "therock-7.9.0"},
		{"a release with no tag is its branch", "8.1", "release/therock-8.1"},
		{"under its stream's word too", "therock-8.1", "release/therock-8.1"},
		{"a dated branch will do if there is no other", "8.2", "release/bkc/therock-8.2-20260901"},
	} {
		v, err := (&lookup{catalog: &catalog{refs: refs}, among: refs, name: c.name}).byNumber()
		got := ""
		if v != nil {
			got = v.In("suite").Name
		}
		if err != nil || got != c.want || v != nil && v.IsDraft != strings.HasPrefix(got, "release/") {
			t.Errorf("%s: %s means %q (%v), want %q", c.story, c.name, got, err, c.want)
		}
	}
}

func TestALibrarysTagIsNotAnothers(t *testing.T) {
	own := func(component, name string) TrackedRef {
		return TrackedRef{
			Component: component, Kind: model.Release, Stream: "own", Name: name,
			Version: model.Optional(name[1:]), SortKey: "1.6.0",
		}
	}
	c := &catalog{refs: []TrackedRef{own("bench", "v1.6"), own("suite", "v1.6.0")}}
	l := &lookup{catalog: c, among: c.refs, name: "v1.6.0"}
	if v, err := l.trackedByName(); err != nil || v.speaksFor() != "suite" {
		t.Errorf("v1.6.0 is of %s (%v), want suite alone", v.speaksFor(), err)
	}
	l.name = "1.6"
	v, err := l.byNumber()
	r := &ReleaseRange{to: v, Spans: []Span{{Component: "bench"}, {Component: "suite"}}}
	if refusal := r.checkOwnTags(); err != nil || !strings.Contains(fmt.Sprint(refusal), "bench and suite") {
		t.Errorf("the number that both have gives %v (%v)", refusal, err)
	}
}

func TestWhereARefGoesOnFrom(t *testing.T) {
	ref := func(kind model.RefKind, stream, name string, day Moment) TrackedRef {
		return TrackedRef{
			Kind: kind, Stream: stream, Name: name, Series: name[:3], SortKey: model.Optional(name), DatedAt: day,
		}
	}
	releases := []TrackedRef{
		ref(model.Release, "own", "9.0", 1), ref(model.Release, "rocm", "6.1.0", 2),
		ref(model.Release, "rocm", "6.1.5", 6), ref(model.Release, "rocm", "6.2.0", 4),
	}
	for _, c := range []struct {
		story string
		ref   TrackedRef
		want  string
	}{
		{"a release branch, from the last of its series", ref(model.ReleaseBranch, "rocm", "6.1", 5), "6.1.5"},
		{"a mainline, from the highest version and no late patch", ref(model.Mainline, "", "develop", 7), "6.2.0"},
		{"a commit, from no later release", ref(model.Commit, "", "c0ffee", 3), "6.1.0"},
		{"the first of a stream, from another stream", ref(model.Release, "rocm", "5.0.0", 2), "9.0"},
	} {
		if got := c.ref.StartIn(releases); got == nil || got.Name != c.want {
			t.Errorf("%s: got %+v, want %s", c.story, got, c.want)
		}
	}
}

func TestMovedPins(t *testing.T) {
	pins := func(all ...string) *Build {
		b := &Build{}
		for _, each := range all {
			fields := strings.Fields(each)
			b.Pins = append(b.Pins, Pin{Path: fields[0], Repo: fields[1], SHA: fields[2], IsRead: true})
		}
		return b
	}
	for _, c := range []struct {
		story    string
		from, to *Build
		want     []string
	}{
		{"a bump", pins("a clr 1", "b hip 2"), pins("a clr 3", "b hip 2"), []string{"clr: 1 to 3"}},
		{"a submodule in another folder is no move", pins("a clr 1"), pins("core/a clr 1"), nil},
		{"a path passes to another repository", pins("smi lib 1"), pins("smi amdsmi 2"),
			[]string{"amdsmi: newly pinned, at 2", "lib: no longer pinned; it was at 1"}},
		{"one repository is pinned twice", pins("a fmt 1", "b fmt 2"), pins("a fmt 1", "b fmt 3"),
			[]string{"fmt: 2 to 3"}},
	} {
		var got []string
		for _, move := range movedPins(c.from, c.to) {
			got = append(got, move.Text().String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}
