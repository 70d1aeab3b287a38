package inspect_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/inspect"
	"rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/sample"
	"rocaudit/reports/render"
	"rocaudit/reports/show"
	"rocaudit/store"
	"rocaudit/store/model"
)

// replacing is a patch to a numbered file that puts some text in place of one line.
func replacing(path, name string, line int, text string) string {
	lines := strings.SplitAfter(numbered(name, line+2), "\n")
	return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,5 +%[2]d,5 @@\n %s %s-%s+%s\n %s %s",
		path, line-2, lines[line-3], lines[line-2], lines[line-1], text, lines[line], lines[line+1])
}

func addition(path, text string) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n", path, strings.Count(text, "\n"),
		strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+"))
}

// show returns the verdict in each component with the changes that it names, and the report's text.
func (w *world) show(text, release string) (verdicts []string, report string) {
	w.t.Helper()
	patches, err := patch.Parse(text)
	w.must(err)
	var shown struct {
		Answers []struct {
			AtRelease []struct {
				Verdict string
				Keys    []string `json:"change_keys"`
			} `json:"at_release"`
		}
	}
	report = w.report(&shown, func(tx *store.Tx, s *inspect.Session) (*render.Document, error) {
		subjects := []model.Subject{{Name: "p", Judge: s.JudgeOf(patches[0])}}
		return show.Build(tx, subjects, show.Options{Release: release})
	})
	for _, at := range shown.Answers[0].AtRelease {
		verdicts = append(verdicts, strings.Join(append([]string{at.Verdict}, at.Keys...), " "))
	}
	return verdicts, report
}

func (w *world) story(text string) string {
	w.t.Helper()
	_, report := w.show(text, "")
	return report
}

func (w *world) wantVerdict(story, text, release, want string) {
	w.t.Helper()
	if got, _ := w.show(text, release); strings.Join(got, ", ") != want {
		w.t.Errorf("%s: got %q, want %q", story, got, want)
	}
}

func TestAPatchGetsTheVerdictOfTheReleasesFiles(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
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
	w.sync()

	lock := replacing("rocclr/queue.c", "queue", 5, "take_the_lock(queue);")
	local := replacing("rocclr/queue.c", "queue", 35, "use_the_system_library();")
	const mode = "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n"
	for _, c := range []struct{ story, patch, release, want string }{
		{"the mainline has it", lock, "develop", "present " + taken},
		{"not there yet", lock, "6.0.0", "applies"},
		{"taken upstream", lock, "6.1.0", "present " + taken},
		{"made in the subfolder", strings.ReplaceAll(lock, "rocclr/", ""), "6.1.0", "present " + taken},
		{"made above the sources", strings.ReplaceAll(lock, "rocclr/", "clr-6/rocclr/"), "6.1.0", "present " + taken},
		{"one hunk of two was taken", lock + local, "6.1.0", "partly " + taken},
		{"upstream wrote it another way", replacing("queue.c", "queue", 15, "wait_for(queue, 1);"), "6.1.0",
			"conflicts " + reworded},
		{"upstream removed the line", replacing("queue.c", "queue", 25, "other();"), "6.1.0", "gone " + removed},
		{"one hunk was taken, and the other's line removed", lock + replacing("queue.c", "queue", 25, "other();"),
			"6.1.0", "gone " + taken + " " + removed},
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
		w.wantVerdict(c.story, c.patch, c.release, c.want)
	}

	w.contains(w.story(replacing("queue.c", "queue", 25, "other();")),
		"applies up to rocm-6.0.0, gone since rocm-6.1.0 (clr); probably drop it.", "rocclr/queue.c:", "Drop a step")
	w.contains(w.story(replacing("hipcc.pl", "perl", 5, "other();")),
		"unknown, since no synced component has hipcc.pl")

	w.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	w.contains(w.story(lock), "unknown", `run "rocaudit sync"`, "upstream as "+taken[:10])
}

