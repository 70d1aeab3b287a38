package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestLost(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "event", "pool", "graph", "copy", "link")
	lost := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	r.Pick("rocm-1.0.x", r.Commit("develop", "Fix the event", mend("event")))
	r.Commit("rocm-1.0.x", "Work around the pool", mend("pool"))
	r.Commit("develop", "Check sizes, and add a timer", mend("pool"), routine("timer"))
	reverted := r.Commit("develop", "Fix the graph", mend("graph"))
	r.Pick("rocm-1.0.x", reverted)
	r.Revert("develop", reverted)
	r.Commit("rocm-1.0.x", "Fix the copy", mend("copy"))
	r.Commit("develop", "Fix the copy", sample.Replace("src/copy.c", "measure(device)", "measure_safely(device)"))
	r.Commit("rocm-1.0.x", "Bump the version to 1.0.1", sample.Write("VERSION", "1.0.1\n"))
	r.Tag("rocm-1.0.0", "rocm-1.0.x")
	r.Branch("rocm-1.1.x", "develop")
	r.Tag("rocm-1.1.0", "develop")
	w.sync()

	f := w.wantFindings("lost", "error clr: Fix the queue")[0]
	f.says(t, "rocm-1.0.0 had it and rocm-1.1.0 lacks it", "src/queue.c")
	if f.ID != "lost:clr:"+lost[:10]+":rocm-1.1.0" || f.SHA != lost || f.Key != lost {
		t.Errorf("the finding is %+v, want it to name %s", f, lost)
	}
	w.wantFindings("lost --release 1.0.0")

	// The next branch is cut before a fix that 1.1.1 then ships.
	r.Pick("rocm-1.1.x", r.Pick("develop", lost))
	r.Branch("rocm-1.2.x", "develop")
	r.Pick("rocm-1.1.x", r.Commit("develop", "Fix the link", mend("link")))
	r.Tag("rocm-1.1.1", "rocm-1.1.x")
	w.sync()
	found := w.wantFindings("lost", "error clr: Fix the link", "note clr: Fix the queue")
	found[0].says(t, "rocm-1.1.1 had it and rocm-1.2.x lacks it", "the mainline has it")
	found[1].says(t, "it is back in rocm-1.1.1")
	w.wantFindings("lost --release 1.0.0..1.1.1", "note clr: Fix the queue")
}

func TestForwardPort(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "event", "pool", "graph", "copy")
	stranded := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	r.Backport("develop", r.Commit("rocm-1.0.x", "Fix the event", mend("event")))
	r.Commit("rocm-1.0.x", "Work around the pool", mend("pool"))
	r.Commit("develop", "Check sizes", mend("pool"), routine("timer"))
	r.Revert("rocm-1.0.x", r.Commit("rocm-1.0.x", "Fix the graph", mend("graph")))
	r.Commit("rocm-1.0.x", "Add a stopgap", routine("stopgap"))
	r.Commit("rocm-1.0.x", "Take the stopgap away", sample.Remove("src/stopgap.c"))
	r.Commit("rocm-1.0.x", "Nothing at all")
	r.Commit("rocm-1.0.x", "Bump the version to 1.0.1", sample.Write("VERSION", "1.0.1\n"))
	r.Revert("rocm-1.0.x", r.SHA("develop~2"))
	r.Branch("draft", "develop")
	r.Commit("draft", "Fix the timer", mend("timer"))
	w.sync()

	found := w.wantFindings("forward-port", "error clr: Fix the queue", `note clr: Revert "Add copy"`)
	found[0].says(t, "it is on rocm-1.0.x and not on the mainline", "git cherry-pick -x "+stranded[:10])
	found[1].says(t, "which the mainline keeps")
}

