package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestMirror(t *testing.T) {
	w := newWorld(t)
	r, mono := w.repo("clr"), w.repo("systems")
	const folder = "projects/clr"
	mono.Commit("develop", "Start", sample.Write("README.md", "# Systems\n"))
	land := func(name string) string { return r.Commit("develop", "Add "+name, routine(name)) }
	land("ancient")
	mono.Mirror("develop", land("queue"), folder)
	mono.Mirror("develop", land("event"), folder)
	w.sync()
	w.wantFindings("mirror")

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
	w.sync()
	found := w.wantFindings("mirror -c all", "error clr: Fix the event", "error clr: Fix the queue",
		"error clr: Add skipped", "note clr: clr is behind systems")
	found[0].says(t, "systems has it and clr, which has later changes, lacks it")
	found[2].says(t, "clr has it and systems, which has later changes, lacks it")
	found[3].says(t, "lacks 40 changes")

	mono.Mirror("develop", land("late"), folder)
	w.sync()
	w.wantFindings("mirror", "error clr: Add skipped", "warning clr: clr has only part of systems")[1].says(t,
		"skipped 42 changes")
}

func TestMirrorOfACommitThatIsGone(t *testing.T) {
	w := newWorld(t)
	r, mono := started(w, "clr", "queue"), w.repo("systems")
	mono.Mirror("develop", r.SHA("develop"), "projects/clr")
	const message = "Fix the queue\n\nChange-Id: I0123456789abcdef"
	mono.Commit("develop", message+"\n\n[ROCm/clr commit: "+strings.Repeat("dead", 10)+"]",
		mendIn("projects/clr/", "queue"))
	r.Commit("develop", message, mend("queue"))
	w.sync()
	w.wantFindings("mirror", "note clr: Fix the queue")[0].says(t, "names deaddeadde")
}

func TestSibling(t *testing.T) {
	w := newWorld(t)
	source, fork := started(w, "gauge", "power", "fan", "clock", "link", "heat"), w.repo("smi")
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
	w.sync()

	w.wantFindings("sibling", "warning smi: Fix power readings")[0].says(t, "gauge has this fix", "gauge/src/power.c")
	w.wantFindings("sibling -c gauge")
}

func TestRewritten(t *testing.T) {
	w := newWorld(t)
	r := started(w, "clr", "queue", "event")
	r.Branch("draft", "develop")
	r.Commit("draft", "Try something", routine("trial"))
	fix := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	for _, tag := range []string{"rocm-1.0.0", "rocm-1.0.1", "rocm-1.0.2", "nightly", "scratch"} {
		r.Tag(tag, "rocm-1.0.x")
	}
	w.sync()
	r.Commit("develop", "Add a pool", routine("pool"))
	r.Branch("draft", "develop")
	r.Tag("nightly", "develop")
	r.Delete("scratch")
	w.sync()
	w.wantFindings("rewritten")

	r.Tag("rocm-1.0.0", fix+"~1")
	r.Delete("rocm-1.0.1")
	r.Branch("rocm-1.0.x", fix+"~1")
	pool := r.SHA("develop")
	r.Branch("develop", "develop~1")
	r.Pick("develop", pool)
	w.sync()
	found := w.wantFindings("rewritten",
		"error clr: rocm-1.0.0 moved", "error clr: rocm-1.0.1 vanished", "error clr: rocm-1.0.x was force-pushed",
		"warning clr: develop was force-pushed")
	found[0].says(t, "it was at "+fix[:10]+" until the sync of 20", "lost "+fix[:10]+" Fix the queue")
	found[2].says(t, "it lost 1 commit")
	found[3].says(t, "a copy is there")

	r.Tag("rocm-1.0.0", fix)
	r.Tag("rocm-1.0.1", fix)
	r.Branch("rocm-1.0.x", fix)
	w.sync()
	w.wantFindings("rewritten", "warning clr: develop was force-pushed")
}

