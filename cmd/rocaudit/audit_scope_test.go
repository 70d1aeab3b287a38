package main

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const strandedID = "I0123456789abcdef0123456789abcdef01234567"

// strandedFixes is two series, each with a fix on its branch alone.
func strandedFixes(u *user) (r *sample.Repo, older, newer string) {
	r = started(u, "clr", "queue", "event")
	older = r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"), sample.At("2024-02-01"))
	r.Tag("rocm-1.0.0", "develop")
	r.Commit("develop", "Add a pool", routine("pool"))
	r.Branch("rocm-1.1.x", "develop")
	r.Tag("rocm-1.1.0", "develop")
	newer = r.Commit("rocm-1.1.x", "Fix <b>events</b> | *all*, \"now\"\n\nChange-Id: "+strandedID, mend("event"),
		sample.At("2024-06-01"))
	u.run("sync")
	return r, older, newer
}

const (
	olderStranded = "error clr: Fix the queue"
	newerStranded = `error clr: Fix <b>events</b> | *all*, "now"`
)

func waiving(ids ...string) (settings string) {
	for _, id := range ids {
		settings += fmt.Sprintf("[[audit.waive]]\nid = %q\nreason = \"Only the branch needs it.\"\n", id)
	}
	return settings
}

func TestAuditScope(t *testing.T) {
	u := newUser(t)
	started(u, "other", "timer")
	strandedFixes(u)
	for args, want := range map[string][]string{
		"":                       {newerStranded},
		"--all":                  {newerStranded, olderStranded},
		"--release 1.0.0":        {olderStranded},
		"--release 1.0.0..1.1.0": {newerStranded},
		"--release 1.0.0..":      {newerStranded, olderStranded},
		"--branch rocm-1.0.x":    {olderStranded},
		"--since 2024-02-01":     {newerStranded, olderStranded},
		"--since 2024-02-02":     {newerStranded},
		"--all -c other":         nil,
	} {
		u.wantFindings("forward-port "+args, want...)
	}
}

func TestAuditWaivers(t *testing.T) {
	u := newUser(t)
	_, older, newer := strandedFixes(u)
	for _, id := range []string{
		u.audit().Findings[0].ID, "forward-port:CLR:" + strings.ToUpper(newer), "forward-port:clr:" + strandedID,
		"forward-port:clr", "forward-port",
	} {
		u.configure(waiving(id))
		if out := u.audit("--strict"); len(out.Findings) != 0 || len(out.Stale) != 0 || len(out.Waived) != 1 ||
			out.Waived[0].Waiver != "Only the branch needs it." {
			t.Errorf("waiving %s gives %+v", id, out)
		}
	}
	contains(t, u.run("audit"), "No findings, and 1 waived")
	contains(t, u.run("audit", "forward-port"), "Only the branch needs it.")

	// The first covers a finding outside the scope, and so is not stale.
	stale := []string{"lost:clr:" + newer[:10], "forward-port:clr:0123abcd45", "forward-port:gone"}
	u.configure(waiving(append([]string{"forward-port:clr:" + older[:7]}, stale...)...))
	var named []string
	for _, w := range u.audit().Stale {
		named = append(named, w.ID)
	}
	if !slices.Equal(named, stale) {
		t.Errorf("the stale waivers are %q, want %q", named, stale)
	}
	contains(t, u.run("audit"), "Stale waivers", stale[0])
	u.wantFindings("", newerStranded)
	if out := u.audit("backport"); len(out.Stale) != 0 {
		t.Errorf("checks that did not run have stale waivers: %+v", out.Stale)
	}
}

