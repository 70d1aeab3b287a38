package pin_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/history/historytest"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/pin"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/sample"
)

var schedule = pin.Schedule{Hours: []pin.Hour{
	{From: "2025-04-04", Hour: 11, Mark: "rc"}, {From: "2025-09-12", Mark: "a"},
}}

func unix(t *testing.T, at string) int64 {
	parsed, err := time.Parse("2006-01-02 15:04", at)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Unix()
}

func TestTheNightlyAfterACommit(t *testing.T) {
	for _, c := range []struct{ story, at, want string }{
		{"before the hour", "2025-06-01 10:59", "7.0.0rc20250601"},
		{"on the hour is too late", "2025-06-01 11:00", "7.0.0rc20250602"},
		{"before there were nightlies", "2024-01-01 12:00", "7.0.0rc20250404"},
		{"on the eve of another hour", "2025-09-11 23:00", "7.0.0a20250912"},
		{"in time for the old hour only", "2025-09-12 09:00", "7.0.0a20250913"},
	} {
		if got := schedule.After(unix(t, c.at)).Name("7.0.0"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.story, got, c.want)
		}
	}
}

func TestAScheduleMustMakeSense(t *testing.T) {
	for _, hours := range [][]pin.Hour{
		{{From: "April"}}, {{From: "2025-04-04", Hour: 24}}, {{From: "2025-04-04", Mark: "1"}},
		{{From: "2025-04-04"}, {From: "2025-01-01"}},
	} {
		if (pin.Schedule{Hours: hours}).Validate() == nil {
			t.Errorf("%v passes", hours)
		}
	}
}

// follow has a builder pin one commit of a repository each day, and tags the last of those.
func follow(t *testing.T, h *history.History, repo string, pinned ...string) (*pin.Pins, *component.Layout) {
	builder := &history.Pinning{
		Graph: &history.History{Nodes: []*history.Node{{}}}, Moves: map[history.ID][]history.Pin{},
		Versions: make([]string, len(pinned)+1), PinsOnly: true,
	}
	for i, sha := range pinned {
		c := &history.Node{ID: history.ID(i + 1), CommittedAt: unix(t, fmt.Sprintf("2025-06-%02d 09:00", i+1))}
		if i > 0 {
			c.Parents = []history.ID{c.ID - 1}
		}
		builder.Graph.Nodes = append(builder.Graph.Nodes, c)
		builder.Moves[c.ID] = []history.Pin{{Path: "lib", URL: "https://example.com/" + repo + ".git", SHA: sha}}
	}
	tip := history.ID(len(pinned))
	builder.Refs = []history.Ref{{Name: "refs/heads/main", Commit: tip}, {Name: "refs/tags/rocm-7.0", Commit: tip}}
	names, err := release.NewNames(release.Settings{Tags: []string{`rocm-([\d.]+)`}})
	if err != nil {
		t.Fatal(err)
	}
	layout := component.Find(h)
	return pin.Follow(pin.Input{
		History: h, Layout: layout, Pinning: []*history.Pinning{builder}, Names: names, Schedule: schedule,
	}), layout
}

func TestFirstBuildsAndPinnedReleases(t *testing.T) {
	const absent = "c0dec0dec0dec0dec0dec0dec0dec0dec0dec0de"
	folder := sample.NewFolder(t.TempDir(), t.Fatal)
	lib, tagged, systems := folder.Repo("my_lib"), folder.Repo("tagged"), folder.Repo("systems")
	start := lib.Commit("develop", "Start", sample.Write("a.c", "int a;\n"))
	lib.Branch("stable", "develop")
	feature := lib.Commit("develop", "Add", sample.Write("b.c", "int b;\n"))
	fix := lib.Commit("develop", "Fix", sample.Write("c.c", "int c;\n"))
	backport := lib.Backport("stable", fix)
	other := tagged.Commit("develop", "Other", sample.Write("d.c", "int d;\n"))
	tagged.Tag("rocm-7.0.0", other)
	original := folder.Repo("gone").Commit("develop", "Mirrored", sample.Write("e.c", "int e;\n"))
	systems.Mirror("develop", original, "projects/gone")
	h := historytest.Read(t, lib, tagged, systems)
	of := make([]change.ID, len(h.Nodes))
	in := change.Input{History: h.History, Contents: h, IsDelivered: func(history.ID) bool { return true }}
	for id, original := range change.Fold(in, h.IDs()).ChangeOf {
		of[id] = original
	}
	changes := change.NewChanges(h.History, of)

	for _, c := range []struct {
		story, repo string
		pinned      []string
		want        []string
		isRelease   bool
	}{
		{"each change goes to the bump that brought it", "My-Lib", []string{start, fix},
			[]string{"Add 06-02", "Fix 06-02", "Start 06-01"}, true},
		{"a backport counts", "my_lib", []string{backport, fix},
			[]string{"Add 06-02", "Fix 06-01", "Start 06-01"}, true},
		{"a pin goes back", "my_lib", []string{fix, feature},
			[]string{"Add 06-01", "Fix 06-01 rolled back", "Start 06-01"}, true},
		{"an unknown pin rolls nothing back", "my_lib", []string{start, absent}, []string{"Start 06-01"}, false},
		{"a component keeps its own tag", "tagged", []string{other}, []string{"Other 06-01"}, false},
		{"a mirror stands for its original", "gone", []string{original}, []string{"Mirrored 06-01"}, true},
		{"a commit is not enough without its repository's name", "fork", []string{fix}, nil, false},
	} {
		pins, layout := follow(t, h.History, c.repo, c.pinned...)
		var got []string
		for _, each := range layout.Components {
			for _, series := range pins.Series()[each] {
				for id, first := range series.FirstBuilds(h.History, changes) {
					line := h.Commit(id).Message.Title + " " + series.Bumps[first.Step].Nightly[len("2025-"):]
					if first.RolledBack {
						line += " rolled back"
					}
					got = append(got, line)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, c.want) || (len(pins.Releases) == 1) != c.isRelease {
			t.Errorf("%s: got %q and %d releases, want %q", c.story, got, len(pins.Releases), c.want)
		}
	}
}
