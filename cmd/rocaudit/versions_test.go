package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// titlesIn returns what a range brings and what it rolls back, as "+title" and "-title", sorted.
func (u *user) titlesIn(span string, args ...string) (titles []string) {
	u.t.Helper()
	var list struct {
		Changes    []struct{ Title string }
		RolledBack []struct{ Title string } `json:"rolled_back"`
	}
	u.decode(&list, append([]string{"report", "changes", "--release", span}, args...)...)
	for _, c := range list.Changes {
		titles = append(titles, "+"+c.Title)
	}
	for _, c := range list.RolledBack {
		titles = append(titles, "-"+c.Title)
	}
	slices.Sort(titles)
	return titles
}

func (u *user) wantTitles(span string, want ...string) {
	u.t.Helper()
	if got := u.titlesIn(span); !slices.Equal(got, want) {
		u.t.Errorf("%s has %q, want %q", span, got, want)
	}
}

func TestARangeTakesCommitsAndBranches(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue")
	r.Tag("rocm-1.0.0", "develop")
	good := r.Commit("develop", "Add events", routine("event"))
	r.Branch("users/ada/try", "develop")
	fix := r.Commit("develop", "Fix the queue", mend("queue"))
	r.Branch("release/rocm-rel-1.1", "develop")
	bad := r.Commit("develop", "Add graphs", routine("graph"))
	r.Tag("tested", "develop")
	r.Commit("develop", "Add streams", routine("stream"))
	r.Tag("v0.2.0", "develop")
	r.Backport("users/ada/try", fix)
	r.Commit("users/ada/try", "Try colours", routine("colour"))
	other := started(u, "rccl", "ring").SHA("develop")
	u.run("sync")
	before := u.conclusions()

	u.wantTitles(good[:8]+".."+bad, "+Add graphs", "+Fix the queue")
	u.wantTitles("1.0..clr@"+good, "+Add events")
	u.wantTitles(bad+"..develop", "+Add streams")
	u.wantTitles("tested..", "+Add streams")
	u.wantTitles("1.1", "+Add events", "+Fix the queue")
	u.wantTitles("tested..users/ada/try", "+Try colours", "-Add graphs") // the fix is on both sides
	contains(t, u.run("show", fix, "--release", "users/ada/try"), "yes, in users/ada/try by copy")
	contains(t, u.run("show", fix, "--release", good), "no, not in "+good[:10])

	contains(t, u.run("report", "changes", "--release", "1.0..1.0"), "starts and ends at the same commits")

	refused := func(span string, code int, words ...string) {
		u.try("report", "changes", "--release", span).exits(code, words...)
	}
	refused(bad+".."+good, 2, "runs backwards", good[:10]+".."+bad[:10])
	refused("v0.2.0..rocm-1.0.0", 2, "runs backwards")
	refused(good+".."+other, 2, "are unrelated", "clr", "rccl")
	refused("rccl@"+good+"..", 1, "has the commit")
	u.wantConclusions(before)
}

// builds is a repository that pins two components and a compiler that is not synced.
type builds struct {
	*user
	rock, clr *sample.Repo
	clrAt     map[string]string // by the routine that a commit adds
	bumps     []string
}

const unsyncedPin = "c0dec0dec0dec0dec0dec0dec0dec0dec0dec0de"