func TestAuditIDsOutlastAChangeOfKey(t *testing.T) {
	u := newUser(t)
	r, _, newer := strandedFixes(u)
	before := u.audit().Findings[0]
	r.Branch("draft", "develop")
	earlier := r.Pick("draft", newer, sample.At("2024-05-01"))
	u.run("sync")
	if after := u.audit().Findings[0]; before.Key != newer || after.Key != earlier || after.ID != before.ID ||
		after.SHA != newer {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	for _, sha := range []string{newer, earlier} {
		u.configure(waiving("forward-port:clr:" + sha[:10]))
		u.wantFindings("")
	}
}

func TestAuditStrictAndFormats(t *testing.T) {
	u := newUser(t)
	_, _, newer := strandedFixes(u)
	id := "forward-port:clr:" + newer[:10]
	contains(t, u.try("audit", "--strict").exits(3, "not waived: 1").stdout, id)
	u.try("audit", "--strict", "--output", "audit.json").exits(3)
	u.run("audit", "lost", "--strict")

	summary := u.run("audit")
	if contains(t, summary, "Releases: rocm-1.1.0. Branches: rocm-1.1.x.", "not configured",
		"1 finding."); strings.Count(summary, "\n") > 22 || strings.Contains(summary, id) {
		t.Errorf("the summary is too long:\n%s", summary)
	}
	contains(t, u.run("audit", "--details"), id, "git cherry-pick -x")
	for _, format := range []string{"md", "html"} {
		if text := u.run("audit", "--format", format); !strings.Contains(text, id) ||
			strings.Contains(text, "Fix <b>events") {
			t.Errorf("%s lacks the finding, or has its title as markup", format)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(u.run("audit", "--format", "csv"))).ReadAll()
	u.must(err)
	if want := []string{
		id, "forward-port", "error", "clr", newer, newer, strings.TrimPrefix(newerStranded, "error clr: "),
	}; len(rows) != 2 || !slices.Equal(rows[1][:7], want) {
		t.Errorf("the CSV is %q, want one row that starts %q", rows, want)
	}
	contains(t, u.run("audit", "lost", "--format", "json"), `"schema": 1`, `"findings": []`)
}

func TestAuditRefusesWrongInput(t *testing.T) {
	u := newUser(t)
	u.try("audit").exits(1, "sync")
	strandedFixes(u)
	for args, words := range map[string]string{
		"backports":             "did you mean backport?",
		"everything":            "the checks are lost, forward-port",
		"--branch develop":      "the newest are rocm-1.1.x, rocm-1.0.x",
		"--release 9.9":         "unknown release",
		"--all --release 1.0.0": "--all takes every release",
		"--severity fatal":      "choose error, warning or note",
		"--since yesterday":     "not a day",
		"-c nothing":            "unknown component",
	} {
		u.try(append([]string{"audit"}, strings.Fields(args)...)...).exits(2, words)
	}
	for settings, words := range map[string]string{
		"[[audit.waive]]\nid = 'lost:clr:0123abcd'":                        "has no reason",
		waiving("lots:clr"):                                                "did you mean lost?",
		waiving("lost::0123abcd"):                                          "is no finding's id",
		"[[audit.sign_off]]":                                               "requires nothing",
		"[[audit.sign_off]]\nrequire = ['review']":                         "cannot be required",
		"[[audit.sign_off]]\nrequire = ['author']\ncomponents = ['clear']": `unknown component "clear"`,
	} {
		u.configure(settings)
		u.try("audit").exits(1, words)
	}
}

func TestDemoHasACaseOfEachCheck(t *testing.T) {
	u := newUser(t)
	u.env = []string{"ROCAUDIT_DB=", "ROCAUDIT_CONFIG="}
	u.run("demo")
	var checks []string
	for _, f := range u.audit("--demo").Findings {
		checks = append(checks, f.Check)
	}
	if want := strings.Fields("lost forward-port backport reverted copies-differ mirror sibling rewritten " +
		"abi changelog sign-off"); !slices.Equal(slices.Compact(checks), want) {
		t.Errorf("the demo has findings of %q, want %q", checks, want)
	}
}

func TestAuditMirrorOfSidesThatDiverged(t *testing.T) {
	u := newUser(t)
	r, mono := started(u, "clr", "queue"), u.repo("systems")
	mono.Mirror("develop", r.SHA("develop"), "projects/clr")
	mono.Commit("develop", "Fix the queue\n\n[ROCm/clr commit: "+strings.Repeat("dead", 10)+"]",
		mendIn("projects/clr/", "queue"))
	r.Commit("develop", "Add a pool", routine("pool"))
	u.run("sync")
	found := u.wantFindings("lost,mirror", "warning clr: systems has diverged from clr",
		"warning clr: clr has diverged from systems", "note clr: Fix the queue")
	found[0].says(t, "it lacks 1 change that landed in clr", "and has 1 of its own")
	found[2].says(t, "names deaddeadde")
}
