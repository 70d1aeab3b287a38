package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

type auditFinding struct {
	ID, Check, Severity, Component, SHA, Title, Reason, Next, Waiver string
	Key                                                              string `json:"change_key"`
	Evidence                                                         []string
}

type auditOutput struct {
	Schema           int
	Findings, Waived []auditFinding
	Stale            []struct{ ID string } `json:"stale_waivers"`
}

func (u *user) audit(args ...string) (out auditOutput) {
	u.t.Helper()
	u.decode(&out, append([]string{"audit"}, args...)...)
	return out
}

// wantFindings requires an audit's findings in order, each as "severity component: title", and returns them.
func (u *user) wantFindings(args string, want ...string) []auditFinding {
	u.t.Helper()
	found := u.audit(strings.Fields(args)...).Findings
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Component, f.Title))
	}
	if !slices.Equal(got, want) {
		u.t.Fatalf("audit %s\n got %q\nwant %q", args, got, want)
	}
	return found
}

func (f auditFinding) says(t *testing.T, words ...string) {
	t.Helper()
	contains(t, strings.Join(append([]string{f.Reason, f.Next}, f.Evidence...), "\n"), words...)
}

// routine writes a file whose lines are its own.
func routine(name string) sample.Option {
	return sample.Write("src/"+name+".c", strings.ReplaceAll(
		"int X_run(struct device *device) {\n  int X_size = measure(device);\n  prepare_X(device, X_size);\n"+
			"  return finish_X(device);\n}\n", "X", name))
}

// mend rewrites a line of a routine.
func mend(name string) sample.Option { return mendIn("", name) }

func mendIn(folder, name string) sample.Option {
	return sample.Replace(folder+"src/"+name+".c", "  prepare_"+name+"(device, "+name+"_size);\n", strings.ReplaceAll(
		"  if (X_size < 0) return X_TOO_SMALL;\n  if (X_size > LIMIT) return X_TOO_LARGE;\n"+
			"  prepare_X_checked(device, X_size);\n", "X", name))
}

// started is a component with some routines on its mainline, and the branch rocm-1.0.x.
func started(u *user, name string, routines ...string) *sample.Repo {
	r := u.repo(name)
	for _, each := range routines {
		r.Commit("develop", "Add "+each, routine(each))
	}
	r.Branch("rocm-1.0.x", "develop")
	return r
}

func TestAuditLost(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event", "pool", "graph", "copy", "link")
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
	u.run("sync")

	f := u.wantFindings("lost", "error clr: Fix the queue")[0]
	f.says(t, "rocm-1.0.0 had it and rocm-1.1.0 lacks it", "src/queue.c")
	if f.ID != "lost:clr:"+lost[:10]+":rocm-1.1.0" || f.SHA != lost || f.Key != lost {
		t.Errorf("the finding is %+v, want it to name %s", f, lost)
	}
	u.wantFindings("lost --release 1.0.0")

	// The next branch is cut before a fix that 1.1.1 then ships.
	r.Pick("rocm-1.1.x", r.Pick("develop", lost))
	r.Branch("rocm-1.2.x", "develop")
	r.Pick("rocm-1.1.x", r.Commit("develop", "Fix the link", mend("link")))
	r.Tag("rocm-1.1.1", "rocm-1.1.x")
	u.run("sync")
	found := u.wantFindings("lost", "error clr: Fix the link", "note clr: Fix the queue")
	found[0].says(t, "rocm-1.1.1 had it and rocm-1.2.x lacks it", "the mainline has it")
	found[1].says(t, "it is back in rocm-1.1.1")
	u.wantFindings("lost --release 1.0.0..1.1.1", "note clr: Fix the queue")
}

func TestAuditForwardPort(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event", "pool", "graph", "copy")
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
	u.run("sync")

	found := u.wantFindings("forward-port", "error clr: Fix the queue", `note clr: Revert "Add copy"`)
	found[0].says(t, "it is on rocm-1.0.x and not on the mainline", "git cherry-pick -x "+stranded[:10])
	found[1].says(t, "which the mainline keeps")
}

