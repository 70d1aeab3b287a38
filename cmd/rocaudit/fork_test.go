package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// forked is the commits of an upstream, by what its fork did with each.
type forked struct{ merged, picked, reverted, lacking string }

// withFork makes "rccl", and the "nccl" that it follows.
func (u *user) withFork() (f forked) {
	theirs, ours := u.folder.Repo("nccl"), u.folder.Repo("rccl")
	upstream := func(message, file string) string {
		return theirs.Commit("master", message, sample.Write(file, "int "+file+";\n"), sample.By(tove))
	}
	ours.Branch("develop", upstream("Start", "start"))
	ours.Commit("develop", "Port it", sample.Write("port", "int port;\n"))
	ours.Tag("rocm-6.1.0", "develop")
	f.merged, f.reverted = upstream("Add a ring", "ring"), upstream("Add a logo", "logo")
	ours.Merge("develop", f.reverted, sample.At("2024-02-06"))
	ours.Revert("develop", f.reverted, sample.At("2024-02-13"))
	f.picked = upstream("Fix a hang", "hang")
	f.lacking = upstream("Close the ring\n\nFixes: "+f.merged[:12], "close")
	upstream("Add a tree", "tree")
	ours.Backport("develop", f.picked)
	ours.Tag("rocm-6.2.0", "develop")
	u.followUpstream(ours.Dir(), theirs.Dir())
	return f
}

func (u *user) followUpstream(url, upstream string) {
	u.write(u.config, fmt.Sprintf("[[repo]]\nname = 'rccl'\nurl = '%s'\nupstream = '%s'\n", url, upstream))
}

func TestShowSaysWhichReleaseFirstHadAnUpstreamsCommit(t *testing.T) {
	u := newUser(t)
	f := u.withFork()
	u.run("sync")
	contains(t, u.run("show", f.merged), "an upstream's commit, shipped in rocm-6.2.0 (rccl)", "ancestor")
	contains(t, u.run("show", f.merged, "--release", "6.1.0"), "no, not in rocm-6.1.0")
	contains(t, u.run("show", f.picked), "shipped in rocm-6.2.0", "Picked by", "copy")
	contains(t, u.run("show", f.reverted), "reverted, and in effect in no release", "Reverted by")
	contains(t, u.run("show", f.lacking), "on no mainline", "only in the upstream")
	u.run("status", "--check")
}

func TestShowFindsAMailedPatchInTheUpstream(t *testing.T) {
	u := newUser(t)
	f := u.withFork()
	u.run("sync")
	mail := u.git(u.folder.Dir()+"/nccl", "format-patch", "-1", "--stdout", f.merged) + "\n"
	fromAList := strings.Replace(mail, f.merged, strings.Repeat("0", 40), 1)
	for _, text := range []string{mail, fromAList} {
		contains(t, u.run("show", u.write("ring.patch", text)), "upstream as "+f.merged[:10], "shipped in rocm-6.2.0")
	}
}

func TestTheNotesOnlyCountWhatWasMergedFromUpstream(t *testing.T) {
	u := newUser(t)
	u.withFork()
	u.run("sync")
	for _, args := range []string{"--release 6.2.0", "--week 2024-W06", "--release 6.2.0 --brief"} {
		notes := u.run(append([]string{"notes"}, strings.Fields(args)...)...)
		contains(t, notes, "merged 2 commits from upstream")
		if strings.Contains(notes, "Add a ring") || strings.Contains(notes, "No changes landed") {
			t.Errorf("notes %s:\n%s", args, notes)
		}
	}
	if notes := u.run("notes", "--week", "2024-W07"); strings.Contains(notes, "from upstream") {
		t.Errorf("nothing was merged in that week:\n%s", notes)
	}
}

func TestTheAuditSaysHowFarAForkIsBehind(t *testing.T) {
	u := newUser(t)
	f := u.withFork()
	u.run("sync")
	var audit struct {
		Findings []struct{ Severity, Title string }
	}
	u.decode(&audit, "audit", "upstream")
	const want = "[{warning Close the ring} {note rccl is 2 commits behind its upstream}]"
	if got := fmt.Sprint(audit.Findings); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	contains(t, u.run("audit", "upstream"), "it fixes "+f.merged[:10], "cherry-pick -x "+f.lacking[:10])
}

func TestAnUpstreamIsFetchedAndItsFailureIsOnlyAWarning(t *testing.T) {
	u := newUser(t)
	u.withFork()
	server := u.serve()
	u.followUpstream(server.URL+"/rccl", server.URL+"/gone")
	u.try("sync").exits(0, "rccl: its upstream was not read")
	contains(t, u.run("audit", "upstream"), "is unknown", "no sync has read its upstream")
	contains(t, u.run("status"), "The counts for rccl include its upstream's work")

	u.followUpstream(server.URL+"/rccl", server.URL+"/nccl")
	u.run("sync")
	u.wantRows(`SELECT count(*) FROM commits WHERE upstream`, "6")
}

func TestFromFindsAnUpstreamByItsNameButNeverTakesTheForkForIt(t *testing.T) {
	u := newUser(t)
	u.withFork()
	server := u.serve() // --from asks it nothing
	u.followUpstream(server.URL+"/rccl", server.URL+"/nccl.git")
	u.run("sync", "--from", u.folder.Dir())
	u.wantRows(`SELECT count(*) FROM commits WHERE upstream`, "6")

	u.followUpstream(server.URL+"/rccl", server.URL+"/others/rccl")
	u.try("sync", "--from", u.folder.Dir()).exits(0, "there is no", "rccl-upstream")
	// The three that only the former upstream had do not become the fork's.
	u.wantRows(`SELECT reachable, upstream, count(*) FROM commits GROUP BY 1, 2`, "0|1|3", "1|0|7")
	if again := u.try("sync", "--from", u.folder.Dir()).exits(0).stderr; strings.Contains(again, "upstream") {
		t.Errorf("it says so again: %s", again)
	}
	u.must(os.Rename(u.folder.Dir()+"/nccl", u.folder.Dir()+"/rccl-upstream"))
	u.run("sync", "--from", u.folder.Dir())
	u.wantRows(`SELECT count(*) FROM commits WHERE upstream`, "6")
}

func TestAnUpstreamThatIsNoAddressIsRefused(t *testing.T) {
	u := newUser(t)
	u.followUpstream("rccl", "git@example.com:nccl.git")
	u.try("config").exits(1, "its upstream is neither")
	u.followUpstream("rccl", "rccl")
	u.try("config").exits(1, "its upstream is its own url")
}

func TestADatabaseOfFormat1CannotTellHowFarAForkIsBehind(t *testing.T) {
	contains(t, releasedDatabase(t, 1).run("audit", "upstream"), "is unknown", "Run rocaudit sync")
}
