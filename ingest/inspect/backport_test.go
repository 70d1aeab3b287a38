package inspect_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/inspect"
	"rocaudit/ingest/source/sample"
	"rocaudit/reports/backport"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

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
	Branches []struct {
		Repo            string
		Picks, Commands []string
	}
	text string
}

func (w *world) backport(names ...string) backportAnswer { return w.backportOnto("6.2", names...) }

func (w *world) backportOnto(onto string, names ...string) (answer backportAnswer) {
	w.t.Helper()
	var subjects []model.Subject
	for _, name := range names {
		subjects = append(subjects, model.Subject{Name: name})
	}
	text := w.report(&answer, func(tx *store.Tx, s *inspect.Session) (*render.Document, error) {
		return backport.Build(tx, subjects, backport.Options{Onto: onto, Plan: s.PlanBackport, Ties: anyTicket})
	})
	answer.text = text
	return answer
}

// runsInGit runs the printed commands on a clone's branch.
func (w *world) runsInGit(repo *sample.Repo, branch string, commands []string) {
	w.t.Helper()
	clone := w.t.TempDir()
	for _, line := range append([]string{"git clone --branch " + branch + " " + repo.Dir() + " ."}, commands...) {
		git := exec.Command("git", slices.Concat(
			[]string{"-c", "user.name=Ada Example", "-c", "user.email=ada@example.com"}, strings.Fields(line)[1:])...)
		git.Dir, git.Env = clone, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			w.t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
}

func TestBackportFindsTheFewestPicks(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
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
	w.sync()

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
		answer := w.backport(c.sha)
		want := c.prerequisites
		if c.verdict == "clean" || c.verdict == "needs" {
			want = append(want, c.sha)
			w.runsInGit(clr, stable, answer.Branches[0].Commands)
		}
		if plan := answer.Plans[0]; plan.Verdict != c.verdict || !slices.Equal(plan.Picks, want) {
			t.Errorf("%s: got %s %v, want %s %v", c.story, plan.Verdict, plan.Picks, c.verdict, want)
		}
	}

	together := w.backport(chained, hopeless, clean, neighbour).Branches[0]
	if want := []string{clean, first, neighbour, chained}; !slices.Equal(together.Picks, want) {
		t.Errorf("several changes: got %v, want %v", together.Picks, want)
	}
	if got := fmt.Sprint(w.backport(hopeless).Plans[0].Conflicts); got != "[{queue.c [[50 50]]}]" {
		t.Errorf("the conflict: %s", got)
	}
	w.contains(w.backport(chained).text, "needs 2 prerequisites", "needs it in", "+1 -1", "git cherry-pick -x "+first)
}

func TestBackportWarnsOfWhatAMergeCannotSee(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 60)),
		sample.Write("api.h", "void old();\n"))
	clr.Branch(stable, "develop")
	line := func(title string, n int, to string) string {
		return clr.Commit("develop", title, sample.Replace("queue.c", step("queue", n), to+"\n"))
	}
	declares := clr.Commit("develop", "Add flushing", sample.Append("api.h", "void flush_all();\nint counter;\n"))
	calls := line("Flush", 5, "flush_all();")
	line("Yield", 50, "system_call();")
	harmless := line("Count", 10, "int counter = 0; counter++; system_call(); // not flush_all")
	reverted := line("Spin", 15, "spin_forever();")
	revert := clr.Revert("develop", reverted)
	cited := line("Poll", 20, "poll_often();")
	citing := line("Poll less\n\nFixes: "+cited[:12], 25, "poll_rarely();")
	ticketed := line("SWDEV-7 - Sleep", 30, "sleep_well();")
	sameTicket := line("SWDEV-7 - Fix a hang", 35, "wake_up_again();")
	rewritten := line("Free", 40, "free_the(queue);")
	rewriting := clr.Commit("develop", "Fix a crash", sample.Replace("queue.c", "free_the(", "free_once("))
	w.sync()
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
		if plans := w.backport(c.picks...).Plans; fmt.Sprint(plans[len(plans)-1].Warnings) != c.want {
			t.Errorf("%s: got %v, want %s", c.story, plans[len(plans)-1].Warnings, c.want)
		}
	}
	w.contains(w.backport(calls).text, "uses flush_all, which "+stable+" lacks", "Add flushing")
}