func TestAuditBackport(t *testing.T) {
	u := newUser(t)
	r := u.repo("clr")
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
	r.Commit("develop", "Fix a typo in the manual", sample.Write("docs/manual.md", "# Manual\n"))
	u.run("sync")

	found := u.wantFindings("backport", "warning clr: Fix the pool", "warning clr: Fix the event",
		"note clr: Fix the timer", "note clr: Fix the queue")
	found[0].says(t, "follows up "+pool[:10])
	found[1].says(t, "shares SWDEV-700 with")
	found[0].says(t, "rocaudit backport "+poolFix[:10]+" --onto rocm-1.1.x -c clr")
	text := u.run("audit", "backport")
	if contains(t, text, "rocaudit backport COMMIT --onto rocm-1.1.x -c clr"); strings.Contains(text, "cherry-pick") {
		t.Errorf("it offers picks that it has not tried:\n%s", text)
	}
	for _, branch := range []string{"rocm-1.0.x", "1.0", "origin/rocm-1.0.x"} {
		u.wantFindings("backport --branch "+branch, "warning clr: Fix the pool", "warning clr: Fix the event",
			"note clr: Fix the graph", "note clr: Fix the queue")
	}
	u.wantFindings("backport --severity warning", "warning clr: Fix the pool", "warning clr: Fix the event")
}

func TestAuditReverted(t *testing.T) {
	u := newUser(t)
	r := u.repo("clr")
	var added []string
	for _, name := range []string{"queue", "event", "pool", "graph"} {
		added = append(added, r.Commit("develop", "Add "+name, routine(name)))
	}
	r.Revert("develop", added[3])
	r.Branch("rocm-1.0.x", "develop")
	r.Tag("rocm-1.0.0", "develop")
	revert := r.Revert("develop", added[0])
	r.Backport("rocm-1.0.x", r.Revert("develop", added[1]))
	r.Revert("develop", r.Revert("develop", added[2]))
	u.run("sync")

	found := u.wantFindings("reverted", "warning clr: Add queue", "note clr: Add event")
	found[0].says(t, "in effect in rocm-1.0.0 and rocm-1.0.x", "git cherry-pick -x "+revert[:10])
	found[1].says(t, "The release branch has the revert already")
}

func TestAuditCopiesDiffer(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event", "pool", "graph", "copy", "link")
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
	copies("Fix copying", "rocm-1.0.x", []sample.Option{mendIn("lib/", "copy")}, mend("copy"))
	u.run("sync")

	found := u.wantFindings("copies-differ", "warning clr: Fix the pool", "warning clr: Fix two",
		"note clr: Fix the graph")
	found[0].says(t, "the copy on rocm-1.0.x is empty")
	found[1].says(t, "leaves out src/event.c", "git range-diff")
	found[2].says(t, "changes other lines in src/graph.c")
}

func TestAuditMirror(t *testing.T) {
	u := newUser(t)
	r, mono := u.repo("clr"), u.repo("systems")
	const folder = "projects/clr"
	mono.Commit("develop", "Start", sample.Write("README.md", "# Systems\n"))
	land := func(name string) string { return r.Commit("develop", "Add "+name, routine(name)) }
	land("ancient")
	mono.Mirror("develop", land("queue"), folder)
	mono.Mirror("develop", land("event"), folder)
	u.run("sync")
	u.wantFindings("mirror")

	land("skipped")
	mono.Commit("develop", "Fix the queue", mendIn(folder+"/", "queue"))
	gone := "\n\n[ROCm/clr commit: " + strings.Repeat("dead", 10) + "]"
	mono.Commit("develop", "Fix the event"+gone, mendIn(folder+"/", "event"))
	mono.Commit("develop", "Add a tool\n\n[ROCm/tool commit: "+strings.Repeat("beef", 10)+"]",
		sample.Write("projects/tool/main.c", "int main;\n"))
	mono.Mirror("develop", land("pool"), folder)
	for i := range 40 {
		mono.Commit("develop", fmt.Sprint("Add part ", i),
			sample.Write(fmt.Sprintf("%s/part%d.c", folder, i), fmt.Sprintf("int part%d;\n", i)))
	}
	u.run("sync")
	found := u.wantFindings("mirror -c all", "error clr: Fix the event", "error clr: Fix the queue",
		"error clr: Add skipped", "note clr: clr is behind systems")
	found[0].says(t, "its marker names deaddeadde, which clr does not have")
	found[2].says(t, "clr has it and systems, which has later changes, lacks it")
	found[3].says(t, "lacks 40 changes")

	mono.Mirror("develop", land("late"), folder)
	u.run("sync")
	u.wantFindings("mirror", "error clr: Add skipped", "warning clr: clr has only part of systems")[1].says(t,
		"skipped 42 changes")
}

