package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// replacing is a patch to a numbered file that puts some text in place of one line.
func replacing(path, name string, line int, text string) string {
	lines := strings.SplitAfter(numbered(name, line+2), "\n")
	return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,5 +%[2]d,5 @@\n %s %s-%s+%s\n %s %s",
		path, line-2, lines[line-3], lines[line-2], lines[line-1], text, lines[line], lines[line+1])
}

func step(name string, line int) string { return fmt.Sprintf("call_%s(step, %d);\n", name, line) }

type atRelease struct {
	Component, Tag, Verdict string
	Keys                    []string `json:"change_keys"`
	Hunks                   []struct{ File, State, Note string }
}

// verdicts returns each answer's verdicts, with the changes that they name.
func (u *user) verdicts(args ...string) (all []string) {
	u.t.Helper()
	var shown struct {
		Answers []struct {
			Rule      string
			AtRelease []atRelease `json:"at_release"`
		}
	}
	u.decode(&shown, append([]string{"show"}, args...)...)
	for _, answer := range shown.Answers {
		for _, at := range answer.AtRelease {
			all = append(all, strings.Join(append([]string{at.Verdict}, at.Keys...), " "))
		}
	}
	return all
}

func (u *user) wantVerdict(story, patch, release, want string) {
	u.t.Helper()
	if got := strings.Join(u.verdicts(u.write("p.patch", patch), "--release", release), ", "); got != want {
		u.t.Errorf("%s: got %q, want %q", story, got, want)
	}
}

func TestAPatchGetsTheVerdictOfTheReleasesFiles(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("rocclr/queue.c", numbered("queue", 60)),
		sample.Write("rocclr/old.c", numbered("old", 9)), sample.Write("rocclr/ring.c", numbered("ring", 9)),
		sample.Write("run.sh", numbered("run", 9)), sample.Write("logo.png", "\x00old"))
	clr.Tag("rocm-6.0.0", "develop")
	edit := func(title string, line int, text string) string {
		return clr.Commit("develop", title, sample.Replace("rocclr/queue.c", step("queue", line), text))
	}
	taken, reworded := edit("Lock", 5, "take_the_lock(queue);\n"), edit("Wait", 15, "wait_for(queue, 2);\n")
	removed := edit("Drop a step", 25, "")
	deleted := clr.Commit("develop", "Drop the old queue", sample.Remove("rocclr/old.c"))
	clr.Commit("develop", "Rename the ring", sample.Rename("rocclr/ring.c", "core/circle.c"))
	tail := strings.TrimPrefix(numbered("queue", 60), numbered("queue", 50))
	moved := clr.Commit("develop", "Split the queue", sample.Replace("rocclr/queue.c", tail, ""),
		sample.Write("rocclr/drain.c", tail))
	added := clr.Commit("develop", "Trace", sample.Write("rocclr/trace.c", numbered("trace", 9)))
	clr.Tag("rocm-6.1.0", "develop")
	u.run("sync")

	lock := replacing("rocclr/queue.c", "queue", 5, "take_the_lock(queue);")
	local := replacing("rocclr/queue.c", "queue", 35, "use_the_system_library();")
	const mode = "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n"
	for _, c := range []struct{ story, patch, release, want string }{
		{"not there yet", lock, "6.0.0", "applies"},
		{"taken upstream", lock, "6.1.0", "present " + taken},
		{"made in the subfolder", strings.ReplaceAll(lock, "rocclr/", ""), "6.1.0", "present " + taken},
		{"made above the sources", strings.ReplaceAll(lock, "rocclr/", "clr-6/rocclr/"), "6.1.0", "present " + taken},
		{"one hunk of two was taken", lock + local, "6.1.0", "partly " + taken},
		{"upstream wrote it another way", replacing("queue.c", "queue", 15, "wait_for(queue, 1);"), "6.1.0",
			"conflicts " + reworded},
		{"upstream removed the line", replacing("queue.c", "queue", 25, "other();"), "6.1.0", "gone " + removed},
		{"upstream removed the file", replacing("old.c", "old", 5, "other();"), "6.1.0", "gone " + deleted},
		{"upstream renamed the file", replacing("rocclr/ring.c", "ring", 5, "other();"), "6.1.0", "applies"},
		{"upstream moved the lines to another file", replacing("queue.c", "queue", 55, "other();"), "6.1.0",
			"conflicts " + moved},
		{"it is for a later release", replacing("rocclr/trace.c", "trace", 5, "other();"), "6.0.0", "conflicts"},
		{"a file that upstream added too", addition("rocclr/trace.c", numbered("trace", 9)), "6.1.0",
			"present " + added},
		{"a file that upstream added with other lines", addition("rocclr/trace.c", numbered("trace", 8)), "6.1.0",
			"conflicts " + added},
		{"the same file in another folder", addition("tests/trace.c", numbered("trace", 9)), "6.1.0", "applies"},
		{"the lines are there, but not the mode", lock + mode, "6.1.0", "partly " + taken},
		{"a line past the end of its hunk", lock + "+drop_the_lock(queue);\n", "6.1.0", "unknown " + taken},
		{"a binary file with no ids", lock + "Binary files a/logo.png and b/logo.png differ\n", "6.1.0",
			"unknown " + taken},
		{"one file is another project's", lock + replacing("hipcc.pl", "perl", 5, "other();"), "6.1.0",
			"unknown " + taken},
		{"all its files are another project's", replacing("hipcc.pl", "perl", 5, "other();"), "6.1.0", "unknown"},
	} {
		u.wantVerdict(c.story, c.patch, c.release, c.want)
	}

	contains(t, u.run("show", u.write("p.patch", replacing("queue.c", "queue", 25, "other();"))),
		"applies up to rocm-6.0.0, gone since rocm-6.1.0 (clr); probably drop it.", "rocclr/queue.c:", "Drop a step")
	contains(t, u.run("show", u.write("p.patch", replacing("hipcc.pl", "perl", 5, "other();"))),
		"unknown, since no synced component has hipcc.pl")
	contains(t, u.run("show", u.write("p.patch", local), "--release", "6.1.0", "--format", "csv"), "rocm-6.1.0,applies")

	u.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	contains(t, u.run("show", u.write("p.patch", lock)), "unknown", `run "rocaudit sync"`, "upstream as "+taken[:10])
}

