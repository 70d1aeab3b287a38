package release_test

import (
	"slices"
	"testing"

	"rocaudit/ingest/rules/release/tracked"
)

func TestVersionsSortAsTheirUsersExpect(t *testing.T) {
	var keys []string
	names := []string{
		"v0.2.0.dev0", "v0.2.0a1", "v0.2.0-beta", "v0.2.0-rc2", "v0.2.0-RC10", "v0.2", "v0.2.0.post1", "v0.2.0.post10",
		"v0.2.0.1", "v0.2.1", "v0.9", "v0.10",
	}
	for i, name := range names {
		if keys = append(keys, tracked.ParseVersion(name, name).SortKey()); i > 0 && keys[i] <= keys[i-1] {
			t.Errorf("%s does not come after %s: %q", name, names[i-1], keys[i-1:])
		}
	}
	got := []tracked.Version{tracked.ParseVersion("0.2.0", "v0.2.0-rc2"), tracked.ParseVersion("1.4", "rvs-1.4.x")}
	if want := []tracked.Version{"0.2.0rc2", "1.4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// withOwn tells a story under patterns like the default ones.
func withOwn(tell func(*world)) func(*world) {
	return func(w *world) {
		releases := &w.settings.Releases
		releases.Branches = []string{`release/(?:bkc/)?(?:rocm-rel|therock)-([\d.]+)(?:-\d{8})?`}
		releases.OwnTags = []string{`v?(\d+\.\d+(?:\.\d+)?)(?:\.post\d+)?`}
		releases.OwnBranches = []string{`release/v?([\d.]+)(?:\.x)?`}
		tell(w)
	}
}

// tagsInTurn makes a change before each tag.
func tagsInTurn(tags ...string) func(*world) {
	return withOwn(func(w *world) {
		for _, tag := range tags {
			w.add(develop, "Add "+tag)
			w.release(tag, develop)
		}
	})
}

func TestARepositorysOwnReleases(t *testing.T) {
	check(t, `SELECT ifnull(previous_tag, 'none') || ' > ' || tag FROM releases ORDER BY position`, []story{
		{"leave out candidates", tagsInTurn("v0.1", "v0.2.0-rc1", "0.2.0"),
			[]string{"none > v0.1", "v0.1 > 0.2.0"}},
		{"follow no post-release that came later", tagsInTurn("v0.1.1", "v0.1.1.post1", "v0.1.2", "v0.1.1.post2"),
			[]string{"none > v0.1.1", "v0.1.1 > v0.1.1.post1", "v0.1.1.post1 > v0.1.1.post2", "v0.1.1.post1 > v0.1.2"}},
		{"follow no lower version that was made later", tagsInTurn("0.0.1", "0.0.2", "0.0.0"),
			[]string{"none > 0.0.0", "none > 0.0.1", "0.0.1 > 0.0.2"}},
		{"are not followed by ROCm's, whatever their numbers", tagsInTurn("v14.3", "rocm-3.5.0"),
			[]string{"none > v14.3", "none > rocm-3.5.0"}},
		{"go on from ROCm's after years without one", func(w *world) {
			tagsInTurn("v0.1")(w)
			w.wait(1000)
			tagsInTurn("rocm-7.2.0", "v1.3", "rocm-7.2.1", "v1.4")(w)
		}, []string{"none > v0.1", "rocm-7.2.0 > v1.3", "v1.3 > v1.4", "none > rocm-7.2.0", "rocm-7.2.0 > rocm-7.2.1"}},
	})
}

func TestTheStatusUnderOwnTags(t *testing.T) {
	timerThen := func(tags ...string) func(*world) {
		return func(w *world) {
			w.add(develop, "Add a timer")
			tagsInTurn(tags...)(w)
		}
	}
	check(t, `SELECT status || ifnull(' ' || first_release, '') FROM change_components JOIN changes USING (change_key)
		WHERE title = 'Add a timer'`, []story{
		{"is shipped", timerThen("v1.0"), []string{"shipped v1.0"}},
		{"names ROCm's release first, though it came later", timerThen("v1.0", "rocm-3.5.0"),
			[]string{"shipped rocm-3.5.0"}},
		{"is unknown where tags have version numbers, and no pattern fits", timerThen("kiln_1.0"), []string{"unknown"}},
		{"is unreleased where they have none", timerThen("nightly"), []string{"unreleased"}},
	})
}

func TestTheStreamOfABranch(t *testing.T) {
	beside := func(tag string, branches ...string) func(*world) {
		return withOwn(func(w *world) {
			w.release(tag, develop)
			for _, branch := range branches {
				w.kiln.Branch(branch, develop)
			}
		})
	}
	check(t, `SELECT name || ' ' || stream || iif(is_side, ' side', '') FROM derived_tracked_refs
		WHERE kind = 'release-branch' ORDER BY 1`, []story{
		{"is own", beside("rocm-6.1.0", "release/1.4.x"), []string{"release/1.4.x own"}},
		{"is ROCm's if it has that version", beside("rocm-6.1.0", "release/6.1"), []string{"release/6.1 rocm"}},
		{"is none if ROCm has its own branch", beside("rocm-6.1.0", "release/6.1", stable), []string{stable + " rocm"}},
		{"has a dated one at its side only if there is a plain one",
			beside("therock-10.0", "release/bkc/therock-10.1-20260811", "release/bkc/therock-10.2-20260911",
				"release/therock-10.2"),
			[]string{"release/bkc/therock-10.1-20260811 therock", "release/bkc/therock-10.2-20260911 therock side",
				"release/therock-10.2 therock"}},
	})
}
