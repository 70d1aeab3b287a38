package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const stable = "release/rocm-rel-6.2"

type backportAnswer struct {
	Plans []struct {
		SHA, Verdict string
		Picks        []string
		Conflicts    []struct {
			File  string
			Lines [][2]int
		}
		Warnings []struct{ Kind, SHA string }
	}
	Branches []struct{ Picks, Commands []string }
}

func (u *user) backport(args ...string) (answer backportAnswer) {
	u.t.Helper()
	u.decode(&answer, append([]string{"backport", "--onto", "6.2"}, args...)...)
	return answer
}

// runsInGit runs the printed commands on a clone's branch.
func (u *user) runsInGit(repo *sample.Repo, commands []string) {
	u.t.Helper()
	clone := u.t.TempDir()
	u.git(".", "clone", "--branch", stable, repo.Dir(), clone)
	for _, command := range commands {
		u.git(clone, strings.Fields(command)[1:]...)
	}
}

func TestBackportFindsTheFewestPicks(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 90)),
		sample.Write("ring.c", numbered("ring", 20)), sample.Write("gpu/a.c", numbered("gpu", 20)))
	clr.Branch(stable, "develop")
	edit := func(branch, file, from, to string) string {
		return clr.Commit(branch, "Write "+to, sample.Replace(file, from, to))
	}
	line := func(n int, to string) string { return edit("develop", "queue.c", step("queue", n), to+"();\n") }

	clean, picked, redone := line(5, "clean"), line(10, "picked"), line(15, "redone")
	clr.Backport(stable, picked)
	clr.Commit(stable, "Sum up", sample.Replace("queue.c", step("queue", 15), "redone();\n"), sample.Write("x", "x"))

	first, neighbour := line(20, "first"), line(21, "neighbour")
	line(30, "unrelated")
	chained := edit("develop", "queue.c", "neighbour", "chained")

	base := line(40, "base")
	clr.Revert("develop", edit("develop", "queue.c", "base", "tried"))
	afterRevert := edit("develop", "queue.c", "base", "settled")

	edit(stable, "queue.c", step("queue", 50), "stable_only();\n")
	hopeless := line(50, "hopeless")

	created := clr.Commit("develop", "Add tracing", sample.Write("trace.c", numbered("trace", 9)))
	inNewFile := edit("develop", "trace.c", step("trace", 5), "mended();\n")
	clr.Commit("develop", "Rename the ring", sample.Rename("ring.c", "circle.c"))
	renamed := edit("develop", "circle.c", step("ring", 5), "round();\n")
	movedFolder := clr.Commit("develop", "Move the devices", sample.Rename("gpu", "device"))
	inMovedFolder := clr.Commit("develop", "Add a device", sample.Write("device/b.c", numbered("device", 5)))
	mode := clr.Commit("develop", "Run it", sample.Executable("queue.c"))
	clr.Branch("ada/hotfix", first)
	u.run("sync")

	for _, c := range []struct {
		story, sha, verdict string
		prerequisites       []string
	}{
		{"it touches nothing that differs", clean, "clean", nil},
		{"the branch has a copy", picked, "present", nil},
		{"the branch has its lines from another commit", redone, "present", nil},
		{"it builds on a commit that touches the line of another", chained, "needs", []string{first, neighbour}},
		{"a commit and its revert lie between", afterRevert, "needs", []string{base}},
		{"the branch went its own way", hopeless, "conflict", nil},
		{"it mends a file that the branch lacks", inNewFile, "needs", []string{created}},
		{"the branch has the file under its old name", renamed, "clean", nil},
		{"it adds a file to a folder that moved", inMovedFolder, "needs", []string{movedFolder}},
		{"it changes only a mode", mode, "clean", nil},
	} {
		answer := u.backport(c.sha)
		want := c.prerequisites
		if c.verdict == "clean" || c.verdict == "needs" {
			want = append(want, c.sha)
			u.runsInGit(clr, answer.Branches[0].Commands)
		}
		if plan := answer.Plans[0]; plan.Verdict != c.verdict || !slices.Equal(plan.Picks, want) {
			t.Errorf("%s: got %s %v, want %s %v", c.story, plan.Verdict, plan.Picks, c.verdict, want)
		}
	}

	together := u.backport(chained, hopeless, clean, neighbour).Branches[0]
	if want := []string{clean, first, neighbour, chained}; !slices.Equal(together.Picks, want) {
		t.Errorf("several changes: got %v, want %v", together.Picks, want)
	}
	if got := fmt.Sprint(u.backport(hopeless).Plans[0].Conflicts); got != "[{queue.c [[50 50]]}]" {
		t.Errorf("the conflict: %s", got)
	}
	for _, format := range []string{"text", "md", "html"} {
		contains(t, u.run("backport", chained, "--onto", "rocm-rel-6.2", "--format", format), "needs 2 prerequisites",
			"needs it in", "+1 -1", "git cherry-pick -x "+first)
	}
	contains(t, u.run("backport", chained, "--onto", stable, "--format", "csv"), ",needs,1,"+first+",")
	patch := u.write("p.patch", replacing("queue.c", "queue", 5, "clean();"))
	contains(t, u.run("backport", patch, "--onto", "6.2.x"), clean[:10]+" onto "+stable+" (clr): clean.")

	contains(t, u.run("backport", clean, chained, "--onto", "ada/hotfix"), "1 with prerequisites and 1 present")

	u.try("backport", clean).exits(2, "--onto")
	u.try("backport", clean, "--onto", "9.9").exits(2, `clr has no branch "9.9"`, stable)
	contains(t, u.try("backport", "0000000", clean, "--onto", "6.2").exits(1, "no commit starts with").stdout, "clean")
	u.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	u.try("backport", clean, "--onto", "6.2").exits(1, `run "rocaudit sync"`)
}