func TestMissingRelease(t *testing.T) {
	w := newWorld(t)
	for name, versions := range map[string]string{
		"full": "1.0.0 1.0.1 1.1.0 1.1.1 1.1.2", "also": "1.0.0 1.0.1 1.1.0 1.1.1",
		"third": "1.0.0 1.0.1 1.1.0 1.1.1",
		"gappy": "1.0.0 1.1.0 1.1.1", "retired": "1.0.0 1.0.1", "young": "1.1.1", "untagged": "",
	} {
		r := started(w, name, name)
		for version := range strings.FieldsSeq(versions) {
			r.AnnotatedTag("rocm-"+version, "develop", sample.At("2024-06-01"))
		}
	}
	bare, old := started(w, "bare", "bare"), w.repo("old")
	for _, tag := range []string{"rocm-1.0.0", "1.0.1", "rocm-1.1.0", "v1.1.1", "v7.0"} { // not all with the prefix
		bare.AnnotatedTag(tag, "develop", sample.At("2024-06-01"))
	}
	// The data of this one ends before the others came out.
	old.Tag("rocm-1.0.0", old.Commit("develop", "Start", routine("old"), sample.At("2024-05-01")))
	w.sync()
	w.wantFindings("rewritten", "warning retired: rocm-1.1.0 is missing")
	w.wantFindings("rewritten --all", "warning gappy: rocm-1.0.1 is missing",
		"warning retired: rocm-1.1.0 is missing")[0].says(t, "4 of the 7")
	w.wantFindings("rewritten --release rocm-1.0.1 -c gappy", "warning gappy: rocm-1.0.1 is missing")
}

func TestChangelog(t *testing.T) {
	w := newWorld(t)
	r, without := w.repo("clr"), w.repo("bare")
	declare := func(name string) sample.Option { return sample.Append("include/api.h", "int "+name+"(int device);\n") }
	release := func(r *sample.Repo, version string, edits ...sample.Option) {
		r.Tag("rocm-"+version, r.Commit("develop", "Add what "+version+" brings", edits...))
	}
	release(r, "1.0.0", declare("first"), sample.Write("CHANGELOG.md", "## 1.0.0\n- Added the first function\n"),
		sample.Write("CMakeLists.txt", "project(clr VERSION 1.0.0)\n"))
	release(r, "1.0.1", declare("told"), sample.Append("CHANGELOG.md", "## 1.0.1\n- Added another function\n"))
	release(r, "1.0.2", routine("queue"), sample.Write("rocclr/include/inner.h", "int inner(void);\n"))
	release(r, "1.0.3", sample.Replace("CMakeLists.txt", "1.0.0", "1.0.3"))
	release(r, "1.0.4", declare("untold"))
	r.Commit("develop", "Give up the changelog", sample.Remove("CHANGELOG.md"))
	release(r, "1.0.5", routine("event"))
	release(r, "1.0.6", declare("later"))
	release(without, "1.0.0", declare("one"), sample.Write("debian/changelog", "bare (1.0)\n"))
	release(without, "1.0.1", declare("two"))
	w.sync()

	found := w.wantFindings("changelog", "warning clr: rocm-1.0.4 is not in the changelog")
	found[0].says(t, "the changelog gained no entry", "Added function untold")
}

func TestSignOff(t *testing.T) {
	w := newWorld(t)
	r, other := w.repo("clr"), started(w, "other", "queue")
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
	w.sync()
	contains(t, w.text("sign-off"), "Nothing could be checked: sign-off needs an [[audit.sign_off]]")

	const rule = "[[audit.sign_off]]\ncomponents = ['CLR']\nsince = 2024-03-01\n"
	w.configure(rule + "require = ['Signed-off-by', 'change-id', 'author']")
	found := w.wantFindings("sign-off", "warning clr: Add nameless", "warning clr: Add unnumbered",
		"warning clr: Add foreign", "warning clr: Add unsigned")
	for i, fault := range []string{
		"a placeholder for an author", "no Change-Id", "no Signed-off-by of its author", "no Signed-off-by",
	} {
		if found[i].Reason != "it has "+fault {
			t.Errorf("%s: the reason is %q, want %q", found[i].Title, found[i].Reason, fault)
		}
	}
	w.configure(rule + "require = ['change-id']")
	w.wantFindings("sign-off", "warning clr: Add unnumbered")
}

func TestMirrorOfSidesThatDiverged(t *testing.T) {
	w := newWorld(t)
	r, mono := started(w, "clr", "queue"), w.repo("systems")
	mono.Mirror("develop", r.SHA("develop"), "projects/clr")
	mono.Commit("develop", "Fix the queue\n\n[ROCm/clr commit: "+strings.Repeat("dead", 10)+"]",
		mendIn("projects/clr/", "queue"))
	r.Commit("develop", "Add a pool", routine("pool"))
	w.sync()
	found := w.wantFindings("lost,mirror", "warning clr: systems has diverged from clr",
		"warning clr: clr has diverged from systems")
	found[0].says(t, "it lacks 1 change that landed in clr", "and has 1 of its own")
}
