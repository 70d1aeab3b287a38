package audit_test

import (
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestALibrarysOwnBranchesAreAudited(t *testing.T) {
	w := newWorld(t)
	r := w.repo("kiln")
	r.Commit("develop", "Start", routine("queue"), routine("event"))
	r.Branch("release/v0.1.1", "develop")
	r.Tag("v0.1.1", "develop")
	r.Tag("v0.1.1.post1", r.Commit("release/v0.1.1", "Fix the queue", mend("queue")))
	r.Tag("v0.1.2", r.Commit("develop", "Add a pool", routine("pool")))
	r.Branch("release/v0.1.2", "develop")
	r.Commit("develop", "Fix the event", mend("event"))
	w.sync()
	w.wantFindings("lost", "error kiln: Fix the queue")[0].says(t, "v0.1.1.post1 had it and v0.1.2 lacks it")
	w.wantFindings("backport", "note kiln: Fix the event")[0].says(t, "--onto release/v0.1.2")
	w.wantFindings("forward-port --all", "error kiln: Fix the queue")
}

func TestAStreamThatHasEndedIsNotCurrent(t *testing.T) {
	w := newWorld(t)
	r := w.repo("kiln")
	r.Tag("v2.0", r.Commit("develop", "Start", routine("queue"), sample.At("2020-01-01")))
	r.Branch("release/v2.0", "develop")
	r.Commit("develop", "Fix the queue", mend("queue"), sample.At("2020-02-01"))
	r.Tag("rocm-6.0.0", r.Commit("develop", "Add a pool", routine("pool"), sample.At("2024-01-01")))
	w.sync()
	contains(t, w.text(""), "Releases: rocm-6.0.0. Branches: none.")
	w.wantFindings("backport --all")
	w.wantFindings("backport --branch release/v2.0", "note kiln: Fix the queue")
}

func TestSilenceIsGoodNewsOnlyOfWhatWasChecked(t *testing.T) {
	w := newWorld(t)
	w.repo("anvil").Commit("develop", "Start", routine("forge"))
	r := started(w, "kiln", "queue")
	r.Tag("rocm-1.0.0", "develop")
	r.Tag("rocm-1.0.1", r.Commit("develop", "Add a pool", routine("pool")))
	w.sync()
	contains(t, w.text("-c anvil"), "Nothing could be checked: no tag or branch of anvil fits")
	contains(t, w.text("lost --release 1.0.0"), "Nothing could be checked: lost needs two releases")
	contains(t, w.text("lost --severity error"), "No findings. Looked at 1 release, in kiln, for severity error and up")
	text := w.text("")
	contains(t, text, "none in 1 branch", "There was nothing to check in anvil.")
	for _, idle := range []string{"mirror", "sibling", "upstream", "changelog", "sign-off"} {
		if strings.Contains(text, idle) {
			t.Errorf("the summary has %s, which cannot apply:\n%s", idle, text)
		}
	}
}

func TestARangeMayEndAtABranch(t *testing.T) {
	w := newWorld(t)
	r := started(w, "kiln", "queue")
	r.Tag("rocm-1.0.0", r.Commit("rocm-1.0.x", "Fix the queue", mend("queue")))
	r.Tag("rocm-1.1.0", r.Commit("develop", "Add a pool", routine("pool")))
	r.Branch("rocm-1.1.x", "develop")
	r.Commit("rocm-1.1.x", "Fix the pool", mend("pool"))
	w.sync()
	w.wantFindings("lost --release 1.0.0..rocm-1.1.x", "error kiln: Fix the queue")
	w.wantFindings("lost --release 1.0.0..develop", "error kiln: Fix the queue")
	w.wantFindings("forward-port --release 1.1.0..rocm-1.1.x", "error kiln: Fix the pool")
}

func TestADatedBranchYieldsToThePlainOne(t *testing.T) {
	w := newWorld(t)
	w.settings.Releases.Branches = []string{`release/(?:bkc/)?rocm-([\d.]+)(?:-\d+)?`}
	r := started(w, "kiln", "queue")
	r.Branch("release/bkc/rocm-1.2-20260811", "develop")
	r.Commit("develop", "Fix the queue", mend("queue"))
	w.sync()
	w.wantFindings("backport", "note kiln: Fix the queue")[0].says(t, "--onto release/bkc/rocm-1.2-20260811")
	r.Branch("release/rocm-1.2", "develop~1")
	w.sync()
	for _, args := range []string{"backport", "backport --branch 1.2"} {
		w.wantFindings(args, "note kiln: Fix the queue")[0].says(t, "--onto release/rocm-1.2")
	}
}
