package main

import "testing"

func TestAVersionMeansTheSameBranchToEveryCommand(t *testing.T) {
	const side = "release/rocm-rel-1.1.0.1"
	for _, c := range []struct {
		story, other, asked, want string
	}{
		{"a side branch gives way to a lower version", "release/rocm-rel-1.1", "1.1", "release/rocm-rel-1.1"},
		{"and to a higher one", "release/rocm-rel-1.1.1", "1.1", "release/rocm-rel-1.1.1"},
		{"unless its own version is given", "release/rocm-rel-1.1", "1.1.0.1", side},
		{"or its series has no other branch", "release/rocm-rel-1.2", "1.1", side},
	} {
		t.Run(c.story, func(t *testing.T) {
			u := newUser(t)
			r := started(u, "clr", "queue")
			r.Tag("rocm-1.0.0", "develop")
			r.Branch(side, "develop")
			r.Branch(c.other, "develop")
			fix := r.Commit("develop", "Fix the queue", mend("queue"))
			u.run("sync")
			contains(t, u.run("audit", "backport", "--branch", c.asked), "Branches: "+c.want+".")
			contains(t, u.run("api", "--branch", c.asked, "--format", "json"), `"to": "`+c.want+`"`)
			contains(t, u.run("backport", fix, "--onto", c.asked), " onto "+c.want+" (clr)")
		})
	}
}