func TestBackport(t *testing.T) {
	w := newWorld(t)
	r := w.repo("clr")
	r.Commit("develop", "SWDEV-1 - Start", routine("queue"), routine("graph"), routine("link"), routine("copy"))
	r.Commit("develop", "SWDEV-700 - Add events", routine("event"))
	pool := r.Commit("develop", "Add a pool", routine("pool"))
	r.Branch("rocm-1.0.x", "develop")
	r.Commit("develop", "Add a timer", routine("timer"))
	r.Branch("rocm-1.1.x", "develop")
	r.Commit("develop", "SWDEV-1 - Fix the queue", mend("queue"))
	r.Commit("develop", "SWDEV-700 - Fix the event", mend("event"))
	poolFix := r.Commit("develop", "Fix the pool\n\nFixes: "+pool[:12]+` ("Add a pool")`, mend("pool"))
	r.Commit("develop", "Fix the timer", mend("timer"))

	r.Backport("rocm-1.1.x", r.Commit("develop", "Fix the graph", mend("graph")))
	r.Revert("develop", r.Commit("develop", "Fix the link", mend("link")))
	r.Commit("develop", "Add streams", routine("stream"))
	r.Commit("develop", "Fix streams", mend("stream"))
	r.Commit("develop", "Rewrite copying",
		sample.Write("src/copy.c", "void copy_in_chunks(void) {\n  start_chunks(ALL);\n  wait_for_chunks();\n}\n"))
	r.Commit("develop", "Fix copying in chunks",
		sample.Replace("src/copy.c", "start_chunks(ALL)", "start_chunks(FIRST)"))
	r.Commit("develop", "Add support for rings. Fixed the measuring of a graph", routine("ring"),
		sample.Replace("src/graph.c", "measure(device)", "measure_ring(device)"))
	r.Commit("develop", "Fix a typo in the manual", sample.Write("docs/manual.md", "# Manual\n"))
	w.sync()

	found := w.wantFindings("backport", "warning clr: Fix the pool", "warning clr: Fix the event",
		"note clr: Fix the timer", "note clr: Fix the queue")
	found[0].says(t, "follows up "+pool[:10])
	found[1].says(t, "shares SWDEV-700 with")
	found[0].says(t, "rocaudit backport "+poolFix[:10]+" --onto rocm-1.1.x -c clr")
	text := w.text("backport")
	if contains(t, text, "rocaudit backport COMMIT --onto rocm-1.1.x -c clr"); strings.Contains(text, "cherry-pick") {
		t.Errorf("it offers picks that it has not tried:\n%s", text)
	}
	for _, branch := range []string{"rocm-1.0.x", "1.0", "origin/rocm-1.0.x"} {
		w.wantFindings("backport --branch "+branch, "warning clr: Fix the pool", "warning clr: Fix the event",
			"note clr: Fix the graph", "note clr: Fix the queue")
	}
	w.wantFindings("backport --severity warning", "warning clr: Fix the pool", "warning clr: Fix the event")
}

func TestEveryBranchIsOfferedOnlyFixesToCodeThatItHas(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "copy")
	r.Commit("develop", "Rewrite copying",
		sample.Write("src/copy.c", "void copy_in_chunks(void) {\n  start_chunks(ALL);\n  wait_for_chunks();\n}\n"))
	for _, series := range []string{"1.1", "1.2", "1.3"} {
		r.Branch("rocm-"+series+".x", r.Commit("develop", "Add to "+series, sample.Write("src/"+series, series)))
		r.Tag("rocm-"+series+".0", "develop")
	}
	r.Commit("develop", "Fix copying", sample.Replace("src/copy.c", "start_chunks(ALL)", "start_chunks(FIRST)"))
	r.Commit("develop", "Fix the queue", mend("queue"))
	w.sync()
	w.wantFindings("backport --branch 1.0", "note clr: Fix the queue")
	w.wantFindings("backport --branch 1.1", "note clr: Fix the queue", "note clr: Fix copying")
}