func TestEqualLinesElsewhereAreNotThePatch(t *testing.T) {
	w := newWorld(t)
	const guard = "  if (q == NULL) {\n    log_error(\"no queue\");\n    return INVALID_ARGUMENT;\n  }\n"
	function := func(name, first string) string {
		return "int " + name + "(struct q *q)\n{\n" + first + "  " + name + "_now(q);\n  return 0;\n}\n"
	}
	clr := w.repo("clr")
	clr.Commit("develop", "Start", sample.Write("q.c", function("close", "")+function("reset", "")),
		sample.Write("t.py", "for x in items:\n    handle(x)\n    finish_everything()\n"))
	clr.Commit("develop", "Check", sample.Write("q.c", function("close", guard)+function("reset", "")))
	clr.Commit("develop", "Finish once", sample.Replace("t.py", "    finish", "finish"))
	clr.Tag("rocm-6.0.0", "develop")
	w.sync()
	for story, patch := range map[string]string{
		"in another function": "--- a/q.c\n+++ b/q.c\n@@ -6,3 +6,7 @@\n int reset(struct q *q)\n {\n+" +
			strings.ReplaceAll(strings.TrimSuffix(guard, "\n"), "\n", "\n+") + "\n   reset_now(q);\n",
		"the indentation turned back": "--- a/t.py\n+++ b/t.py\n@@ -2,2 +2,2 @@\n     handle(x)\n" +
			"-finish_everything()\n+    finish_everything()\n",
	} {
		w.wantVerdict(story, patch, "6.0.0", "applies")
		w.contains(w.story(patch), "not found upstream", "keep it")
	}
}

func TestAPatchStaysInItsFolderThoughATwinHasItsLines(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	text := numbered("queue", 9)
	clr.Commit("develop", "Start",
		sample.Write("pal/src/queue.c", strings.Replace(text, step("queue", 5), "lock(queue);\n", 1)),
		sample.Write("rocm/src/queue.c", strings.Replace(text, step("queue", 3), "other_context();\n", 1)))
	clr.Tag("rocm-6.0.0", "develop")
	w.sync()
	w.wantVerdict("a twin", replacing("rocm/src/queue.c", "queue", 5, "lock(queue);"), "6.0.0", "applies")
}

func TestAPatchIsTriedOnASquashedDropInItsOwnLayout(t *testing.T) {
	w := newWorld(t)
	repo := w.repo("ROCR-Runtime")
	repo.Commit("develop", "Start", sample.Write("runtime/core/queue.c", numbered("queue", 30)),
		sample.Write("runtime/core/agent.c", numbered("agent", 30)))
	repo.Drop("rocm-6.0.x", "develop", "ROCm 6.0.0 updates", sample.Rename("runtime", "src"))
	repo.Tag("rocm-6.0.0", "rocm-6.0.x")
	fix := repo.Commit("develop", "Lock", sample.Replace("runtime/core/queue.c", step("queue", 5), "lock(queue);\n"))
	repo.Drop("rocm-6.0.x", "develop", "ROCm 6.0.2 updates", sample.Rename("runtime", "src"))
	repo.Tag("rocm-6.0.2", "rocm-6.0.x")
	w.sync()
	for _, folder := range []string{"src", "runtime"} {
		patch := replacing(folder+"/core/queue.c", "queue", 5, "lock(queue);")
		w.wantVerdict(folder, patch, "6.0.0", "applies")
		w.wantVerdict(folder, patch, "6.0.2", "present "+fix)
	}
}

func TestOnePatchForTwoComponentsHasAVerdictInEach(t *testing.T) {
	w := newWorld(t)
	var taken string
	for _, name := range []string{"clr", "hip"} {
		repo := w.repo(name)
		repo.Commit("develop", "Start "+name, sample.Write("src/"+name+".c", numbered(name, 9)))
		if name == "clr" {
			taken = repo.Commit("develop", "Lock", sample.Replace("src/clr.c", step(name, 5), "lock(queue);\n"))
		}
		repo.Tag("rocm-6.0.0", "develop")
	}
	w.sync()
	patch := replacing("clr/src/clr.c", "clr", 5, "lock(queue);") + replacing("hip/src/hip.c", "hip", 5, "other();")
	w.wantVerdict("both", patch, "6.0.0", "present "+taken+", applies")
	if out := w.story(patch); strings.Contains(out, "drop it") {
		t.Errorf("hip lacks its part:\n%s", out)
	}
}