func TestEqualLinesElsewhereAreNotThePatch(t *testing.T) {
	u := newUser(t)
	const guard = "  if (q == NULL) {\n    log_error(\"no queue\");\n    return INVALID_ARGUMENT;\n  }\n"
	function := func(name, first string) string {
		return "int " + name + "(struct q *q)\n{\n" + first + "  " + name + "_now(q);\n  return 0;\n}\n"
	}
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("q.c", function("close", "")+function("reset", "")),
		sample.Write("t.py", "for x in items:\n    handle(x)\n    finish_everything()\n"))
	clr.Commit("develop", "Check", sample.Write("q.c", function("close", guard)+function("reset", "")))
	clr.Commit("develop", "Finish once", sample.Replace("t.py", "    finish", "finish"))
	clr.Tag("rocm-6.0.0", "develop")
	u.run("sync")
	for story, patch := range map[string]string{
		"in another function": "--- a/q.c\n+++ b/q.c\n@@ -6,3 +6,7 @@\n int reset(struct q *q)\n {\n+" +
			strings.ReplaceAll(strings.TrimSuffix(guard, "\n"), "\n", "\n+") + "\n   reset_now(q);\n",
		"the indentation turned back": "--- a/t.py\n+++ b/t.py\n@@ -2,2 +2,2 @@\n     handle(x)\n" +
			"-finish_everything()\n+    finish_everything()\n",
	} {
		u.wantVerdict(story, patch, "6.0.0", "applies")
		contains(t, u.run("show", "p.patch"), "not found upstream", "keep it")
	}
}

func TestAPatchStaysInItsFolderThoughATwinHasItsLines(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	text := numbered("queue", 9)
	clr.Commit("develop", "Start",
		sample.Write("pal/src/queue.c", strings.Replace(text, step("queue", 5), "lock(queue);\n", 1)),
		sample.Write("rocm/src/queue.c", strings.Replace(text, step("queue", 3), "other_context();\n", 1)))
	clr.Tag("rocm-6.0.0", "develop")
	u.run("sync")
	u.wantVerdict("a twin", replacing("rocm/src/queue.c", "queue", 5, "lock(queue);"), "6.0.0", "applies")
}