func TestReverted(t *testing.T) {
	w := newWorld(t)
	r := w.repo("clr")
	var added []string
	for _, name := range []string{"queue", "event", "pool", "graph", "timer"} {
		added = append(added, r.Commit("develop", "Add "+name, routine(name)))
	}
	entry := r.Commit("develop", "Update the changelog", sample.Write("CHANGELOG.md", "- Queues\n"))
	r.Revert("develop", added[3])
	r.Branch("rocm-1.0.x", "develop")
	r.Tag("rocm-1.0.0", "develop")
	revert := r.Revert("develop", added[0])
	r.Backport("rocm-1.0.x", r.Revert("develop", added[1]))
	r.Revert("develop", r.Revert("develop", added[2]))
	r.Revert("develop", entry)
	r.Commit("develop", "Remove what nobody uses", sample.Remove("src/timer.c"), sample.At("2026-01-01"))
	w.sync()

	found := w.wantFindings("reverted", "warning clr: Add queue", "note clr: Add event")
	found[0].says(t, "in effect in rocm-1.0.0 and rocm-1.0.x", "git cherry-pick -x "+revert[:10])
	found[1].says(t, "The release branch has the revert already")
}

func TestCopiesDiffer(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "event", "pool", "graph", "copy", "link",
		"heap", "stack", "list", "ring", "loop", "tree")
	gerrit := func(title string) string { return fmt.Sprintf("%s\n\nChange-Id: I%040x", title, title) }
	copies := func(title, branch string, original []sample.Option, copied ...sample.Option) {
		r.Commit("develop", gerrit(title), original...)
		r.Commit(branch, gerrit(title), copied...)
	}
	r.Branch("draft", "develop")
	copies("Fix two", "rocm-1.0.x", []sample.Option{mend("queue"), mend("event")}, mend("queue"))
	copies("Fix the pool", "rocm-1.0.x", []sample.Option{mend("pool")})
	copies("Fix the graph", "rocm-1.0.x", []sample.Option{mend("graph")},
		sample.Replace("src/graph.c", "measure(", "guess("))
	copies("Fix the link", "draft", []sample.Option{mend("link")}, sample.Replace("src/link.c", "measure(", "guess("))
	r.Commit("develop", "Move copying", sample.Rename("src/copy.c", "lib/src/copy.c"))
	r.Commit("develop", "Add a timer", routine("timer"))
	r.Commit("rocm-1.0.x", "Check the size of a heap", mend("heap"))
	copies("Fix what the branch lacks", "rocm-1.0.x", []sample.Option{mend("timer"), mend("stack")}, mend("stack"))
	copies("Fix what it has mended", "rocm-1.0.x", []sample.Option{mend("heap"), mend("list")}, mend("list"))
	copies("Fix it elsewhere", "rocm-1.0.x", []sample.Option{mend("ring")}, mend("loop"))
	copies("Fix and tell", "rocm-1.0.x", []sample.Option{mend("tree"), sample.Write("CHANGELOG.md", "- Trees\n")},
		mend("tree"))
	copies("Fix copying", "rocm-1.0.x", []sample.Option{mendIn("lib/", "copy")}, mend("copy"))
	w.sync()

	found := w.wantFindings("copies-differ", "warning clr: Fix the pool", "warning clr: Fix two",
		"note clr: Fix it elsewhere", "note clr: Fix the graph")
	found[0].says(t, "the copy on rocm-1.0.x is empty")
	found[1].says(t, "leaves out src/event.c", "git range-diff")
	found[3].says(t, "changes other lines in src/graph.c")
}