func newBuilds(t *testing.T) builds {
	u := newUser(t)
	b := builds{user: u, clr: u.repo("clr"), rock: u.repo("TheRock"), clrAt: map[string]string{}}
	u.repos += "pins_only = true\n"
	for i, name := range []string{"queue", "event", "graph", "stream"} {
		b.clrAt[name] = b.clr.Commit("develop", "Add "+name, routine(name), sample.At(fmt.Sprintf("2025-05-0%d", i+1)))
	}
	// The other component's own repository is gone, and only a monorepo has its history.
	smi := u.folder.Repo("rocm_smi_lib")
	fans := smi.Commit("develop", "Add fans", routine("fan"), sample.At("2025-05-01"))
	power := smi.Commit("develop", "Add power", routine("power"), sample.At("2025-05-02"))
	systems := u.repo("systems")
	systems.Commit("develop", "Start", sample.Write("README", "all\n"), sample.At("2025-05-01"))
	systems.Subtree("develop", power, "projects/rocm-smi-lib", sample.At("2025-05-20"))

	var modules string
	for path, name := range map[string]string{"core/clr": "clr", "smi": "rocm_smi_lib", "llvm": "llvm-project"} {
		modules += fmt.Sprintf("[submodule %q]\r\n\tpath = %s\r\n\turl = https://github.com/ROCm/%[1]s.git\r\n",
			name, path)
	}
	bump := func(at string, edits ...sample.Option) {
		b.bumps = append(b.bumps, b.rock.Commit("main", "Bump", append(edits, sample.At(at))...))
	}
	clr := func(name string) sample.Option { return sample.Submodule("core/clr", b.clrAt[name]) }
	bump("2025-06-01 09:00", sample.Write(".gitmodules", modules), clr("queue"), sample.Submodule("smi", fans),
		sample.Submodule("llvm", unsyncedPin), sample.Write("version.json", `{"rocm-version": "7.0.0"}`))
	b.rock.Tag("therock-7.0", "main")
	bump("2025-06-03 11:30", clr("graph"), sample.Submodule("smi", power), // too late for that day's build
		sample.Submodule("llvm", strings.Repeat("face", 10)))
	b.rock.Tag("therock-7.1", "main")
	bump("2025-06-06 09:00", clr("event"))
	u.run("sync")
	return b
}

func TestARangeOfBuildsListsWhatTheirPinsBrought(t *testing.T) {
	b := newBuilds(t)
	for _, span := range []string{
		"7.0..7.1",
		"7.0.0rc20250603..7.0.0rc20250604",
		"2.9.0+rocm7.0.0rc20250604",
		"TheRock@" + b.bumps[0][:9] + "..7.0.0.dev0+" + b.bumps[1],
	} {
		b.wantTitles(span, "+Add event", "+Add graph", "+Add power")
	}
	b.wantTitles("2025-06-05..2025-06-06", "-Add graph")
	b.wantTitles("7.0.0rc20250606..", "+Add graph", "+Add stream")
	contains(t, b.run("report", "changes", "--release", "7.0.0rc20250604"),
		"llvm-project: c0dec0dec0 to facefacefa", "rocaudit config add ROCm/llvm-project")
	contains(t, b.run("report", "changes", "--release", "7.0.0rc20250602"), "Both pin the same commits")
	b.try("report", "changes", "--release", "2025-06-06..2025-06-05").exits(2, "runs backwards")

	manifest := func(name, pin string) string {
		return b.write(name, fmt.Sprintf("\uFEFF"+`{"submodules": [{"submodule_path": "clr",`+"\r\n"+
			`"submodule_url": "https://github.com/ROCm/clr", "pin_sha": %q}]}`, pin))
	}
	good, bad := manifest("good.json", b.clrAt["event"]), manifest("bad.json", b.clrAt["stream"])
	b.wantTitles(good+".."+bad, "+Add graph", "+Add stream")
	b.wantTitles("7.0.0rc20250604.."+bad, "+Add stream")
	b.try("report", "changes", "--release", good+".."+bad, "--output", bad).exits(2, "an input")
	b.try("show", manifest("short.json", "abc")).exits(2, "short.json", "no full SHA")
	b.try("show", b.write("cut.json", `{"submodules": [`)).exits(2, "cut.json is no therock_manifest.json")
}

func TestARangeBetweenATagAndABuildSaysWhyItListsNothing(t *testing.T) {
	b := newBuilds(t)
	b.clr.Tag("rocm-6.4.0", b.clrAt["event"])
	b.rock.Commit("main", "Bump", sample.Submodule("core/clr", unsyncedPin), sample.At("2025-06-09 09:00"))
	b.run("sync")
	for span, want := range map[string]string{
		"6.4..2025-06-06": "starts and ends at the same commits",
		"6.4..2025-06-09": "clr: pinned at c0dec0dec0; unknown",
		"2025-06-09..":    "clr: pinned at c0dec0dec0; unknown",
	} {
		contains(t, b.run("report", "changes", "--release", span, "--component", "clr"), want)
	}
	contains(t, b.run("notes", "6.4..2025-06-09"), "what they bring is unknown")

	const renamed = "[submodule \"clr\"]\n\tpath = core/clr\n\turl = ../clr-next\n"
	b.rock.Commit("main", "Move clr", sample.Write(".gitmodules", renamed), sample.At("2025-06-10 09:00"))
	b.run("sync")
	contains(t, b.run("report", "changes", "--release", "2025-06-10"), "is unknown",
		"config add "+filepath.Join(b.folder.Dir(), "clr-next"))
}