func TestBackportWarnsOfWhatAMergeCannotSee(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 60)),
		sample.Write("api.h", "void old();\n"))
	clr.Branch(stable, "develop")
	line := func(title string, n int, to string) string {
		return clr.Commit("develop", title, sample.Replace("queue.c", step("queue", n), to+"\n"))
	}
	declares := clr.Commit("develop", "Add flushing", sample.Append("api.h", "void flush_all();\nint counter;\n"))
	calls := line("Flush", 5, "flush_all();")
	harmless := line("Count", 10, "int counter = 0; counter++; system_call(); // not flush_all")
	reverted := line("Spin", 15, "spin_forever();")
	revert := clr.Revert("develop", reverted)
	cited := line("Poll", 20, "poll_often();")
	citing := line("Poll less\n\nFixes: "+cited[:12], 25, "poll_rarely();")
	ticketed := line("SWDEV-7 - Sleep", 30, "sleep_well();")
	sameTicket := line("SWDEV-7 - Fix a hang", 35, "wake_up_again();")
	rewritten := line("Free", 40, "free_the(queue);")
	rewriting := clr.Commit("develop", "Fix a crash", sample.Replace("queue.c", "free_the(", "free_once("))
	u.run("sync")
	for _, c := range []struct {
		story string
		picks []string
		want  string
	}{
		{"it calls what another commit declared", []string{calls}, "[{missing-name " + declares + "}]"},
		{"that commit is picked too", []string{declares, calls}, "[]"},
		{"its own variable, a system's function and a comment", []string{harmless}, "[]"},
		{"it was reverted", []string{reverted}, "[{reverted " + revert + "}]"},
		{"a later commit names it", []string{cited}, "[{later-fix " + citing + "}]"},
		{"a later fix has its ticket", []string{ticketed}, "[{later-fix " + sameTicket + "}]"},
		{"a later fix changes its line", []string{rewritten}, "[{later-fix " + rewriting + "}]"},
		{"that fix is picked too", []string{rewritten, rewriting}, "[]"},
	} {
		if plans := u.backport(c.picks...).Plans; fmt.Sprint(plans[len(plans)-1].Warnings) != c.want {
			t.Errorf("%s: got %v, want %s", c.story, plans[len(plans)-1].Warnings, c.want)
		}
	}
	contains(t, u.run("backport", calls, "--onto", "6.2"), "uses flush_all, which "+stable+" lacks", "Add flushing")
}

func TestBackportCrossesBetweenAMonorepoAndItsComponents(t *testing.T) {
	u := newUser(t)
	clr, rdc, systems := u.repo("clr"), u.repo("rdc"), u.repo("rocm-systems")
	systems.Commit("develop", "Start", sample.Write("README", "systems\n"))
	for name, repo := range map[string]*sample.Repo{"clr": clr, "rdc": rdc} {
		repo.Commit("develop", "Start "+name, sample.Write("src/"+name+".c", numbered(name, 30)))
	}
	clr.Branch(stable, "develop")
	systems.Subtree("develop", clr.SHA("develop"), "projects/clr")
	systems.Subtree("develop", rdc.SHA("develop"), "projects/rdc")
	systems.Branch(stable, "develop")

	mirrored := rdc.Commit("develop", "Poll", sample.Replace("src/rdc.c", step("rdc", 5), "poll_often();\n"))
	mirror := systems.Mirror("develop", mirrored, "projects/rdc")
	native := systems.Commit("develop", "Poll less", sample.Replace("projects/rdc/src/rdc.c", "often", "rarely"))
	behind := rdc.Commit("develop", "Wait", sample.Replace("src/rdc.c", step("rdc", 20), "wait_a_while();\n"))
	ahead := systems.Commit("develop", "Lock", sample.Replace("projects/clr/src/clr.c", step("clr", 5), "lock();\n"))
	u.run("sync")
	for _, c := range []struct {
		story, sha string
		onto       *sample.Repo
		want       []string
	}{
		{"the monorepo's copy is picked there", mirrored, systems, []string{mirror}},
		{"a prerequisite within the monorepo", native, systems, []string{mirror, native}},
		{"a commit that was never mirrored", behind, systems, []string{behind}},
		{"from the monorepo to the component's own branch", ahead, clr, []string{ahead}},
	} {
		branch := u.backport(c.sha).Branches[0]
		if !slices.Equal(branch.Picks, c.want) {
			t.Errorf("%s: got %v, want %v", c.story, branch.Picks, c.want)
		}
		u.runsInGit(c.onto, branch.Commands)
	}
}