func TestAPatchIsTriedOnASquashedDropInItsOwnLayout(t *testing.T) {
	u := newUser(t)
	repo := u.repo("ROCR-Runtime")
	repo.Commit("develop", "Start", sample.Write("runtime/core/queue.c", numbered("queue", 30)),
		sample.Write("runtime/core/agent.c", numbered("agent", 30)))
	repo.Drop("rocm-6.0.x", "develop", "ROCm 6.0.0 updates", sample.Rename("runtime", "src"))
	repo.Tag("rocm-6.0.0", "rocm-6.0.x")
	fix := repo.Commit("develop", "Lock", sample.Replace("runtime/core/queue.c", step("queue", 5), "lock(queue);\n"))
	repo.Drop("rocm-6.0.x", "develop", "ROCm 6.0.2 updates", sample.Rename("runtime", "src"))
	repo.Tag("rocm-6.0.2", "rocm-6.0.x")
	u.run("sync")
	for _, folder := range []string{"src", "runtime"} {
		patch := replacing(folder+"/core/queue.c", "queue", 5, "lock(queue);")
		u.wantVerdict(folder, patch, "6.0.0", "applies")
		u.wantVerdict(folder, patch, "6.0.2", "present "+fix)
	}
}

func TestOnePatchForTwoComponentsHasAVerdictInEach(t *testing.T) {
	u := newUser(t)
	var taken string
	for _, name := range []string{"clr", "hip"} {
		repo := u.repo(name)
		repo.Commit("develop", "Start "+name, sample.Write("src/"+name+".c", numbered(name, 9)))
		if name == "clr" {
			taken = repo.Commit("develop", "Lock", sample.Replace("src/clr.c", step(name, 5), "lock(queue);\n"))
		}
		repo.Tag("rocm-6.0.0", "develop")
	}
	u.run("sync")
	patch := replacing("clr/src/clr.c", "clr", 5, "lock(queue);") + replacing("hip/src/hip.c", "hip", 5, "other();")
	u.wantVerdict("both", patch, "6.0.0", "present "+taken+", applies")
	if out := u.run("show", "p.patch"); strings.Contains(out, "drop it") {
		t.Errorf("hip lacks its part:\n%s", out)
	}
}

func TestShowReadsAFolderOrItsSeries(t *testing.T) {
	s := newShowStory(t)
	first := replacing("src/queue.c", "queue", 15, "use_the_system_library();")
	s.write("debian/patches/b first.patch", first)
	s.write("debian/patches/more/a.diff", strings.NewReplacer(
		"-"+step("queue", 15), "-use_the_system_library();\n", "+use_the_system", "+use_the_newer").Replace(first))
	s.write("debian/patches/c.patch", "Description: Fix the hang\nOrigin: upstream, commit:"+s.fix[:12]+"\n\n"+
		strings.Replace(fixDiff, "drop_the_lock", "release_the_lock", 1))
	s.write("debian/patches/README", "Our patches.\n")
	if got := s.verdicts("debian/patches", "--release", "6.0.0"); fmt.Sprint(got) != "[applies applies applies]" {
		t.Errorf("the folder, in which the last patch builds on the first: %q", got)
	}
	contains(t, s.run("show", "debian/patches"), "3 patches at the newest release", s.fix[:10]+" (header)")

	s.write("debian/patches/series", "# ours\r\nb first.patch -p1 # why\r\n\r\n#c.patch\r\n  more/a.diff\r\n")
	for _, name := range []string{"debian/patches/series", "debian/patches", "."} {
		contains(t, s.run("show", name, "--release", "6.2.0"), "2 patches at rocm-6.2.0: applies 2.")
	}
	s.write("debian/patches/series", "c.patch\nlost.patch\nc.patch -R\n")
	contains(t, s.try("show", "debian/patches").exits(1, "lost.patch: no such file", "in reverse").stdout, "c.patch: ")
}
