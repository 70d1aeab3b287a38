package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// twoStreams has therock-7.10 come out between rocm-7.1.0 and rocm-7.2.0, and then a late rocm-7.1.5.
// It returns the SHAs by the last words of their titles.
func twoStreams(t *testing.T) (*user, map[string]string) {
	u, shas := newUser(t), map[string]string{}
	kiln := u.repo("kiln")
	add := func(branch, day, name string) {
		shas[name] = kiln.Commit(branch, "Add a "+name, sample.At("2024-"+day), routine(name))
	}
	tag := func(name, branch, day string) { kiln.AnnotatedTag(name, branch, sample.At("2024-"+day)) }
	add("develop", "01-01", "door")
	kiln.Branch("release/rocm-rel-7.1", "develop")
	tag("rocm-7.1.0", "develop", "01-05")
	tag("therock-7.9.0", "develop", "01-10")
	add("develop", "02-01", "timer")
	kiln.Branch("release/rocm-rel-7.2", "develop")
	add("develop", "02-05", "bell")
	tag("therock-7.10", "develop", "02-10")
	tag("rocm-7.2.0", "release/rocm-rel-7.2", "03-01")
	kiln.Backport("release/rocm-rel-7.1", shas["timer"], sample.At("2024-04-01"))
	add("release/rocm-rel-7.1", "04-02", "latch")
	tag("rocm-7.1.5", "release/rocm-rel-7.1", "04-05")
	kiln.Branch("release/bkc/therock-10.1-20240501", "develop")
	u.run("sync")
	return u, shas
}

func TestShowAnswersForEachStream(t *testing.T) {
	u, shas := twoStreams(t)
	for name, want := range map[string]string{
		"door":  "shipped in rocm-7.1.0 or earlier and in therock-7.9.0 (kiln).",
		"timer": "shipped in therock-7.10 and in rocm-7.1.5, and from rocm-7.2.0 on (kiln).",
		"bell":  "shipped in therock-7.10, and not in rocm-7.2.0 (kiln).",
		"latch": "shipped in rocm-7.1.5, and not yet in rocm-7.2.0 (kiln).",
	} {
		contains(t, u.run("show", shas[name]), shas[name]+": "+want)
	}
	for _, release := range []string{"7.9", "rocm-7.9.0", "ROCm 7.9", "therock-7.9", "v7.9.0"} {
		contains(t, u.run("show", shas["door"], "--release", release), "yes, in therock-7.9.0")
	}
	u.wantRows(`SELECT DISTINCT branch FROM branch_changes WHERE branch LIKE '%bkc%'`,
		"release/bkc/therock-10.1-20240501")
}

func TestNotesAndTheAuditAgreeOnEveryRange(t *testing.T) {
	u, _ := twoStreams(t)
	type titled struct{ Title string }
	words := func(changes []titled) string {
		var names []string
		for _, c := range changes {
			names = append(names, strings.TrimPrefix(c.Title, "Add a "))
		}
		slices.Sort(names)
		return strings.Join(names, " ")
	}
	for _, want := range []struct{ release, gained, lost string }{
		{"7.2.0", "timer", ""},
		{"7.10", "bell timer", ""},
		{"7.1.0..7.2.0", "timer", ""},
		{"7.1.5..7.2.0", "", "latch"},
		{"therock-7.10..rocm-7.2.0", "", "bell"},
		{"rocm-7.2.0..therock-7.10", "bell", ""},
		{"7.2.0..7.2.0", "", ""},
	} {
		var notes struct{ Changes, Lost []titled }
		var audit struct{ Findings []titled }
		u.decode(&notes, "notes", "--release", want.release)
		u.decode(&audit, "audit", "lost", "--release", want.release)
		if words(notes.Changes) != want.gained || words(notes.Lost) != want.lost || words(audit.Findings) != want.lost {
			t.Errorf("want %q; the notes have %v, and the audit %v", want, notes, audit)
		}
	}
}

func TestNothingIsSaidOfTheTimeAfterAComponentsData(t *testing.T) {
	u := newUser(t)
	old, resting, busy := u.repo("old"), u.repo("resting"), u.repo("busy")
	unreleased := old.Commit("develop", "Add a door", sample.At("2024-01-10"), routine("door"))
	resting.Commit("develop", "Add a bell", sample.At("2024-01-10"), routine("bell"))
	resting.Commit("develop", "Add a flue", sample.At("2024-06-20"), routine("flue"))
	busy.Commit("develop", "Add a timer", sample.At("2024-06-04"), routine("timer"))
	busy.Commit("idea", "Add a clock from the future", sample.At("2099-01-01"), routine("clock"))
	u.run("sync")
	contains(t, u.run("notes", "--week", "2024-W23"),
		"Nothing landed in resting. The data ends with the newest commit of old (2024-01-10).")
	for _, report := range []string{"changes", "contributors"} {
		contains(t, u.run("report", report, "--week", "2024-W23", "-c", "old"), "of old is from 2024-01-10.")
	}
	contains(t, u.run("show", unreleased), "the newest commit of old is from 2024-01-10.")
	contains(t, u.run("report"),
		"the newest commit is from 2024-06-20. The data ends earlier for old (2024-01-10), busy (2024-06-04).")
}

func TestAbsentPredecessorsAreOneNotice(t *testing.T) {
	u := newUser(t)
	sample.NewFolder(u.path("clones"), t.Fatal).Repo("kiln").Commit("develop", "Add a door", routine("door"))
	const repo = "[[repo]]\nname = %q\nurl = \"absent\"\npart_of = %q\n"
	u.write(u.config, fmt.Sprintf(repo+repo+repo, "kiln", "", "burner", "kiln", "fan", "kiln"))
	u.try("sync", "--from", u.path("clones")).
		exits(0, "lacks the retired burner and fan, so the oldest releases of kiln may be unknown")
	if report := u.run("report"); strings.Contains(report, "burner") {
		t.Errorf("the report speaks of a predecessor:\n%s", report)
	}

	u.write(u.config, fmt.Sprintf(repo+repo, "kiln", "", "burner", "klin"))
	u.try("sync").exits(1, `burner: part_of names "klin", and no [[repo]] has that name`)
	u.write(u.config, fmt.Sprintf(repo+repo+repo, "kiln", "", "burner", "kiln", "fan", "burner"))
	u.try("sync").exits(1, "fan: part_of names burner, which is retired too")
}

func TestATagPatternThatMatchesNothingIsNamed(t *testing.T) {
	u := newUser(t)
	kiln := u.repo("kiln")
	kiln.Tag("v1.2.0", kiln.Commit("develop", "Add a door", routine("door")))
	u.configure("[releases]\ntags = ['v*']\n")
	u.try("sync").exits(0, "the pattern 'v*' matches no tag", `"v1.2.0"`)
}