func TestAComponentsOwnSubmodulesDoNotHideTheBuildOfItsTag(t *testing.T) {
	b := newBuilds(t)
	b.clr.Commit("develop", "Use fmt", sample.Submodule("fmt", unsyncedPin),
		sample.Write(".gitmodules", "[submodule \"fmt\"]\n\tpath = fmt\n\turl = https://example.com/fmt\n"))
	b.clr.Tag("therock-7.1", "develop")
	b.run("sync")
	contains(t, b.run("show", "therock-7.1"), "TheRock "+b.bumps[1][:10])
}

func TestASubmoduleIsNoUnreadableFile(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue")
	r.Branch("release/rocm-rel-1.0", "develop")
	r.Commit("release/rocm-rel-1.0", "Use fmt", sample.Submodule("fmt", unsyncedPin))
	r.Tag("rocm-1.0.0", "release/rocm-rel-1.0")
	r.Commit("develop", "Add events", routine("event"))
	r.Tag("rocm-1.1.0", "develop")
	u.run("sync")
	u.wantRows(`SELECT count(*) FROM fact_missing`, "1")
	if status := u.run("status"); strings.Contains(status, "cannot be read") {
		t.Errorf("the status warns:\n%s", status)
	}
}

func TestShowTellsABuildsPinsAndAChangesFirstBuild(t *testing.T) {
	b := newBuilds(t)
	shown := func(args ...string) string {
		return strings.Join(strings.Fields(b.run(append([]string{"show"}, args...)...)), " ")
	}
	contains(t, shown(`pip install "rocm[libraries]==7.0.0rc20250605"`),
		"7.0.0rc20250605: the nightly of 2025-06-05, by the schedule: TheRock "+b.bumps[1][:10],
		"clr "+b.clrAt["graph"][:10], "llvm-project facefacefa not synced")
	contains(t, shown(b.clrAt["event"]), "shipped in therock-7.1", b.bumps[1][:10], "first nightly is 7.0.0rc20250604")
	contains(t, shown(b.clrAt["graph"]), "rolled back")
	contains(t, shown(b.clrAt["stream"]), "No build has it yet")
	contains(t, shown(b.clrAt["graph"], "--release", "7.0.0rc20250603"), "no, not in 7.0.0rc20250603")
	b.try("show", "7.0.0rc20250531").exits(2, "first is that of 2025-06-01")
	b.try("show", "7.0.0rc20250607").exits(2, "newer than the data")
	b.try("show", "7.0.0rc20251341").exits(2, "is no day")
	b.wantRows(`SELECT title, nightly, rolled_back FROM first_builds JOIN changes USING (change_key) ORDER BY 1`,
		"Add event|2025-06-04|0", "Add fans|2025-06-01|0", "Add graph|2025-06-04|1", "Add power|2025-06-04|0",
		"Add queue|2025-06-01|0")
	b.wantRows(`SELECT pinned_repo, count(*) FROM pins GROUP BY 1`, "clr|3", "llvm-project|2", "rocm_smi_lib|2")

	// The pin moves to a commit that the component's clone does not have yet.
	later := b.folder.Repo("elsewhere")
	later.Branch("develop", b.clrAt["stream"])
	peers := later.Commit("develop", "Add peers", routine("peer"), sample.At("2025-06-08"))
	b.rock.Commit("main", "Bump", sample.Submodule("core/clr", peers), sample.At("2025-06-09 09:00"))
	b.syncsAsFresh()
	contains(t, shown(b.clrAt["stream"]), "first build is unknown")
	contains(t, shown(b.clrAt["stream"], "--release", "2025-06-09"), "unknown, since", "pins clr at "+peers[:10])
	b.clr.Branch("develop", peers)
	b.syncsAsFresh()
	contains(t, shown(b.clrAt["stream"]), "first nightly is 7.0.0rc20250609")
}