func TestBackportCrossesBetweenAMonorepoAndItsComponents(t *testing.T) {
	w := newWorld(t)
	clr, rdc, systems := w.repo("clr"), w.repo("rdc"), w.repo("rocm-systems")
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
	w.sync()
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
		branch := w.backport(c.sha).Branches[0]
		if !slices.Equal(branch.Picks, c.want) {
			t.Errorf("%s: got %v, want %v", c.story, branch.Picks, c.want)
		}
		if w.runsInGit(c.onto, stable, branch.Commands); filepath.Base(c.onto.Dir()) != branch.Repo {
			t.Errorf("%s: the commands are said to be for %s", c.story, branch.Repo)
		}
	}
}

func TestBackportGetsPastAChangelogAndLeavesWhatWasReverted(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 60)),
		sample.Write("CHANGELOG.md", "# Changes\n\n- The first\n"))
	clr.Branch(stable, "develop")
	clr.Branch("release/v1.0", "develop")
	note := func(entry string) sample.Option {
		return sample.Replace("CHANGELOG.md", "# Changes\n\n", "# Changes\n\n- "+entry+"\n")
	}
	line := func(n int, to string) sample.Option { return sample.Replace("queue.c", step("queue", n), to+"();\n") }
	feature := clr.Commit("develop", "Add a feature", line(5, "feature"), note("A feature"))
	noted := clr.Commit("develop", "Fix a leak", line(15, "free"), note("A leak"))
	onFeature := clr.Commit("develop", "Fix the feature", sample.Replace("queue.c", "feature", "fit"), note("Fit"))
	onlyNote := clr.Commit("develop", "Thank them", note("Thanks"))
	clr.Commit(stable, "Open the release", note("6.2"))
	reverted := clr.Commit("develop", "SWDEV-7 - Spin", line(30, "spin"))
	clr.Revert("develop", reverted, sample.Message("Take the spin back\n\nThis reverts commit "+reverted+"."))
	w.sync()
	for _, c := range []struct {
		story, name, verdict, says string
		picks                      []string
	}{
		{"only its entry conflicts", noted, "changelog", "conflicts in CHANGELOG.md", []string{noted}},
		{"the code needs one commit, and the entries none", onFeature, "needs", "-Xours", []string{feature, onFeature}},
		{"the entry is all that it has", onlyNote, "conflict", "by hand", nil},
		{"a ticket's change was reverted", "SWDEV-7", "reverted", "Take the spin back", nil},
		{"it is asked for by its SHA", reverted[:8], "clean", "later reverted", []string{reverted}},
	} {
		answer := w.backport(c.name)
		if plan := answer.Plans[0]; plan.Verdict != c.verdict || !slices.Equal(answer.Branches[0].Picks, c.picks) {
			t.Errorf("%s: got %s %v, want %s %v", c.story, plan.Verdict, plan.Picks, c.verdict, c.picks)
		}
		w.contains(answer.text, c.says)
		w.runsInGit(clr, stable, answer.Branches[0].Commands)
	}
	w.contains(w.backportOnto("1.0", feature).text, "onto release/v1.0 (clr): clean.")
}

func TestBackportToAnOldTagNamesThePredecessorThatHasTheCode(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Commit("develop", "Start clr", sample.Write("README", "clr\n"))
	clr.Tag("rocm-6.0.0", "develop")
	fixes, repos := map[string]string{}, map[string]*sample.Repo{}
	for _, name := range []string{"hipamd", "ROCclr"} {
		repos[name] = w.predecessor(name, "clr")
		repos[name].Commit("develop", "Start "+name, sample.Write(name+".c", numbered(name, 9)))
		repos[name].Tag("rocm-5.0.0", "develop")
		fixes[name] = repos[name].Commit("develop", "Fix "+name, sample.Replace(name+".c", step(name, 5), "fix();\n"))
	}
	w.sync()
	for name, fix := range fixes {
		answer := w.backportOnto("rocm-5.0.0", fix)
		w.contains(answer.text, "clean.", "In a clone of "+name+", on rocm-5.0.0:")
		w.runsInGit(repos[name], "rocm-5.0.0", answer.Branches[0].Commands)
	}
}
