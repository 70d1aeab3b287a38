package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestBackportAndAuditTieTheSameFixes(t *testing.T) {
	u := newUser(t)
	r := u.repo("clr")
	stories := []struct {
		name, ticket string
		body         string // of the fix; SHA stands for the earlier change's
		others       int    // more changes under the ticket
		isTied       bool
		earlier, fix string
	}{
		{name: "queue", ticket: "SWDEV-700 - ", isTied: true},
		{name: "graph", ticket: "SWDEV-800 - ", others: 10, isTied: true}, // at the limit
		{name: "event", ticket: "SWDEV-900 - ", others: 11},               // a catch-all
		{name: "timer", ticket: "SWDEV-600 - "},                           // a placeholder
		{name: "pool", body: "Fixes: SHA", isTied: true},
		{name: "link", body: "Seen in the build 1234 (commit SHA)"},
	}
	r.Commit("develop", "Start", routine("start"))
	for i, s := range stories {
		for n := range s.others {
			name := fmt.Sprint(s.name, n)
			r.Commit("develop", s.ticket+"Add "+name, sample.Write(name+".c", "int "+name+";\n"))
		}
		r.Commit("develop", "Add the "+s.name, routine(s.name))
		stories[i].earlier = r.Commit("develop", s.ticket+"Tune the "+s.name,
			sample.Write(s.name+".h", "int "+s.name+"_size;\n"))
	}
	r.Branch(stable, "develop")
	for i, s := range stories {
		body := strings.ReplaceAll(s.body, "SHA", s.earlier[:12])
		stories[i].fix = r.Commit("develop", s.ticket+"Fix the "+s.name+"\n\n"+body, mend(s.name))
	}
	u.configure("[notes]\ncatch_all = 12\nplaceholder_tickets = ['SWDEV-600']")
	u.run("sync")

	findings := u.audit("backport").Findings
	for _, s := range stories {
		index := slices.IndexFunc(findings, func(f auditFinding) bool { return f.Title == "Fix the "+s.name })
		if index < 0 {
			t.Fatalf("the audit does not list the fix of the %s", s.name)
		}
		inAudit := strings.Contains(strings.Join(findings[index].Evidence, " "), s.earlier[:10])
		inBackport := strings.Contains(fmt.Sprint(u.backport(s.earlier).Plans[0].Warnings), "later-fix "+s.fix)
		if inAudit != s.isTied || inBackport != s.isTied {
			t.Errorf("%s: tied by the audit: %t, by backport: %t; want %t", s.name, inAudit, inBackport, s.isTied)
		}
	}
}