func TestAuditMirrorOfACommitThatIsGone(t *testing.T) {
	u := newUser(t)
	r, mono := started(u, "clr", "queue"), u.repo("systems")
	mono.Mirror("develop", r.SHA("develop"), "projects/clr")
	const message = "Fix the queue\n\nChange-Id: I0123456789abcdef"
	mono.Commit("develop", message+"\n\n[ROCm/clr commit: "+strings.Repeat("dead", 10)+"]",
		mendIn("projects/clr/", "queue"))
	r.Commit("develop", message, mend("queue"))
	u.run("sync")
	u.wantFindings("mirror", "note clr: Fix the queue")[0].says(t, "names deaddeadde")
}

func TestAuditSibling(t *testing.T) {
	u := newUser(t)
	source, fork := started(u, "gauge", "power", "fan", "clock", "link", "heat"), u.repo("smi")
	fork.Branch("develop", source.SHA("develop"))
	fork.Commit("develop", "Move the library", sample.Rename("src", "gauge/src"))
	source.Commit("develop", "Fix power readings", mend("power"))
	source.Commit("develop", "Fix the fan", mend("fan"))
	fork.Commit("develop", "Take over a correction", mendIn("gauge/", "fan"))
	source.Commit("develop", "Add limits to clocks", mend("clock"))
	fork.Commit("develop", "Rewrite links",
		sample.Write("gauge/src/link.c", "void link_anew(void) {\n  nothing_in_common();\n}\n"))
	source.Commit("develop", "Fix links", mend("link"))
	source.Commit("develop", "Fix start-up with new routines", mend("heat"), routine("boot"), routine("probe"))
	fork.Commit("develop", "Add a command", routine("command"))
	u.run("sync")

	u.wantFindings("sibling", "warning smi: Fix power readings")[0].says(t, "gauge has this fix", "gauge/src/power.c")
	u.wantFindings("sibling -c gauge")
}

func TestAuditRewritten(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event")
	r.Branch("draft", "develop")
	r.Commit("draft", "Try something", routine("trial"))
	fix := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	for _, tag := range []string{"rocm-1.0.0", "rocm-1.0.1", "rocm-1.0.2", "nightly", "scratch"} {
		r.Tag(tag, "rocm-1.0.x")
	}
	u.run("sync")
	r.Commit("develop", "Add a pool", routine("pool"))
	r.Branch("draft", "develop")
	r.Tag("nightly", "develop")
	r.Delete("scratch")
	u.run("sync")
	u.wantFindings("rewritten")

	r.Tag("rocm-1.0.0", fix+"~1")
	r.Delete("rocm-1.0.1")
	r.Branch("rocm-1.0.x", fix+"~1")
	pool := r.SHA("develop")
	r.Branch("develop", "develop~1")
	r.Pick("develop", pool)
	u.run("sync")
	found := u.wantFindings("rewritten",
		"error clr: rocm-1.0.0 moved", "error clr: rocm-1.0.1 vanished", "error clr: rocm-1.0.x was force-pushed",
		"warning clr: develop was force-pushed")
	found[0].says(t, "it was at "+fix[:10]+" until the sync of 20", "lost "+fix[:10]+" Fix the queue")
	found[2].says(t, "it lost 1 commit")
	found[3].says(t, "a copy is there")

	r.Tag("rocm-1.0.0", fix)
	r.Tag("rocm-1.0.1", fix)
	r.Branch("rocm-1.0.x", fix)
	u.run("sync")
	u.wantFindings("rewritten", "warning clr: develop was force-pushed")
}