// Each story makes one change on a release branch, and perhaps one on the mainline, from which the next release is cut.
func TestOnlyWhatTheOtherSideTrulyLacksIsAnError(t *testing.T) {
	pin := func(version string) sample.Option {
		return sample.Write("requirements.txt", "numpy\nexample/compiler@"+version+"\nzlib\n")
	}
	submodule := func(digit string) sample.Option { return sample.Submodule("extern/fmt", strings.Repeat(digit, 40)) }
	prepare := func(line string) sample.Option {
		return sample.Replace("src/queue.c", "prepare_queue(device, queue_size);", line)
	}
	patchLevel := func(number string) sample.Option {
		return sample.Write("bin/config.pl", "$BASE_VERSION_PATCH = \""+number+"\";\nprint_settings(@ARGV);\n")
	}
	for _, c := range []struct {
		story, title     string
		branch, mainline sample.Option
		severity         string // of the lost finding; empty for none
	}{
		{"a fix to code that the mainline left alone", "Fix the queue", mend("queue"), mend("event"), "error"},
		{"a fix beside the mainline's own edit", "Fix the queue", mend("queue"),
			sample.Replace("src/queue.c", "finish_queue(", "end_queue("), "error"},
		{"a line put at the top of a file that has changed further down", "Fix a missing declaration",
			sample.Replace("src/queue.c", "int queue_run", "#include <device_sizes.h>\nint queue_run"),
			mend("queue"), "error"},
		{"a pin that the mainline never raised", "Fix a page fault", pin("b2"), mend("event"), "error"},
		{"a pin that the mainline has moved past", "Fix a page fault", pin("b2"), pin("c3"), ""},
		{"a submodule that the mainline has moved past", "Fix a page fault", submodule("2"), submodule("3"), ""},
		{"a version bump in a script", "Bump BASE_VERSION_PATCH to 20532", patchLevel("20532"), mend("event"), ""},
		{"a change of mode alone", "Fix running the script", sample.Executable("bin/config.pl"), patchLevel("1"), ""},
		{"an edit that the mainline has in a newer form", "Fix the queue", mend("queue"),
			prepare("prepare_within_limits(device, clamp(queue_size));"), "note"},
		{"other work than a fix, in a newer form", "Add limits to the queue", mend("queue"),
			prepare("prepare_within_limits(device, clamp(queue_size));"), ""},
		{"formatting", "Formatting", prepare("prepare_queue( (device), (queue_size) );"), mend("event"), "note"},
	} {
		t.Run(c.story, func(t *testing.T) {
			w := newWorld(t)
			r := w.repo("clr")
			r.Commit("develop", "Start", routine("queue"), routine("event"), pin("a1"), submodule("1"), patchLevel("0"))
			r.Branch("rocm-1.0.x", "develop")
			r.Tag("rocm-1.0.0", r.Commit("rocm-1.0.x", c.title, c.branch))
			r.Tag("rocm-1.1.0", r.Commit("develop", "Add other work", c.mainline))
			w.sync()
			var want []string
			if c.severity != "" {
				want = []string{c.severity + " clr: " + c.title}
			}
			w.wantFindings("lost", want...)
			w.wantFindings("forward-port --all", want...)
		})
	}
}

func TestASideBranchIsNotTheNextRelease(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "event")
	r.Branch("release/rocm-rel-1.1.0.1", "develop")
	r.Tag("rocm-1.0.0", r.Pick("rocm-1.0.x", r.Commit("develop", "Fix the queue", mend("queue"))))
	r.Commit("develop", "Fix the event", mend("event"))
	w.sync()
	w.wantFindings("lost")
	w.wantFindings("backport", "note clr: Fix the event")[0].says(t, "--onto rocm-1.0.x")
	w.wantFindings("backport --branch 1.1.0.1", "note clr: Fix the event", "note clr: Fix the queue")

	r.Branch("release/rocm-rel-1.1", "release/rocm-rel-1.1.0.1")
	w.sync()
	w.wantFindings("lost", "error clr: Fix the queue")[0].says(t, "release/rocm-rel-1.1 lacks it")
	w.wantFindings("backport --branch 1.1", "note clr: Fix the event", "note clr: Fix the queue")
}

