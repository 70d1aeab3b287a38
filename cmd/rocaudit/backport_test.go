package main

import (
	"os"
	"testing"

	"rocaudit/ingest/source/sample"
)

const stable = "release/rocm-rel-6.2"

type backportAnswer struct {
	Plans []struct{ Warnings []struct{ Kind, SHA string } }
}

func (u *user) backport(args ...string) (answer backportAnswer) {
	u.t.Helper()
	u.decode(&answer, append([]string{"backport", "--onto", "6.2"}, args...)...)
	return answer
}

func TestBackportTakesAnyVersionAndAnySubject(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 20)))
	clr.Branch(stable, "develop")
	clr.Branch("release/bkc/therock-10.2-20260801", "develop")
	clr.Branch("release/therock-10.2", "develop")
	first := clr.Commit("develop", "Lock", sample.Replace("queue.c", step("queue", 5), "lock();\n"))
	second := clr.Commit("develop", "Lock twice", sample.Replace("queue.c", "lock()", "lock(2)"))
	clr.Branch("ada/hotfix", first)
	u.run("sync")
	patch := u.write("p.patch", replacing("queue.c", "queue", 5, "lock();"))
	contains(t, u.run("backport", patch, "--onto", "10.2"), first[:10]+" onto release/therock-10.2 (clr): clean.")
	contains(t, u.run("backport", first, second, "--onto", "ada/hotfix"), "1 clean and 1 present")
	contains(t, u.run("backport", second, "--onto", first[:10]), "(clr): clean.")
	contains(t, u.run("backport", second, "--onto", stable, "--format", "csv"), ",needs,1,"+first+",")
	contains(t, u.run("show", patch, "--release", first[:10]), "present in "+first[:10])

	u.try("backport", first).exits(2, "--onto")
	u.try("backport", first, "--onto", "9.9").exits(2, "9.9", stable)
	contains(t, u.try("backport", "0000000", first, "--onto", "6.2").exits(1, "no commit starts with").stdout, "clean")
	u.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	u.try("backport", first, "--onto", "6.2").exits(1, `run "rocaudit sync"`)
}