func TestAuditMissingRelease(t *testing.T) {
	u := newUser(t)
	for name, versions := range map[string]string{
		"full": "1.0.0 1.0.1 1.1.0 1.1.1 1.1.2", "also": "1.0.0 1.0.1 1.1.0 1.1.1",
		"poolFix": "1.0.0 1.0.1 1.1.0 1.1.1",
		"gappy":   "1.0.0 1.1.0 1.1.1", "retired": "1.0.0 1.0.1", "young": "1.1.1", "untagged": "",
	} {
		r := started(u, name, name)
		for version := range strings.FieldsSeq(versions) {
			r.AnnotatedTag("rocm-"+version, "develop", sample.At("2024-06-01"))
		}
	}
	u.run("sync")
	u.wantFindings("rewritten", "warning retired: rocm-1.1.0 is missing")
	u.wantFindings("rewritten --all", "warning gappy: rocm-1.0.1 is missing",
		"warning retired: rocm-1.1.0 is missing")[0].says(t, "4 of the 5")
	u.wantFindings("rewritten --release 1.0.1 -c gappy", "warning gappy: rocm-1.0.1 is missing")
}

func TestAuditChangelog(t *testing.T) {
	u := newUser(t)
	r, without := u.repo("clr"), u.repo("bare")
	declare := func(name string) sample.Option { return sample.Append("include/api.h", "int "+name+"(int device);\n") }
	release := func(r *sample.Repo, version string, edits ...sample.Option) {
		r.Tag("rocm-"+version, r.Commit("develop", "Add what "+version+" brings", edits...))
	}
	release(r, "1.0.0", declare("first"), sample.Write("CHANGELOG.md", "# 1.0\n"),
		sample.Write("CMakeLists.txt", "project(clr VERSION 1.0.0)\n"))
	release(r, "1.0.1", declare("told"), sample.Append("CHANGELOG.md", "# 1.0.1\n"))
	release(r, "1.0.2", routine("queue"), sample.Write("rocclr/include/inner.h", "int inner(void);\n"))
	release(r, "1.0.3", sample.Replace("CMakeLists.txt", "1.0.0", "1.0.3"))
	release(r, "1.0.4", declare("untold"))
	r.Commit("develop", "Give up the changelog", sample.Remove("CHANGELOG.md"))
	release(r, "1.0.5", routine("event"))
	release(r, "1.0.6", declare("later"))
	release(without, "1.0.0", declare("one"), sample.Write("debian/changelog", "bare (1.0)\n"))
	release(without, "1.0.1", declare("two"))
	u.run("sync")

	found := u.wantFindings("changelog", "warning clr: rocm-1.0.4 is not in the changelog",
		"note clr: rocm-1.0.3 is not in the changelog")
	found[0].says(t, "CHANGELOG.md did not", "Added function untold")
	found[1].says(t, "1.0.3 in CMakeLists.txt")
}

func TestAuditSignOff(t *testing.T) {
	u := newUser(t)
	r, other := u.repo("clr"), started(u, "other", "queue")
	const ada, id = "\nSigned-off-by: Ada Example <ada@example.com>", "\nChange-Id: I0123456789abcdef"
	commit := func(name, trailers string, options ...sample.Option) {
		r.Commit("develop", "Add "+name+"\n"+trailers, append(options, routine(name))...)
	}
	commit("early", "")
	commit("sound", ada+id+"1", sample.At("2024-03-01"))
	commit("alias", "\nSigned-off-by: Example, Ada <ADA@example.com>"+id+"2")
	commit("robotic", "", sample.By("helper[bot] <helper@example.com>"))
	commit("unsigned", id+"3")
	commit("foreign", "\nSigned-off-by: Bo Sample <bo@example.com>"+id+"4")
	commit("unnumbered", ada)
	commit("nameless", "\nSigned-off-by: root <root@localhost>"+id+"5", sample.By("root <root@localhost>"))
	other.Commit("develop", "Fix the queue", mend("queue"))
	u.run("sync")
	contains(t, u.run("audit", "sign-off"), "No findings", "nothing was checked")

	const rule = "[[audit.sign_off]]\ncomponents = ['CLR']\nsince = 2024-03-01\n"
	u.configure(rule + "require = ['Signed-off-by', 'change-id', 'author']")
	found := u.wantFindings("sign-off", "warning clr: Add nameless", "warning clr: Add unnumbered",
		"warning clr: Add foreign", "warning clr: Add unsigned")
	for i, fault := range []string{
		"a placeholder for an author", "no Change-Id", "no Signed-off-by of its author", "no Signed-off-by",
	} {
		if found[i].Reason != "it has "+fault {
			t.Errorf("%s: the reason is %q, want %q", found[i].Title, found[i].Reason, fault)
		}
	}
	u.configure(rule + "require = ['change-id']")
	u.wantFindings("sign-off", "warning clr: Add unnumbered")
}