func TestATagOnAnOlderSeriesCommit(t *testing.T) {
	const stale = " clr: rocm-1.1.0 names the commit of rocm-1.0.0"
	fixBranch := func(r *sample.Repo) {
		r.Branch("rocm-1.1.x", "rocm-1.0.0")
		r.Commit("rocm-1.1.x", "Fix the queue", mend("queue"), sample.At("2024-06-01"))
	}
	for _, c := range []struct {
		story string
		then  func(*sample.Repo)
		want  []string
	}{
		{"the component did not change", func(r *sample.Repo) {
			r.Branch("rocm-1.1.x", "rocm-1.0.0")
			r.Tag("rocm-1.1.0", "rocm-1.0.0")
		}, nil},
		{"its branch was cut from a later mainline", func(r *sample.Repo) {
			r.Branch("rocm-1.1.x", r.Commit("develop", "Add events", routine("event")))
			r.Tag("rocm-1.1.0", "rocm-1.0.0")
		}, []string{"error" + stale}},
		{"a later patch release is tagged rightly", func(r *sample.Repo) {
			r.Branch("rocm-1.1.x", r.Commit("develop", "Add events", routine("event")))
			r.Tag("rocm-1.1.0", "rocm-1.0.0")
			r.Tag("rocm-1.1.1", "rocm-1.1.x")
		}, []string{"warning" + stale}},
		{"its branch had a fix before the tag was made", func(r *sample.Repo) {
			fixBranch(r)
			r.AnnotatedTag("rocm-1.1.0", "rocm-1.0.0", sample.At("2024-07-01"))
		}, []string{"error" + stale}},
		{"its branch got a fix after the tag was made", func(r *sample.Repo) {
			fixBranch(r)
			r.AnnotatedTag("rocm-1.1.0", "rocm-1.0.0", sample.At("2024-05-01"))
		}, nil},
		{"its branch has a fix, and the tag no date", func(r *sample.Repo) {
			fixBranch(r)
			r.Tag("rocm-1.1.0", "rocm-1.0.0")
		}, []string{"warning" + stale}},
		{"that fix is the next patch release", func(r *sample.Repo) {
			fixBranch(r)
			r.Tag("rocm-1.1.0", "rocm-1.0.0")
			r.Tag("rocm-1.1.1", "rocm-1.1.x")
		}, nil},
	} {
		t.Run(c.story, func(t *testing.T) {
			w := newWorld(t)
			r := started(w, "clr", "queue")
			r.Tag("rocm-1.0.0", "develop")
			c.then(r)
			w.sync()
			w.wantFindings("rewritten", c.want...)
		})
	}
}

func TestGraveFixesLeadTheBackports(t *testing.T) {
	w := newWorld(t)
	r := w.repo("clr")
	start := r.Commit("develop", "Start", routine("queue"), routine("event"), routine("pool"))
	const branch = "$(x)/rocm-1.0.x"
	w.settings.Releases.Branches = []string{`.*/rocm-(.*)\.x`}
	r.Branch(branch, "develop")
	leak := r.Commit("develop", "Fix a leak in the pool", mend("pool"))
	r.Commit("develop", "Fix the event\n\nFixes: "+start[:12], mend("event"))
	r.Commit("develop", "Fix the queue", mend("queue"))
	w.sync()
	found := w.wantFindings("backport",
		"warning clr: Fix a leak in the pool", "warning clr: Fix the event", "note clr: Fix the queue")
	found[0].says(t, "lacks this fix of a leak", "rocaudit backport "+leak[:10]+" --onto '"+branch+"' -c clr")
}

func TestAMainlineThatTheReleasesDoNotComeFromIsOneFinding(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue")
	for i := range 100 {
		r.Commit("rocm-1.0.x", fmt.Sprint("Add part ", i), routine(fmt.Sprint("part", i)))
	}
	w.sync()
	found := w.wantFindings("forward-port", "warning clr: The releases are not made from develop")
	found[0].says(t, "it lacks 100 changes", `mainline = ["BRANCH"]`)
}
