package main

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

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
		{"formatting", "Formatting", prepare("prepare_queue( (device), (queue_size) );"), mend("event"), "note"},
	} {
		t.Run(c.story, func(t *testing.T) {
			u := newUser(t)
			r := u.repo("clr")
			r.Commit("develop", "Start", routine("queue"), routine("event"), pin("a1"), submodule("1"), patchLevel("0"))
			r.Branch("rocm-1.0.x", "develop")
			r.Tag("rocm-1.0.0", r.Commit("rocm-1.0.x", c.title, c.branch))
			r.Tag("rocm-1.1.0", r.Commit("develop", "Add other work", c.mainline))
			u.run("sync")
			var want []string
			if c.severity != "" {
				want = []string{c.severity + " clr: " + c.title}
			}
			u.wantFindings("lost", want...)
			u.wantFindings("forward-port --all", want...)
		})
	}
}

func TestASideBranchIsNotTheNextRelease(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event")
	r.Branch("release/rocm-rel-1.1.0.1", "develop")
	r.Tag("rocm-1.0.0", r.Pick("rocm-1.0.x", r.Commit("develop", "Fix the queue", mend("queue"))))
	r.Commit("develop", "Fix the event", mend("event"))
	u.run("sync")
	u.wantFindings("lost")
	u.wantFindings("backport", "note clr: Fix the event")[0].says(t, "--onto rocm-1.0.x")
	u.wantFindings("backport --branch 1.1.0.1", "note clr: Fix the event", "note clr: Fix the queue")

	r.Branch("release/rocm-rel-1.1", "release/rocm-rel-1.1.0.1")
	u.run("sync")
	u.wantFindings("lost", "error clr: Fix the queue")[0].says(t, "release/rocm-rel-1.1 lacks it")
	u.wantFindings("backport --branch 1.1", "note clr: Fix the event", "note clr: Fix the queue")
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
			u := newUser(t)
			r := started(u, "clr", "queue")
			r.Tag("rocm-1.0.0", "develop")
			c.then(r)
			u.run("sync")
			u.wantFindings("rewritten", c.want...)
		})
	}
}

func TestGraveFixesLeadTheBackports(t *testing.T) {
	u := newUser(t)
	r := u.repo("clr")
	start := r.Commit("develop", "Start", routine("queue"), routine("event"), routine("pool"))
	const branch = "$(x)/rocm-1.0.x"
	u.configure("[releases]\nbranches = ['.*/rocm-(.*)\\.x']\n")
	r.Branch(branch, "develop")
	leak := r.Commit("develop", "Fix a leak in the pool", mend("pool"))
	r.Commit("develop", "Fix the event\n\nFixes: "+start[:12], mend("event"))
	r.Commit("develop", "Fix the queue", mend("queue"))
	u.run("sync")
	found := u.wantFindings("backport",
		"warning clr: Fix a leak in the pool", "warning clr: Fix the event", "note clr: Fix the queue")
	found[0].says(t, "lacks this fix of a leak", "rocaudit backport "+leak[:10]+" --onto '"+branch+"' -c clr")
}

func TestWhatMergesBroughtAndRewritesLostIsInTheViews(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue")
	r.Branch("topic", "develop")
	first, second := r.Commit("topic", "Add events", routine("event")), r.Commit("topic", "Add pools", routine("pool"))
	r.Commit("develop", "Add timers", routine("timer"))
	merge := r.Merge("develop", "topic")
	fix := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	u.run("sync")
	r.Branch("rocm-1.0.x", fix+"~1")
	u.run("sync")
	u.wantRows(`SELECT merge_sha, sha FROM merged_commits JOIN commits USING (sha) ORDER BY subject`,
		merge+"|"+first, merge+"|"+second)
	u.wantRows(`SELECT ref, sha, has_copy FROM lost_commits`, "refs/heads/rocm-1.0.x|"+fix+"|0")
}

func TestAMainlineThatTheReleasesDoNotComeFromIsOneFinding(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue")
	for i := range 100 {
		r.Commit("rocm-1.0.x", fmt.Sprint("Add part ", i), routine(fmt.Sprint("part", i)))
	}
	u.run("sync")
	found := u.wantFindings("forward-port", "warning clr: The releases are not made from develop")
	found[0].says(t, "it lacks 100 changes", `mainline = ["BRANCH"]`)
}