func TestAPatchIsJudgedInItsOwnComponent(t *testing.T) {
	w := newWorld(t)
	const guarded = "endif()\nif(NOT WIN32)\n"
	kiln, anvil, mono := w.repo("kiln_lib"), w.repo("anvil"), w.repo("rocm-systems")
	kiln.Commit("develop", "Start the kiln", sample.Write("CMakeLists.txt", numbered("kiln", 9)+guarded+"fans(on);\n"),
		sample.Write("common.c", numbered("common", 9)), sample.Write("hipcc.c", numbered("hipcc", 9)))
	kiln.Commit("develop", "Give the compiler a home of its own", sample.Remove("hipcc.c"))
	kiln.Tag("rocm-6.0.0", "develop")
	anvil.Commit("develop", "Start the anvil",
		sample.Write("CMakeLists.txt", numbered("anvil", 9)+guarded+"tongs();\n"),
		sample.Write("common.c", numbered("common", 9)))
	anvil.Commit("develop", "Build everywhere", sample.Replace("CMakeLists.txt", "if(NOT WIN32)\n", ""))
	anvil.Tag("rocm-6.0.0", "develop")
	mono.Commit("develop", "Start", sample.Write("README", "All\n"))
	mono.Subtree("develop", anvil.SHA("develop"), "projects/anvil")
	mono.Subtree("develop", kiln.SHA("develop"), "projects/kiln-lib")
	w.sync()
	stock := "--- a/CMakeLists.txt\n+++ b/CMakeLists.txt\n@@ -9,4 +9,3 @@\n " + step("kiln", 9) +
		" endif()\n-if(NOT WIN32)\n fans(on);\n"
	for _, c := range []struct{ story, patch, want, unwanted string }{
		{"another deleted the same stock line", stock, "(kiln_lib); not found upstream", "anvil"},
		{"another's top file in the monorepo", replacing("CMakeLists.txt", "anvil", 5, "other();"), "(anvil)", "kiln"},
		{"both have the file", replacing("common.c", "common", 5, "other();"), "(anvil); applies", "unknown"},
		{"both have the file, and the folder chooses", replacing("projects/kiln-lib/common.c", "common", 5, "other();"),
			"(kiln_lib)", "anvil"},
		{"both have the file, and the archive chooses", replacing("anvil-rocm-6.0.0/common.c", "common", 5, "other();"),
			"(anvil)", "kiln"},
		{"the folder is of a project that is not synced", replacing("projects/forge/common.c", "common", 5, "other();"),
			"unknown, since its files are in projects/forge/", "applies"},
		{"the file left before any release", replacing("hipcc.c", "hipcc", 5, "other();"),
			"kiln_lib had it only in its history", "drop it"},
	} {
		answer, _, _ := strings.Cut(w.story(c.patch), "\n")
		if !strings.Contains(answer, c.want) || strings.Contains(answer, c.unwanted) {
			t.Errorf("%s: got %q, want %q without %q", c.story, answer, c.want, c.unwanted)
		}
	}
}

func TestAdviceMindsWhereTheDataEnds(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	start := clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 9)))
	clr.Tag("rocm-6.0.0", "develop")
	clr.Commit("develop", "Trace", sample.Write("trace.c", numbered("trace", 9)))
	w.sync()
	const unknown = "0123456789abcdef0123456789abcdef01234567"
	mail := func(year, body string) string {
		return "From " + unknown + " Mon Sep 17 00:00:00 2001\nDate: Mon, 1 Jan " + year + " 00:00:00 +0000\n" +
			"Subject: Narrow the queue\n\n" + body + "\n---\n--- a/queue.c\n+++ b/queue.c\n@@ -4,3 +4,2 @@\n " +
			step("queue", 4) + "-widen_the(queue);\n " + step("queue", 5)
	}
	for _, c := range []struct{ story, patch, want string }{
		{"it reverts a commit that no history has", mail("2001", "This reverts commit "+unknown+"."),
			"keep it for now"},
		{"it is a commit from after the data", mail("2029", ""), "keep it for now: it names 0123456789"},
		{"it is an older commit of the packager's", mail("2001", ""), "; drop it."},
		{"it reverts a commit that is known", mail("2029", "This reverts commit "+start+"."), "; drop it."},
		{"it fits only the mainline", replacing("trace.c", "trace", 5, "other();"), "mainline: keep it there"},
	} {
		if got := w.story(c.patch); !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in:\n%s", c.story, c.want, got)
		}
	}
}

func TestAHugePatchEndsWithoutAVerdict(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Commit("develop", "Start", sample.Write("src/queue.c", numbered("queue", 9)))
	clr.Tag("rocm-6.0.0", "develop")
	w.sync()
	const edits = 5000
	hunk := fmt.Sprintf("--- a/src/queue.c\n+++ b/src/queue.c\n@@ -1,%d +1,%[1]d @@\n", 2*edits) +
		strings.Repeat(" "+step("queue", 1)+"-old();\n+new();\n", edits)
	w.contains(w.story(hunk), "unknown, since the patch is too large")
	if _, err := patch.Parse(strings.Repeat(replacing("a.c", "a", 5, "b();"), 501)); err == nil ||
		!strings.Contains(err.Error(), "the limit is 500") {
		t.Errorf("501 files: got %v", err)
	}
}
